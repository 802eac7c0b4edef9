//! Cutting the kernel at its barriers.

use super::refusal::{Reason, Refusal};
use super::room::Room;
use crate::analysis::kernel::Request;
use crate::ir::{Block, Function, Inst, Op};
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub struct Split {
    /// Each is numbered like the barrier that it starts at. The entry is barrier 0.
    pub sub_cfgs: Vec<SubCfg>,
    /// The number of the barrier that ends a block.
    barriers: SecondaryMap<Block, Option<usize>>,
    /// The sub-CFGs that a block is in, in rising order.
    pub owners: SecondaryMap<Block, SmallVec<[usize; 2]>>,
}

pub struct SubCfg {
    /// The call that it starts after, unless it starts at the entry.
    pub barrier: Option<Inst>,
    pub start: Block,
    /// All that `start` reaches without passing a barrier, in text order.
    pub blocks: Vec<Block>,
    /// The blocks at which a work-item stops, and where it goes on from.
    pub exits: Vec<(Block, Next)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Next {
    Barrier(usize),
    Return,
}

impl Next {
    pub fn number(self) -> i32 {
        match self {
            Next::Barrier(number) => number as i32,
            Next::Return => -1,
        }
    }
}

impl Split {
    pub fn new(f: &Function, requests: &[(Inst, Request)], room: &Room) -> Result<Split, Refusal> {
        let mut split =
            Split { sub_cfgs: Vec::new(), barriers: SecondaryMap::new(), owners: SecondaryMap::new() };
        let mut starts = vec![(None, f.entry())];
        for &(barrier, _) in requests.iter().filter(|(_, request)| *request == Request::Barrier) {
            split.barriers[f.block_of(barrier)] = Some(starts.len());
            starts.push((Some(barrier), f.successors(f.block_of(barrier))[0]));
        }

        let mut size = 0;
        for (number, (barrier, start)) in starts.into_iter().enumerate() {
            for block in split.reach(f, start) {
                split.owners[block].push(number);
                size += f.insts(block).count();
            }
            if let Some(limit) = room.passed_by(size) {
                let text = format!(
                    "its sub-CFGs share so many blocks that copying them gives over {limit} instructions"
                );
                return Err(Refusal::new(Reason::TooLarge, barrier, text));
            }
            split.sub_cfgs.push(SubCfg { barrier, start, blocks: Vec::new(), exits: Vec::new() });
        }
        for block in f.blocks() {
            let exit = split.exit_at(f, block).map(|next| (block, next));
            for &owner in &split.owners[block] {
                split.sub_cfgs[owner].blocks.push(block);
                split.sub_cfgs[owner].exits.extend(exit);
            }
        }
        Ok(split)
    }

    /// Every block that `start` reaches without passing a barrier.
    pub fn reach(&self, f: &Function, start: Block) -> Vec<Block> {
        let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let mut visited = 0;
        while let Some(&block) = found.get(visited) {
            if self.barriers[block].is_none() {
                found.extend(f.successors(block).into_iter().filter(|&next| seen.insert(next)));
            }
            visited += 1;
        }
        found
    }

    /// Where a work-item goes on from, if it stops at the end of `block`.
    pub fn exit_at(&self, f: &Function, block: Block) -> Option<Next> {
        let returns = matches!(f[f.terminator(block)].op, Op::Ret(_));
        self.barriers[block].map(Next::Barrier).or(returns.then_some(Next::Return))
    }

    /// The number of the barrier that `block` ends with.
    pub fn barrier_in(&self, block: Block) -> Option<usize> {
        self.barriers[block]
    }

    pub fn starts_after_barrier(&self, block: Block) -> bool {
        matches!(self.owners[block][..], [only] if only > 0 && self.sub_cfgs[only].start == block)
    }

    /// Each barrier but the entry, after its number.
    pub fn barriers(&self) -> impl Iterator<Item = (usize, Inst)> {
        self.sub_cfgs.iter().enumerate().filter_map(|(number, sub_cfg)| Some((number, sub_cfg.barrier?)))
    }
}

impl SubCfg {
    /// Where it may go on from, each once.
    pub fn next(&self) -> impl Iterator<Item = Next> {
        self.exits.iter().map(|&(_, next)| next).unique()
    }
}
