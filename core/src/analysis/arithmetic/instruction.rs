//! Computing one scalar instruction whose operands are known.

use super::{binary, cast, fcmp, float, fneg, icmp};
use crate::ir::{Constant, ConstantKind, Flags, Function, Inst, Int, Op, Type, Value};

/// The result of `inst` under `flags`, where `of` gives its operands. `None` if one of those is not
/// known or is a denormal, if the result is undefined, or if it is no arithmetic.
pub fn evaluate(
    f: &Function,
    inst: Inst,
    flags: Flags,
    of: &mut dyn FnMut(Value) -> Option<Int>,
) -> Option<Int> {
    let ty = Some(f[inst].ty).filter(|ty| ty.is_int() || ty.is_float())?;
    let kind = |value| if let Type::Float(kind) = f.type_of(value) { Some(kind) } else { None };
    let mut of = |value| of(value).filter(|bits| !may_be_flushed(f.type_of(value), bits));
    match f[inst].op {
        Op::Binary { op, lhs, rhs } => binary(op, flags, ty, &of(lhs)?, &of(rhs)?).ok(),
        Op::Cast { op, value } => cast(op, flags, f.type_of(value), ty, &of(value)?),
        Op::FNeg(value) => fneg(flags, kind(value)?, &of(value)?),
        Op::ICmp { predicate, lhs, rhs } => icmp(predicate, flags, &of(lhs)?, &of(rhs)?).map(Int::from_bool),
        Op::FCmp { predicate, lhs, rhs } => {
            fcmp(predicate, flags, kind(lhs)?, &of(lhs)?, &of(rhs)?).map(Int::from_bool)
        }
        Op::Select { condition, if_true, if_false } => {
            let chosen = if of(condition)?.is_one() { if_true } else { if_false };
            of(chosen)
        }
        Op::Freeze(value) => of(value),
        _ => None,
    }
}

/// Whether `bits` are a denormal float, which GPU code is often compiled to read as zero.
pub fn may_be_flushed(ty: Type, bits: &Int) -> bool {
    matches!(ty, Type::Float(kind) if matches!(float::class_bit(kind, bits), 4 | 7))
}

impl Constant {
    /// An integer, or the bits of a float.
    pub(crate) fn bits(&self) -> Option<&Int> {
        match &self.kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => Some(bits),
            _ => None,
        }
    }
}
