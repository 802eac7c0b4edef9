//! Accesses to memory lane by lane: LLVM's masked intrinsics and ISPC's pseudo operations.

use super::{Builtin, Candidate, builtin};
use crate::analysis::masked::{MaskedAccess, Transfer};
use crate::exec::{Lane, Machine, Result, Shape, Val};
use crate::ir::{Int, Type};

pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    match family {
        "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => masked(call),
        "masked.expandload" | "masked.compressstore" => packed(call),
        _ => None,
    }
}

fn masked(call: &Candidate) -> Option<Builtin> {
    let access = MaskedAccess::of(call.program.module(), call.f, call.inst)?;
    let lane = call.shape(access.ty.scalar()).filter(|lane| lane.width().is_multiple_of(8))?;
    let position = |value| call.call.args.iter().position(|arg| arg.value == value);
    let (Transfer::Read { passthru: data } | Transfer::Write { data }) = access.transfer;
    let (data, address, mask) = (position(data)?, position(access.address)?, position(access.mask)?);
    let stride = if access.is_scattered(call.f) { 0 } else { lane.size };
    builtin(move |machine, args| {
        args[data].rebuild(|at| {
            let given = args[data].lane(at);
            if !machine.is_active(args[mask].lane(at))? {
                return Ok(given.clone());
            }
            let offset = stride * at as u64;
            // The claim is about the vector's start, so a later lane may be less aligned.
            let align = 1 << (access.align | offset).trailing_zeros().min(32);
            machine.transfer(
                &displaced(args[address].lane(at), offset),
                &lane,
                align,
                access.is_write().then_some(given),
            )
        })
    })
}

/// The active lanes lie next to each other in memory.
fn packed(call: &Candidate) -> Option<Builtin> {
    let is_write = call.result == Type::Void;
    let (data, address, mask) = if is_write { (0, 1, 2) } else { (2, 0, 1) };
    let lane = call.shape(call.params[data].scalar())?;
    builtin(move |machine, args| {
        let mut pointer = args[address].scalar().clone();
        args[data].rebuild(|at| {
            let given = args[data].lane(at);
            if !machine.is_active(args[mask].lane(at))? {
                return Ok(given.clone());
            }
            let moved = machine.transfer(&pointer, &lane, 1, is_write.then_some(given));
            pointer = displaced(&pointer, lane.size);
            moved
        })
    })
}

/// `name` is what follows `__pseudo_`.
pub(super) fn pseudo(call: &Candidate, name: &str) -> Option<Builtin> {
    let is = |prefix: &str, count: usize| name.starts_with(prefix) && call.params.len() == count;
    // Where each operand stands. The base comes first, and the mask last.
    let (scale_and_offsets, delta, values) = match () {
        _ if is("gather_base_offsets", 4) => (Some((1, 2)), None, None),
        _ if is("scatter_base_offsets", 5) => (Some((1, 2)), None, Some(3)),
        _ if is("gather_factored_base_offsets", 5) => (Some((2, 1)), Some(3), None),
        _ if is("scatter_factored_base_offsets", 6) => (Some((2, 1)), Some(3), Some(4)),
        _ if is("masked_store", 3) => (None, None, Some(1)),
        _ => return None,
    };
    let (mask, ty) = (call.params.len() - 1, values.map_or(call.result, |values| call.params[values]));
    let is_row = |at: usize| call.params[at].scalar().is_int() && call.params[at].lanes() == ty.lanes();
    let is_well_typed = ty.is_vector()
        && call.params[0].is_pointer()
        && is_row(mask)
        && delta.is_none_or(is_row)
        && scale_and_offsets.is_none_or(|(scale, offsets)| call.params[scale].is_int() && is_row(offsets));
    let lane = call.shape(ty.scalar()).filter(|_| is_well_typed)?;
    builtin(move |machine, args| {
        args[mask].rebuild(|at| {
            if !machine.is_active(args[mask].lane(at))? {
                return Ok(Lane::undef(lane.width()).or_poison());
            }
            let mut number = |arg: usize| -> Result<u64> {
                let bits = machine.state.choices.decide(args[arg].lane(at), "computes an address from")?;
                Ok(bits.sext_or_trunc(64).to_u64().unwrap_or_default())
            };
            let scaled = match scale_and_offsets {
                Some((scale, offsets)) => number(scale)?.wrapping_mul(number(offsets)?),
                None => lane.size * at as u64,
            };
            let offset = scaled.wrapping_add(delta.map_or(Ok(0), number)?);
            machine.transfer(
                &displaced(args[0].scalar(), offset),
                &lane,
                1,
                values.map(|values| args[values].lane(at)),
            )
        })
    })
}

/// `pointer`, `offset` bytes further on.
pub(super) fn displaced(pointer: &Lane, offset: u64) -> Lane {
    let mut moved = pointer.clone();
    moved.bits = Int::unsigned(pointer.width(), pointer.address().wrapping_add(offset));
    moved
}

impl Machine<'_> {
    /// Whether a lane of a mask is on.
    pub(super) fn is_active(&mut self, mask: &Lane) -> Result<bool> {
        Ok(self.state.choices.decide(mask, "masks an access with")?.is_negative())
    }

    /// Stores `value` if there is one, and else loads. Returns the lane that was moved.
    pub(super) fn transfer(
        &mut self,
        pointer: &Lane,
        lane: &Shape,
        align: u64,
        value: Option<&Lane>,
    ) -> Result<Lane> {
        match value {
            Some(value) => self.store(pointer, lane, align, &Val::One(value.clone())).map(|()| value.clone()),
            None => Ok(self.load(pointer, lane, align)?.scalar().clone()),
        }
    }
}
