//! Intrinsics on floating-point numbers. The C library's functions of the same names share them.

use super::{Builtin, Candidate, lanewise, reduction};
use crate::analysis::arithmetic::float::{self, Round};
use crate::exec::operators::{is_float_zero, is_settled_float, sign_bit};
use crate::exec::{Choices, Flaw, Lane, Result};
use crate::ir::{BinOp, Flags, FloatKind, Int, Type};

pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    let Type::Float(kind) = call.params.first()?.scalar() else { return None };
    let (flags, width) = (call.flags, call.result.scalar().int_width());
    match family {
        "fmuladd" => fused(kind, flags | Flags::CONTRACT),
        "canonicalize" => {
            lanewise(move |choices, [a]| Ok(choices.float_result(kind, flags, [a], a.bits.clone())))
        }
        "powi" | "ldexp" if kind.bits() <= 64 => {
            let compute = if family == "powi" { |x, n| libm::pow(x, f64::from(n)) } else { libm::scalbn };
            lanewise(move |choices, [a, n]| {
                let power = n.bits.to_i64().unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                let bits = float::from_f64(kind, compute(float::to_f64(kind, &a.bits), power));
                Ok(choices.derive(choices.float_result(kind, flags | Flags::AFN, [a], bits), [n]))
            })
        }
        "is.fpclass" => lanewise(move |choices, [a, classes]| {
            let is_member = Int::from_bool(classes.bits.bit(float::class_bit(kind, &a.bits)));
            Ok(choices.derive(Lane::new(is_member), Some(a).filter(|a| !is_settled_float(kind, a))))
        }),
        "fptosi.sat" | "fptoui.sat" => {
            let (signed, width) = (family == "fptosi.sat", width?);
            lanewise(move |choices, [a]| {
                Ok(choices.derive(Lane::new(saturate(kind, signed, width, &a.bits)), [a]))
            })
        }
        "lround" | "llround" | "lrint" | "llrint" => {
            let (mode, width) = (rounding(family.trim_start_matches('l'))?, width?);
            lanewise(move |choices, [a]| {
                let whole = float::to_int(kind, true, width, &float::round_to_integral(kind, &a.bits, mode));
                let unspecified = || choices.leave_all_open(Lane::new(Int::signed_min(width)), Flaw::Chosen);
                Ok(choices.derive(whole.map_or_else(unspecified, Lane::new), [a]))
            })
        }
        "vector.reduce.fadd" | "vector.reduce.fmul" => {
            let op = family.rsplit('.').next()?.parse().ok()?;
            reduction(move |choices, a, b| Ok(choices.float_binary(op, flags, kind, a, b)))
        }
        "vector.reduce.fmin" | "vector.reduce.fmax" | "vector.reduce.fminimum" | "vector.reduce.fmaximum" => {
            let extreme = Extreme::named(family.strip_prefix("vector.reduce.f")?);
            reduction(move |choices, a, b| Ok(choices.float_extreme(extreme, kind, flags, a, b)))
        }
        _ => mathematical(call, family),
    }
}

/// A function whose arguments and result all have one floating-point type.
pub(super) fn mathematical(call: &Candidate, name: &str) -> Option<Builtin> {
    let Type::Float(kind) = call.result.scalar() else { return None };
    let flags = call.flags;
    call.params.iter().all(|&ty| ty == call.result).then_some(())?;
    match (name, call.params.len()) {
        ("fabs", 1) => {
            lanewise(move |choices, [a]| choices.copy_sign(kind, flags, a, &Lane::unsigned(a.width(), 0)))
        }
        ("copysign", 2) => lanewise(move |choices, [a, sign]| choices.copy_sign(kind, flags, a, sign)),
        ("fma", 3) => fused(kind, flags),
        ("fmod", 2) => {
            lanewise(move |choices, [a, b]| Ok(choices.float_binary(BinOp::FRem, flags, kind, a, b)))
        }
        ("fmin" | "fmax" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum", 2) => {
            let extreme = Extreme::named(name.trim_start_matches('f'));
            lanewise(move |choices, [a, b]| Ok(choices.float_extreme(extreme, kind, flags, a, b)))
        }
        (_, 1) if let Some(mode) = rounding(name) => lanewise(move |choices, [a]| {
            Ok(choices.float_result(kind, flags, [a], float::round_to_integral(kind, &a.bits, mode)))
        }),
        // The rest compute in `double`. Libraries differ in the last bit of all but `sqrt`, as `afn` says.
        _ if kind.bits() > 64 => None,
        ("sqrt", 1) => in_double(kind, flags, |[x]| libm::sqrt(x)),
        ("pow", 2) => in_double(kind, flags | Flags::AFN, |[x, y]| libm::pow(x, y)),
        ("atan2", 2) => in_double(kind, flags | Flags::AFN, |[y, x]| libm::atan2(y, x)),
        (_, 1) => {
            let function = transcendental(name)?;
            in_double(kind, flags | Flags::AFN, move |[x]| function(x))
        }
        _ => None,
    }
}

