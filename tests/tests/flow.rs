//! The layout of control-flow graphs, checked against what makes a drawing readable.

use oword::graph::{EdgeKind, Graph, MAX_BLOCKS, NODE_HEIGHT, Node, Tag};
use oword::report::flow;
use oword_tests::{fixture, ll_files, module, read};

fn graph(body: &str) -> Graph {
    let module = module(&format!("define void @f(i1 %c, i32 %n) {{\n{body}\n}}"));
    let mut graph = Graph::of(&module.body("f").unwrap());
    graph.lay_out();
    graph
}

fn node<'a>(graph: &'a Graph, name: &str) -> &'a Node {
    graph.nodes.iter().find(|node| node.name == name).unwrap()
}

#[track_caller]
fn assert_readable(graph: &Graph, what: &str) {
    let (width, height) = graph.size.expect("it is laid out");
    let touches = |node: &Node, (left, top): (i32, i32), (right, bottom): (i32, i32)| {
        left < node.left + node.width
            && node.left < right
            && top < node.top + NODE_HEIGHT
            && node.top < bottom
    };
    for (index, node) in graph.nodes.iter().enumerate() {
        let corner = (node.left + node.width, node.top + NODE_HEIGHT);
        assert!(
            node.left >= 0 && corner.0 <= width && corner.1 <= height,
            "{} is outside in {what}",
            node.name
        );
        let overlaps = graph.nodes[..index].iter().any(|other| touches(other, (node.left, node.top), corner));
        assert!(!overlaps, "{} overlaps a block in {what}", node.name);
    }
    for edge in &graph.edges {
        let (from, to) = (&graph.nodes[edge.from], &graph.nodes[edge.to]);
        let (start, end) = (edge.points[0], edge.points[edge.points.len() - 1]);
        assert!(
            (from.left..from.left + from.width).contains(&start.0) && start.1 == from.top + NODE_HEIGHT,
            "{what}"
        );
        assert!((to.left..to.left + to.width).contains(&end.0) && end.1 == to.top, "{what}");
        assert_eq!(edge.is_forward(), from.top < to.top, "{what}");
        for ends in edge.points.windows(2) {
            let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            assert!(low.0 == high.0 || low.1 == high.1, "an edge is slanted in {what}");
            assert!(
                !graph.nodes.iter().any(|node| touches(node, low, high)),
                "an edge crosses a block in {what}"
            );
        }
    }
}

/// Any block may go anywhere, so there are irreducible cycles and unreachable ones.
fn random_body(seed: u64, blocks: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let block = |index| {
        let [a, b, c] = [(); 3].map(|()| random.usize(1..blocks));
        let terminator = match random.u32(0..8) {
            0 => "ret void".into(),
            1 | 2 => format!("br label %b{a}"),
            3 => format!("switch i32 %n, label %b{a} [i32 1, label %b{b} i32 2, label %b{c}]"),
            _ => format!("br i1 %c, label %b{a}, label %b{b}"),
        };
        format!("b{index}:\n  {terminator}\n")
    };
    (0..blocks).map(block).collect()
}

#[test]
fn random_graphs_are_readable() {
    for (seed, blocks) in (0..600).map(|seed| (seed, 2 + seed as usize % 25)).chain([(1, 500)]) {
        let body = random_body(seed, blocks);
        assert_readable(&graph(&body), &body);
    }
}

#[test]
fn compiler_output_is_readable() {
    for path in ll_files(fixture("corpus/compilers")) {
        let module = module(&read(&path));
        for f in module.globals().filter_map(|global| module.body(global.name.as_str())) {
            assert_readable(&flow::graphs(&f, &f).before, &format!("{} of {}", f.name(), path.display()));
        }
    }
}

#[test]
fn what_follows_a_loop_stands_below_it_on_the_main_line() {
    let graph = graph(
        "entry: br label %head
         head: br i1 %c, label %done, label %body
         body: br label %latch
         latch: br label %head
         done: ret void",
    );
    let (head, latch, done) = (node(&graph, "%head"), node(&graph, "%latch"), node(&graph, "%done"));
    assert_eq!((&head.tags[..], latch.loop_depth, done.loop_depth), (&[Tag::Loop][..], 1, 0));
    assert!(done.top > latch.top);
    assert_eq!(done.left + done.width / 2, head.left + head.width / 2);
    assert_eq!(graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Back).count(), 1);
}

#[test]
fn a_cycle_with_two_entries_is_no_loop() {
    let graph = graph("entry: br i1 %c, label %a, label %b\n a: br label %b\n b: br label %a");
    assert_eq!(graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Irreducible).count(), 1);
    assert!(graph.nodes.iter().all(|node| node.tags.is_empty()));
}

#[test]
fn cases_with_one_target_share_an_edge() {
    let graph = graph(
        "entry: switch i32 %n, label %a [i32 1, label %b i32 -2, label %b]\n a: ret void\n b: ret void",
    );
    assert_eq!(graph.edges.iter().map(|edge| &edge.label).collect::<Vec<_>>(), ["default", "1, -2"]);
}

#[test]
fn a_graph_past_the_limit_is_not_laid_out() {
    assert_eq!(graph(&random_body(0, MAX_BLOCKS + 1)).size, None);
}
