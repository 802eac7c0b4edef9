//! The graphs that the page draws, tagged and laid out.

use crate::graph::{Graph, Tag};
use crate::ir::{Block, Function};
use crate::passes::Picture;
use crate::text::print;
use cranelift_entity::SecondaryMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graphs {
    pub before: Arc<Graph>,
    /// Absent if no block changed.
    pub after: Option<Arc<Graph>>,
}

/// The control flow on both sides of a stage, with the blocks that differ tagged.
pub fn graphs(before: &Function, after: &Function) -> Graphs {
    let is_same =
        before.blocks().eq(after.blocks()) && before.blocks().all(|block| !differs(before, after, block));
    Graphs {
        before: compared(before, after, Tag::Removed),
        after: (!is_same).then(|| compared(after, before, Tag::New)),
    }
}

/// Lays out the graph in a picture, if it has one. Passes leave that undone, since few are looked at.
pub fn complete(picture: &mut Picture) {
    let Picture::Kernel(kernel) = picture else { return };
    let graph = &mut kernel.graph;
    if graph.size.is_some() {
        return;
    }
    let indices: SecondaryMap<Block, usize> = graph.nodes.iter().map(|node| node.block).zip(0..).collect();
    for &block in &kernel.divergent_branches {
        graph.nodes[indices[block]].tags.push(Tag::Divergent);
    }
    for (sub_cfg, number) in kernel.sub_cfgs.iter().zip(0..) {
        for &block in &sub_cfg.blocks {
            graph.nodes[indices[block]].tags.push(Tag::SubCfg(number));
        }
    }
    for barrier in &kernel.barriers {
        let cut = graph.leaving(indices[barrier.block]).map(|(index, _)| index).next();
        if let Some(edge) = cut.map(|index| &mut graph.edges[index]) {
            let doubt = if barrier.may_diverge { ", may diverge" } else { "" };
            (edge.label, edge.is_cut) = (format!("barrier {}{doubt}", barrier.number), true);
        }
    }
    graph.lay_out();
}

/// The graph of `f`. Blocks that `other` lacks get the tag `alone`.
fn compared(f: &Function, other: &Function, alone: Tag) -> Arc<Graph> {
    let mut graph = Graph::of(f);
    for node in &mut graph.nodes {
        if !other.contains_block(node.block) {
            node.tags.push(alone);
        } else if differs(f, other, node.block) {
            node.tags.push(Tag::Changed);
        }
    }
    graph.lay_out();
    Arc::new(graph)
}

fn differs(a: &Function, b: &Function, block: Block) -> bool {
    let lines = |f| Function::insts(f, block).map(move |inst| print::instruction(f, inst));
    !lines(a).eq(lines(b))
}
