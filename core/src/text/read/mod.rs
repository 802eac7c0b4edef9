//! From the grammar's pairs to the IR.
//!
//! The reader checks what it must know in order to build the IR at all: names, numbering, that a
//! literal fits its type, and that each block ends. All other rules are the verifier's.

mod attribute_words;
mod attributes;
mod body;
mod constant;
mod instruction;
mod items;
mod literal;
mod scope;
mod shorthands;
mod types;

pub use body::read_body;
pub use items::{Item, read_header, read_items};
pub use shorthands::Shorthands;

use crate::ir::{Bodies, Declarations, Function, Module};
use std::sync::Arc;

type Read<T> = Result<T, crate::diagnostic::Diagnostic>;

/// Enough of a module to read and verify against.
pub fn module_without_bodies(declarations: Arc<Declarations>) -> Module {
    struct NoBodies;

    impl Bodies for NoBodies {
        fn body(&self, _: &str, _: &Module) -> Option<Arc<Function>> {
            None
        }
    }
    Module::new(declarations, Arc::new(NoBodies))
}
