//! Floating point on bit patterns, with the same results on every machine.
//!
//! The processor computes `float` and `double`, since IEEE 754 fixes those results. It leaves the
//! bits of a NaN open, so NaNs and all other formats go through LLVM's own software floats.

use crate::ir::{BinOp, FloatKind, Int};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_apfloat::{Float, FloatConvert, ieee, ppc};
use std::cmp::Ordering;

pub use rustc_apfloat::Round;

/// Evaluates `$body` with `$format` as the software type for `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        in_format!($kind, $format => $body,
            Half ieee::Half, BFloat ieee::BFloat, Float ieee::Single, Double ieee::Double,
            X86Fp80 ieee::X87DoubleExtended, Fp128 ieee::Quad, PpcFp128 ppc::DoubleDouble)
    };
    ($kind:expr, $format:ident => $body:expr, $($name:ident $ty:ty),*) => {
        match $kind {
            $(FloatKind::$name => {
                type $format = $ty;
                $body
            })*
        }
    };
}

fn read<F: Float>(bits: &Int) -> F {
    F::from_bits(bits.to_u64().map_or_else(|| bits.to_unsigned().to_u128().unwrap_or(0), u128::from))
}

fn write<F: Float>(value: F) -> Int {
    match u64::try_from(value.to_bits()) {
        Ok(bits) => Int::unsigned(F::BITS as u32, bits),
        Err(_) => Int::from_big(F::BITS as u32, value.to_bits().into()),
    }
}

/// The value of a `float` or `double` that is not a NaN.
#[inline]
fn native(kind: FloatKind, bits: &Int) -> Option<f64> {
    let value = match kind {
        FloatKind::Float => f32::from_bits(bits.to_u64()? as u32).into(),
        FloatKind::Double => f64::from_bits(bits.to_u64()?),
        _ => return None,
    };
    (!value.is_nan()).then_some(value)
}

/// The nearest `double`.
#[inline]
pub fn to_f64(kind: FloatKind, bits: &Int) -> f64 {
    native(kind, bits).unwrap_or_else(|| {
        f64::from_bits(convert_softly(kind, FloatKind::Double, bits).to_u64().unwrap_or_default())
    })
}

/// The nearest value of `kind`. Every NaN becomes the one with no sign and no payload.
#[inline]
pub fn from_f64(kind: FloatKind, value: f64) -> Int {
    match kind {
        _ if value.is_nan() => in_format!(kind, F => write(F::NAN)),
        FloatKind::Float => Int::unsigned(32, (value as f32).to_bits().into()),
        FloatKind::Double => Int::unsigned(64, value.to_bits()),
        _ => convert_softly(FloatKind::Double, kind, &Int::unsigned(64, value.to_bits())),
    }
}

/// Reads a decimal or hexadecimal number, `inf` or `nan`.
pub fn parse(kind: FloatKind, text: &str) -> Option<Int> {
    Some(convert_softly(FloatKind::Fp128, kind, &write(text.parse::<ieee::Quad>().ok()?)))
}

#[inline]
pub fn binary(op: BinOp, kind: FloatKind, a: &Int, b: &Int) -> Int {
    // A `double` is so much wider that rounding its result to `float` again loses nothing.
    let quick = native(kind, a).zip(native(kind, b)).map(|(a, b)| match op {
        BinOp::FAdd => a + b,
        BinOp::FSub => a - b,
        BinOp::FMul => a * b,
        BinOp::FDiv => a / b,
        _ => libm::fmod(a, b),
    });
    match quick {
        Some(result) if !result.is_nan() => from_f64(kind, result),
        _ => in_format!(kind, F => write(soft_binary::<F>(op, read(a), read(b)))),
    }
}

#[inline(never)]
fn soft_binary<F: Float>(op: BinOp, a: F, b: F) -> F {
    match op {
        BinOp::FAdd => (a + b).value,
        BinOp::FSub => (a - b).value,
        BinOp::FMul => (a * b).value,
        BinOp::FDiv => (a / b).value,
        _ => a.c_fmod(b).value,
    }
}

/// `a * b + c`, rounded once.
pub fn fused_multiply_add(kind: FloatKind, a: &Int, b: &Int, c: &Int) -> Int {
    in_format!(kind, F => write(read::<F>(a).mul_add(read(b), read(c)).value))
}

pub fn round_to_integral(kind: FloatKind, value: &Int, mode: Round) -> Int {
    in_format!(kind, F => write(read::<F>(value).round_to_integral(mode).value))
}

/// `None` if either is a NaN.
#[inline]
pub fn compare(kind: FloatKind, a: &Int, b: &Int) -> Option<Ordering> {
    match (native(kind, a), native(kind, b)) {
        (Some(a), Some(b)) => a.partial_cmp(&b),
        _ => in_format!(kind, F => read::<F>(a).partial_cmp(&read(b))),
    }
}

pub fn negate(kind: FloatKind, value: &Int) -> Int {
    match kind {
        FloatKind::PpcFp128 => write(-read::<ppc::DoubleDouble>(value)),
        _ => value.xor(&Int::signed_min(value.width())),
    }
}

/// Whether the sign bit is set.
pub fn is_negative(kind: FloatKind, value: &Int) -> bool {
    if kind == FloatKind::PpcFp128 { value.bit(63) } else { value.is_negative() }
}

