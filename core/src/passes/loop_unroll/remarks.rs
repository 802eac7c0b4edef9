//! What the unroller says about each loop.

use super::plan::{Declined, Estimate, Plan, Round};
use crate::analysis::trips::{ExitTest, MAX_SIMULATED, MAX_SLICE, Unknown};
use crate::ir::{Block, Function, Value};
use crate::passes::toolbox::promote::is_loaded_from_slot;
use crate::passes::{Context, Remark};
use crate::text::print::operand;
use crate::wording::counted;

pub fn applied(f: &Function, cx: &Context, round: &Round, plan: &Plan) -> Remark {
    let others =
        if round.loops.exits(&round.cfg, plan.id).count() > 1 { " Its other exits stay." } else { "" };
    let sum = calculation(f, round.loops.header(plan.id), &plan.estimate);
    let text =
        format!("{sum} is below the threshold of {}, so it is unrolled.{others}", cx.number("threshold"));
    Remark::applied(f.terminator(plan.test.block), text)
}

pub fn declined(f: &Function, cx: &Context, header: Block, declined: &Declined) -> Remark {
    let at_test = |estimate: &Estimate, verdict: String| {
        Remark::declined(
            f.terminator(estimate.trips.test.block),
            format!("{} {verdict}", calculation(f, header, estimate)),
        )
    };
    match declined {
        Declined::Uncountable(tests) => uncountable(f, cx, header, tests),
        Declined::TooBig { estimate, has_room } => {
            let remark =
                at_test(estimate, format!("is not below the threshold of {}.", cx.number("threshold")));
            if *has_room {
                remark.offering_knob("threshold", &(&estimate.unrolled + 1u8).to_string())
            } else {
                remark
            }
        }
        Declined::NoRoom { estimate, needed, room } => at_test(
            estimate,
            format!(
                "is below the threshold. But the copies would add {needed} instructions, and this function may gain only {room} more."
            ),
        ),
        Declined::Pinned(inst, cause) => {
            let (name, culprit) = (f.block_name(header), cx.mention(f, *inst));
            Remark::declined(*inst, format!("The loop at `{name}` cannot be copied: {culprit} {cause}."))
        }
    }
}

/// "The loop at `%a` makes 4 trips of 6 instructions, and (6 - 2) × 4 + 2 = 18"
fn calculation(f: &Function, header: Block, Estimate { trips, size, unrolled }: &Estimate) -> String {
    let (name, count) = (f.block_name(header), &trips.count);
    let method = if trips.is_simulated { ", found by simulation," } else { "" };
    let (trips, instructions) = (counted(count, "trip"), counted(size, "instruction"));
    format!(
        "The loop at `{name}` makes {trips}{method} of {instructions}, and ({} - 2) × {count} + 2 = {unrolled}",
        size.max(&2)
    )
}

fn uncountable(f: &Function, cx: &Context, header: Block, tests: &[(ExitTest, Unknown)]) -> Remark {
    let opening = format!("The trips of the loop at `{}` cannot be counted", f.block_name(header));
    let in_vector = tests.iter().find(|(_, cause)| matches!(cause, Unknown::Vector(_)));
    let Some(&(test, cause)) = in_vector.or(tests.first()) else {
        return Remark::declined(
            f.terminator(header),
            format!("{opening}: no `br` that can leave it runs on every trip."),
        );
    };
    let remark = |cause: String| {
        Remark::declined(f.terminator(test.block), format!("{opening}: its exit test {cause}."))
    };
    match cause {
        Unknown::Vector(inst) => {
            let (name, place) = (f.name_of(inst), cx.mention(f, inst));
            remark(format!("depends on `{name}`, {place}, and counting does not look through vectors"))
                .related_to([inst])
                .offering_pass("scalarize-vector-iv")
        }
        Unknown::Value(value) if is_loaded_from_slot(cx.module, f, value) => {
            remark(format!("depends on `{}`, which is still in a stack slot", operand(f, value)))
                .related_to(value.as_inst())
                .offering_pass("mem2reg")
        }
        Unknown::Value(value) => {
            let what = match value {
                Value::Inst(inst) => cx.mention(f, inst),
                Value::Param(_) => "an argument".into(),
                Value::Const(_) => "a constant".into(),
            };
            remark(format!("depends on `{}`, {what}, which is no known number", operand(f, value)))
                .related_to(value.as_inst())
        }
        Unknown::Disagreement(phi) => remark(format!(
            "depends on `{}`, which has more than one start or more than one step",
            f.name_of(phi)
        ))
        .related_to([phi]),
        Unknown::TooComplex => remark(format!("depends on more than {MAX_SLICE} instructions")),
        Unknown::TooLong => {
            remark(format!("has no constant step, and does not leave in {MAX_SIMULATED} simulated trips"))
        }
        Unknown::Endless => remark("never leaves".into()),
        Unknown::Undefined => remark("meets poison, a denormal float or a division by zero".into()),
    }
}
