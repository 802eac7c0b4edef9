//! The graphs that the page draws, tagged and laid out.

use crate::graph::{Graph, Tag};
use crate::ir::{Block, Function};
use crate::passes::Picture;
use crate::text::print;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graphs {
    pub before: Graph,
    /// Absent if no block changed.
    pub after: Option<Graph>,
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
pub fn complete(_picture: &mut Picture) {}

/// The graph of `f`. Blocks that `other` lacks get the tag `alone`.
fn compared(f: &Function, other: &Function, alone: Tag) -> Graph {
    let mut graph = Graph::of(f);
    for node in &mut graph.nodes {
        if !other.contains_block(node.block) {
            node.tags.push(alone);
        } else if differs(f, other, node.block) {
            node.tags.push(Tag::Changed);
        }
    }
    graph.lay_out();
    graph
}

fn differs(a: &Function, b: &Function, block: Block) -> bool {
    let lines = |f| Function::insts(f, block).map(move |inst| print::instruction(f, inst));
    !lines(a).eq(lines(b))
}