fn transcendental(name: &str) -> Option<fn(f64) -> f64> {
    macro_rules! by_name {
        ($($function:ident)*) => {
            match name {
                $(stringify!($function) => Some(libm::$function),)*
                _ => None,
            }
        };
    }
    by_name!(sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10)
}

fn rounding(name: &str) -> Option<Round> {
    Some(match name {
        "floor" => Round::TowardNegative,
        "ceil" => Round::TowardPositive,
        "trunc" => Round::TowardZero,
        "round" => Round::NearestTiesToAway,
        "rint" | "nearbyint" | "roundeven" => Round::NearestTiesToEven,
        _ => return None,
    })
}

fn in_double<const N: usize>(
    kind: FloatKind,
    flags: Flags,
    compute: impl Fn([f64; N]) -> f64 + 'static,
) -> Option<Builtin> {
    lanewise(move |choices, operands: [&Lane; N]| {
        let result = compute(operands.map(|lane| float::to_f64(kind, &lane.bits)));
        Ok(choices.float_result(kind, flags, operands, float::from_f64(kind, result)))
    })
}

fn fused(kind: FloatKind, flags: Flags) -> Option<Builtin> {
    lanewise(move |choices, [a, b, c]| {
        Ok(choices.float_result(
            kind,
            flags,
            [a, b, c],
            float::fused_multiply_add(kind, &a.bits, &b.bits, &c.bits),
        ))
    })
}

fn saturate(kind: FloatKind, signed: bool, width: u32, value: &Int) -> Int {
    float::to_int(kind, signed, width, value).unwrap_or_else(|| {
        let least = if signed { Int::signed_min(width) } else { Int::zero(width) };
        match (float::is_nan(kind, value), float::is_negative(kind, value)) {
            (true, _) => Int::zero(width),
            (_, true) => least,
            (_, false) => least.not(),
        }
    })
}

/// One of the many minimums and maximums.
#[derive(Clone, Copy)]
pub(super) struct Extreme {
    is_max: bool,
    spreads_nan: bool,
    orders_zeros: bool,
}

impl Extreme {
    /// `max`, `maxnum`, `maximum`, `maximumnum`, or the same with `min`.
    pub fn named(name: &str) -> Extreme {
        Extreme {
            is_max: name.starts_with("max"),
            spreads_nan: name.ends_with("imum"),
            orders_zeros: name.contains("imum"),
        }
    }
}

impl Choices {
    pub(super) fn float_extreme(
        &self,
        extreme: Extreme,
        kind: FloatKind,
        flags: Flags,
        a: &Lane,
        b: &Lane,
    ) -> Lane {
        let by_sign = || float::is_negative(kind, &b.bits).cmp(&float::is_negative(kind, &a.bits));
        let takes_first = match float::compare(kind, &a.bits, &b.bits) {
            Some(order) => order.then_with(by_sign).is_gt() == extreme.is_max,
            None => float::is_nan(kind, &a.bits) == extreme.spreads_nan,
        };
        let result =
            self.float_result(kind, flags, [a, b], if takes_first { &a.bits } else { &b.bits }.clone());
        let are_opposite_zeros =
            a.bits != b.bits && is_float_zero(kind, &a.bits) && is_float_zero(kind, &b.bits);
        if are_opposite_zeros && !extreme.orders_zeros {
            self.leave_open(result, Flaw::Chosen, sign_bit(kind))
        } else {
            result
        }
    }

    /// This only moves a bit, so a NaN keeps its payload.
    fn copy_sign(&mut self, kind: FloatKind, flags: Flags, value: &Lane, sign: &Lane) -> Result<Lane> {
        let (ty, bit) = (Type::Int(value.width()), sign_bit(kind));
        let [value, sign] = [value, sign].map(|lane| self.under_fast_math(kind, flags, lane.clone()));
        let size = self.binary(BinOp::And, Flags::empty(), ty, &value, &Lane::new(bit.not()))?;
        let sign = self.binary(BinOp::And, Flags::empty(), ty, &sign, &Lane::new(bit))?;
        self.binary(BinOp::Or, Flags::empty(), ty, &size, &sign)
    }
}
