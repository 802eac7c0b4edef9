//! Deleting what a rewrite has left unused.

use crate::analysis::effects::is_deletable;
use crate::ir::{Function, Inst, Module, Value};

/// Deletes each of `candidates` that has no use and no effect, then any operand that this leaves
/// unused, and so on. Candidates may repeat, or be gone already. Returns what was deleted.
pub fn delete_unused<V: Into<Value>>(
    module: &Module,
    f: &mut Function,
    candidates: impl IntoIterator<Item = V>,
) -> Vec<Inst> {
    let mut pending: Vec<Inst> = candidates.into_iter().filter_map(|value| value.into().as_inst()).collect();
    let mut deleted = Vec::new();
    while let Some(inst) = pending.pop() {
        if f.contains(inst) && !f.is_used(inst) && is_deletable(module, f, inst) {
            pending.extend(f[inst].op.operands().into_iter().filter_map(Value::as_inst));
            f.remove(inst);
            deleted.push(inst);
        }
    }
    deleted
}