pub fn is_nan(kind: FloatKind, value: &Int) -> bool {
    native(kind, value).is_none() && in_format!(kind, F => read::<F>(value).is_nan())
}

pub fn is_infinite(kind: FloatKind, value: &Int) -> bool {
    in_format!(kind, F => read::<F>(value).is_infinite())
}

/// The bit of `llvm.is.fpclass`'s mask that accepts `value`.
pub fn class_bit(kind: FloatKind, value: &Int) -> u32 {
    in_format!(kind, F => {
        let value = read::<F>(value);
        // The classes lie on the number line, with the two zeros at bits 5 and 6.
        let size = [value.is_zero(), value.is_denormal(), value.is_finite()].iter().position(|&is| is);
        match (value.is_nan(), size.unwrap_or(3) as u32) {
            (true, _) => (!value.is_signaling()).into(),
            (false, size) if value.is_negative() => 5 - size,
            (false, size) => 6 + size,
        }
    })
}

#[inline]
pub fn convert(from: FloatKind, to: FloatKind, value: &Int) -> Int {
    native(from, value).map_or_else(|| convert_softly(from, to, value), |value| from_f64(to, value))
}

/// By way of `fp128`, which holds every other IEEE format exactly.
fn convert_softly(from: FloatKind, to: FloatKind, value: &Int) -> Int {
    fn to_format<F: FloatConvert<T>, T: Float>(value: F) -> T {
        value.convert(&mut false).value
    }
    // A `ppc_fp128` is the sum of two doubles.
    let half = |bits: Int| to_format::<ieee::Double, ieee::Quad>(read(&bits.zext_or_trunc(64)));
    let wide: ieee::Quad = match from {
        FloatKind::Half => to_format(read::<ieee::Half>(value)),
        FloatKind::BFloat => to_format(read::<ieee::BFloat>(value)),
        FloatKind::Float => to_format(read::<ieee::Single>(value)),
        FloatKind::Double => half(value.clone()),
        FloatKind::X86Fp80 => to_format(read::<ieee::X87DoubleExtended>(value)),
        FloatKind::Fp128 => read(value),
        FloatKind::PpcFp128 if half(value.lshr(64)).is_zero() => half(value.clone()),
        FloatKind::PpcFp128 => (half(value.clone()) + half(value.lshr(64))).value,
    };
    match to {
        FloatKind::Half => write::<ieee::Half>(to_format(wide)),
        FloatKind::BFloat => write::<ieee::BFloat>(to_format(wide)),
        FloatKind::Float => write::<ieee::Single>(to_format(wide)),
        FloatKind::Double => write::<ieee::Double>(to_format(wide)),
        FloatKind::X86Fp80 => write::<ieee::X87DoubleExtended>(to_format(wide)),
        FloatKind::Fp128 => write(wide),
        FloatKind::PpcFp128 => {
            let high: ieee::Double = to_format(wide);
            let rest = if high.is_finite() { (wide - to_format(high)).value } else { ieee::Quad::ZERO };
            let low = write::<ieee::Double>(to_format(rest)).zext_or_trunc(128);
            write(high).zext_or_trunc(128).or(&low.shl(64))
        }
    }
}

/// The bits of an integer that are kept while it passes through an `i128`. No format has more.
const KEPT_BITS: u64 = 120;

pub fn from_int(kind: FloatKind, signed: bool, value: &Int) -> Int {
    let small = if signed { value.to_i64() } else { value.to_u64().and_then(|value| value.try_into().ok()) };
    if let Some(exact) = small.filter(|small| small.unsigned_abs() < 1 << f64::MANTISSA_DIGITS) {
        return from_f64(kind, exact as f64);
    }
    let value = if signed { value.to_signed() } else { value.to_unsigned() };
    let dropped = value.bits().saturating_sub(KEPT_BITS);
    // The lowest bit remembers whether anything was dropped, which is all that rounding needs.
    let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = (value.abs() >> dropped).to_i128().unwrap_or_default() | i128::from(sticky);
    let kept = if value.is_negative() { -kept } else { kept };
    in_format!(kind, F => write(F::from_i128(kept).value.scalbn(dropped as i32)))
}

/// Rounds towards zero. `None` if the result does not fit.
pub fn to_int(kind: FloatKind, signed: bool, width: u32, value: &Int) -> Option<Int> {
    if let Some(small) = native(kind, value).filter(|value| value.abs() < -(i64::MIN as f64)) {
        let (whole, result) = (small as i64, Int::new(width, small as i64));
        let fits = if signed {
            result.to_i64() == Some(whole)
        } else {
            whole >= 0 && result.to_u64() == Some(whole as u64)
        };
        return fits.then_some(result);
    }
    let whole = in_format!(kind, F => {
        let value = Some(read::<F>(value)).filter(|value| value.is_finite())?;
        let dropped = value.ilogb().saturating_sub(KEPT_BITS as i32).max(0);
        BigInt::from(value.scalbn(-dropped).to_i128(128).value) << dropped
    });
    let result = Int::from_big(width, whole.clone());
    (whole == if signed { result.to_signed() } else { result.to_unsigned() }).then_some(result)
}
