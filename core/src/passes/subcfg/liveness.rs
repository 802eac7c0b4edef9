//! Finding the values that outlive a barrier.
//!
//! A value is live on every path back from a use to its definition. If such a path enters a loop
//! that lacks the definition, the value is live all round that loop, so the walk passes it in one step.

use super::Facts;
use super::refusal::{Reason, Refusal};
use crate::ir::{Block, Inst, Op};
use crate::sort::sorted_by;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;

/// The most blocks and barriers that the walks of one kernel may meet.
const MAX_WORK: usize = 30_000_000;

/// Each value that is live at a barrier, in text order, with those barriers in rising order.
pub fn crossing_values(facts: &Facts) -> Result<Vec<(Inst, Vec<usize>)>, Refusal> {
    let Facts { f, cfg, loops, split, supplied, .. } = facts;
    let place = |block| loops.place(block).expect("a prepared kernel has no unreachable block");
    let barriers = split.barriers().map(|(number, _)| (place(split.sub_cfgs[number].start), number));
    let barriers = sorted_by(barriers, |&(place, _)| [place as i64]);
    let barriers_from = |start: usize| barriers.partition_point(|&(place, _)| place < start);
    let needs_a_home = |&inst: &Inst| {
        !barriers.is_empty() && !supplied.contains_key(&inst) && !matches!(f[inst].op, Op::Alloca { .. })
    };

    let mut last_live = SecondaryMap::<Block, Option<Inst>>::new();
    let (mut crossing, mut pending, mut work) = (Vec::new(), Vec::new(), 0);
    for inst in f.all_insts().filter(needs_a_home) {
        for user in f.users(inst).dedup() {
            // A phi uses its input at the end of the predecessor.
            let inputs = f.incoming(user).iter().filter(|input| input.value == inst.into());
            pending.extend(inputs.map(|input| input.block));
            pending.extend((!f[user].op.is_phi()).then(|| f.block_of(user)));
        }
        let (home, mut crosses) = (f.block_of(inst), Vec::new());
        while let Some(block) = pending.pop() {
            let around = loops.outermost_without(block, home);
            let live = around.map_or(std::slice::from_ref(&block), |id| loops.blocks(id));
            if block != home && last_live[live[0]].replace(inst) != Some(inst) {
                let start = place(live[0]);
                let inside = &barriers[barriers_from(start)..barriers_from(start + live.len())];
                crosses.extend(inside.iter().map(|&(_, number)| number));
                pending.extend(cfg.predecessors(live[0]));
                work += 1 + inside.len();
            }
        }
        if work > MAX_WORK {
            let text = format!("its values are live in over {MAX_WORK} blocks in all");
            return Err(Refusal::new(Reason::TooLarge, inst, text));
        }
        if !crosses.is_empty() {
            crossing.push((inst, sorted_by(crosses, |&number| [number as i64])));
        }
    }
    Ok(crossing)
}
