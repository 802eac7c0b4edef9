//! Reading an access's address as a scalar base plus scaled offsets.

use super::refusal::Refusal;
use super::{REGISTER_BITS, defects};
use crate::analysis::known_bits::known_bits;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{CastOp, Constant, Function, Inst, Op, Type, Value};
use crate::passes::Context;

/// How far a chain of casts or `getelementptr`s is followed. In unreachable code it may be a ring.
pub const MAX_CHAIN: usize = 256;

#[derive(Clone, Copy)]
pub struct Gep<'f> {
    pub inst: Inst,
    pub element: Type,
    pub base: Value,
    pub indices: &'f [Value],
}

/// An address as `base + offsets * the size of element`.
#[derive(Clone, Copy)]
pub struct Split {
    pub gep: Inst,
    pub element: Type,
    pub base: Value,
    /// Unsigned, and still to be brought to the lane width.
    pub offsets: Value,
    /// The `zext` that stood between the offsets and the `getelementptr`.
    pub extension: Option<Inst>,
}

/// `pointer`, and then what lies behind each of the casts that typed pointers need.
pub fn uncast(f: &Function, pointer: Value) -> impl Iterator<Item = Value> {
    let source = |&value: &Value| match *f.op_of(value)? {
        Op::Cast { op: CastOp::Bitcast, value: source } => {
            Some(source).filter(|&source| f.type_of(source).matches(f.type_of(value)))
        }
        _ => None,
    };
    std::iter::successors(Some(pointer), source).take(MAX_CHAIN)
}

/// The `getelementptr` that computes `pointer`.
pub fn gep_behind(f: &Function, pointer: Value) -> Option<Gep<'_>> {
    let inst = uncast(f, pointer).last()?.as_inst()?;
    let Op::Gep { source, base, indices } = &f[inst].op else { return None };
    Some(Gep { inst, element: *source, base: *base, indices })
}

/// The `getelementptr`s that lead to `pointer`, from the last to the first.
pub fn chain(f: &Function, pointer: Value) -> impl Iterator<Item = Gep<'_>> {
    std::iter::successors(gep_behind(f, pointer), |gep| gep_behind(f, gep.base)).take(MAX_CHAIN)
}

/// The nearest scalar pointer that a vector of pointers is computed from.
pub fn scalar_root(f: &Function, pointers: Value) -> Option<Value> {
    chain(f, pointers).map(|gep| gep.base).find(|&base| !f.type_of(base).is_vector())
}

/// The width of one of the `lanes` of a register.
pub fn lane_bits(lanes: u32) -> u32 {
    REGISTER_BITS / lanes
}

/// Whether signed indices of this type, with this value if known, mean the same as unsigned offsets.
/// A full 32 bits do, because addresses wrap.
pub fn fits_lanes(ty: Type, constant: Option<&Constant>) -> bool {
    let fits = |lane: &Constant, count: u32| {
        lane.as_int()
            .map(|index| index.sext_or_trunc(32))
            .is_some_and(|index| !index.is_negative() && 32 - index.leading_zeros() <= lane_bits(count))
    };
    ty == Type::vector(Type::I32, 4)
        || constant
            .and_then(Constant::lanes)
            .is_some_and(|all| all.iter().all(|lane| fits(lane, all.len() as u32)))
}

pub fn split(f: &Function, cx: &Context, access: &MaskedAccess) -> Result<Split, Refusal> {
    let gep = gep_behind(f, access.address).ok_or(Refusal::NoGep(access.address))?;
    let index = match gep.indices {
        _ if f.type_of(gep.base).is_vector() => return Err(Refusal::VectorOfBases(gep.base)),
        &[index] => index,
        indices => return Err(Refusal::ManyIndices(gep.inst, indices.len())),
    };
    let (offsets, extension) = match f.op_of(index) {
        Some(&Op::Cast { op: CastOp::ZExt, value }) => (value, index.as_inst()),
        _ => (index, None),
    };
    let lane_bits = lane_bits(access.lanes);
    if extension.is_some() && f.type_of(index).scalar() == Type::I32 {
        let known = known_bits(cx.module, f, offsets);
        let needed = known.width() - known.leading_zeros();
        if needed > lane_bits && cx.avoids(&defects::OFFSET_TRUNCATED, access.inst) {
            return Err(Refusal::OffsetsTooWide { offsets, needed, lane_bits });
        }
    } else if !fits_lanes(f.type_of(offsets), f.as_constant(offsets)) {
        return Err(Refusal::OffsetsOutOfRange { index, lane_bits });
    }
    Ok(Split { gep: gep.inst, element: gep.element, base: gep.base, offsets, extension })
}

/// MVE scales offsets by one byte or by the size of what it reads, `scaled_bits`.
pub fn shift(
    cx: &Context,
    access: Inst,
    element: Type,
    element_bits: Option<u64>,
    scaled_bits: u32,
) -> Result<u32, Refusal> {
    let scale = |bits: &u64| *bits == 8 || *bits == u64::from(scaled_bits) && *bits <= 32;
    let bytes =
        element_bits.filter(scale).ok_or(Refusal::Scale { element, bits: element_bits, scaled_bits })? / 8;
    match cx.module.alloc_size(element) {
        Some(stride) if stride != bytes && cx.avoids(&defects::SCALE_IGNORES_PADDING, access) => {
            Err(Refusal::Padded { element, stride })
        }
        _ => Ok(bytes.trailing_zeros()),
    }
}
