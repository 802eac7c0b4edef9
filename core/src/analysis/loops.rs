//! Natural loops.
//!
//! An edge to a block that dominates its source is a back edge. The target is a loop's header, the
//! source is a latch, and the loop is every block that reaches a latch without passing the header.
//! A cycle with two entries has no such header: it is irreducible, and no loop.

use super::cfg::Cfg;
use super::dominators::Dominators;
use crate::ir::{Block, Function};
use crate::sort::sorted_by;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use itertools::Itertools;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    order: Vec<Block>,
    places: SecondaryMap<Block, Option<usize>>,
    irreducible_edges: Vec<(Block, Block)>,
}

struct LoopData {
    header: Block,
    latches: Vec<Block>,
    parent: Option<Loop>,
    /// The parent or a loop further out, so spaced that any is reached in few leaps (Myers, 1983).
    leap: Option<Loop>,
    depth: u32,
    stretch: Range<usize>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops = Loops {
            loops: PrimaryMap::new(),
            innermost: SecondaryMap::new(),
            order: cfg.reverse_postorder().to_vec(),
            places: SecondaryMap::new(),
            irreducible_edges: Vec::new(),
        };
        let mut shortcuts = SecondaryMap::new();
        // Backwards, so that inner loops are found before those around them.
        for &header in cfg.reverse_postorder().iter().rev() {
            let sources = cfg.predecessors(header).iter().copied().dedup();
            let (latches, others): (Vec<_>, Vec<_>) = sources
                .filter(|&source| cfg.is_retreating(source, header))
                .partition(|&source| dominators.dominates(header, source));
            loops.irreducible_edges.extend(others.into_iter().map(|source| (source, header)));
            if !latches.is_empty() {
                loops.discover(cfg, header, latches, &mut shortcuts);
            }
        }
        loops.arrange(cfg);
        loops
    }

    /// For a caller that needs neither the graph nor its dominators.
    pub fn of(f: &Function) -> Loops {
        let cfg = Cfg::new(f);
        Loops::new(&cfg, &Dominators::new(&cfg))
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// In the order of the program, each loop before those inside it.
    pub fn outermost_first(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        self.loops.keys().rev()
    }

    /// In the order of the program, each loop after those inside it.
    pub fn innermost_first(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        let key = |&id: &Loop| [self.loops[id].stretch.end as i64, -i64::from(self.depth(id))];
        sorted_by(self.loops.keys(), key).into_iter()
    }

    /// The innermost loop that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost(block), |&id| self.parent(id))
    }

    /// The outermost loop that holds `block` but not `other`.
    pub fn outermost_without(&self, block: Block, other: Block) -> Option<Loop> {
        let lacks_other = |&id: &Loop| !self.contains(id, other);
        let outwards =
            |&id: &Loop| self.loops[id].leap.filter(lacks_other).or(self.parent(id).filter(lacks_other));
        std::iter::successors(self.innermost(block).filter(lacks_other), outwards).last()
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The blocks that branch back to the header, each once.
    pub fn latches(&self, id: Loop) -> &[Block] {
        &self.loops[id].latches
    }

    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// 1 for a loop that lies in no other.
    pub fn depth(&self, id: Loop) -> u32 {
        self.loops[id].depth
    }

    /// The reachable blocks in reverse postorder, but with each loop in one stretch.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Where `block` stands in [`Loops::order`].
    pub fn place(&self, block: Block) -> Option<usize> {
        self.places[block]
    }

    /// With those of inner loops. The header is first, and each block follows its dominators.
    pub fn blocks(&self, id: Loop) -> &[Block] {
        &self.order[self.loops[id].stretch.clone()]
    }

    /// The blocks of the loop that lie in no inner loop.
    pub fn own_blocks(&self, id: Loop) -> impl Iterator<Item = Block> {
        let Range { start, end } = self.loops[id].stretch;
        let mut place = start;
        std::iter::from_fn(move || {
            while let Some(&block) = self.order[..end].get(place) {
                match self.innermost(block).filter(|&inner| inner != id) {
                    Some(inner) => place = self.loops[inner].stretch.end,
                    None => {
                        place += 1;
                        return Some(block);
                    }
                }
            }
            None
        })
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.place(block).is_some_and(|place| self.loops[id].stretch.contains(&place))
    }

    /// Each edge that leaves the loop, as its source and its target.
    pub fn exits(&self, cfg: &Cfg, id: Loop) -> impl Iterator<Item = (Block, Block)> {
        let edges = |&from: &Block| cfg.successors(from).iter().map(move |&to| (from, to));
        self.blocks(id).iter().flat_map(edges).filter(move |&(_, to)| !self.contains(id, to))
    }

    /// The blocks outside the loop that branch to its header, each once.
    pub fn entries(&self, cfg: &Cfg, id: Loop) -> impl Iterator<Item = Block> {
        let sources = cfg.predecessors(self.header(id)).iter().copied().dedup();
        sources.filter(move |&source| !self.contains(id, source))
    }

    /// The only block that enters the loop, if it can go nowhere else.
    pub fn preheader(&self, cfg: &Cfg, id: Loop) -> Option<Block> {
        self.entries(cfg, id).exactly_one().ok().filter(|&entry| cfg.successors(entry).len() == 1)
    }

    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.headed_by(to).is_some_and(|id| self.contains(id, from))
    }

    /// The edges that close a cycle but are no back edges. A reducible graph has none.
    pub fn irreducible_edges(&self) -> &[(Block, Block)] {
        &self.irreducible_edges
    }

    /// Walks back from the latches. An inner loop is passed in one step, by way of its header.
    fn discover(&mut self, cfg: &Cfg, header: Block, latches: Vec<Block>, shortcuts: &mut Shortcuts) {
        let mut pending = latches.clone();
        let id =
            self.loops.push(LoopData { header, latches, parent: None, leap: None, depth: 1, stretch: 0..1 });
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            let (first, size) = match self.innermost[block].map(|inner| outermost(shortcuts, inner)) {
                Some(inner) if inner == id => continue,
                Some(inner) => {
                    (self.loops[inner].parent, shortcuts[inner]) = (Some(id), Some(id));
                    (self.header(inner), self.loops[inner].stretch.len())
                }
                None => {
                    self.innermost[block] = Some(id);
                    (block, 1)
                }
            };
            self.loops[id].stretch.end += size;
            pending.extend(cfg.predecessors(first).iter().filter(|&&source| cfg.is_reachable(source)));
        }
    }

    /// Deals out the stretches, whose lengths are known, in reverse postorder.
    fn arrange(&mut self, cfg: &Cfg) {
        let (mut next_outside, mut next_inside) = (0, SecondaryMap::<Loop, usize>::new());
        for &block in cfg.reverse_postorder() {
            let headed = self.headed_by(block);
            let (around, size) = match headed {
                Some(id) => (self.parent(id), self.loops[id].stretch.len()),
                None => (self.innermost(block), 1),
            };
            let next = around.map_or(&mut next_outside, |around| &mut next_inside[around]);
            let place = std::mem::replace(next, *next + size);
            (self.order[place], self.places[block]) = (block, Some(place));
            if let Some(id) = headed {
                self.loops[id].depth += around.map_or(0, |around| self.depth(around));
                self.loops[id].leap = around.map(|parent| self.leap_from_inside(parent));
                self.loops[id].stretch = place..place + size;
                next_inside[id] = place + 1;
            }
        }
    }

    /// Two leaps of one length make a longer one.
    fn leap_from_inside(&self, parent: Loop) -> Loop {
        let double = self.loops[parent].leap.and_then(|near| {
            let far = self.loops[near].leap?;
            (self.depth(parent) + self.depth(far) == 2 * self.depth(near)).then_some(far)
        });
        double.unwrap_or(parent)
    }
}

/// For each loop, some loop around it: a union-find forest.
type Shortcuts = SecondaryMap<Loop, Option<Loop>>;

fn outermost(shortcuts: &mut Shortcuts, mut id: Loop) -> Loop {
    while let Some(outer) = shortcuts[id] {
        let further = shortcuts[outer].unwrap_or(outer);
        shortcuts[id] = Some(further);
        id = further;
    }
    id
}
