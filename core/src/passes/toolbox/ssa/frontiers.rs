//! Dominance frontiers: where the region that a block dominates ends, and so where a value that it
//! defines meets others.

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::ir::Block;
use crate::sort::sorted_by;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Each frontier is a linked list, deepest block first. A block's list shares its tail with a
/// child's, which keeps the frontiers of deeply nested loops from taking quadratic space.
pub struct Frontiers {
    lists: SecondaryMap<Block, List>,
    cells: Vec<(Member, List)>,
}

type List = Option<usize>;
/// A block, after its depth in the dominator tree.
type Member = (u32, Block);

impl Frontiers {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Frontiers {
        let mut frontiers = Frontiers { lists: SecondaryMap::new(), cells: Vec::new() };
        for &block in dominators.preorder().iter().rev() {
            let depth = dominators.depth(block);
            let successors = cfg.successors(block).iter().map(|&to| (dominators.depth(to), to));
            let own = successors.filter(|member| member.0 <= depth);
            let own =
                sorted_by(own, |member| [member.0.into(), member.1.as_u32().into()]).into_iter().dedup();
            let mut list = frontiers.prepend(own, None);
            for child in dominators.children(block) {
                let inherited =
                    frontiers.walk(frontiers.lists[child]).find(|&cell| frontiers.cells[cell].0.0 <= depth);
                list = frontiers.union(list, inherited);
            }
            frontiers.lists[block] = list;
        }
        frontiers
    }

    /// The frontiers of `blocks`, their frontiers, and so on, but no block of depth `floor` or less.
    pub fn iterated(&self, mut blocks: Vec<Block>, floor: u32) -> FxHashSet<Block> {
        let (mut found, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(block) = blocks.pop() {
            let unseen = self.walk(self.lists[block]).take_while(|&cell| seen.insert(cell));
            let members = unseen.map(|cell| self.cells[cell].0).take_while(|&(depth, _)| depth > floor);
            blocks.extend(members.map(|(_, member)| member).filter(|&member| found.insert(member)));
        }
        found
    }

    fn walk(&self, list: List) -> impl Iterator<Item = usize> {
        std::iter::successors(list, |&cell| self.cells[cell].1)
    }

    fn prepend(&mut self, ascending: impl Iterator<Item = Member>, tail: List) -> List {
        ascending.fold(tail, |rest, member| {
            self.cells.push((member, rest));
            Some(self.cells.len() - 1)
        })
    }

    fn union(&mut self, mut a: List, mut b: List) -> List {
        let mut front = Vec::new();
        while let Some((first, second)) = a.zip(b).filter(|_| a != b) {
            let (first, second) = (self.cells[first], self.cells[second]);
            front.push(first.0.max(second.0));
            a = if first.0 >= second.0 { first.1 } else { a };
            b = if second.0 >= first.0 { second.1 } else { b };
        }
        self.prepend(front.into_iter().rev(), a.or(b))
    }
}
