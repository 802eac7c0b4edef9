//! Folding constants and identities. Nothing is ever added: an instruction gives way to a constant
//! or to a value that exists already, and the control flow stays as it is.

mod constants;
mod identities;
mod lanes;
mod tables;

use super::dead::delete_unused;
use crate::analysis::arithmetic::is_too_wide;
use crate::ir::{Constant, Function, Inst, Module, Value};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// What became of one instruction.
pub enum Change {
    /// `because` is a clause, such as "its operands are constants".
    Replaced {
        inst: Inst,
        by: Value,
        because: &'static str,
    },
    Deleted(Inst),
}

impl Change {
    /// The instructions that a replacement took a use from.
    pub fn released(&self, f: &Function) -> Vec<Inst> {
        let Change::Replaced { inst, .. } = *self else { return Vec::new() };
        f[inst].op.operands().into_iter().filter_map(Value::as_inst).collect()
    }
}

/// Simplifies or deletes each of `insts`, in order, and then the users of any that changed, in any
/// block. As in LLVM, what a replacement leaves unused stays: see [`Change::released`].
pub fn simplify(module: &Module, f: &mut Function, insts: impl IntoIterator<Item = Inst>) -> Vec<Change> {
    let mut is_pending = FxHashSet::default();
    let mut pending: VecDeque<Inst> = insts.into_iter().filter(|&inst| is_pending.insert(inst)).collect();
    let mut changes = Vec::new();
    while let Some(inst) = pending.pop_front() {
        is_pending.remove(&inst);
        if !f.contains(inst) {
            continue;
        }
        if !f.is_used(inst) {
            changes.extend(delete_unused(module, f, [inst]).into_iter().map(Change::Deleted));
        } else if let Some((by, because)) = simpler(module, f, inst) {
            pending.extend(f.users(inst).filter(|&user| is_pending.insert(user)));
            f.replace(inst, by);
            changes.push(Change::Replaced { inst, by, because });
        }
    }
    changes
}

/// What an instruction is equal to, before a constant has its place in the function.
enum Equal {
    Value(Value),
    Constant(Constant),
}

/// An equal, and the reason.
type Found = Option<(Equal, &'static str)>;

fn simpler(module: &Module, f: &mut Function, inst: Inst) -> Option<(Value, &'static str)> {
    if is_too_wide(f[inst].ty) || f[inst].op.operands().into_iter().any(|value| is_too_wide(f.type_of(value)))
    {
        return None;
    }
    let (equal, because) = constants::fold(module, f, inst)
        .map(|constant| (Equal::Constant(constant), "its operands are constants"))
        .or_else(|| identities::find(module, f, inst))
        .or_else(|| lanes::trace(f, inst))
        .or_else(|| tables::look_up(module, f, inst))?;
    let value = match equal {
        Equal::Value(value) => value,
        Equal::Constant(constant) => f.constant(constant),
    };
    // Unreachable code may be defined by itself.
    (value != inst.into() && f.type_of(value) == f[inst].ty).then_some((value, because))
}
