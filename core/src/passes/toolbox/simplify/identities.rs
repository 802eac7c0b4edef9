//! Laws that hold whatever the operands are, such as `x + 0 = x`.

use super::constants::MAX_LANES;
use super::{Equal, Found};
use crate::analysis::arithmetic::float;
use crate::analysis::known_bits::known_bits;
use crate::analysis::masked::{MaskedAccess, Transfer};
use crate::ir::{BinOp, CastOp, Constant, ConstantKind, Flags, Function, Incoming, Inst, Int, IntPredicate};
use crate::ir::{Module, Op, Type, Value};
use itertools::Itertools;

const NEUTRAL: &str = "its other operand changes nothing";
const ABSORBING: &str = "one operand decides the result";
const EQUAL: &str = "its operands are the same";
const UNDOES: &str = "it undoes the operation before it";
const REPEATS: &str = "the operation before it has done its work";

pub fn find(module: &Module, f: &Function, inst: Inst) -> Found {
    let (ty, flags) = (f[inst].ty, f[inst].flags);
    let is_zero = |value| f.as_constant(value).is_some_and(Constant::is_zero);
    match f[inst].op {
        Op::Binary { op, lhs, rhs } if op.is_commutative() => {
            binary(f, op, flags, lhs, rhs).or_else(|| binary(f, op, flags, rhs, lhs))
        }
        Op::Binary { op, lhs, rhs } => binary(f, op, flags, lhs, rhs),
        Op::FNeg(value) => match f.op_of(value)? {
            &Op::FNeg(inner) => same(inner, "it undoes a negation"),
            _ => None,
        },
        Op::Cast { op, value } => cast(f, op, value, ty),
        Op::ICmp { predicate, lhs, rhs } if lhs == rhs => {
            number(ty, predicate.accepts(std::cmp::Ordering::Equal).into(), "it compares a value with itself")
        }
        Op::ICmp { predicate, lhs, rhs } => compare(module, f, ty, predicate, lhs, rhs)
            .or_else(|| compare(module, f, ty, predicate.swapped(), rhs, lhs)),
        Op::Select { condition, if_true, if_false } => select(f, condition, if_true, if_false),
        Op::Phi(ref inputs) => phi(f, inst, inputs),
        Op::Gep { .. } if f[inst].op.operands().iter().any(|&operand| is_poison(f, operand)) => {
            Some((Equal::Constant(Constant::poison(ty)), "an operand is poison"))
        }
        Op::Gep { base, ref indices, .. } if indices.iter().all(|&index| is_zero(index)) => {
            same(base, "its indices are zero")
        }
        Op::Call(_) => match MaskedAccess::of(module, f, inst)? {
            MaskedAccess { mask, transfer: Transfer::Read { passthru }, .. } if is_zero(mask) => {
                same(passthru, "every lane is switched off")
            }
            _ => None,
        },
        _ => None,
    }
}

fn same(value: Value, because: &'static str) -> Found {
    Some((Equal::Value(value), because))
}

fn number(ty: Type, value: i64, because: &'static str) -> Found {
    let is_short = ty.lanes().is_none_or(|lanes| lanes <= MAX_LANES);
    (value == 0 || is_short).then(|| (Equal::Constant(Constant::of(ty, value)), because))
}

fn is_poison(f: &Function, value: Value) -> bool {
    f.as_constant(value).is_some_and(|constant| constant.kind == ConstantKind::Poison)
}

fn binary(f: &Function, op: BinOp, flags: Flags, x: Value, y: Value) -> Found {
    use BinOp::*;
    let ty = f.type_of(x);
    if let Some(operand) = [x, y].into_iter().find(|&operand| is_poison(f, operand) && !op.can_trap()) {
        return same(operand, "an operand is poison");
    }
    if let Type::Float(kind) = ty.scalar() {
        let neutral = match op {
            FAdd => -0.0,
            FSub => 0.0,
            FMul | FDiv => 1.0,
            _ => return None,
        };
        let is_neutral =
            f.as_constant(y)?.splat()?.kind == ConstantKind::Float(float::from_f64(kind, neutral));
        return same(x, NEUTRAL).filter(|_| is_neutral);
    }
    let is = |value, test: fn(&Int) -> bool| f.as_splat_int(value).is_some_and(|int| test(&int));
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr if is(y, Int::is_zero) => same(x, NEUTRAL),
        Mul | UDiv | SDiv if is(y, Int::is_one) => same(x, NEUTRAL),
        And if is(y, Int::is_all_ones) => same(x, NEUTRAL),
        Mul | And | Shl | LShr | AShr | UDiv | SDiv | URem | SRem if is(x, Int::is_zero) => {
            same(x, ABSORBING)
        }
        Or | AShr if is(x, Int::is_all_ones) => same(x, ABSORBING),
        URem | SRem if is(y, Int::is_one) => number(ty, 0, ABSORBING),
        Add if flags.contains(Flags::NUW) && is(y, Int::is_all_ones) => same(y, "anything more would wrap"),
        Shl | LShr | AShr
            if is(y, |amount| amount.to_u64().is_none_or(|bits| bits >= amount.width().into())) =>
        {
            Some((Equal::Constant(f.dialect().poison(ty)), "it shifts by the whole width or more"))
        }
        And | Or if x == y => same(x, EQUAL),
        Sub | Xor | URem | SRem if x == y => number(ty, 0, EQUAL),
        UDiv | SDiv if x == y => number(ty, 1, EQUAL),
        _ => repeats_or_undoes(f, op, x, y),
    }
}

