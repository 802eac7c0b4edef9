//! Where work-items go after a branch has sent them different ways.
//!
//! Each edge out of the branch gets its own label, and labels flow forwards in an order that
//! finishes a loop before going past it. A block that two labels reach is a join. When only one
//! place is left to visit, all paths pass it: it is the branch's nearest post-dominator, found in
//! a way that also works in an endless loop.

use super::Subject;
use crate::analysis::cfg::Cfg;
use crate::analysis::kernel::Request;
use crate::analysis::loops::Loop;
use crate::ir::{Block, Function, Op};
use cranelift_entity::{EntitySet, SecondaryMap};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many blocks all the walks of one kernel may visit before the worst is assumed of the rest.
const MAX_VISITS: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Divergence {
    pub joins: Vec<Block>,
    /// The loops that work-items leave in different rounds, each after those inside it.
    pub loops: Vec<Loop>,
    /// The blocks with a barrier that only some work-items may reach.
    pub barriers: Vec<Block>,
    /// The loops in which work-items may meet at a barrier while in different rounds.
    pub unsteady_loops: Vec<Loop>,
}

pub(super) struct Paths<'a> {
    subject: Subject<'a>,
    barriers: EntitySet<Block>,
    dead_ends: EntitySet<Block>,
    visits: usize,
    last_label: u32,
    /// The targets to visit, by place in the order and by depth. A back edge comes after its loop's
    /// last block, innermost first.
    frontier: BinaryHeap<(Reverse<usize>, u32, Block)>,
    /// What has reached each of them: by forward edges, and by back edges.
    arrivals: SecondaryMap<Block, [Option<Arrival>; 2]>,
}

/// The depth that puts a block before any back edge in its place.
const FORWARD: u32 = u32::MAX;

#[derive(Clone)]
struct Arrival {
    at: Stop,
    from: Block,
    label: u32,
    is_join: bool,
}

#[derive(Clone, Copy)]
enum Stop {
    Block(Block),
    BackEdge(Loop),
}

/// The blocks that lead to `unreachable` whatever happens, with no barrier on the way.
pub fn dead_ends(f: &Function, cfg: &Cfg, has_barrier: impl Fn(Block) -> bool) -> EntitySet<Block> {
    let mut dead = EntitySet::new();
    for &block in cfg.reverse_postorder().iter().rev() {
        let returns = matches!(f[f.terminator(block)].op, Op::Ret(_));
        if !returns && !has_barrier(block) && cfg.successors(block).iter().all(|&next| dead.contains(next)) {
            dead.insert(block);
        }
    }
    dead
}

impl<'a> Paths<'a> {
    pub fn new(subject: Subject<'a>) -> Paths<'a> {
        let Subject { f, cfg, requests, .. } = subject;
        let mut barriers = EntitySet::new();
        barriers.extend(
            requests.iter().filter(|(_, kind)| *kind == Request::Barrier).map(|&(inst, _)| f.block_of(inst)),
        );
        let dead_ends = dead_ends(f, cfg, |block| barriers.contains(block));
        Paths {
            subject,
            barriers,
            dead_ends,
            visits: 0,
            last_label: 0,
            frontier: BinaryHeap::new(),
            arrivals: SecondaryMap::new(),
        }
    }

    pub fn from(&mut self, branch: Block) -> Divergence {
        let Subject { f, cfg, loops, .. } = self.subject;
        let mut found = Divergence::default();
        if self.visits > MAX_VISITS {
            return found;
        }
        self.set_out(cfg.successors(branch).iter().map(|&to| (branch, to)));
        // Once a path has ended, the others can never all meet.
        let mut has_ended = false;
        while let Some(Arrival { at, mut label, is_join, .. }) = self.next_arrival() {
            if let (Stop::Block(block), true) = (at, is_join) {
                found.joins.push(block);
                label = self.new_label();
            }
            if self.frontier.is_empty() && !has_ended {
                break;
            }
            match at {
                Stop::Block(block) => {
                    self.visit(&[block], &mut found);
                    has_ended |= cfg.successors(block).is_empty();
                    cfg.successors(block).iter().for_each(|&to| self.follow(block, to, label));
                }
                // Some go round while others have left, so later rounds may take any exit.
                Stop::BackEdge(id) if loops.contains(id, branch) => {
                    found.loops.push(id);
                    self.visit(loops.blocks(id), &mut found);
                    self.set_out(loops.exits(cfg, id));
                }
                Stop::BackEdge(id) => {
                    has_ended |= loops.exits(cfg, id).all(|(_, to)| self.dead_ends.contains(to))
                }
            }
        }
        let outermost = loops.outermost_without(branch, f.entry());
        let holds_a_barrier = |&id: &Loop| found.barriers.iter().any(|&barrier| loops.contains(id, barrier));
        found.unsteady_loops.extend(outermost.filter(holds_a_barrier));
        if self.visits > MAX_VISITS { self.worst_case() } else { found }
    }

    fn next_arrival(&mut self) -> Option<Arrival> {
        let (_, depth, to) = self.frontier.pop()?;
        self.arrivals[to][usize::from(depth != FORWARD)].take()
    }

    fn visit(&mut self, blocks: &[Block], found: &mut Divergence) {
        self.visits += blocks.len();
        found.barriers.extend(blocks.iter().filter(|&&block| self.barriers.contains(block)));
    }

    /// Gives each edge a label of its own.
    fn set_out(&mut self, edges: impl Iterator<Item = (Block, Block)>) {
        for (from, to) in edges.unique() {
            let label = self.new_label();
            self.follow(from, to, label);
        }
    }

    fn follow(&mut self, from: Block, to: Block, label: u32) {
        if self.dead_ends.contains(to) {
            return;
        }
        let loops = self.subject.loops;
        let (at, after, depth) = match loops.headed_by(to).filter(|&id| loops.contains(id, from)) {
            Some(id) => (Stop::BackEdge(id), *loops.blocks(id).last().unwrap_or(&to), loops.depth(id)),
            None => (Stop::Block(to), to, FORWARD),
        };
        let arrival = self.arrivals[to][usize::from(depth != FORWARD)].get_or_insert_with(|| {
            self.frontier.push((Reverse(loops.place(after).expect("the block is reachable")), depth, to));
            Arrival { at, from, label, is_join: false }
        });
        if arrival.from == from {
            arrival.label = label;
        }
        arrival.is_join |= arrival.label != label;
    }

    fn new_label(&mut self) -> u32 {
        self.last_label += 1;
        self.last_label
    }

    fn worst_case(&self) -> Divergence {
        let loops = self.subject.loops;
        Divergence {
            joins: loops.order().to_vec(),
            loops: loops.innermost_first().collect(),
            barriers: self.barriers.iter().collect(),
            unsteady_loops: loops.outermost_first().filter(|&id| loops.parent(id).is_none()).collect(),
        }
    }
}
