//! Dominators, by the algorithm of Lengauer and Tarjan.
//!
//! `a` dominates `b` if every path from the entry to `b` passes `a`.

use super::cfg::Cfg;
use crate::ir::{Block, Function, Inst, Value};
use cranelift_entity::SecondaryMap;
use std::ops::Range;

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    preorder: Vec<Block>,
}

#[derive(Clone, Default)]
struct Node {
    parent: Option<Block>,
    depth: u32,
    /// The part of `preorder` that the block dominates. Empty for a block outside the tree.
    subtree: Range<u32>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let mut search = Search::new(cfg);
        search.find_dominators(cfg);
        let Search { blocks, mut vertices, .. } = search;

        // A dominator has a lower number, so sizes add up backwards and places are dealt forwards.
        for number in (1..vertices.len()).rev() {
            let Vertex { dominator, size, .. } = vertices[number];
            vertices[dominator].size += size;
        }
        let mut tree =
            Dominators { nodes: SecondaryMap::with_capacity(blocks.len()), preorder: blocks.clone() };
        for (&block, number) in blocks.iter().zip(1..) {
            let Vertex { dominator, size, .. } = vertices[number];
            let start = vertices[dominator].next_place;
            vertices[dominator].next_place += size;
            vertices[number].next_place = start + 1;
            let parent = (dominator != ROOT).then(|| blocks[dominator - 1]);
            let depth = parent.map_or(0, |parent| tree.depth(parent) + 1);
            tree.nodes[block] = Node { parent, depth, subtree: start..start + size };
            tree.preorder[start as usize] = block;
        }
        tree
    }

    /// Whether `block` is in the tree: whether it is reachable.
    pub fn contains(&self, block: Block) -> bool {
        !self.nodes[block].subtree.is_empty()
    }

    /// A block dominates itself. One outside the tree has no paths, so every block dominates it.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        !self.contains(b) || self.nodes[a].subtree.contains(&self.nodes[b].subtree.start)
    }

    /// Whether `value` is defined on every path to the point just before `inst`. The result of an
    /// `invoke` or `callbr` exists only past its normal edge, which this does not look into.
    pub fn is_defined_before(&self, f: &Function, value: Value, inst: Inst) -> bool {
        value.as_inst().is_none_or(|definition| match (f.block_of(definition), f.block_of(inst)) {
            (a, b) if a == b => f.precedes(definition, inst),
            (a, b) => self.dominates(a, b),
        })
    }

    /// The nearest dominator of `block` other than itself.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The number of blocks that strictly dominate `block`.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// Every block of the tree, each directly followed by those that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// Where `block` and the blocks that it dominates stand in [`Dominators::preorder`].
    pub fn subtree(&self, block: Block) -> Range<usize> {
        let Range { start, end } = self.nodes[block].subtree;
        start as usize..end as usize
    }

    /// The blocks whose immediate dominator is `block`.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        let Range { start, end } = self.subtree(block);
        let at = move |index: usize| (index < end).then(|| self.preorder[index]);
        std::iter::successors(at(start + 1), move |&child| at(self.subtree(child).end))
    }
}

/// The number of a virtual root above the entry. Blocks count from 1, in the order that the search meets them.
const ROOT: usize = 0;

/// A depth-first search.
struct Search {
    blocks: Vec<Block>,
    numbers: SecondaryMap<Block, Option<usize>>,
    vertices: Vec<Vertex>,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// At first the parent in the search tree. Path compression moves it up.
    ancestor: usize,
    /// The lowest vertex with a path to this one through higher vertices alone.
    semidominator: usize,
    /// The vertex with the lowest semidominator from here up to, but not including, `ancestor`.
    lowest: usize,
    /// A linked list of the vertices that have this one as their semidominator.
    first_waiting: Option<usize>,
    next_waiting: Option<usize>,
    dominator: usize,
    size: u32,
    next_place: u32,
}

impl Search {
    fn new(cfg: &Cfg) -> Search {
        let mut search =
            Search { blocks: Vec::new(), numbers: SecondaryMap::new(), vertices: vec![Vertex::default()] };
        let mut path = vec![(ROOT, cfg.reverse_postorder()[..1].iter())];
        while let Some((parent, rest)) = path.last_mut() {
            let Some(&block) = rest.find(|&&block| search.numbers[block].is_none()) else {
                path.pop();
                continue;
            };
            let (number, ancestor) = (search.vertices.len(), *parent);
            search.numbers[block] = Some(number);
            search.blocks.push(block);
            search.vertices.push(Vertex {
                ancestor,
                semidominator: ancestor,
                lowest: number,
                size: 1,
                ..Vertex::default()
            });
            path.push((number, cfg.successors(block).iter()));
        }
        search
    }

    fn find_dominators(&mut self, cfg: &Cfg) {
        let mut path = Vec::new();
        for number in (0..self.vertices.len()).rev() {
            let mut waiting = self.vertices[number].first_waiting;
            while let Some(vertex) = waiting {
                // Its dominator is its semidominator, or else that of `lowest`, which is settled below.
                let lowest = self.lowest_above(vertex, number, &mut path);
                let is_settled = self.vertices[lowest].semidominator == number;
                self.vertices[vertex].dominator = if is_settled { number } else { lowest };
                waiting = self.vertices[vertex].next_waiting;
            }
            if number == ROOT {
                break;
            }
            let mut semidominator = self.vertices[number].semidominator;
            for &block in cfg.predecessors(self.blocks[number - 1]) {
                semidominator = semidominator.min(match self.numbers[block] {
                    Some(from) if from > number => {
                        let lowest = self.lowest_above(from, number, &mut path);
                        self.vertices[lowest].semidominator
                    }
                    from => from.unwrap_or(number),
                });
            }
            self.vertices[number].semidominator = semidominator;
            self.vertices[number].next_waiting = self.vertices[semidominator].first_waiting.replace(number);
        }
        for number in 1..self.vertices.len() {
            let Vertex { dominator, semidominator, .. } = self.vertices[number];
            if dominator != semidominator {
                self.vertices[number].dominator = self.vertices[dominator].dominator;
            }
        }
    }

    /// The vertex with the lowest semidominator among `vertex` and its ancestors above `floor`.
    fn lowest_above(&mut self, vertex: usize, floor: usize, path: &mut Vec<usize>) -> usize {
        let vertices = &mut self.vertices;
        let mut at = vertex;
        while vertices[at].ancestor > floor {
            path.push(at);
            at = vertices[at].ancestor;
        }
        while let Some(at) = path.pop() {
            let Vertex { ancestor, lowest, .. } = vertices[vertices[at].ancestor];
            if vertices[lowest].semidominator < vertices[vertices[at].lowest].semidominator {
                vertices[at].lowest = lowest;
            }
            vertices[at].ancestor = ancestor;
        }
        vertices[vertex].lowest
    }
}