/// `(a inner b) op y`, where `y` is `a` or `b` again, or a second constant.
fn repeats_or_undoes(f: &Function, op: BinOp, x: Value, y: Value) -> Found {
    use BinOp::*;
    let &Op::Binary { op: inner, lhs: a, rhs: b } = f.op_of(x)? else { return None };
    if inner == op
        && let Some(second) = f.as_splat_int(y)
    {
        let (rest, first) =
            f.as_splat_int(b).map(|first| (a, first)).or_else(|| Some((b, f.as_splat_int(a)?)))?;
        return match op {
            Add if first.add(&second).is_zero() => same(rest, UNDOES),
            Xor if first == second => same(rest, UNDOES),
            And if first.and(&second).is_zero() => number(f.type_of(x), 0, "the two masks share no bit"),
            And if first.and(&second) == first => same(x, REPEATS),
            Or if first.or(&second) == first => same(x, REPEATS),
            _ => None,
        };
    }
    let equals =
        |value| value == y || f.as_splat_int(y).is_some_and(|int| f.as_splat_int(value) == Some(int));
    let other = if equals(b) { a } else { Some(b).filter(|_| equals(a) && inner.is_commutative())? };
    match (inner, op) {
        (Add, Sub) | (Sub, Add) | (Xor, Xor) => same(other, UNDOES),
        (And, And) | (Or, Or) => same(x, REPEATS),
        (And, Or) | (Or, And) => same(y, ABSORBING),
        _ => None,
    }
}

fn cast(f: &Function, op: CastOp, value: Value, ty: Type) -> Found {
    if f.type_of(value) == ty {
        return same(value, "the type stays the same");
    }
    let &Op::Cast { op: inner, value: source } = f.op_of(value)? else { return None };
    let undoes = matches!(
        (inner, op),
        (CastOp::ZExt | CastOp::SExt, CastOp::Trunc) | (CastOp::Bitcast, CastOp::Bitcast)
    );
    same(source, "it undoes the cast before it").filter(|_| undoes)
}

/// A comparison of `x` with a constant.
fn compare(
    module: &Module,
    f: &Function,
    ty: Type,
    predicate: IntPredicate,
    x: Value,
    bound: Value,
) -> Found {
    let bound = f.as_splat_int(bound)?;
    // `-O0` code widens each truth value and then tests it again.
    let truth = match f.op_of(x) {
        Some(&Op::Cast { op: CastOp::ZExt, value }) => value,
        _ => x,
    };
    let asks_if_true =
        predicate == IntPredicate::Ne && bound.is_zero() || predicate == IntPredicate::Eq && bound.is_one();
    if asks_if_true && f.type_of(truth) == ty {
        return same(truth, "it tests a truth value");
    }

    // Flipping the sign bit turns signed order into unsigned order.
    let known = known_bits(module, f, x);
    let sign = if predicate.is_signed() { Int::signed_min(bound.width()) } else { Int::zero(bound.width()) };
    let flipped = |ones: &Int, zeros: &Int| ones.and(&sign.not()).or(&zeros.and(&sign));
    let extremes = [flipped(&known.ones, &known.zeros), flipped(&known.zeros, &known.ones).not()];
    let [least, greatest] = extremes.map(|extreme| extreme.cmp_unsigned(&bound.xor(&sign)));
    let is_decided = match predicate {
        IntPredicate::Eq | IntPredicate::Ne => least == greatest,
        _ => predicate.accepts(least) == predicate.accepts(greatest),
    };
    number(ty, predicate.accepts(least).into(), "the known bits of its operand decide it")
        .filter(|_| is_decided)
}

fn select(f: &Function, condition: Value, if_true: Value, if_false: Value) -> Found {
    let truth = |value| f.as_splat_int(value).filter(|int| int.width() == 1).map(|int| int.is_one());
    match (truth(condition), truth(if_true), truth(if_false)) {
        (Some(holds), ..) => same(if holds { if_true } else { if_false }, "its condition is constant"),
        (_, Some(true), Some(false)) => same(condition, "it copies its condition"),
        _ if if_true == if_false => same(if_true, "both choices are the same"),
        _ if is_poison(f, if_false) => same(if_true, "the other choice is poison"),
        _ if is_poison(f, if_true) => same(if_false, "the other choice is poison"),
        _ => None,
    }
}

fn phi(f: &Function, phi: Inst, inputs: &[Incoming]) -> Found {
    let others = inputs.iter().map(|input| input.value).filter(|&value| value != phi.into());
    if let Ok(only) = others.clone().all_equal_value() {
        return same(only, "it has only one input");
    }
    // Poison may be taken for the other input, if that is defined on the poison's edge too.
    let only = others.filter(|&value| !is_poison(f, value)).all_equal_value().ok()?;
    let is_everywhere =
        only.as_inst().is_none_or(|inst| f.block_of(inst) == f.entry() && !f[inst].op.is_terminator());
    same(only, "its other inputs are poison").filter(|_| is_everywhere)
}
