//! Changing the edges between blocks, and keeping phis in step with them.

use super::ssa::remove_trivial_phis;
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::{Loop, Loops};
use crate::ir::{Block, Cursor, Function, Incoming, Inst, Name, Op, Position, Type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// Moves `first` and all that follows it to a new block, to which the old one then branches.
/// `first` must be no phi or exception pad. To cut one block often, start from its end.
pub fn split_block(f: &mut Function, first: Inst, name: impl Into<Name>) -> Block {
    let old = f.block_of(first);
    let new = f.add_block(name, f.next_block(old));
    f.move_tail(first, Position::End(new));
    for successor in f.successors(new).into_iter().unique() {
        f.rename_predecessor(successor, old, new);
    }
    Cursor::at_end(f, old).br(new);
    new
}

/// Whether the edge may be led through another block. Those of exceptions and computed jumps may not.
pub fn can_redirect(f: &Function, from: Block, to: Block) -> bool {
    match f[f.terminator(from)].op {
        Op::Br(_) | Op::CondBr { .. } | Op::Switch { .. } | Op::CatchRet { .. } => true,
        Op::Invoke { normal, .. } => to == normal,
        _ => false,
    }
}

/// Sends each edge from `from` to `old` to `new` instead. Phis are the caller's job.
pub fn redirect(f: &mut Function, from: Block, old: Block, new: Block) {
    f.edit(f.terminator(from), |data| data.op.map_blocks(|to| if to == old { new } else { to }));
}

/// Turns the `br` or `switch` that ends `block` into a plain branch. Phis are the caller's job:
/// [`drop_stale_inputs`] and [`remove_unreachable`] see to them.
pub fn branch_always(f: &mut Function, block: Block, target: Block) {
    f.edit(f.terminator(block), |data| {
        data.op = Op::Br(target);
        data.metadata.0.retain(|attachment| matches!(attachment.kind(), "dbg" | "llvm.loop"));
    });
}

/// Leads the edges from `sources` to `target` through one new block, placed before `next` or else
/// last. Changes nothing if one of them cannot be redirected.
fn split_edges(
    f: &mut Function,
    sources: &[Block],
    target: Block,
    name: impl Into<Name>,
    next: Option<Block>,
) -> Option<Block> {
    if !sources.iter().all(|&source| can_redirect(f, source, target)) {
        return None;
    }
    let middle = f.add_block(name, next);
    sources.iter().for_each(|&source| redirect(f, source, target, middle));
    let sources: FxHashSet<Block> = sources.iter().copied().collect();
    for phi in f.phis(target).collect_vec() {
        let (moved, mut kept): (Vec<Incoming>, Vec<_>) =
            f.incoming(phi).iter().partition(|input| sources.contains(&input.block));
        let value = moved.iter().map(|input| input.value).all_equal_value().unwrap_or_else(|_| {
            let (ty, name) = (f[phi].ty, f.name_of(phi).clone());
            let mut cursor = Cursor::at_end(f, middle).standing_for(&[phi]);
            let joined = cursor.phi(ty, moved.clone());
            cursor.named(joined.into(), name)
        });
        let place = f.incoming(phi).iter().take_while(|input| !sources.contains(&input.block)).count();
        kept.insert(place, Incoming { value, block: middle });
        f.edit(phi, |data| data.op = Op::Phi(kept));
    }
    Cursor::at_end(f, middle).br(target);
    Some(middle)
}

/// The loop's preheader, made if need be. The analyses stay good enough to do this, and
/// to join its latches, once for each other loop.
pub fn ensure_preheader(f: &mut Function, cfg: &Cfg, loops: &Loops, id: Loop) -> Option<Block> {
    let header = loops.header(id);
    loops.preheader(cfg, id).filter(|&block| matches!(f[f.terminator(block)].op, Op::Br(_))).or_else(|| {
        let name = f.block_name(header).with_suffix(".preheader");
        split_edges(f, &loops.entries(cfg, id).collect_vec(), header, name, Some(header))
    })
}

/// The loop's only latch, made if need be.
fn ensure_single_latch(f: &mut Function, loops: &Loops, id: Loop) -> Option<Block> {
    let (header, latches) = (loops.header(id), loops.latches(id));
    let (&last, others) = latches.split_last()?;
    if others.is_empty() {
        return Some(last);
    }
    let latch =
        split_edges(f, latches, header, f.block_name(header).with_suffix(".latch"), f.next_block(last))?;
    // Hints about a loop stand on its back edge.
    for &old in latches {
        if let Some(hints) = f[f.terminator(old)].metadata.get("llvm.loop").cloned() {
            f.edit(f.terminator(old), |data| data.metadata.remove("llvm.loop"));
            f.edit(f.terminator(latch), |data| data.metadata.0 = [hints].into());
        }
    }
    Some(latch)
}

/// Gives each loop a preheader and a single latch, as far as its edges can be redirected.
pub fn simplify_loops(f: &mut Function) {
    let cfg = Cfg::new(f);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    for id in loops.outermost_first() {
        ensure_preheader(f, &cfg, &loops, id);
        ensure_single_latch(f, &loops, id);
    }
}

/// Drops each input of a phi whose edge is no longer there.
pub fn drop_stale_inputs(f: &mut Function) {
    let cfg = Cfg::new(f);
    for phi in f.blocks().flat_map(|block| f.phis(block)).collect_vec() {
        let predecessors = cfg.predecessors(f.block_of(phi));
        if f.incoming(phi).len() > predecessors.len() {
            let mut edges = predecessors.iter().counts();
            let mut take_edge = |from| edges.get_mut(&from).filter(|left| **left > 0).map(|left| *left -= 1);
            let inputs =
                f.incoming(phi).iter().copied().filter(|input| take_edge(input.block).is_some()).collect();
            f.edit(phi, |data| data.op = Op::Phi(inputs));
        }
    }
}

/// Deletes the blocks that cannot be reached, and stale inputs of phis. A block whose address is
/// taken is emptied instead. Returns each such block with what was its first instruction.
pub fn remove_unreachable(f: &mut Function) -> Vec<(Block, Inst)> {
    let cfg = Cfg::new(f);
    let mut removed = Vec::new();
    for block in f.blocks().filter(|&block| !cfg.is_reachable(block)).collect_vec() {
        let insts = f.insts(block).collect_vec();
        if !f.is_address_taken(block) {
            f.remove_block(block);
        } else if f[insts[0]].op != Op::Unreachable {
            insts.iter().rev().for_each(|&inst| f.remove(inst));
            Cursor::at_end(f, block).insert(Op::Unreachable, Type::Void);
        } else {
            continue;
        }
        removed.push((block, insts[0]));
    }
    drop_stale_inputs(f);
    removed
}

/// One block appended to another.
pub struct Merge {
    pub block: Block,
    pub into: Block,
    /// The branch that led from one to the other.
    pub branch: Inst,
}

/// Appends each block that `may_vanish` to its predecessor, if each is all that the other has.
pub fn merge_straight_lines(f: &mut Function, may_vanish: impl Fn(Block) -> bool) -> Vec<Merge> {
    let cfg = Cfg::new(f);
    // LLVM wants this ahead of every other convergent call in its block.
    let is_loop_token = |f: &Function, inst| {
        f.direct_call(inst).is_some_and(|(name, _)| name == "llvm.experimental.convergence.loop")
    };
    let follows_alone = |f: &Function, block: Block| {
        let [from] = *cfg.predecessors(block) else { return false };
        matches!(f[f.terminator(from)].op, Op::Br(_))
            && !f.is_address_taken(block)
            && may_vanish(block)
            && !f.insts(block).any(|inst| is_loop_token(f, inst))
    };
    let vanishing =
        cfg.reverse_postorder().iter().copied().filter(|&block| follows_alone(f, block)).collect_vec();
    remove_trivial_phis(f, &vanishing.iter().flat_map(|&block| f.phis(block)).collect_vec());

    let mut homes = FxHashMap::<Block, Block>::default();
    let mut merges = Vec::new();
    for block in vanishing {
        let from = cfg.predecessors(block)[0];
        let into = *homes.get(&from).unwrap_or(&from);
        let (branch, first) = (f.terminator(into), f.insts(block).next().expect("a block has a terminator"));
        f.move_tail(first, Position::End(into));
        f.remove(branch);
        f.remove_block(block);
        homes.insert(block, into);
        merges.push(Merge { block, into, branch });
    }
    let is_stale = |&phi: &Inst| f.incoming(phi).iter().any(|input| homes.contains_key(&input.block));
    for phi in f.blocks().flat_map(|block| f.phis(block)).filter(is_stale).collect_vec() {
        f.edit(phi, |data| data.op.map_blocks(|from| *homes.get(&from).unwrap_or(&from)));
    }
    merges
}
