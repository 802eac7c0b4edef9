//! Why a kernel is left as it is.

use crate::ir::{Function, Inst, Op, Symbol};

pub struct Refusal {
    pub reason: Reason,
    /// In the prepared copy of the kernel.
    pub inst: Option<Inst>,
    /// Finishes the sentence "The kernel is left unchanged: ...".
    pub text: String,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    DivergentBarrier,
    BarrierInUninlinableCallee,
    UnsupportedCollective,
    UnsupportedQuery,
    UnsupportedIr,
    TooLarge,
}

impl Refusal {
    pub fn new(reason: Reason, inst: impl Into<Option<Inst>>, text: impl Into<String>) -> Refusal {
        Refusal { reason, inst: inst.into(), text: text.into() }
    }

    /// A refusal of `callee`, as one of the `call` that leads there.
    pub fn within(self, callee: &Symbol, call: impl Into<Option<Inst>>) -> Refusal {
        Refusal::new(self.reason, call, format!("in `{callee}`, {}", self.text))
    }

    pub fn collective(inst: Inst, callee: &str) -> Refusal {
        let text = format!("`@{callee}` makes work-items act together in a way other than a plain barrier");
        Refusal::new(Reason::UnsupportedCollective, inst, text)
    }
}

/// Only `br`, `switch` and `ret` can be cut, copied and sent on to the next work-item.
pub fn refuse_odd_control_flow(f: &Function) -> Result<(), Refusal> {
    for last in f.blocks().map(|block| f.terminator(block)) {
        let op = &f[last].op;
        if !matches!(op, Op::Br(_) | Op::CondBr { .. } | Op::Switch { .. } | Op::Ret(_) | Op::Unreachable) {
            let text = format!("`{}` cannot be part of a work-item loop", op.opcode());
            return Err(Refusal::new(Reason::UnsupportedIr, last, text));
        }
    }
    f.blocks().find(|&block| f.is_address_taken(block)).map_or(Ok(()), |block| {
        let text =
            format!("the address of `{}` is taken, so that block cannot be copied", f.block_name(block));
        Err(Refusal::new(Reason::UnsupportedIr, f.terminator(block), text))
    })
}
