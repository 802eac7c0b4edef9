//! Where blocks and instructions sit, apart from what they compute: doubly linked lists of ids.

use super::{Block, Inst};
use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};

/// The gap between the ranks of neighbours in a freshly ranked block.
const RANK_STRIDE: i64 = 1 << 32;
/// An insertion takes little of a gap, because the next one usually comes right after it.
const RANK_STEP: i64 = 1 << 12;

/// A list's two ends, or a member's two neighbours.
#[derive(Clone, Debug)]
struct Links<K: ReservedValue> {
    back: PackedOption<K>,
    forward: PackedOption<K>,
}

impl<K: ReservedValue> Default for Links<K> {
    fn default() -> Self {
        Links { back: None.into(), forward: None.into() }
    }
}

impl<K: EntityRef + ReservedValue> Links<K> {
    /// Puts `member` into the list with these ends, before `next` or else last.
    fn insert(&mut self, members: &mut SecondaryMap<K, Links<K>>, member: K, next: Option<K>) {
        let back = next.map_or(&mut self.back, |next| &mut members[next].back);
        let previous = std::mem::replace(back, member.into());
        *previous.expand().map_or(&mut self.forward, |previous| &mut members[previous].forward) =
            member.into();
        members[member] = Links { back: previous, forward: next.into() };
    }

    fn remove(&mut self, members: &mut SecondaryMap<K, Links<K>>, member: K) {
        let Links { back, forward } = std::mem::take(&mut members[member]);
        *back.expand().map_or(&mut self.forward, |previous| &mut members[previous].forward) = forward;
        *forward.expand().map_or(&mut self.back, |next| &mut members[next].back) = back;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    blocks: Links<Block>,
    block_links: SecondaryMap<Block, Links<Block>>,
    contents: SecondaryMap<Block, Links<Inst>>,
    inst_links: SecondaryMap<Inst, Links<Inst>>,
    homes: SecondaryMap<Inst, PackedOption<Block>>,
    /// Rises along each block, so that order is compared in constant time.
    ranks: SecondaryMap<Inst, i64>,
}

impl Layout {
    pub fn with_capacity(insts: usize) -> Layout {
        Layout {
            inst_links: SecondaryMap::with_capacity(insts),
            homes: SecondaryMap::with_capacity(insts),
            ranks: SecondaryMap::with_capacity(insts),
            ..Layout::default()
        }
    }

    pub fn first_block(&self) -> Option<Block> {
        self.blocks.forward.expand()
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_links[block].forward.expand()
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.block_links[block].back.is_some() || self.first_block() == Some(block)
    }

    pub fn insert_block(&mut self, block: Block, before: Option<Block>) {
        self.blocks.insert(&mut self.block_links, block, before);
    }

    pub fn remove_block(&mut self, block: Block) {
        self.blocks.remove(&mut self.block_links, block);
    }

    pub fn first(&self, block: Block) -> Option<Inst> {
        self.contents[block].forward.expand()
    }

    pub fn last(&self, block: Block) -> Option<Inst> {
        self.contents[block].back.expand()
    }

    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.inst_links[inst].forward.expand()
    }

    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self.inst_links[inst].back.expand()
    }

    pub fn home(&self, inst: Inst) -> Option<Block> {
        self.homes[inst].expand()
    }

    pub fn rank(&self, inst: Inst) -> i64 {
        self.ranks[inst]
    }

    pub fn insert(&mut self, inst: Inst, block: Block, before: Option<Inst>) {
        self.contents[block].insert(&mut self.inst_links, inst, before);
        self.homes[inst] = block.into();
        let rank = |inst: Inst| self.ranks[inst];
        self.ranks[inst] = match (self.previous(inst).map(rank), before.map(rank)) {
            (previous, None) => previous.unwrap_or(0) + RANK_STRIDE,
            (None, Some(next)) => next - RANK_STRIDE,
            (Some(previous), Some(next)) if next - previous > 1 => {
                previous + RANK_STEP.min((next - previous) / 2)
            }
            _ => return self.rank_afresh(block),
        };
    }

    pub fn remove(&mut self, inst: Inst) {
        let block = self.homes[inst].take().expect("the instruction is in a block");
        self.contents[block].remove(&mut self.inst_links, inst);
    }

    fn rank_afresh(&mut self, block: Block) {
        let (mut at, mut rank) = (self.first(block), 0);
        while let Some(inst) = at {
            self.ranks[inst] = rank;
            (at, rank) = (self.next(inst), rank + RANK_STRIDE);
        }
    }
}
