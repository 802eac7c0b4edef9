//! Loop counters, and the arithmetic that steps and scales them.

use super::Flow;
use crate::analysis::known_bits::share_no_bit;
use crate::analysis::loops::Loop;
use crate::ir::{BinOp, Block, Function, Incoming, Inst, Module, Op, Value};

/// A phi at the head of a loop that has one way in and one way round.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: Inst,
    pub start: Incoming,
    pub next: Incoming,
}

impl Flow {
    pub fn counter(&self, f: &Function, of: Loop, value: Value) -> Option<Counter> {
        let phi = value.as_inst().filter(|&phi| f.block_of(phi) == self.loops.header(of))?;
        let &[a, b] = f.incoming(phi) else { return None };
        let (start, next) = if self.loops.contains(of, a.block) { (b, a) } else { (a, b) };
        Some(Counter { phi, start, next })
    }

    pub fn is_computed_in(&self, f: &Function, of: Loop, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.loops.contains(of, f.block_of(inst)))
    }
}

/// Whether code that reads `values` can go at the end of `block`, which they dominate. The result
/// of an `invoke` comes too late, and a `catchswitch` must stand alone.
pub fn has_room(f: &Function, block: Block, values: &[Value]) -> bool {
    let terminator = f.terminator(block);
    !f[terminator].op.is_exception_pad() && !values.contains(&terminator.into())
}

pub fn has_two_uses(f: &Function, inst: Inst) -> bool {
    f.users(inst).take(3).count() == 2
}

/// An `add`, `mul` or `shl` with its operands. An `or` of values that share no bit is an `add`.
pub fn arithmetic(module: &Module, f: &Function, value: Value) -> Option<(BinOp, [Value; 2])> {
    match *f.op_of(value)? {
        Op::Binary { op: op @ (BinOp::Add | BinOp::Mul | BinOp::Shl), lhs, rhs } => Some((op, [lhs, rhs])),
        Op::Binary { op: BinOp::Or, lhs, rhs } if share_no_bit(module, f, lhs, rhs) => {
            Some((BinOp::Add, [lhs, rhs]))
        }
        _ => None,
    }
}

/// `value` as `x + c`, where `c` is one constant in every lane.
pub fn stepped(module: &Module, f: &Function, value: Value) -> Option<(Value, i64)> {
    let (BinOp::Add, [a, b]) = arithmetic(module, f, value)? else { return None };
    [(b, a), (a, b)].into_iter().find_map(|(x, c)| Some((x, uniform_constant(f, c, &mut 128)?)))
}

/// Pushing leaves its products unfolded, so a step may be a small tree of at most `fuel` nodes.
fn uniform_constant(f: &Function, value: Value, fuel: &mut u32) -> Option<i64> {
    *fuel = fuel.checked_sub(1)?;
    let Some(&Op::Binary { op, lhs, rhs }) = f.op_of(value) else { return f.as_splat_int(value)?.to_i64() };
    let (a, b) = (uniform_constant(f, lhs, fuel)?, uniform_constant(f, rhs, fuel)?);
    match op {
        BinOp::Add => Some(a.wrapping_add(b)),
        BinOp::Mul => Some(a.wrapping_mul(b)),
        BinOp::Shl => a.checked_shl(b.try_into().ok()?),
        BinOp::Or => Some(a | b),
        _ => None,
    }
}
