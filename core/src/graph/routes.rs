//! The path of each edge, and so the height of each row.
//!
//! An edge leaves the bottom of its source and enters the top of its target. It moves across only in
//! the *channel* above a row. There the edges to one target share a *track*, at a height of its own.

use super::columns::Trunk;
use super::{Edge, Graph, NODE_HEIGHT};
use crate::sort::sorted_by;
use itertools::Itertools;

const BETWEEN_TRACKS: i32 = 7;
const ROOM_FOR_LABELS: i32 = 21;
const ROOM_FOR_ARROWS: i32 = 13;
/// How far from a node's corner edges come in.
const INSET: i32 = 12;

/// An edge's way across one channel.
#[derive(Clone, Copy)]
struct Hop {
    channel: usize,
    trunk: Trunk,
    from: i32,
    to: i32,
}

/// Sets the `top` of each node and the `points` of each edge, and returns the size of the whole.
pub fn route(graph: &mut Graph, trunks: &[i32]) -> (i32, i32) {
    let hops = hops(graph, trunks);
    let rows = graph.rows();
    let mut channels = vec![Vec::new(); rows + 1];
    for hop in hops.iter().flatten() {
        channels[hop.channel].push(*hop);
    }
    let mut is_labelled = vec![false; rows + 1];
    for edge in &graph.edges {
        is_labelled[graph.nodes[edge.from].rank + 1] |= !edge.label.is_empty();
    }

    let mut channel_tracks = Vec::new();
    let mut tops = Vec::new();
    let mut y = 0;
    for (channel, hops) in channels.iter().enumerate() {
        y += if is_labelled[channel] { ROOM_FOR_LABELS } else { BETWEEN_TRACKS };
        let tracks = tracks(graph, hops, y);
        y = tracks.iter().map(|track| track.y).fold(y, i32::max) + ROOM_FOR_ARROWS;
        channel_tracks.push(tracks);
        tops.push(y);
        y += NODE_HEIGHT;
    }

    for node in &mut graph.nodes {
        node.top = tops[node.rank];
    }
    for (edge, hops) in graph.edges.iter_mut().zip(hops) {
        edge.points.push((hops[0].from, graph.nodes[edge.from].top + NODE_HEIGHT));
        for hop in hops.iter().filter(|hop| hop.from != hop.to) {
            let track = channel_tracks[hop.channel].iter().find(|track| track.hop.trunk == hop.trunk);
            let y = track.expect("each bent hop has a track").y;
            edge.points.extend([(hop.from, y), (hop.to, y)]);
        }
        edge.points.push((hops[hops.len() - 1].to, graph.nodes[edge.to].top));
    }
    let rights = graph.nodes.iter().map(|node| node.left + node.width).chain(trunks.iter().copied());
    (rights.max().unwrap_or(0) + INSET, tops[rows])
}

/// For each edge, one hop if it goes to the next row, or else two: to its trunk and from it.
fn hops(graph: &Graph, trunks: &[i32]) -> Vec<Vec<Hop>> {
    let is_direct =
        |edge: &Edge| edge.is_forward() && graph.nodes[edge.from].rank + 1 == graph.nodes[edge.to].rank;
    let heading = |edge: &Edge| {
        if is_direct(edge) { graph.nodes[edge.to].middle() } else { trunks[Trunk::of(edge).index()] }
    };
    let ports = (0..graph.nodes.len()).flat_map(|node| ports(graph, node, heading)).collect_vec();

    // A node is entered in line with an edge that comes straight down, if there is one.
    let mut doors = graph.nodes.iter().map(|node| node.middle()).collect_vec();
    for (edge, &port) in graph.edges.iter().zip(&ports).filter(|(edge, _)| edge.is_forward()) {
        let target = &graph.nodes[edge.to];
        let arrival = if is_direct(edge) { port } else { heading(edge) };
        if (target.left + 2 * INSET..target.left + target.width - INSET).contains(&arrival) {
            doors[edge.to] = arrival;
        }
    }

    let hops_of = |(edge, &port): (&Edge, &i32)| {
        let (source, target) = (&graph.nodes[edge.from], &graph.nodes[edge.to]);
        let hop = |channel, from, to| Hop { channel, trunk: Trunk::of(edge), from, to };
        let door = if edge.is_forward() { doors[edge.to] } else { target.left + INSET };
        if is_direct(edge) {
            vec![hop(target.rank, port, door)]
        } else {
            vec![hop(source.rank + 1, port, heading(edge)), hop(target.rank, heading(edge), door)]
        }
    };
    graph.edges.iter().zip(&ports).map(hops_of).collect()
}

/// Where each edge leaves `node`: side by side in the order of their headings, and placed so that
/// the one that heads most nearly straight down can.
fn ports(graph: &Graph, node: usize, heading: impl Fn(&Edge) -> i32) -> Vec<i32> {
    let edges = graph.leaving(node).map(|(_, edge)| edge).collect_vec();
    let node = &graph.nodes[node];
    let mut ports = vec![0; edges.len()];
    let mut width = 0;
    for index in sorted_by(0..edges.len(), |&index| [heading(edges[index]).into()]) {
        ports[index] = width + edges[index].port_width() / 2;
        width += edges[index].port_width();
    }
    let straightest = edges.iter().position_min_by_key(|edge| (heading(edge) - node.middle()).abs());
    let wished = straightest.map_or(0, |index| node.middle() - ports[index]);
    let first = wished.clamp(node.left, node.left + node.width - width);
    ports.into_iter().map(|port| first + port).collect()
}

/// The stretch of a channel that the hops to one target share.
struct Track {
    /// The first of them.
    hop: Hop,
    left: i32,
    right: i32,
    /// How far down it lies.
    y: i32,
}

/// The tracks of one channel, from `top` down. Those that overlap are stacked in the order that
/// avoids crossings.
fn tracks(graph: &Graph, hops: &[Hop], top: i32) -> Vec<Track> {
    let bent = sorted_by(hops.iter().filter(|hop| hop.from != hop.to), |hop| [hop.trunk.index() as i64]);
    let tracks = bent.chunk_by(|a, b| a.trunk == b.trunk).map(|hops| {
        let ends = hops.iter().flat_map(|hop| [hop.from, hop.to]);
        let (left, right) = ends.minmax().into_option().unwrap_or_default();
        Track { hop: *hops[0], left, right, y: top }
    });
    let mut tracks = sorted_by(tracks, |&Track { hop, left, right, .. }| {
        let arrives = graph.nodes[hop.trunk.target].rank == hop.channel;
        let order = match (hop.trunk.goes_down, arrives) {
            (false, false) => [0, right - left],
            (true, _) if hop.to < hop.from => [1, right],
            (true, _) => [2, -left],
            (false, true) => [3, left - right],
        };
        order.map(i64::from)
    });
    for index in 0..tracks.len() {
        let Track { left, right, .. } = tracks[index];
        let above =
            tracks[..index].iter().filter(|other| other.left < right + INSET && left < other.right + INSET);
        tracks[index].y = above.map(|other| other.y + BETWEEN_TRACKS).fold(top, i32::max);
    }
    tracks
}
