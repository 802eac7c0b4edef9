//! The remarks on one access, from its plan.

use super::Form;
use super::address::{gep_behind, lane_bits};
use super::plan::{Addressing, Plan, Stays};
use super::refusal::Refusal;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{Function, Value};
use crate::passes::toolbox::promote::is_loaded_from_slot;
use crate::passes::{Context, Remark};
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
        Addressing::NullBase(refusal) => {
            format!("the base is `null` and the offsets are whole addresses, since {}", refusal.describe(f))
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
        is_new.then(|| format!(" No {} form: {}.", either(forms), reason.describe(f)))
    };
    refused.iter().enumerate().filter_map(sentence).collect()
}

/// "a, b or c"
fn either<'a>(forms: impl Iterator<Item = &'a Form>) -> String {
    let list = forms.format(", ").to_string();
    list.rsplit_once(", ").map_or(list.clone(), |(most, last)| format!("{most} or {last}"))
}

/// Unoptimised code keeps addresses and offsets in memory, where no rule can see what they are.
pub fn stack_slot(f: &Function, cx: &Context, access: &MaskedAccess) {
    let index = gep_behind(f, access.address).and_then(|gep| gep.indices.first().copied());
    let mut inputs = std::iter::once(access.address).chain(index);
    if cx.is_explaining()
        && let Some(hidden) = inputs.find(|&value| is_loaded_from_slot(cx.module, f, value))
    {
        let text =
            format!("`{}` is still in a stack slot, which hides how it is computed.", operand(f, hidden));
        cx.remark(|| Remark::note(access.inst, text).related_to(hidden.as_inst()).offering_pass("mem2reg"));
    }
}
