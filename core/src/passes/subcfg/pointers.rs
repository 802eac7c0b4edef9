//! Following a pointer to private memory through everything derived from it.

use super::refusal::{Reason, Refusal};
use crate::analysis::loops::Loops;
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

/// An `alloca` in a loop gives new memory on every trip, and the output has room for only one trip's.
/// That is enough unless an address is kept, in memory or by a phi, for a later trip.
pub fn refuse_accumulating_alloca(module: &Module, f: &Function) -> Result<(), Refusal> {
    let loops = std::cell::LazyCell::new(|| Loops::of(f));
    let is_kept = |&(user, kind): &(Inst, Use)| kind == Use::Escape || f[user].op.is_phi();
    let accumulates = |&inst: &Inst| {
        matches!(f[inst].op, Op::Alloca { .. })
            && loops.innermost(f.block_of(inst)).is_some()
            && uses_of_pointer(module, f, inst.into()).iter().any(is_kept)
    };
    f.blocks().skip(1).flat_map(|block| f.insts(block)).find(accumulates).map_or(Ok(()), |alloca| {
        let text = format!(
            "`{}` is new memory on each trip of its loop, and its address may be kept",
            f.name_of(alloca)
        );
        Err(Refusal::new(Reason::UnsupportedIr, alloca, text))
    })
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
