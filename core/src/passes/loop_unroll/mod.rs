//! `loop-unroll`: replaces a small loop whose trips can be counted with one copy of it for each trip.
//!
//! Loops that do not hold one another are unrolled in the same round. The loops around them wait
//! for the next, when their new size is known.

mod plan;
mod remarks;
mod rewrite;

use super::{Context, Remark};
use crate::ir::{Function, Module};
use crate::wording::counted;
use plan::{Declined, Round, bulk};
use std::ops::RangeInclusive;

/// Each round analyses the whole function.
const MAX_ROUNDS: usize = 16;
/// Whatever the threshold, a function gains at most this many instructions for each that was typed,
const GROWTH_FACTOR: usize = 20;
/// and an equal share of this many, though within [`SHARES`].
const MODULE_GROWTH: usize = 4_000_000;
/// The least is enough for any one loop at the default threshold.
const SHARES: RangeInclusive<usize> = 500..=20_000;

pub fn run(f: &mut Function, cx: &Context) {
    let mut room = room(f, cx.module);
    let mut unrolled = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let round = Round::plan(f, cx, &mut room);
        if round.plans.is_empty() {
            round
                .declined
                .iter()
                .for_each(|(header, declined)| cx.remark(|| remarks::declined(f, cx, *header, declined)));
            return cx.summarize(|| summary(&unrolled, round.declined.iter().map(|(_, declined)| declined)));
        }
        round.plans.iter().for_each(|plan| cx.remark(|| remarks::applied(f, cx, &round, plan)));
        unrolled.extend(round.plans.iter().map(|plan| plan.trips));
        rewrite::unroll(f, cx.module, &round);
    }
    cx.remark(|| {
        Remark::note(None, format!("Stopped after {MAX_ROUNDS} levels of loops. Another run may find more."))
    });
    cx.summarize(|| summary(&unrolled, [].into_iter()));
}

/// What earlier passes made counts against it, so that repeated runs do not add up.
fn room(f: &Function, module: &Module) -> usize {
    let typed = f.all_insts().filter(|&inst| f.span(inst).is_some()).count();
    let made: usize = f.all_insts().filter(|&inst| f.span(inst).is_none()).map(|inst| bulk(f, inst)).sum();
    let share = MODULE_GROWTH / module.declarations().definitions.max(1);
    (share.clamp(*SHARES.start(), *SHARES.end()) + GROWTH_FACTOR * typed).saturating_sub(made)
}

/// `unrolled` holds the trips of each loop that is gone.
fn summary<'a>(unrolled: &[usize], mut kept: impl ExactSizeIterator<Item = &'a Declined>) -> String {
    match (unrolled, kept.len()) {
        ([], 0) => "no loop here".into(),
        ([], _) if kept.all(|declined| matches!(declined, Declined::Uncountable(_))) => {
            "cannot count the trips".into()
        }
        ([], kept) => format!("{} kept", counted(kept, "loop")),
        (&[trips], 0) => format!("{} unrolled", counted(trips, "trip")),
        (_, 0) => format!("{} loops unrolled", unrolled.len()),
        (_, kept) => format!("{} of {} loops unrolled", unrolled.len(), unrolled.len() + kept),
    }
}
