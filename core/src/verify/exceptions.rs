//! Exception pads, and the edges that lead to them.

use super::fault::Blame::{Label, Opcode, Operand};
use super::fault::Check;
use crate::ir::{Block, Function, Inst, Op, Type, Value};

pub fn check(f: &Function, inst: Inst) -> Check {
    let op = &f[inst].op;
    if op.is_exception_pad() {
        require!(
            f.block_of(inst) != f.entry(),
            Opcode,
            "no exception can reach the entry block, so it has no `{}`",
            op.opcode()
        );
        require!(
            pad_of(f, f.block_of(inst)) == Some(inst),
            Opcode,
            "only phis may come before a `{}` in its block",
            op.opcode()
        );
    }
    if op.is_exception_pad() || matches!(op, Op::Resume(_)) {
        require!(
            f.signature().attributes.has("personality"),
            Opcode,
            "`{}` needs a `personality` on the function, as in `personality ptr @__gxx_personality_v0`",
            op.opcode()
        );
        if let Op::LandingPad { cleanup, clauses } = op {
            require!(
                *cleanup || !clauses.is_empty(),
                Opcode,
                "a `landingpad` needs `cleanup`, `catch` or `filter`"
            );
        }
    }
    match *op {
        Op::CatchPad { within, .. } => comes_from(f, within, "catchswitch")?,
        Op::CatchRet { from, .. } => comes_from(f, from, "catchpad")?,
        Op::CleanupRet { from, .. } => comes_from(f, from, "cleanuppad")?,
        Op::CleanupPad { within, .. } | Op::CatchSwitch { within, .. } => {
            require!(f.type_of(within) == Type::Token, Operand(0), "a pad lies within `none` or another pad")
        }
        _ => {}
    }
    if op.is_terminator() { check_edges(f, op) } else { Ok(()) }
}

fn pad_of(f: &Function, block: Block) -> Option<Inst> {
    f.insts(block).find(|&inst| !f[inst].op.is_phi()).filter(|&inst| f[inst].op.is_exception_pad())
}

fn comes_from(f: &Function, token: Value, opcode: &str) -> Check {
    require!(
        f.op_of(token).is_some_and(|op| op.opcode() == opcode),
        Operand(0),
        "this must name a `{opcode}`"
    );
    Ok(())
}

fn check_edges(f: &Function, terminator: &Op) -> Check {
    for (index, target) in terminator.successors().into_iter().enumerate() {
        let unwinds = match terminator {
            Op::Invoke { .. } => index == 1,
            _ => matches!(terminator, Op::CatchSwitch { .. } | Op::CleanupRet { .. }),
        };
        let name = f.block_name(target);
        match pad_of(f, target) {
            None => require!(
                !unwinds,
                Label(target),
                "exceptions unwind to `{name}`, so it must start with a pad such as `landingpad`"
            ),
            Some(pad) => {
                require!(
                    unwinds,
                    Label(target),
                    "`{name}` starts with a `{}`, so only exceptions may go there",
                    f[pad].op.opcode()
                )
            }
        }
    }
    Ok(())
}
