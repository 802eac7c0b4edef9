//! A control-flow graph that the engine has laid out.

use std::sync::Arc;

use oword::graph::{Edge, EdgeKind, Graph, LOOP_BAR, MAX_BLOCKS, MAX_EDGES, NODE_HEIGHT, Node, PADDING, Tag};
use oword::wording::counted;
use yew::prelude::*;

use super::canvas::{Area, Canvas, text_width};
use super::viewport::Viewport;
use super::words::AsText;
use crate::widgets::paragraph;

/// The radius of an edge's corners.
const BEND: i32 = 5;
/// The number of colours that sub-CFGs take in turn.
const HUES: u32 = 6;

#[derive(Properties, PartialEq)]
pub struct GraphViewProps {
    pub title: &'static str,
    pub graph: Arc<Graph>,
}

#[component]
pub fn GraphView(GraphViewProps { title, graph }: &GraphViewProps) -> Html {
    let loops = graph.nodes.iter().filter(|node| node.tags.contains(&Tag::Loop)).count();
    let numbers = format!("{}, {}", counted(graph.nodes.len(), "block"), counted(loops, "loop"));
    let Some(size) = graph.size else {
        let edges = counted(graph.edges.len(), "edge");
        let refusal = format!(
            "{title}: {numbers} and {edges} are too many to draw. The limits are {MAX_BLOCKS} blocks and {MAX_EDGES} edges."
        );
        return paragraph("muted", &refusal);
    };
    let canvas = draw(graph, size);
    let differs =
        |node: &&Node| node.tags.iter().any(|tag| matches!(tag, Tag::New | Tag::Removed | Tag::Changed));
    let start = graph.nodes.iter().find(differs).or(graph.nodes.first());
    let rows = (0..graph.nodes.len()).map(|index| describe(graph, index).to_vec()).collect::<Vec<_>>();
    html! {
        <div class="graph">
            <Viewport
                heading={html! { <><b>{ *title }</b><span class="muted grow">{ &numbers }</span></> }}
                size={canvas.size()}
                start={start.map_or((0, 0), |node| (node.middle(), node.top))}
            >
                { canvas.into_svg(&format!("{title}: {numbers}")) }
            </Viewport>
            <AsText columns={&["Block", "About it", "Goes to"][..]} {rows} />
        </div>
    }
}

fn draw(graph: &Graph, (width, height): (i32, i32)) -> Canvas {
    let mut canvas = Canvas::default();
    canvas.grow_to(width, height - 12);
    for edge in &graph.edges {
        draw_edge(&mut canvas, edge);
    }
    for (index, node) in graph.nodes.iter().enumerate() {
        canvas.mark(&node.insts, describe(graph, index).join(". "), |canvas| {
            draw_node(canvas, node);
            for (_, edge) in graph.leaving(index) {
                draw_label(canvas, edge);
            }
        });
    }
    let has = |kind: EdgeKind| graph.edges.iter().any(|edge| edge.kind == kind);
    let legend = [
        (has(EdgeKind::Back), edge_class(EdgeKind::Back), "back edge"),
        (has(EdgeKind::Irreducible), edge_class(EdgeKind::Irreducible), "irreducible edge"),
        (graph.nodes.iter().any(|node| node.loop_depth > 0), "depth", "a bar for each loop around"),
    ];
    let legend =
        legend.into_iter().filter(|entry| entry.0).map(|(_, class, words)| (class, words.to_owned()));
    canvas.legend(12, width, &legend.collect::<Vec<_>>());
    canvas
}

fn draw_node(canvas: &mut Canvas, node: &Node) {
    let area = Area::new(node.left, node.top, node.width, NODE_HEIGHT);
    let is_shared = node.tags.iter().filter(|tag| matches!(tag, Tag::SubCfg(_))).count() > 1;
    let tone = node.tags.last().filter(|_| !is_shared).map(|&tag| tag_class(tag)).unwrap_or_default();
    canvas.rect(&format!("node {tone}"), area);
    for depth in 0..node.loop_bars() {
        canvas.rect("depth", Area::new(area.right() - 7 - LOOP_BAR * depth, area.bottom() - 16, 3, 12));
    }
    canvas.text("fixed strong", area.left + PADDING, area.top + 12, &node.name);
    canvas.text("fixed dim", area.left + PADDING, area.top + 29, &node.summary);
    let mut right = area.right() - 4;
    for &tag in node.tags.iter().rev() {
        right -= tag.width();
        let place = Area::new(right + 4, area.top + 4, tag.width() - 4, 16);
        canvas.cell(&format!("tag {}", tag_class(tag)), place, &tag.to_string());
    }
}

/// The path starts at the arrowhead, so that the dashes of edges that share their ends coincide.
fn draw_edge(canvas: &mut Canvas, edge: &Edge) {
    let (Some((x, y)), Some((tip, end))) = (edge.points.first(), edge.points.last()) else { return };
    let mut path = format!("M{tip} {}", end - 6);
    for turn in edge.points.windows(3).rev() {
        let corner = turn[1];
        let near = |(x, y): (i32, i32)| {
            let step = |distance: i32| (distance / 2).clamp(-BEND, BEND);
            format!("{} {}", corner.0 + step(x - corner.0), corner.1 + step(y - corner.1))
        };
        path += &format!("L{}Q{} {} {}", near(turn[2]), corner.0, corner.1, near(turn[0]));
    }
    let class = edge_class(edge.kind);
    canvas.path(class, format!("{path}L{x} {y}"));
    canvas.path(&format!("{class} head"), format!("M{tip} {end}l-4 -7h8z"));
}

fn draw_label(canvas: &mut Canvas, edge: &Edge) {
    let Some(&(x, y)) = edge.points.first().filter(|_| !edge.label.is_empty()) else { return };
    let width = text_width(&edge.label) + 8;
    let class = if edge.is_cut { "barrier" } else { "label" };
    canvas.cell(class, Area::new(x - width / 2, y + 3, width, 14), &edge.label);
}

fn edge_class(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Forward => "edge",
        EdgeKind::Back => "edge back",
        EdgeKind::Irreducible => "edge irreducible",
    }
}

fn tag_class(tag: Tag) -> String {
    match tag {
        Tag::SubCfg(number) => format!("toned hue-{}", number % HUES),
        _ => format!("toned {tag}"),
    }
}

/// A block's name, what there is to say about it, and where it goes.
fn describe(graph: &Graph, index: usize) -> [String; 3] {
    let node = &graph.nodes[index];
    let depth = (node.loop_depth > 0).then(|| format!("inside {}", counted(node.loop_depth, "loop")));
    let tags =
        node.tags.iter().map(|tag| if *tag == Tag::Loop { "loop header".into() } else { tag.to_string() });
    let about: Vec<_> = [node.summary.clone()].into_iter().chain(tags).chain(depth).collect();
    let goes_to = |(_, edge): (_, &Edge)| {
        let label = if edge.label.is_empty() { String::new() } else { format!("{}: ", edge.label) };
        format!("{label}{}to {}", if edge.is_forward() { "" } else { "back " }, graph.nodes[edge.to].name)
    };
    [node.name.clone(), about.join(", "), graph.leaving(index).map(goes_to).collect::<Vec<_>>().join("; ")]
}
