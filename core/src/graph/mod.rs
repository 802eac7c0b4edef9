//! A function's control flow as plain data, and a layered layout for it.
//!
//! [`Graph::of`] reads the blocks and edges and gives each block a rank. [`Graph::lay_out`] then
//! puts the blocks of each rank side by side (`columns`) and leads the edges between them (`routes`).

mod columns;
mod ranks;
mod read;
mod routes;
mod spacing;

use crate::ir::{Block, Inst};
use serde::{Deserialize, Serialize};

/// Larger graphs are not laid out.
pub const MAX_BLOCKS: usize = 2000;
pub const MAX_EDGES: usize = 6000;

/// Lengths are in pixels, and allow for a monospace font whose characters are this wide.
pub const CHARACTER: i32 = 7;
pub const NODE_HEIGHT: i32 = 40;
pub const LOOP_BAR: i32 = 5;
pub const PADDING: i32 = 9;
/// Wide enough for one edge of a branch to leave from the middle.
const NARROWEST_NODE: i32 = 144;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// In text order.
    pub nodes: Vec<Node>,
    /// At most one from a node to another, in the order of `nodes`.
    pub edges: Vec<Edge>,
    /// Width and height, once it is laid out.
    pub size: Option<(i32, i32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub block: Block,
    /// `%entry`, cut short if it is long.
    pub name: String,
    /// `4 lines, br %done`
    pub summary: String,
    pub insts: Vec<Inst>,
    /// The number of loops around it.
    pub loop_depth: u32,
    pub tags: Vec<Tag>,
    /// Its row. Only edges that close a cycle do not go down.
    pub rank: usize,
    pub left: i32,
    pub top: i32,
    pub width: i32,
}

/// A word beside a block's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Tag {
    /// It is a loop's header.
    Loop,
    Unreachable,
    New,
    Removed,
    Changed,
    /// Its branch may send work-items different ways.
    Divergent,
    /// It is in the sub-CFG that starts at this barrier.
    #[strum(to_string = "S{0}")]
    SubCfg(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// Indices into the nodes.
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    /// `true`, `1, 2` or `unwind`. A plain jump has an empty one.
    pub label: String,
    /// Whether a barrier cuts it.
    pub is_cut: bool,
    /// The corners of its path, which runs only down, up and across.
    pub points: Vec<(i32, i32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    Forward,
    /// To the header of a loop around it, or backwards in unreachable code.
    Back,
    /// It closes a cycle that has two entries.
    Irreducible,
}

impl Graph {
    /// Gives each node its place and each edge its path, unless the graph is too large.
    pub fn lay_out(&mut self) {
        if self.nodes.len() > MAX_BLOCKS || self.edges.len() > MAX_EDGES {
            return;
        }
        for index in 0..self.nodes.len() {
            let ports = self.leaving(index).map(|(_, edge)| edge.port_width()).sum();
            self.nodes[index].width = self.nodes[index].text_width().max(ports).max(NARROWEST_NODE);
        }
        let trunks = columns::place(self);
        self.size = Some(routes::route(self, &trunks));
    }

    fn rows(&self) -> usize {
        self.nodes.iter().map(|node| node.rank + 1).max().unwrap_or(0)
    }

    /// The edges out of a node, each with its index.
    pub fn leaving(&self, node: usize) -> impl Iterator<Item = (usize, &Edge)> {
        let first = self.edges.partition_point(|edge| edge.from < node);
        (first..).zip(&self.edges[first..]).take_while(move |(_, edge)| edge.from == node)
    }
}

impl Node {
    /// One is drawn for each loop around it, up to a point.
    pub fn loop_bars(&self) -> i32 {
        self.loop_depth.min(8) as i32
    }

    fn text_width(&self) -> i32 {
        let title = text_width(&self.name) + self.tags.iter().map(|tag| tag.width()).sum::<i32>();
        title.max(text_width(&self.summary) + self.loop_bars() * LOOP_BAR) + 2 * PADDING
    }

    pub fn middle(&self) -> i32 {
        self.left + self.width / 2
    }
}

impl Tag {
    /// With the space before it.
    pub fn width(self) -> i32 {
        text_width(&self.to_string()) + 13
    }
}

impl Edge {
    pub fn is_forward(&self) -> bool {
        self.kind == EdgeKind::Forward
    }

    /// The room that it needs along the bottom of its source.
    fn port_width(&self) -> i32 {
        text_width(&self.label) + 14
    }
}

fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER
}
