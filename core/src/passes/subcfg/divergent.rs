//! Proving that work-items stop at different barriers.
//!
//! Most barriers that *may* diverge never do: a bounds check that all items pass is legal and
//! common. So a kernel is refused only when the local ids alone give the proof.

use super::Facts;
use super::evaluate::evaluate;
use super::refusal::{Reason, Refusal};
use super::split::Next;
use crate::analysis::kernel::work_items;
use crate::analysis::shapes::dead_ends;
use crate::ir::{Block, Inst, Op};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The most work-items that a branch is tried on.
const MAX_ITEMS: usize = 4096;

pub fn refuse_divergent_barrier(facts: &Facts) -> Result<(), Refusal> {
    let Facts { f, shapes, .. } = facts;
    let unavoidable = unavoidable_blocks(facts);
    for &(branch, _) in
        shapes.risky_branches.iter().filter(|(branch, _)| unavoidable.contains(&f.block_of(*branch)))
    {
        let items = work_items(facts.group_size).take(MAX_ITEMS);
        let Some(ways) = items.map(|id| Some((id, target(facts, branch, id)?))).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let ways = ways.into_iter().unique_by(|&(_, target)| target).collect_vec();
        if ways.len() == 1 {
            continue;
        }
        let stops =
            ways.into_iter().filter_map(|(id, target)| Some((id, next_stops(facts, target)?))).collect_vec();
        let apart =
            stops.iter().array_combinations().find(|[(_, a), (_, b)]| a.iter().all(|stop| !b.contains(stop)));
        if let Some([first, second]) = apart {
            let axes = facts.kernel.axes;
            let fate = |(id, stops): &([u32; 3], Vec<Next>)| {
                let describe = |stop: &Next| match stop {
                    Next::Barrier(number) => format!("waits at barrier {number}"),
                    Next::Return => "returns".into(),
                };
                format!(
                    "work-item {} {}",
                    id[..axes].iter().format(","),
                    stops.iter().map(describe).format(" or ")
                )
            };
            let size = facts.group_size[..axes].iter().format("×");
            let text = format!(
                "in a group of {size}, this branch means that {} while {}",
                fate(first),
                fate(second)
            );
            return Err(Refusal::new(Reason::DivergentBarrier, branch, text));
        }
    }
    Ok(())
}

/// The blocks that every work-item reaches: those that no earlier edge jumps over.
fn unavoidable_blocks(Facts { f, cfg, loops, split, .. }: &Facts) -> FxHashSet<Block> {
    let dead = dead_ends(f, cfg, |block| split.barrier_in(block).is_some());
    let mut found = FxHashSet::default();
    let mut furthest = 0;
    for (place, &block) in loops.order().iter().enumerate().filter(|(_, block)| !dead.contains(**block)) {
        if furthest <= place {
            found.insert(block);
        }
        if cfg.successors(block).is_empty() {
            break;
        }
        let onward = cfg.successors(block).iter().filter(|&&next| !dead.contains(next));
        furthest = onward.filter_map(|&next| loops.place(next)).fold(furthest, usize::max);
    }
    found
}

fn target(facts: &Facts, branch: Inst, id: [u32; 3]) -> Option<Block> {
    match &facts.f[branch].op {
        &Op::CondBr { condition, if_true, if_false } => {
            Some(if evaluate(facts, condition, id)?.is_zero() { if_false } else { if_true })
        }
        Op::Switch { value, default, cases } => {
            let value = evaluate(facts, *value, id)?;
            Some(cases.iter().find(|case| case.value == value).map_or(*default, |case| case.target))
        }
        _ => None,
    }
}

/// Where a work-item at `start` may stop next. `None` if it may reach `unreachable`, which counts
/// as any barrier, or if it never stops.
fn next_stops(Facts { f, split, .. }: &Facts, start: Block) -> Option<Vec<Next>> {
    let blocks = split.reach(f, start);
    let stops = blocks.iter().filter_map(|&block| split.exit_at(f, block)).unique().collect_vec();
    let is_open =
        stops.is_empty() || blocks.iter().any(|&block| f[f.terminator(block)].op == Op::Unreachable);
    (!is_open).then_some(stops)
}
