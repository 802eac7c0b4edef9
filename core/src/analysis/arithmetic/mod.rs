//! What LLVM's operators compute on one lane. The interpreter and constant folding share it.
//!
//! Every operand is an [`Int`]: a float is its bits, and a pointer is its address.

pub mod float;
mod instruction;

pub use instruction::{evaluate, may_be_flushed};

use crate::ir::{BinOp, CastOp, Flags, FloatKind, FloatPredicate, Int, IntPredicate, Type};
use std::cmp::Ordering;

/// The widest integer that is computed with. One product of the widest that LLVM allows takes seconds.
pub const MAX_WIDTH: u32 = 1 << 17;

pub fn is_too_wide(ty: Type) -> bool {
    ty.scalar().int_width().is_some_and(|width| width > MAX_WIDTH)
}

/// Why an operation has no ordinary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A flag's promise is broken, or a shift goes too far. Only using the result is harmful.
    Poison,
    /// Undefined behaviour.
    DivisionByZero,
    /// Undefined behaviour: the most negative number is divided by -1.
    DivisionOverflow,
}

/// `a op b`, where `ty` is the type of one lane.
#[inline]
pub fn binary(op: BinOp, flags: Flags, ty: Type, a: &Int, b: &Int) -> Result<Int, Undefined> {
    match ty {
        Type::Float(kind) => {
            let result = float::binary(op, kind, a, b);
            let is_broken = [a, b, &result].into_iter().any(|value| breaks_fast_math(flags, kind, value));
            unless(is_broken, result)
        }
        _ => int_binary(op, flags, a, b),
    }
}

/// `a op b` for an operator on integers.
#[inline(always)]
pub fn int_binary(op: BinOp, flags: Flags, a: &Int, b: &Int) -> Result<Int, Undefined> {
    let has = |flag| flags.contains(flag);
    let wraps =
        || has(Flags::NSW) && overflows(op, true, a, b) || has(Flags::NUW) && overflows(op, false, a, b);
    match op {
        BinOp::Add => unless(wraps(), a.add(b)),
        BinOp::Sub => unless(wraps(), a.sub(b)),
        BinOp::Mul => unless(wraps(), a.mul(b)),
        BinOp::And => Ok(a.and(b)),
        BinOp::Or => unless(has(Flags::DISJOINT) && !a.and(b).is_zero(), a.or(b)),
        BinOp::Xor => Ok(a.xor(b)),
        BinOp::Shl | BinOp::LShr | BinOp::AShr => shift(op, flags, a, b),
        BinOp::UDiv | BinOp::SDiv | BinOp::URem | BinOp::SRem => divide(op, flags, a, b),
        _ => unreachable!("{op} takes floats"),
    }
}

/// Whether the exact sum, difference or product of `a` and `b` does not fit their width.
#[inline]
pub fn overflows(op: BinOp, signed: bool, a: &Int, b: &Int) -> bool {
    let changes_sign = |result: Int| result.is_negative() != a.is_negative();
    match (op, signed) {
        (BinOp::Add, true) => a.is_negative() == b.is_negative() && changes_sign(a.add(b)),
        (BinOp::Sub, true) => a.is_negative() != b.is_negative() && changes_sign(a.sub(b)),
        (BinOp::Add, false) => a.add(b).cmp_unsigned(a).is_lt(),
        (BinOp::Sub, false) => a.cmp_unsigned(b).is_lt(),
        (_, true) => match (a.to_i64(), b.to_i64()) {
            (Some(x), Some(y)) if a.width() <= 64 => x.checked_mul(y) != a.mul(b).to_i64(),
            _ => a.to_signed() * b.to_signed() != a.mul(b).to_signed(),
        },
        (_, false) => match (a.to_u64(), b.to_u64()) {
            (Some(x), Some(y)) if a.width() <= 64 => x.checked_mul(y) != a.mul(b).to_u64(),
            _ => a.to_unsigned() * b.to_unsigned() != a.mul(b).to_unsigned(),
        },
    }
}

