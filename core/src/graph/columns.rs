//! Where each node stands across the page.
//!
//! An edge that passes a row needs room in it. All such edges to one node share a straight *trunk*,
//! and a second one for those that go up. Rows are filled from the top: each node or trunk is put
//! under something that leads to it, and one of them carries on that thing's *column*. So the main
//! path is a straight line, and columns never cross, which lets them be packed side by side.

use super::spacing::{followers, least_positions};
use super::{Edge, Graph};
use crate::sort::sorted_by;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const MARGIN: i32 = 12;
const BETWEEN_NODES: i32 = 24;
const BESIDE_TRUNK: i32 = 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Trunk {
    pub target: usize,
    pub goes_down: bool,
}

impl Trunk {
    pub fn of(edge: &Edge) -> Trunk {
        Trunk { target: edge.to, goes_down: edge.is_forward() }
    }

    pub fn index(self) -> usize {
        2 * self.target + usize::from(self.goes_down)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Node(usize),
    Trunk(Trunk),
}

#[derive(Clone, Copy)]
struct Slot {
    item: Item,
    column: usize,
}

/// Sets the `left` of each node, and returns where each trunk runs, by its index.
pub fn place(graph: &mut Graph) -> Vec<i32> {
    let mut by_rank = vec![Vec::new(); graph.rows()];
    for (index, node) in graph.nodes.iter().enumerate() {
        by_rank[node.rank].push(index);
    }
    let mut grid = Grid::new(graph);
    for nodes in by_rank {
        grid.add_row(&nodes);
    }
    let (middles, rows) = (grid.pack(), grid.rows);
    let mut trunks = vec![0; 2 * graph.nodes.len()];
    for Slot { item, column } in rows.into_iter().flatten() {
        match item {
            Item::Node(node) => graph.nodes[node].left = middles[column] - graph.nodes[node].width / 2,
            Item::Trunk(trunk) => trunks[trunk.index()] = middles[column],
        }
    }
    trunks
}

struct Grid<'a> {
    graph: &'a Graph,
    rows: Vec<Vec<Slot>>,
    /// For each column, the one that it branched from and should stay close to.
    anchors: Vec<Option<usize>>,
    /// For each node, the length of the longest path down from it.
    heights: Vec<i32>,
    /// For each node, the lowest row from which an edge goes up to it.
    lowest_sources: Vec<Option<usize>>,
}

