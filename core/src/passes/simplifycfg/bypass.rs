//! Sending edges past blocks that hold nothing but a branch.

use crate::analysis::cfg::Cfg;
use crate::ir::{Block, Function, Incoming, Op};
use crate::passes::toolbox::edges::can_redirect;
use crate::passes::{Context, Remark};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Where a chain of empty blocks leads.
#[derive(Clone, Copy)]
struct Shortcut {
    target: Block,
    /// The last block of the chain, by which the phis of `target` know it.
    last: Block,
}

/// Empty blocks that lose all their edges stay behind, unreachable.
pub fn empty_blocks(f: &mut Function, cx: &Context) {
    let cfg = Cfg::new(f);
    let shortcuts = find_shortcuts(f, &cfg);
    if shortcuts.is_empty() {
        return;
    }
    // For each target, its new predecessors, each with the block that it stands in for.
    let mut arrivals = FxHashMap::<Block, Vec<(Block, Block)>>::default();
    for &from in cfg.reverse_postorder() {
        // A phi cannot tell two edges from one block apart, so they must come by the same way.
        let mut ways: FxHashMap<Block, Block> = cfg.successors(from).iter().map(|&to| (to, from)).collect();
        let mut taken = FxHashMap::default();
        for &empty in cfg.successors(from).iter().filter(|&&to| can_redirect(f, from, to)) {
            let Some(&Shortcut { target, last }) = shortcuts.get(&empty) else { continue };
            if *ways.entry(target).or_insert(last) != last && f.phis(target).next().is_some() {
                continue;
            }
            arrivals.entry(target).or_default().push((from, last));
            if taken.insert(empty, target).is_none() {
                cx.remark(|| {
                    let (empty, target) = (f.block_name(empty), f.block_name(target));
                    let text = format!("`{empty}` is empty, so this goes straight on to `{target}`.");
                    Remark::applied(f.terminator(from), text)
                });
            }
        }
        if !taken.is_empty() {
            f.edit(f.terminator(from), |data| data.op.map_blocks(|to| *taken.get(&to).unwrap_or(&to)));
        }
    }

    for target in cfg.reverse_postorder() {
        let Some(arrivals) = arrivals.get(target) else { continue };
        for phi in f.phis(*target).collect_vec() {
            let values: FxHashMap<_, _> =
                f.incoming(phi).iter().map(|input| (input.block, input.value)).collect();
            let added = arrivals.iter().map(|&(block, last)| Incoming { value: values[&last], block });
            let inputs = f.incoming(phi).iter().copied().chain(added).collect();
            f.edit(phi, |data| data.op = Op::Phi(inputs));
        }
    }
}

/// An empty latch is left alone: it may carry hints about its loop, or be the whole of an endless one.
fn find_shortcuts(f: &Function, cfg: &Cfg) -> FxHashMap<Block, Shortcut> {
    let mut shortcuts = FxHashMap::default();
    for &block in cfg.reverse_postorder()[1..].iter().rev() {
        if let Some(&Op::Br(target)) = f.insts(block).next().map(|first| &f[first].op)
            && !cfg.is_retreating(block, target)
            && !f.is_address_taken(block)
        {
            shortcuts.insert(block, *shortcuts.get(&target).unwrap_or(&Shortcut { target, last: block }));
        }
    }
    shortcuts
}
