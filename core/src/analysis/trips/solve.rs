//! Solving for the trip on which a counter with a constant step first passes a comparison.
//!
//! Whatever the predicate, the values that leave the loop form one stretch of the circle of
//! integers. The counter goes round that circle in equal steps, and may wrap any number of times.

use super::slice::{Counter, Slice};
use super::{ExitTest, Unknown};
use crate::ir::{BinOp, CastOp, Function, Inst, Int, IntPredicate, Op, Value};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::FxHashSet;

/// The count, or `None` if the test is not of this kind.
pub fn directly(f: &Function, slice: &Slice, test: ExitTest) -> Option<Result<BigInt, Unknown>> {
    let (predicate, lhs, rhs) = leaving_compare(f, test.condition, test.leaves_if)?;
    let growth = Growth::of(f, slice);
    let (predicate, tested, bound) =
        if growth.is_fixed(rhs) { (predicate, lhs, rhs) } else { (predicate.swapped(), rhs, lhs) };
    // C widens a `char` or `short` counter to compare it.
    let (counter, is_signed) = match f.op_of(tested) {
        Some(&Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value }) => (value, op == CastOp::SExt),
        _ => (tested, false),
    };
    if !growth.is_fixed(bound) || !growth.is_linear(counter) {
        return None;
    }
    let mut trips = slice.run(f);
    let (first, second) = (trips.next()?, trips.next()?);
    let (start, bound) = (first.get(f, counter)?, first.get(f, bound)?);
    let step = second.get(f, counter)?.sub(start).to_unsigned();

    // Measured from its least value, the counter covers `0..circle` in the wider type as well.
    let least = if is_signed { Int::signed_min(start.width()) } else { Int::zero(start.width()) };
    let (circle, wide_circle) = (BigInt::one() << start.width(), BigInt::one() << bound.width());
    let (low, length) = stretch(predicate, bound);
    let low = low.sub(&least.sext_or_trunc(bound.width())).to_unsigned();
    let start = start.sub(&least).to_unsigned();
    let hits = [&low - wide_circle, low].into_iter().filter_map(|low| {
        let (low, end) = (low.clone().max(BigInt::zero()), (low + &length).min(circle.clone()));
        match (&low..&end).contains(&&start) {
            true => Some(BigInt::zero()),
            false if low >= end => None,
            false => first_hit(
                &step,
                &circle,
                (low - &start).mod_floor(&circle),
                (end - 1u8 - &start).mod_floor(&circle),
            ),
        }
    });
    Some(hits.min().map(|steps| steps + 1).ok_or(Unknown::Endless))
}

/// The comparison that holds when `condition` is `wanted`, seen through clang's spellings of a `bool`.
fn leaving_compare(f: &Function, condition: Value, wanted: bool) -> Option<(IntPredicate, Value, Value)> {
    let widened_flag = |value| match f.op_of(value)? {
        &Op::Cast { op: CastOp::ZExt, value } if f.type_of(value).int_width() == Some(1) => Some(value),
        _ => None,
    };
    match *f.op_of(condition)? {
        Op::Cast { op: CastOp::Trunc, value } => leaving_compare(f, widened_flag(value)?, wanted),
        Op::Binary { op: BinOp::Xor, lhs, rhs } => leaving_compare(f, lhs, wanted != f.as_int(rhs)?.is_one()),
        Op::ICmp { predicate, lhs, rhs } => {
            let predicate = if wanted { predicate } else { predicate.inverse() };
            match (predicate, widened_flag(lhs).filter(|_| f.as_int(rhs).is_some_and(Int::is_zero))) {
                (IntPredicate::Eq | IntPredicate::Ne, Some(flag)) => {
                    leaving_compare(f, flag, predicate == IntPredicate::Ne)
                }
                _ => Some((predicate, lhs, rhs)),
            }
        }
        _ => None,
    }
}

/// The values `x` for which `x predicate bound` holds: the first, and how many follow on from it.
fn stretch(predicate: IntPredicate, bound: &Int) -> (Int, BigInt) {
    use IntPredicate::*;
    let width = bound.width();
    let least = if predicate.is_signed() { Int::signed_min(width) } else { Int::zero(width) };
    let (circle, below) = (BigInt::one() << width, bound.sub(&least).to_unsigned());
    let above = bound.add(&Int::unsigned(width, 1));
    match predicate {
        Eq => (bound.clone(), BigInt::one()),
        Ne => (above, circle - 1),
        Ult | Slt => (least, below),
        Ule | Sle => (least, below + 1),
        Ugt | Sgt => (above, circle - below - 1),
        Uge | Sge => (bound.clone(), circle - below),
    }
}

/// The least `k` with `low <= k * step mod circle <= high`, where `0 < low <= high < circle`.
///
/// If the first lap steps over the stretch, ask which lap does not. That is the same problem on a
/// circle of length `step`, so the numbers shrink as in Euclid's algorithm.
fn first_hit(step: &BigInt, circle: &BigInt, low: BigInt, high: BigInt) -> Option<BigInt> {
    if step.is_zero() {
        return None;
    }
    let laps = match low.div_ceil(step) * step <= high {
        true => BigInt::zero(),
        false => first_hit(&(circle % step), step, (-high).mod_floor(step), (-&low).mod_floor(step))?,
    };
    Some((low + laps * circle).div_ceil(step))
}

/// How the values of a slice change from trip to trip.
#[derive(Default)]
struct Growth {
    varying: FxHashSet<Inst>,
    /// Those of `varying` that change by the same amount every time.
    linear: FxHashSet<Inst>,
}

impl Growth {
    fn of(f: &Function, slice: &Slice) -> Growth {
        let mut growth = Growth::default();
        growth.varying.extend(slice.counters.iter().map(|counter| counter.phi));
        for &inst in &slice.insts {
            if !f[inst].op.operands().into_iter().all(|operand| growth.is_fixed(operand)) {
                growth.varying.insert(inst);
            }
        }
        let steady = slice.counters.iter().filter(|counter| growth.has_fixed_step(f, counter));
        growth.linear = steady.map(|counter| counter.phi).collect();
        for &inst in &slice.insts {
            let keeps_linear = matches!(
                f[inst].op,
                Op::Binary { op: BinOp::Add | BinOp::Sub, .. } | Op::Cast { op: CastOp::Trunc, .. }
            );
            if keeps_linear && f[inst].op.operands().into_iter().all(|operand| growth.is_linear(operand)) {
                growth.linear.insert(inst);
            }
        }
        growth
    }

    fn is_fixed(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.varying.contains(&inst))
    }

    fn is_linear(&self, value: Value) -> bool {
        self.is_fixed(value) || value.as_inst().is_some_and(|inst| self.linear.contains(&inst))
    }

    /// Whether the next value is the phi plus or minus fixed amounts, perhaps added in a wider type.
    fn has_fixed_step(&self, f: &Function, counter: &Counter) -> bool {
        let width = f[counter.phi].ty.int_width();
        let back = |&value: &Value| match *f.op_of(value)? {
            Op::Binary { op: BinOp::Add | BinOp::Sub, lhs, rhs } if self.is_fixed(rhs) => Some(lhs),
            Op::Binary { op: BinOp::Add, lhs, rhs } if self.is_fixed(lhs) => Some(rhs),
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt, value }
                if f.type_of(value).int_width() >= width =>
            {
                Some(value)
            }
            _ => None,
        };
        std::iter::successors(Some(counter.next), back).any(|value| value == counter.phi.into())
    }
}
