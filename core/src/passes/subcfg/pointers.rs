//! Following a pointer to private memory through everything derived from it.

use crate::ir::{CastOp, Function, Inst, Module, Op, Value};
use rustc_hash::FxHashSet;

/// In rising order of harm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// It reads through the pointer, compares it or derives another from it.
    Read,
    Write,
    /// A call that does not keep the pointer.
    MayWrite,
    /// The address goes where it cannot be followed.
    Escape,
}

/// Each instruction that uses `root` or a pointer derived from it.
pub fn uses_of_pointer(module: &Module, f: &Function, root: Value) -> Vec<(Inst, Use)> {
    let mut uses = Vec::new();
    let mut derived = FxHashSet::default();
    let mut pending = vec![root];
    while let Some(pointer) = pending.pop() {
        for user in f.users(pointer) {
            let kind = match f[user].op {
                Op::Gep { .. }
                | Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, .. }
                | Op::Phi(_)
                | Op::Select { .. }
                | Op::Freeze(_) => {
                    pending.extend(derived.insert(user).then_some(Value::Inst(user)));
                    Use::Read
                }
                Op::Load { .. } | Op::ICmp { .. } => Use::Read,
                Op::Store { value, .. } | Op::AtomicRmw { value, .. } | Op::CmpXchg { new: value, .. } => {
                    if value == pointer {
                        Use::Escape
                    } else {
                        Use::Write
                    }
                }
                Op::Call(_) => use_as_argument(module, f, user, pointer),
                _ => Use::Escape,
            };
            uses.push((user, kind));
        }
    }
    uses
}

fn use_as_argument(module: &Module, f: &Function, inst: Inst, pointer: Value) -> Use {
    let call = f[inst].op.as_call().expect("the instruction is a call");
    let copies_or_fills = f.callee(call).is_some_and(|callee| {
        ["llvm.memcpy.", "llvm.memmove.", "llvm.memset."].iter().any(|name| callee.as_str().starts_with(name))
    });
    let use_at = |index: usize| {
        let has = |names: &[&str]| {
            let mut attributes = module.argument_attributes(f, call, index);
            attributes
                .any(|attribute| names.contains(&attribute.as_str()) || names.contains(&attribute.name()))
        };
        match index {
            0 if copies_or_fills => Use::Write,
            _ if copies_or_fills || has(&["byval"]) => Use::Read,
            _ if !has(&["nocapture", "captures(none)"]) || has(&["returned"]) => Use::Escape,
            _ if has(&["readonly", "readnone"]) => Use::Read,
            _ => Use::MayWrite,
        }
    };
    let positions = (0..call.args.len()).filter(|&index| call.args[index].value == pointer);
    positions.map(use_at).max().unwrap_or(Use::Escape)
}
