//! The rules of well-formed IR, checked after reading and after every pass that changed something.
//!
//! - `blocks`: each block ends in its one terminator, nothing deleted is named, no edge enters the
//!   entry block, phis come first and agree with the predecessors, and switch cases differ.
//! - `exceptions`: pads stand where exceptions, and only exceptions, arrive.
//! - `instruction`: operands, flags and results have the right types. It draws on `typing` and `cast`,
//!   which constant expressions share, and on `memory`, `call` and `intrinsic`.
//! - `constant`: aggregates fit their types, and expressions are well typed.
//! - `dominance`: each value is computed on every path to its uses.
//! - `global`: initializers, aliases and signatures.
//!
//! What any LLVM from 7 to 22 accepts passes. So does whatever depends on a callee, global or struct
//! that the text never defines, since people paste lone functions.

#[macro_use]
mod fault;

mod blocks;
mod call;
mod cast;
mod constant;
mod dominance;
mod exceptions;
mod global;
mod instruction;
mod intrinsic;
mod memory;
mod typing;

pub(crate) use call::mismatched_call;
pub(crate) use global::verify_global;

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Module};
use dominance::Dominance;

/// The first rule that `f` breaks. Spans count from the start of its body.
pub fn verify(f: &Function, module: &Module) -> Result<(), Diagnostic> {
    // Every later rule may rely on these two.
    blocks::check_shape(f)?;
    constant::check_pool(f, module)?;

    let dominance = Dominance::new(f);
    for block in f.blocks() {
        if f.phis(block).next().is_some() {
            blocks::check_phis(f, block, dominance.cfg().predecessors(block))?;
        }
        for inst in f.insts(block) {
            dominance.check(inst)?;
            instruction::check(f, module, inst).map_err(|fault| fault.at(f, inst))?;
            exceptions::check(f, inst).map_err(|fault| fault.at(f, inst))?;
        }
    }
    Ok(())
}
