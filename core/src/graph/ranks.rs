//! The row of each block: as high as it can be, but below the whole of any loop that leads to it.

use super::Graph;
use super::spacing::least_positions;
use crate::analysis::loops::{Loop, Loops};
use cranelift_entity::EntityRef;

pub fn assign(graph: &mut Graph, loops: &Loops) {
    let nodes = &graph.nodes;
    // Each loop's last row is one more thing to place.
    let end_of = |id: Loop| nodes.len() + id.index();
    let mut rules = Vec::new();
    for edge in &graph.edges {
        let (source, target) = (nodes[edge.from].block, nodes[edge.to].block);
        if edge.is_forward() {
            let outermost_left = loops.around(source).take_while(|&id| !loops.contains(id, target)).last();
            rules.push((outermost_left.map_or(edge.from, end_of), edge.to, 1));
        } else if edge.from != edge.to {
            rules.push((edge.to, edge.from, 1));
        }
    }
    for (index, node) in nodes.iter().enumerate() {
        rules.extend(loops.innermost(node.block).map(|id| (index, end_of(id), 0)));
    }
    for id in loops.outermost_first() {
        rules.extend(loops.parent(id).map(|parent| (end_of(id), end_of(parent), 0)));
    }
    let ranks = least_positions(nodes.len() + loops.outermost_first().len(), &rules);
    for (node, rank) in graph.nodes.iter_mut().zip(ranks) {
        node.rank = rank as usize;
    }
}