fn shift(op: BinOp, flags: Flags, value: &Int, amount: &Int) -> Result<Int, Undefined> {
    let amount = amount.to_u64().filter(|&n| n < value.width().into()).ok_or(Undefined::Poison)? as u32;
    if op == BinOp::Shl {
        let result = value.shl(amount);
        let wraps = flags.contains(Flags::NUW) && result.lshr(amount) != *value
            || flags.contains(Flags::NSW) && result.ashr(amount) != *value;
        return unless(wraps, result);
    }
    let result = if op == BinOp::LShr { value.lshr(amount) } else { value.ashr(amount) };
    unless(flags.contains(Flags::EXACT) && value.trailing_zeros() < amount, result)
}

fn divide(op: BinOp, flags: Flags, a: &Int, b: &Int) -> Result<Int, Undefined> {
    let signed = matches!(op, BinOp::SDiv | BinOp::SRem);
    if signed && b.is_all_ones() && *a == Int::signed_min(a.width()) {
        return Err(Undefined::DivisionOverflow);
    }
    let (quotient, remainder) =
        if signed { a.sdiv_rem(b) } else { a.udiv_rem(b) }.ok_or(Undefined::DivisionByZero)?;
    match op {
        BinOp::UDiv | BinOp::SDiv => unless(flags.contains(Flags::EXACT) && !remainder.is_zero(), quotient),
        _ => Ok(remainder),
    }
}

#[inline]
fn unless(is_poison: bool, value: Int) -> Result<Int, Undefined> {
    if is_poison { Err(Undefined::Poison) } else { Ok(value) }
}

/// Whether `value`, as an operand or a result, makes poison under `nnan` or `ninf`.
#[inline]
pub fn breaks_fast_math(flags: Flags, kind: FloatKind, value: &Int) -> bool {
    flags.contains(Flags::NNAN) && float::is_nan(kind, value)
        || flags.contains(Flags::NINF) && float::is_infinite(kind, value)
}

/// `fneg`. `None` is poison.
pub fn fneg(flags: Flags, kind: FloatKind, value: &Int) -> Option<Int> {
    (!breaks_fast_math(flags, kind, value)).then(|| float::negate(kind, value))
}

/// `None` is poison.
#[inline(always)]
pub fn icmp(predicate: IntPredicate, flags: Flags, a: &Int, b: &Int) -> Option<bool> {
    let order = if predicate.is_signed() { a.cmp_signed(b) } else { a.cmp_unsigned(b) };
    let is_broken = flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative();
    (!is_broken).then(|| predicate.accepts(order))
}

/// `None` is poison.
pub fn fcmp(predicate: FloatPredicate, flags: Flags, kind: FloatKind, a: &Int, b: &Int) -> Option<bool> {
    let bit = match float::compare(kind, a, b) {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Greater) => 1,
        Some(Ordering::Less) => 2,
        None => 3,
    };
    let is_broken = breaks_fast_math(flags, kind, a) || breaks_fast_math(flags, kind, b);
    (!is_broken).then_some(predicate as u8 >> bit & 1 == 1)
}

