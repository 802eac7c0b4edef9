//! Computing instructions whose operands are all constants, lane by lane.

use crate::analysis::arithmetic::{self, Undefined, float};
use crate::ir::{CastOp, ConstExpr, Constant, ConstantKind, ExprOp, Function, Inst, InstData};
use crate::ir::{Int, Module, Op, Type};
use std::sync::Arc;

/// Longer vectors are left alone, so that folding never makes a function much larger.
pub const MAX_LANES: u32 = 256;
const MAX_ADDRESS_NESTING: usize = 8;

pub fn fold(module: &Module, f: &Function, inst: Inst) -> Option<Constant> {
    let data = &f[inst];
    let operands: Vec<&Constant> =
        data.op.operands().iter().map(|&operand| f.as_constant(operand)).collect::<Option<_>>()?;
    let lanes = |lane: &dyn Fn(u32) -> Option<Constant>| build(data.ty, lane);
    let index = |constant: &Constant| u32::try_from(constant.as_int()?.to_u64()?).ok();
    match (&data.op, &operands[..]) {
        (Op::Gep { source, .. }, _) => address(module, data, *source, &operands),
        (Op::Cast { op: CastOp::Bitcast, .. }, [value]) if value.ty.lanes() != data.ty.lanes() => {
            regroup(module, value, data.ty)
        }
        (Op::Binary { .. } | Op::FNeg(_) | Op::Cast { .. } | Op::ICmp { .. } | Op::FCmp { .. }, _)
        | (Op::Select { .. } | Op::Freeze(_), _) => lanes(&|at| {
            let operands: Option<Vec<_>> =
                operands.iter().map(|operand| operand.lane_or_scalar(at)).collect();
            compute(f, data, &operands?)
        }),
        (Op::InsertElement { .. }, [vector, element, at]) => {
            let target = index(at).filter(|&at| Some(at) < vector.ty.lanes())?;
            lanes(&|at| if at == target { Some((*element).clone()) } else { vector.lane(at) })
        }
        (Op::ShuffleVector { .. }, [first, second, mask]) => {
            let count = first.ty.lanes()?;
            lanes(&|at| match mask.lane(at)? {
                unset if unset.is_undef_or_poison() => Some(Constant { ty: data.ty.scalar(), ..unset }),
                pick => index(&pick)
                    .and_then(|pick| first.lane(pick).or_else(|| second.lane(pick.checked_sub(count)?))),
            })
        }
        (Op::Call(_), [base, limit, _])
            if f.direct_call(inst)?.0.starts_with("llvm.get.active.lane.mask") =>
        {
            let (base, limit) = (base.as_int()?.to_unsigned(), limit.as_int()?.to_unsigned());
            lanes(&|at| Some(Constant::int(Int::from_bool(&base + at < limit))))
        }
        _ => None,
    }
}

impl Constant {
    /// One lane of a vector. A scalar counts for every lane.
    pub fn lane_or_scalar(&self, at: u32) -> Option<Constant> {
        if self.ty.is_vector() { self.lane(at) } else { Some(self.clone()) }
    }
}

/// A scalar or a vector from its lanes, in the shortest spelling that every LLVM reads.
fn build(ty: Type, lane: &dyn Fn(u32) -> Option<Constant>) -> Option<Constant> {
    if !ty.is_vector() {
        return lane(0);
    }
    let count = ty.lanes().filter(|&count| count <= MAX_LANES)?;
    let vector = Constant::vector((0..count).map(lane).collect::<Option<_>>()?);
    Some(match vector.splat() {
        Some(lane) if lane.is_zero() => Constant::zero(ty),
        Some(lane) if lane.is_undef_or_poison() => Constant { ty, ..lane },
        _ => vector,
    })
}

fn from_bits(ty: Type, bits: Int) -> Option<Constant> {
    match ty {
        Type::Int(_) => Some(Constant::int(bits)),
        // Which NaN an operation gives is up to the processor.
        Type::Float(kind) if !float::is_nan(kind, &bits) => {
            Some(Constant { ty, kind: ConstantKind::Float(bits) })
        }
        _ => None,
    }
}

/// One lane. Undefined behaviour is left where it is, for the interpreter to report.
fn compute(f: &Function, data: &InstData, operands: &[Constant]) -> Option<Constant> {
    let (ty, flags, from) = (data.ty.scalar(), data.flags, operands[0].ty);
    let operand =
        |index: usize| operands[index].bits().filter(|bits| !arithmetic::may_be_flushed(from, bits));
    let result = match (&data.op, from) {
        (Op::Select { .. }, _) => return Some(operands[if operand(0)?.is_one() { 1 } else { 2 }].clone()),
        (Op::Freeze(_), _) => Some(operand(0)?.clone()),
        _ if operands.iter().any(|operand| operand.kind == ConstantKind::Poison) => None,
        (&Op::Binary { op, .. }, _) => match arithmetic::binary(op, flags, ty, operand(0)?, operand(1)?) {
            Err(Undefined::Poison) => None,
            result => Some(result.ok()?),
        },
        (Op::FNeg(_), Type::Float(kind)) => arithmetic::fneg(flags, kind, operand(0)?),
        (&Op::Cast { op, .. }, _) if !ty.is_pointer() => arithmetic::cast(op, flags, from, ty, operand(0)?),
        (&Op::ICmp { predicate, .. }, _) => {
            arithmetic::icmp(predicate, flags, operand(0)?, operand(1)?).map(Int::from_bool)
        }
        (&Op::FCmp { predicate, .. }, Type::Float(kind)) => {
            arithmetic::fcmp(predicate, flags, kind, operand(0)?, operand(1)?).map(Int::from_bool)
        }
        _ => return None,
    };
    result.map_or_else(|| Some(f.dialect().poison(ty)), |bits| from_bits(ty, bits))
}

/// A `bitcast` that cuts the same bits into other lanes.
fn regroup(module: &Module, value: &Constant, ty: Type) -> Option<Constant> {
    let total = ty.primitive_bits().filter(|&total| total <= 4096)? as u32;
    let place = |ty: Type, at: u32| {
        let count = ty.lanes().unwrap_or(1);
        let from_low_end = if module.data_layout().big_endian { count - 1 - at } else { at };
        from_low_end * (total / count)
    };
    let all = (0..value.ty.lanes().unwrap_or(1)).try_fold(Int::zero(total), |all, at| {
        Some(all.or(&value.lane_or_scalar(at)?.bits()?.zext_or_trunc(total).shl(place(value.ty, at))))
    })?;
    let width = total / ty.lanes().unwrap_or(1);
    build(ty, &|at| from_bits(ty.scalar(), all.lshr(place(ty, at)).zext_or_trunc(width)))
}

/// A `getelementptr` of constants is a constant expression, if its type has a fixed size.
fn address(module: &Module, data: &InstData, source: Type, operands: &[&Constant]) -> Option<Constant> {
    let bases = std::iter::successors(Some(operands[0]), |base| base.children().first());
    let is_simple = bases.count() <= MAX_ADDRESS_NESTING
        && operands[1..].iter().all(|index| !matches!(index.kind, ConstantKind::Expr(_)))
        && module.alloc_size(source).is_some();
    is_simple.then(|| {
        let (op, operands) =
            (ExprOp::Gep { source, in_range: None }, operands.iter().copied().cloned().collect());
        Constant {
            ty: data.ty,
            kind: ConstantKind::Expr(Arc::new(ConstExpr { op, flags: data.flags, operands })),
        }
    })
}
