//! Not written yet.

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Module};

/// The first rule that `f` breaks. Spans count from the start of its body.
pub fn verify(_f: &Function, _module: &Module) -> Result<(), Diagnostic> {
    Ok(())
}
