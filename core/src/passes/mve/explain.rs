//! The remark and the picture of one access, from its plan.

use super::address::lane_bits;
use super::plan::{Addressing, Plan, Stays};
use super::refusal::Refusal;
use super::{AccessPicture, Flow, Form, Lane, Moved, Refused, Round};
use crate::analysis::arithmetic::int_binary;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{CastOp, Flags, Function, Int, Op, Value};
use crate::passes::Remark;
use crate::text::print::operand;
use itertools::Itertools;

pub fn declined(f: &Function, access: &MaskedAccess, stays: &Stays) -> Remark {
    let (noun, ty) = (if access.is_write() { "scatter" } else { "gather" }, access.ty);
    let text = match stays {
        Stays::Shape => format!(
            "MVE has no {noun} of `{ty}`. It moves integers and floats: 4 lanes of 8, 16 or 32 bits, 8 lanes of 8 or 16, or 16 lanes of 8."
        ),
        Stays::Alignment { needed } => {
            format!(
                "Each lane of an MVE {noun} of `{ty}` must be aligned to {needed} bytes, and this one promises {}.",
                access.align
            )
        }
        Stays::NoForm(refused) => format!("No MVE form fits this {noun}.{}", refusals(f, refused)),
    };
    Remark::declined(access.inst, text)
}

pub fn applied(f: &Function, plan: &Plan) -> Remark {
    let name = |value: Value| operand(f, value);
    let sum = |base, offsets, shift| match shift {
        0 => format!("{} + {}", name(base), name(offsets)),
        _ => format!("{} + ({} << {shift})", name(base), name(offsets)),
    };
    let address = name(plan.access.address);
    let how = match plan.addressing {
        Addressing::WriteBack { base, counter, shift, immediate } => format!(
            "`{}` now holds the addresses `{}`, and the access itself advances them by {immediate} bytes a round",
            name(counter.phi.into()),
            sum(base, counter.phi.into(), shift)
        ),
        Addressing::Immediate { base, offsets, shift, immediate } => {
            format!("the addresses are `{}`, plus {immediate} bytes", sum(base, offsets, shift))
        }
        Addressing::Offset { base, offsets, shift } => {
            format!("the addresses are `{}`", sum(base, offsets, shift))
        }
        Addressing::NullBase => {
            format!("`{address}` has no scalar base with fitting offsets, so it counts from `null`")
        }
        Addressing::VectorBase => format!("`{address}` is passed as it is"),
    };
    let (memory_bits, lane_bits) = (plan.memory_bits, lane_bits(plan.access.lanes));
    let width = match plan.absorbed {
        Some((op, extension)) => format!(" It also does the `{op}` of `{}`.", f.name_of(extension)),
        None if memory_bits < lane_bits => {
            format!(" The {memory_bits}-bit data travels in {lane_bits}-bit lanes.")
        }
        None => String::new(),
    };
    let passthru = plan
        .passthru
        .map(|value| format!(" Lanes that are off give 0, so a `select` puts `{}` there.", name(value)));
    let (form, intrinsic, refused) = (plan.form(), plan.intrinsic(), refusals(f, &plan.refused));
    let text = format!(
        "Takes the {form} form, `{intrinsic}`: {how}.{width}{}{refused}",
        passthru.unwrap_or_default()
    );
    let remark = Remark::applied(plan.access.inst, text)
        .related_to(plan.access.address.as_inst())
        .related_to(plan.absorbed.map(|(_, extension)| extension));
    let is_switched_off = plan.refused.contains(&(Form::WriteBack, Refusal::SwitchedOff));
    if is_switched_off { remark.offering_knob("write-back", "on") } else { remark }
}

/// A sentence for each reason, with a space before it.
fn refusals(f: &Function, refused: &[(Form, Refusal)]) -> String {
    let sentence = |(index, &(_, reason)): (usize, &(Form, Refusal))| {
        let is_new = refused[..index].iter().all(|(_, earlier)| *earlier != reason);
        let forms = refused.iter().filter(|(_, other)| *other == reason).map(|(form, _)| form);
        is_new.then(|| format!(" No {} form: {}.", forms.format(" or "), reason.describe(f)))
    };
    refused.iter().enumerate().filter_map(sentence).collect()
}

/// To be called before the rewrite, which then knows `lowered`.
pub fn picture(f: &Function, flow: &Flow, plan: &Plan, moved: Vec<Moved>) -> AccessPicture {
    let access = plan.access;
    let (base, offsets, shift, immediate) = match plan.addressing {
        Addressing::WriteBack { base, counter, shift, immediate } => {
            (Some(base), counter.phi.into(), shift, immediate)
        }
        Addressing::Immediate { base, offsets, shift, immediate } => (Some(base), offsets, shift, immediate),
        Addressing::Offset { base, offsets, shift } => (Some(base), offsets, shift, 0),
        Addressing::NullBase | Addressing::VectorBase => (None, access.address, 0, 0),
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
    let rounds = (0..AccessPicture::MAX_ROUNDS).map_while(round).dedup().collect();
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
