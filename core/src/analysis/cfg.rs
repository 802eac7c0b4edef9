//! The control-flow graph: edges in both directions, and an order for the reachable blocks.

use crate::ir::{Block, Function};
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

pub struct Cfg {
    nodes: SecondaryMap<Block, Node>,
    order: Vec<Block>,
}

#[derive(Clone, Default)]
struct Node {
    predecessors: SmallVec<[Block; 4]>,
    successors: SmallVec<[Block; 2]>,
    rank: Option<u32>,
}

impl Cfg {
    pub fn new(f: &Function) -> Cfg {
        let mut nodes = SecondaryMap::<Block, Node>::new();
        nodes.resize(f.block_bound());
        for block in f.blocks() {
            let successors = f.successors(block);
            successors.iter().for_each(|&successor| nodes[successor].predecessors.push(block));
            nodes[block].successors = successors;
        }

        // Taking the last successor first makes the order follow the text of structured code.
        let mut order = Vec::with_capacity(f.block_bound());
        let mut seen = EntitySet::with_capacity(f.block_bound());
        seen.insert(f.entry());
        let mut path = vec![(f.entry(), nodes[f.entry()].successors.iter())];
        while let Some((block, successors)) = path.last_mut() {
            match successors.rfind(|&&successor| seen.insert(successor)) {
                Some(&successor) => path.push((successor, nodes[successor].successors.iter())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order.iter().zip(0..).for_each(|(&block, rank)| nodes[block].rank = Some(rank));
        Cfg { nodes, order }
    }

    /// The source of each edge into `block`, in text order. A block that branches here twice is
    /// listed twice, and unreachable blocks are listed too.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.nodes[block].predecessors
    }

    /// The target of each edge out of `block`.
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.nodes[block].successors
    }

    /// The reachable blocks, entry first. Only an edge that closes a cycle goes backwards.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    /// Where `block` stands in reverse postorder, if it is reachable.
    pub fn rank(&self, block: Block) -> Option<u32> {
        self.nodes[block].rank
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block).is_some()
    }

    /// Whether the edge goes backwards in reverse postorder. Every cycle has such an edge.
    pub fn is_retreating(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from) && self.is_reachable(from)
    }
}
