//! Reads numbers, whose meaning depends on the type that they are given.

use crate::ir::{ConstantKind, FloatKind, Int, Type};
use crate::text::float::narrow_double_bits;
use num_bigint::BigInt;
use rustc_apfloat::{Float, FloatConvert, ieee};

/// Converting digits takes quadratic time, and no real constant comes near this.
const MOST_DIGITS: usize = 40_000;

pub fn read_number(text: &str, ty: Type) -> Result<ConstantKind, String> {
    let is_float = text.starts_with("0x") || text.contains('.');
    match ty {
        _ if text.len() > MOST_DIGITS => {
            Err(format!("a number may have at most {MOST_DIGITS} digits, which is oword's limit"))
        }
        Type::Int(width) if !is_float => {
            integer(text, width).map(ConstantKind::Int).ok_or(format!("`{text}` is not a number"))
        }
        Type::Int(_) if text.starts_with("0x") => {
            Err(format!("`0x` starts a floating-point constant; for an integer write `u{text}`"))
        }
        Type::Float(kind) if is_float => float(text, kind).map(ConstantKind::Float),
        Type::Float(_) => Err(format!("a `{ty}` constant needs a decimal point: write `{text}.0`")),
        _ if ty.is_pointer() && text == "0" => Err("the null pointer is written `null`".into()),
        _ => Err(format!("`{text}` is not a value of type `{ty}`")),
    }
}

fn integer(text: &str, width: u32) -> Option<Int> {
    if let Ok(small) = text.parse() {
        return Some(Int::new(width, small));
    }
    let value = match text.split_once("0x") {
        Some((sign, hex)) => {
            let bits = BigInt::parse_bytes(hex.as_bytes(), 16)?;
            // LLVM takes the highest bit that is set for the sign.
            if sign == "s" && bits.bits() > 0 { &bits - (BigInt::from(1) << bits.bits()) } else { bits }
        }
        None => text.parse().ok()?,
    };
    Some(Int::from_big(width, value))
}

fn float(text: &str, kind: FloatKind) -> Result<Int, String> {
    let ty = Type::Float(kind);
    let hex =
        |digits: &str| u128::from_str_radix(digits, 16).map_err(|_| format!("`{text}` is not a number"));
    let words = |digits: &str, first: usize| {
        let (first, second) = digits.split_at(first.min(digits.len()));
        Ok::<_, String>((hex(&format!("0{first}"))?, hex(&format!("0{second}"))?))
    };
    let bits = match (text.strip_prefix("0x").map(|digits| digits.split_at(1)), kind) {
        (Some(("H", digits)), FloatKind::Half) | (Some(("R", digits)), FloatKind::BFloat) => hex(digits)?,
        // Digits fill the first word before the second, which shows when there are too few.
        (Some(("K", digits)), FloatKind::X86Fp80) => words(digits, 4).map(|(high, low)| high << 64 | low)?,
        (Some(("L", digits)), FloatKind::Fp128) | (Some(("M", digits)), FloatKind::PpcFp128) => {
            words(digits, if digits.len() < 16 { 0 } else { 16 }).map(|(low, high)| high << 64 | low)?
        }
        (Some(("H" | "R" | "K" | "L" | "M", _)), _) => {
            return Err(format!("`{text}` is not a value of type `{ty}`"));
        }
        (Some(_), _) => from_double(text, hex(&text[2..])? as u64, kind)?,
        (None, _) => from_double(
            text,
            text.parse::<f64>().map_err(|_| format!("`{text}` is not a number"))?.to_bits(),
            kind,
        )?,
    };
    Ok(Int::from_big(kind.bits(), bits.into()))
}

/// A constant of a narrower type is written as the `double` that equals it exactly.
fn from_double(text: &str, bits: u64, kind: FloatKind) -> Result<u128, String> {
    fn convert<Narrow: Float>(bits: u64) -> Option<u128>
    where
        ieee::Double: FloatConvert<Narrow>,
    {
        if f64::from_bits(bits).is_nan() {
            // Converting would make a signalling NaN quiet, which LLVM's reader undoes.
            let dropped = ieee::Double::PRECISION - Narrow::PRECISION;
            let payload = bits & ((1 << (ieee::Double::PRECISION - 1)) - 1);
            let infinity = if bits >> 63 == 1 { -Narrow::INFINITY } else { Narrow::INFINITY };
            return (payload.trailing_zeros() as usize >= dropped)
                .then(|| infinity.to_bits() | u128::from(payload >> dropped));
        }
        let mut is_inexact = false;
        let narrow: Narrow = ieee::Double::from_bits(bits.into()).convert(&mut is_inexact).value;
        (!is_inexact).then(|| narrow.to_bits())
    }
    let ty = Type::Float(kind);
    let exact = match kind {
        FloatKind::Double => Some(bits.into()),
        FloatKind::Float => narrow_double_bits(bits).map(u128::from),
        FloatKind::Half => convert::<ieee::Half>(bits),
        FloatKind::BFloat => convert::<ieee::BFloat>(bits),
        _ => {
            return Err(format!(
                "a constant of type `{ty}` is written in hexadecimal, with `0xK`, `0xL` or `0xM`"
            ));
        }
    };
    exact.ok_or_else(|| {
        let nearest = f64::from(f64::from_bits(bits) as f32).to_bits();
        let hint = if kind == FloatKind::Float {
            format!("; the nearest is written `0x{nearest:016X}`")
        } else {
            String::new()
        };
        format!("no `{ty}` is exactly `{text}`{hint}")
    })
}
