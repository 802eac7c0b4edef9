//! Which accesses may join a group.

use super::access::{Access, Form, Offsets, constant_lanes, spread};
use super::base::{Base, Bases};
use super::bytes::{ByteSet, Bytes, OWORD, hull};
use super::job::{Job, Reach};
use super::{Direction, defects};
use crate::analysis::address::wrap;
use crate::ir::{ConstantKind, FloatKind, Inst, Module, Op, Type, Value};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Member {
    pub inst: Inst,
    /// Of the whole value.
    pub ty: Type,
    pub is_gather: bool,
    /// The scalar pointer that it goes through, and how far that is from the base.
    pub pointer: Value,
    pub offset: i64,
    pub lane_bytes: i64,
    pub lanes: SmallVec<[Lane; 1]>,
    /// Promised for `offset`, or by a gather or scatter for each active lane.
    pub align: u64,
    /// What a store writes, or what a masked gather gives in its inactive lanes.
    pub data: Option<Value>,
    pub mask: Option<Value>,
    /// False if a call between the group's start and here may not return.
    pub is_reached: bool,
}

#[derive(Clone, Copy)]
pub struct Lane {
    pub index: u32,
    pub offset: i64,
    /// Its mask, if any, is constant true.
    pub is_certain: bool,
}

/// Why an access joins no group.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// Not external, by upstream's guess.
    Internal(Value),
    StackSlot(Inst),
    Ordered,
    Vector,
    LongVector,
    MaskedIntrinsic,
    Factored,
    VariableOffsets,
    VariableScale,
    UndefinedLane,
    VariableMask,
    NoActiveLane,
    OddType(Type),
    SpecialPointer,
    Cycle,
    TooFar,
}

impl Member {
    pub fn recognise(
        job: &Job,
        bases: &mut Bases,
        inst: Inst,
        access: &Access,
    ) -> Result<(Base, Member), Refusal> {
        let count = access.lane_count().ok_or(Refusal::LongVector)?;
        check_reach(job, access)?;
        let lane_bytes = lane_bytes(job, inst, access.ty.scalar())?;
        let (pointer, offsets) = lane_offsets(job, bases, inst, access, count, lane_bytes)?;
        check_pointer(job, pointer)?;
        if access.form == (Form::Plain { is_simple: false }) && job.avoids(&defects::ORDERED_MERGED, inst) {
            return Err(Refusal::Ordered);
        }
        let (base, offset) = bases.locate(inst, pointer).ok_or_else(|| {
            job.mention(&defects::GEP_CYCLE, inst);
            Refusal::Cycle
        })?;

        let bits = job.addresses.index_bits(pointer);
        // Within this distance, offsets cannot meet by wrapping around the address space.
        let is_near = |offset: i64| offset.unsigned_abs() < 1 << bits.saturating_sub(2).min(47);
        let mut lanes = SmallVec::new();
        for (index, lane_offset) in (0..).zip(offsets) {
            let is_certain = match (job.settings.direction, access.is_active(job.f, index)) {
                (Direction::Store, None) => return Err(Refusal::VariableMask),
                (Direction::Store, Some(false)) => continue,
                (_, is_active) => is_active == Some(true),
            };
            lanes.push(Lane { index, offset: wrap(offset.wrapping_add(lane_offset), bits), is_certain });
        }
        if lanes.is_empty() {
            return Err(Refusal::NoActiveLane);
        } else if !is_near(offset) || !lanes.iter().all(|lane: &Lane| is_near(lane.offset)) {
            return Err(Refusal::TooFar);
        }
        let Access { ty, align, data, mask, .. } = *access;
        let is_gather = mask.is_some();
        Ok((
            base,
            Member {
                inst,
                ty,
                is_gather,
                pointer,
                offset,
                lane_bytes,
                lanes,
                align,
                data,
                mask,
                is_reached: true,
            },
        ))
    }

    pub fn bytes_of(&self, lane: &Lane) -> Bytes {
        lane.offset..lane.offset + self.lane_bytes
    }

    /// The bytes of each lane.
    pub fn pieces(&self) -> impl Iterator<Item = Bytes> {
        self.lanes.iter().map(|lane| self.bytes_of(lane))
    }

    /// From its first byte to its last.
    pub fn extent(&self) -> Bytes {
        hull(self.pieces()).expect("a member has a lane")
    }

    pub fn is_within(&self, set: &ByteSet) -> bool {
        self.pieces().all(|piece| set.encloses(&piece))
    }

    /// The bytes that it moves on its own.
    pub fn byte_count(&self) -> i64 {
        self.pieces().collect::<ByteSet>().count()
    }

    /// The lanes that are accessed whenever the group's first member is.
    pub fn certain_lanes(&self) -> impl Iterator<Item = &Lane> {
        self.lanes.iter().filter(|lane| self.is_reached && lane.is_certain)
    }

