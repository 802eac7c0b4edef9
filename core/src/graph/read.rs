//! The nodes and edges of a function, with their words.

use super::{Edge, EdgeKind, Graph, Node, Tag, ranks};
use crate::analysis::{cfg::Cfg, dominators::Dominators, loops::Loops};
use crate::ir::{Block, Function, Op};
use crate::sort::sorted_by;
use crate::text::print;
use crate::wording::shorten;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;

const LONGEST_NAME: usize = 28;
const LONGEST_LABEL: usize = 16;

impl Graph {
    /// The graph of `f`, not yet laid out.
    pub fn of(f: &Function) -> Graph {
        let cfg = Cfg::new(f);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let mut indices = SecondaryMap::new();
        for (index, block) in f.blocks().enumerate() {
            indices[block] = index;
        }
        let kind = |from: Block, to: Block| {
            if !cfg.is_reachable(from) {
                let goes_back = !cfg.is_reachable(to) && indices[to] <= indices[from];
                if goes_back { EdgeKind::Back } else { EdgeKind::Forward }
            } else if loops.is_back_edge(from, to) {
                EdgeKind::Back
            } else if cfg.is_retreating(from, to) {
                EdgeKind::Irreducible
            } else {
                EdgeKind::Forward
            }
        };

        let mut graph = Graph::default();
        for block in f.blocks() {
            graph.nodes.push(node(f, block, &cfg, &loops));
            graph.edges.extend(branches(f, block).into_iter().map(|(target, label)| Edge {
                from: indices[block],
                to: indices[target],
                kind: kind(block, target),
                label,
                is_cut: false,
                points: Vec::new(),
            }));
        }
        ranks::assign(&mut graph, &loops);
        graph
    }
}

fn node(f: &Function, block: Block, cfg: &Cfg, loops: &Loops) -> Node {
    let insts = f.insts(block).collect_vec();
    let terminator = &f[f.terminator(block)].op;
    let ending = match terminator {
        Op::CondBr { condition: value, .. } | Op::Switch { value, .. } => {
            format!("{} {}", terminator.opcode(), shorten(&print::operand(f, *value), LONGEST_LABEL))
        }
        _ => terminator.opcode().into(),
    };
    let tags =
        [loops.headed_by(block).map(|_| Tag::Loop), (!cfg.is_reachable(block)).then_some(Tag::Unreachable)];
    Node {
        block,
        name: shorten(&f.block_name(block).to_string(), LONGEST_NAME),
        summary: if insts.len() == 1 { ending } else { format!("{} lines, {ending}", insts.len()) },
        insts,
        loop_depth: loops.innermost(block).map_or(0, |id| loops.depth(id)),
        tags: tags.into_iter().flatten().collect(),
        rank: 0,
        left: 0,
        top: 0,
        width: 0,
    }
}

/// Each block that `block` goes to, once, with the cases in which it does.
fn branches(f: &Function, block: Block) -> Vec<(Block, String)> {
    let targets = f.successors(block);
    let words: Vec<String> = match &f[f.terminator(block)].op {
        Op::CondBr { .. } => vec!["true".into(), "false".into()],
        Op::Invoke { .. } => vec!["normal".into(), "unwind".into()],
        Op::CleanupRet { .. } => vec!["unwind".into()],
        Op::Switch { cases, .. } => {
            ["default".into()].into_iter().chain(cases.iter().map(|case| case.value.to_string())).collect()
        }
        _ => Vec::new(),
    };
    let numbered = sorted_by(targets.into_iter().enumerate(), |(_, target)| [target.as_u32().into()]);
    let branches = numbered.chunk_by(|a, b| a.1 == b.1).map(|cases| {
        let label = cases.iter().filter_map(|&(case, _)| words.get(case)).join(", ");
        (cases[0], shorten(&label, LONGEST_LABEL))
    });
    let in_text_order = sorted_by(branches, |((first_case, _), _)| [*first_case as i64]);
    in_text_order.into_iter().map(|((_, target), label)| (target, label)).collect()
}