impl<'a> Grid<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (down, up): (Vec<_>, Vec<_>) = graph.edges.iter().partition(|edge| edge.is_forward());
        let reversed = down.iter().map(|edge| (edge.to, edge.from, 1)).collect_vec();
        let mut lowest_sources = vec![None; graph.nodes.len()];
        for edge in up {
            lowest_sources[edge.to] = lowest_sources[edge.to].max(Some(graph.nodes[edge.from].rank));
        }
        let heights = least_positions(graph.nodes.len(), &reversed);
        Grid { graph, rows: Vec::new(), anchors: Vec::new(), heights, lowest_sources }
    }

    fn add_row(&mut self, nodes: &[usize]) {
        let above = self.rows.last().cloned().unwrap_or_default();
        let (mut children, mut feeders) = (Vec::new(), FxHashMap::<Item, Vec<usize>>::default());
        for (position, slot) in above.iter().enumerate() {
            for item in self.followers(slot.item) {
                children.extend((!feeders.contains_key(&item)).then_some(item));
                feeders.entry(item).or_default().push(position);
            }
        }
        let children = children.into_iter().map(|item| (self.parent(item, &feeders[&item], &above), item));
        let children = sorted_by(children, |&(parent, item)| {
            // In 64ths of a position.
            let mean = 64 * feeders[&item].iter().sum::<usize>() / feeders[&item].len();
            [parent, mean, self.graph.nodes[item.target()].rank].map(|part| part as i64)
        });

        let mut row = Vec::new();
        for siblings in children.chunk_by(|a, b| a.0 == b.0) {
            let inherited = above[siblings[0].0].column;
            let heir = self.heir(siblings);
            for (index, &(_, item)) in siblings.iter().enumerate() {
                let column = if index == heir { inherited } else { self.new_column(Some(inherited)) };
                self.push(&mut row, Slot { item, column });
            }
        }
        for item in nodes.iter().map(|&node| Item::Node(node)).filter(|item| !feeders.contains_key(item)) {
            let column = self.new_column(None);
            self.push(&mut row, Slot { item, column });
        }
        self.rows.push(row);
    }

    /// What `item` leads to in the row that is being added.
    fn followers(&self, item: Item) -> Vec<Item> {
        let rank = self.rows.len();
        let towards = |trunk: Trunk| {
            let arrives = self.graph.nodes[trunk.target].rank == rank;
            if arrives { Item::Node(trunk.target) } else { Item::Trunk(trunk) }
        };
        match item {
            Item::Node(node) => {
                let down = self.graph.leaving(node).filter(|(_, edge)| edge.is_forward());
                down.map(|(_, edge)| towards(Trunk::of(edge))).collect()
            }
            Item::Trunk(trunk) if trunk.goes_down => vec![towards(trunk)],
            Item::Trunk(trunk) if self.lowest_sources[trunk.target] >= Some(rank) => vec![item],
            Item::Trunk(_) => Vec::new(),
        }
    }

    /// The position in the row above that `item` goes under.
    fn parent(&self, item: Item, feeders: &[usize], above: &[Slot]) -> usize {
        let is_node = |position: usize| matches!(above[position].item, Item::Node(_));
        // A trunk stays straight. A join returns to the oldest column, which is the main path.
        let preference =
            |&position: &usize| (above[position].item != item, !is_node(position), above[position].column);
        let best = feeders.iter().copied().min_by_key(preference).unwrap_or_default();
        // What follows a loop goes under its latch, or each loop would be a step to the right.
        let is_dead_end = |&left: &usize| is_node(left) && self.heights[above[left].item.target()] == 0;
        let ends_trunk = above[best].item != item && !is_node(best);
        best.checked_sub(1).filter(|left| ends_trunk && is_dead_end(left)).unwrap_or(best)
    }

    /// Which of the children of one parent carries on its column: the one with most still to come.
    fn heir(&self, siblings: &[(usize, Item)]) -> usize {
        let claim = |index: &usize| {
            let item = siblings[*index].1;
            let off_centre = index.abs_diff((siblings.len() - 1) / 2);
            (matches!(item, Item::Node(_)), self.heights[item.target()], Reverse(off_centre))
        };
        (0..siblings.len()).max_by_key(claim).unwrap_or_default()
    }

    /// Edges come up to a node on its left.
    fn push(&mut self, row: &mut Vec<Slot>, slot: Slot) {
        if let Item::Node(target) = slot.item
            && self.lowest_sources[target].is_some()
        {
            let column = self.new_column(Some(slot.column));
            row.push(Slot { item: Item::Trunk(Trunk { target, goes_down: false }), column });
        }
        row.push(slot);
    }

    fn new_column(&mut self, anchor: Option<usize>) -> usize {
        self.anchors.push(anchor);
        self.anchors.len() - 1
    }

    /// The middle of each column. All go as far left as they can, then back towards their anchors.
    fn pack(&self) -> Vec<i32> {
        let half = |slot: &Slot| match slot.item {
            Item::Node(node) => (self.graph.nodes[node].width + BETWEEN_NODES) / 2,
            Item::Trunk(_) => BESIDE_TRUNK / 2,
        };
        let edge_of_page = self.anchors.len();
        let mut rules = Vec::new();
        for row in &self.rows {
            rules.push((edge_of_page, row[0].column, MARGIN + half(&row[0])));
            rules.extend(row.iter().tuple_windows().map(|(a, b)| (a.column, b.column, half(a) + half(b))));
        }
        let mut middles = least_positions(edge_of_page + 1, &rules);

        let on_the_right = followers(edge_of_page + 1, &rules);
        for column in sorted_by(0..edge_of_page, |&column| [-i64::from(middles[column])]) {
            let Some(anchor) = self.anchors[column] else { continue };
            let limits = on_the_right[column].iter();
            let furthest = limits.map(|&(b, distance)| middles[b] - distance).fold(middles[anchor], i32::min);
            middles[column] = middles[column].max(furthest);
        }
        middles
    }
}

impl Item {
    /// The node that it is, or leads to.
    fn target(self) -> usize {
        match self {
            Item::Node(node) | Item::Trunk(Trunk { target: node, .. }) => node,
        }
    }
}