    /// Only `rules=upstream` lets such a member in.
    pub fn has_odd_size(&self) -> bool {
        !is_regular_size(self.lane_bytes)
    }

    /// Its lane type, with an integer in place of a pointer.
    pub fn element(&self) -> Type {
        if self.ty.scalar().is_pointer() { Type::Int(8 * self.lane_bytes as u32) } else { self.ty.scalar() }
    }
}

fn check_reach(job: &Job, access: &Access) -> Result<(), Refusal> {
    let is_vector = matches!(access.form, Form::Plain { .. }) && access.ty.is_vector();
    let is_short = |bytes: u64| bytes <= (job.settings.max_block / 2).max(OWORD) as u64;
    match (job.settings.reach, access.form) {
        (_, Form::Factored) => Err(Refusal::Factored),
        (Reach::Ispc, Form::Masked) => Err(Refusal::MaskedIntrinsic),
        (Reach::Ispc, _) if !job.origins.is_external(access.pointer) => {
            Err(Refusal::Internal(access.pointer))
        }
        (Reach::Ispc, _) if is_vector => Err(Refusal::Vector),
        _ if is_vector && !job.module.store_size(access.ty).is_some_and(is_short) => Err(Refusal::LongVector),
        _ => Ok(()),
    }
}

fn is_regular_size(bytes: i64) -> bool {
    matches!(bytes, 1 | 2 | 4 | 8 | 16)
}

fn lane_bytes(job: &Job, inst: Inst, ty: Type) -> Result<i64, Refusal> {
    let refusal = Refusal::OddType(ty);
    let bits = job.module.size_in_bits(ty).filter(|_| is_plain_bits(job.module, ty)).ok_or(refusal)? as i64;
    if bits % 8 != 0 {
        job.mention(&defects::ODD_SIZE_CRASH, inst);
        return Err(refusal);
    }
    if !is_regular_size(bits / 8) && job.avoids(&defects::ODD_SIZE, inst) {
        Err(refusal)
    } else {
        Ok(bits / 8)
    }
}

/// Whether a value of `ty` survives a trip through an integer of its size.
fn is_plain_bits(module: &Module, ty: Type) -> bool {
    let layout = module.data_layout();
    match ty.address_space() {
        Some(space) => {
            !layout.is_non_integral(space) && layout.index_bits(space) == layout.pointer_bits(space)
        }
        None => ty.is_int() || ty.is_float() && ty != Type::Float(FloatKind::PpcFp128),
    }
}

/// The scalar pointer of an access, and each lane's offset from that.
fn lane_offsets(
    job: &Job,
    bases: &mut Bases,
    inst: Inst,
    access: &Access,
    count: u32,
    lane_bytes: i64,
) -> Result<(Value, Offsets), Refusal> {
    let (scale, offsets) = match access.form {
        Form::Pseudo { scale, offsets } => (scale, offsets),
        Form::Masked => {
            return spread(job.module, job.f, access.pointer, count).ok_or(Refusal::VariableOffsets);
        }
        _ => return Ok((access.pointer, (0..count.into()).map(|lane: i64| lane * lane_bytes).collect())),
    };
    let offsets = job.f.as_constant(offsets).ok_or(Refusal::VariableOffsets)?;
    let Some(scale) = job.addresses.constant(scale) else {
        job.mention(&defects::VARIABLE_SCALE, inst);
        return Err(Refusal::VariableScale);
    };
    let Some(mut lanes) = constant_lanes(offsets) else {
        if matches!(bases.locate(inst, access.pointer), Some((Base::Shortened { .. }, _))) {
            job.mention(&defects::STRAY_BASE, inst);
        }
        let is_expression = matches!(offsets.kind, ConstantKind::Expr(_));
        return Err(if is_expression { Refusal::VariableOffsets } else { Refusal::UndefinedLane });
    };
    if count > 1 && offsets.is_zero() && !job.avoids(&defects::ZERO_OFFSETS, inst) {
        lanes.truncate(1);
    }
    Ok((access.pointer, lanes.into_iter().map(|offset| offset.wrapping_mul(scale)).collect()))
}

fn check_pointer(job: &Job, pointer: Value) -> Result<(), Refusal> {
    match pointer {
        _ if job.addresses.index_bits(pointer) > 64 => Err(Refusal::SpecialPointer),
        Value::Param(param) if job.f.param(param).attributes.has("swifterror") => {
            Err(Refusal::SpecialPointer)
        }
        // A variable of one scalar has no neighbours, and a block would keep `mem2reg` from it.
        Value::Inst(inst) => match job.f[inst].op {
            Op::Alloca { ty, count: None, .. } if !ty.is_aggregate() && !ty.is_vector() => {
                Err(Refusal::StackSlot(inst))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}