/// Casts one lane from the type `from` to `to`. Give a pointer's type as the integer of its width.
/// `None` is poison.
#[inline]
pub fn cast(op: CastOp, flags: Flags, from: Type, to: Type, value: &Int) -> Option<Int> {
    if flags.contains(Flags::NNEG) && value.is_negative() {
        return None;
    }
    match (op, from, to) {
        (CastOp::Bitcast, ..) => Some(value.clone()),
        (CastOp::SExt, _, Type::Int(width)) => Some(value.sext_or_trunc(width)),
        (_, Type::Int(old), Type::Int(width)) => {
            let result = value.zext_or_trunc(width);
            let wraps = flags.contains(Flags::NUW) && result.zext_or_trunc(old) != *value
                || flags.contains(Flags::NSW) && result.sext_or_trunc(old) != *value;
            (!wraps).then_some(result)
        }
        (_, Type::Int(_), Type::Float(kind)) => Some(float::from_int(kind, op == CastOp::SiToFp, value)),
        (_, Type::Float(kind), Type::Int(width)) => float::to_int(kind, op == CastOp::FpToSi, width, value),
        (_, Type::Float(old), Type::Float(new)) => {
            let result = float::convert(old, new, value);
            (!breaks_fast_math(flags, old, value) && !breaks_fast_math(flags, new, &result)).then_some(result)
        }
        _ => unreachable!("{op} from {from} to {to} is not a cast of one lane"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_make_poison_exactly_when_rust_reports_overflow() {
        for (a, b) in itertools::iproduct!(i8::MIN..=i8::MAX, [-128, -64, -2, -1, 0, 1, 2, 3, 64, 127i8]) {
            let int = |value: i8| Int::new(8, value.into());
            let run = |op, flags| int_binary(op, flags, &int(a), &int(b)).ok();
            let unsigned = |result: Option<u8>| result.map(|value| int(value as i8));
            assert_eq!(run(BinOp::Add, Flags::NSW), a.checked_add(b).map(int));
            assert_eq!(run(BinOp::Sub, Flags::NSW), a.checked_sub(b).map(int));
            assert_eq!(run(BinOp::Mul, Flags::NSW), a.checked_mul(b).map(int));
            assert_eq!(run(BinOp::SDiv, Flags::empty()), a.checked_div(b).map(int));
            assert_eq!(run(BinOp::SRem, Flags::empty()), a.checked_rem(b).map(int));
            assert_eq!(run(BinOp::AShr, Flags::empty()), a.checked_shr(b as u32).map(int));
            assert_eq!(run(BinOp::Add, Flags::NUW), unsigned((a as u8).checked_add(b as u8)));
            assert_eq!(run(BinOp::Sub, Flags::NUW), unsigned((a as u8).checked_sub(b as u8)));
            assert_eq!(run(BinOp::Mul, Flags::NUW), unsigned((a as u8).checked_mul(b as u8)));
        }
    }

    #[test]
    fn floats_that_do_not_fit_an_integer_are_poison() {
        let to_int = |op, width, value: f64| {
            cast(op, Flags::empty(), Type::DOUBLE, Type::Int(width), &Int::unsigned(64, value.to_bits()))
        };
        assert_eq!(to_int(CastOp::FpToSi, 8, -128.9), Some(Int::new(8, -128)));
        assert_eq!(to_int(CastOp::FpToSi, 8, 128.0), None);
        assert_eq!(to_int(CastOp::FpToUi, 8, -0.9), Some(Int::zero(8)));
        assert_eq!(to_int(CastOp::FpToUi, 64, -1.0), None);
        assert_eq!(to_int(CastOp::FpToUi, 64, f64::NAN), None);
        let huge = Int::unsigned(300, 1).shl(200);
        assert_eq!(to_int(CastOp::FpToSi, 300, 2f64.powi(200)), Some(huge.clone()));
        assert_eq!(
            float::to_f64(FloatKind::Double, &float::from_int(FloatKind::Double, true, &huge)),
            2f64.powi(200)
        );
    }

    #[test]
    fn every_format_divides_and_makes_the_same_nan_everywhere() {
        use FloatKind::*;
        for kind in [Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128] {
            let divide =
                |a, b| float::binary(BinOp::FDiv, kind, &float::from_f64(kind, a), &float::from_f64(kind, b));
            assert_eq!(float::to_f64(kind, &divide(-3.0, 4.0)), -0.75);
            assert!(float::is_nan(kind, &divide(0.0, 0.0)) && !float::is_negative(kind, &divide(0.0, 0.0)));
        }
    }
}
