//! The picture of one access, from its plan.

use super::address::lane_bits;
use super::plan::{Addressing, Plan};
use super::{AccessPicture, Flow, Lane, Moved, Refused, Round};
use crate::analysis::arithmetic::int_binary;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{CastOp, Flags, Function, Int, Op, Value};
use crate::text::print::operand;
use itertools::Itertools;

/// To be called before the rewrite, which then knows `lowered`.
pub fn picture(f: &Function, flow: &Flow, plan: &Plan, moved: Vec<Moved>) -> AccessPicture {
    let access = plan.access;
    let (base, offsets, shift, immediate) = match plan.addressing {
        Addressing::WriteBack { base, counter, shift, immediate } => {
            (Some(base), counter.phi.into(), shift, immediate)
        }
        Addressing::Immediate { base, offsets, shift, immediate } => (Some(base), offsets, shift, immediate),
        Addressing::Offset { base, offsets, shift } => (Some(base), offsets, shift, 0),
        Addressing::NullBase(_) | Addressing::VectorBase => (None, access.address, 0, 0),
    };
    let mut picture = AccessPicture {
        access: access.inst,
        lowered: access.inst,
        is_scatter: access.is_write(),
        form: plan.form(),
        intrinsic: plan.intrinsic(),
        lanes: access.lanes,
        lane_bytes: plan.memory_bits / 8,
        base: base.map(|base| operand(f, base)),
        offsets: operand(f, offsets),
        shift,
        immediate: immediate as i32,
        rounds: Vec::new(),
        sample: None,
        moved,
        refused: plan
            .refused
            .iter()
            .map(|&(form, reason)| Refused { form, reason: reason.describe(f) })
            .collect(),
    };
    let round = |round| {
        let lane = |at| {
            let value = |value| Foresight { f, flow, access: &access, at }.value(value, round, &mut 256);
            let offset =
                value(offsets)?.zext_or_trunc(lane_bits(access.lanes)).zext_or_trunc(32).to_i64()? as i32;
            let is_on =
                if plan.is_predicated { value(access.mask).map(|bit| bit.is_one()) } else { Some(true) };
            Some(Lane { offset, address: picture.address_of(offset), is_on })
        };
        Some(Round { lanes: (0..access.lanes).map(lane).collect::<Option<_>>()? })
    };
    let mut rounds: Vec<Round> =
        (0..AccessPicture::MAX_ROUNDS).map(round).collect::<Option<_>>().unwrap_or_default();
    if rounds.iter().all_equal() {
        rounds.truncate(1);
    }
    picture.rounds = rounds;
    picture
}

/// Works out one lane of a value without a run, where it depends only on constants and the round.
struct Foresight<'a> {
    f: &'a Function,
    flow: &'a Flow,
    access: &'a MaskedAccess,
    at: u32,
}

impl Foresight<'_> {
    fn value(&self, value: Value, round: usize, fuel: &mut u32) -> Option<Int> {
        let f = self.f;
        *fuel = fuel.checked_sub(1)?;
        match f.op_of(value) {
            None => f.as_constant(value)?.lane(self.at)?.as_int().cloned(),
            Some(&Op::Binary { op, lhs, rhs }) => {
                int_binary(op, Flags::empty(), &self.value(lhs, round, fuel)?, &self.value(rhs, round, fuel)?)
                    .ok()
            }
            Some(&Op::Cast { op: CastOp::ZExt | CastOp::Trunc, value: source }) => {
                Some(self.value(source, round, fuel)?.zext_or_trunc(f.type_of(value).scalar().int_width()?))
            }
            Some(_) => {
                let counter =
                    self.flow.counter(f, self.flow.loops.innermost(f.block_of(self.access.inst))?, value)?;
                match round.checked_sub(1) {
                    Some(previous) => self.value(counter.next.value, previous, fuel),
                    None => self.value(counter.start.value, 0, fuel),
                }
            }
        }
    }
}
