//! Reading a load, store, gather or scatter as one pointer and a constant offset for each lane.

use super::Direction;
use crate::analysis::address::{constant_offset, low_bits};
use crate::analysis::masked::{MaskedAccess, Transfer};
use crate::ir::{Call, Constant, Function, Inst, Module, Op, Type, Value};
use smallvec::SmallVec;

/// Vectors longer than this are left alone.
const MAX_LANES: u32 = 256;

pub type Offsets = SmallVec<[i64; 8]>;

/// An access as it was written.
pub struct Access {
    pub form: Form,
    /// Of the value that is read or written.
    pub ty: Type,
    /// A scalar, except in `Form::Masked`.
    pub pointer: Value,
    /// What each lane promises.
    pub align: u64,
    pub mask: Option<Value>,
    /// What a store writes, or what a masked gather gives in its inactive lanes.
    pub data: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain {
        is_simple: bool,
    },
    /// `__pseudo_gather_base_offsets*` or its scatter.
    Pseudo {
        scale: Value,
        offsets: Value,
    },
    /// Any other pseudo gather or scatter.
    Factored,
    /// `llvm.masked.gather` or its scatter.
    Masked,
}

impl Access {
    pub fn of(module: &Module, f: &Function, inst: Inst, direction: Direction) -> Option<Access> {
        let (pointer, access, data) = match (&f[inst].op, direction) {
            (Op::Load { ptr, access }, Direction::Load) => (*ptr, access, None),
            (Op::Store { ptr, access, value }, Direction::Store) => (*ptr, access, Some(*value)),
            (Op::Call(call), _) => {
                return Access::of_pseudo(f, call, direction)
                    .or_else(|| Access::of_masked(module, f, inst, direction));
            }
            _ => return None,
        };
        let ty = data.map_or(f[inst].ty, |value| f.type_of(value));
        let align = access.align.or_else(|| module.abi_align(ty)).unwrap_or(1);
        Some(Access {
            form: Form::Plain { is_simple: access.is_simple() },
            ty,
            pointer,
            align,
            mask: None,
            data,
        })
    }

    /// Nothing checks the declaration of a pseudo operation, so a namesake may have any type.
    fn of_pseudo(f: &Function, call: &Call, direction: Direction) -> Option<Access> {
        let verb = if direction == Direction::Load { "__pseudo_gather" } else { "__pseudo_scatter" };
        let has_offsets = f.callee(call)?.as_str().strip_prefix(verb)?.starts_with("_base_offsets");
        let args: SmallVec<[Value; 6]> = call.args.iter().map(|arg| arg.value).collect();
        let (pointer, scale, offsets, data, mask) = match (has_offsets, direction, &args[..]) {
            (true, Direction::Load, &[pointer, scale, offsets, mask]) => {
                (pointer, scale, offsets, None, mask)
            }
            (true, Direction::Store, &[pointer, scale, offsets, values, mask])
                if call.ty.result == Type::Void =>
            {
                (pointer, scale, offsets, Some(values), mask)
            }
            (false, _, &[pointer, ..]) => {
                return Some(Access {
                    form: Form::Factored,
                    ty: call.ty.result,
                    pointer,
                    align: 1,
                    mask: None,
                    data: None,
                });
            }
            _ => return None,
        };
        let ty = data.map_or(call.ty.result, |values| f.type_of(values));
        let has_lanes = |value| f.type_of(value).lanes().is_some_and(|lanes| Some(lanes) == ty.lanes());
        let access =
            Access { form: Form::Pseudo { scale, offsets }, ty, pointer, align: 1, mask: Some(mask), data };
        (f.type_of(pointer).is_pointer() && has_lanes(offsets) && has_lanes(mask)).then_some(access)
    }

    fn of_masked(module: &Module, f: &Function, inst: Inst, direction: Direction) -> Option<Access> {
        let masked = MaskedAccess::of(module, f, inst).filter(|masked| masked.is_scattered(f))?;
        let MaskedAccess { transfer, ty, address: pointer, mask, align, .. } = masked;
        let (Transfer::Read { passthru: data } | Transfer::Write { data }) = transfer;
        let access = Access { form: Form::Masked, ty, pointer, align, mask: Some(mask), data: Some(data) };
        (masked.is_write() == (direction == Direction::Store) && align.is_power_of_two()).then_some(access)
    }

    /// The number of lanes, unless the vector is scalable or very long.
    pub fn lane_count(&self) -> Option<u32> {
        if self.ty.is_vector() { self.ty.lanes().filter(|&lanes| lanes <= MAX_LANES) } else { Some(1) }
    }

    /// Whether `lane` is active, if the mask says so at compile time.
    pub fn is_active(&self, f: &Function, lane: u32) -> Option<bool> {
        let Some(mask) = self.mask else { return Some(true) };
        let bits = f.as_constant(mask)?.lane(lane)?.as_int()?.clone();
        (bits.is_zero() || bits.is_all_ones()).then(|| !bits.is_zero())
    }
}

/// Each lane of a vector of integer constants.
pub fn constant_lanes(vector: &Constant) -> Option<Offsets> {
    vector.lanes()?.iter().map(|lane| lane.as_int().map(low_bits)).collect()
}

/// A vector of `count` pointers as one pointer and each lane's offset from it.
pub fn spread(module: &Module, f: &Function, pointers: Value, count: u32) -> Option<(Value, Offsets)> {
    const MAX_DEPTH: usize = 8;
    let (mut at, mut offsets) = (pointers, Offsets::from_elem(0, count as usize));
    for _ in 0..MAX_DEPTH {
        if f.type_of(at).is_pointer() {
            return Some((at, offsets));
        }
        at = match f.op_of(at)? {
            Op::Gep { source, base, indices } => {
                for (lane, offset) in (0..).zip(&mut offsets) {
                    let indices = indices
                        .iter()
                        .map(|&index| f.as_constant(index)?.lane_or_scalar(lane)?.as_int().map(low_bits));
                    *offset = offset.wrapping_add(constant_offset(module, *source, indices)?);
                }
                *base
            }
            Op::ShuffleVector { first, mask, .. } if f.as_constant(*mask)?.is_zero() => {
                match f.op_of(*first)? {
                    Op::InsertElement { element, index, .. } if f.as_int(*index)?.is_zero() => *element,
                    _ => return None,
                }
            }
            _ => return None,
        };
    }
    None
}
