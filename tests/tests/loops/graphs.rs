//! Dominators and loops against their definitions, on random graphs.

use crate::body;
use fastrand::Rng;
use oword::analysis::{cfg::Cfg, dominators::Dominators, loops::Loops};
use oword::ir::{Block, Function};
use std::collections::BTreeSet;
use std::sync::Arc;

fn random_function(random: &mut Rng) -> Arc<Function> {
    let size = random.usize(2..20);
    let mut text = "define void @f(i32 %x) {\n".to_owned();
    for block in 0..size {
        let near = (block + 1).min(size - 1);
        let edges = [0, 1, 1, 2, 2, 2, 3][random.usize(usize::from(block == 0)..7)];
        let mut targets = (0..edges).map(|_| if random.bool() { near } else { random.usize(1..size) });
        text += &match targets.next() {
            None => format!("b{block}: ret void\n"),
            Some(default) => {
                let cases: String =
                    targets.enumerate().map(|(key, to)| format!("i32 {key}, label %b{to} ")).collect();
                format!("b{block}: switch i32 %x, label %b{default} [ {cases}]\n")
            }
        };
    }
    body(&(text + "}"), "f")
}

/// The blocks that `edges` lead to from `starts`, without passing `avoided`.
fn reach<'a>(
    starts: &[Block],
    avoided: Option<Block>,
    edges: impl Fn(Block) -> &'a [Block],
) -> BTreeSet<Block> {
    let (mut reached, mut pending) = (BTreeSet::new(), starts.to_vec());
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && reached.insert(block) {
            pending.extend(edges(block));
        }
    }
    reached
}

fn assert_tree<'a>(f: &Function, tree: &Dominators, roots: &[Block], edges: impl Fn(Block) -> &'a [Block]) {
    let reachable = reach(roots, None, &edges);
    for a in f.blocks() {
        let without = reach(roots, Some(a), &edges);
        for b in f.blocks() {
            assert_eq!(tree.dominates(a, b), !without.contains(&b), "{a} and {b} in {}", f.source());
        }
        assert_eq!(tree.contains(a), reachable.contains(&a));
        let above = f.blocks().filter(|&b| tree.contains(a) && b != a && tree.dominates(b, a));
        let above: Vec<_> = above.collect();
        assert_eq!(tree.depth(a) as usize, above.len());
        assert_eq!(tree.immediate(a), above.into_iter().max_by_key(|&b| tree.depth(b)));
        let children = f.blocks().filter(|&b| tree.immediate(b) == Some(a));
        assert_eq!(tree.children(a).collect::<BTreeSet<_>>(), children.collect());
    }
}

#[test]
fn a_dominator_lies_on_every_path() {
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let f = random_function(&mut random);
        let cfg = Cfg::new(&f);
        assert_tree(&f, &Dominators::new(&cfg), &[f.entry()], |block| cfg.successors(block));
    }
}

#[test]
fn a_loop_is_what_reaches_a_latch_without_passing_the_header() {
    let mut random = Rng::with_seed(2);
    let (mut nested, mut irreducible) = (0, 0);
    for _ in 0..500 {
        let f = random_function(&mut random);
        let cfg = Cfg::new(&f);
        let (dominators, loops) = (Dominators::new(&cfg), Loops::of(&f));
        for &header in cfg.reverse_postorder() {
            let is_latch = |&from: &Block| cfg.is_reachable(from) && dominators.dominates(header, from);
            let latches: Vec<_> = cfg.predecessors(header).iter().copied().filter(is_latch).collect();
            assert_eq!(loops.headed_by(header).is_some(), !latches.is_empty());
            let Some(id) = loops.headed_by(header) else { continue };

            let mut expected = reach(&latches, Some(header), |block| cfg.predecessors(block));
            expected.retain(|&block| cfg.is_reachable(block));
            expected.insert(header);
            assert_eq!(loops.blocks(id).iter().copied().collect::<BTreeSet<_>>(), expected, "{}", f.source());
            assert_eq!(loops.blocks(id)[0], header);
            assert!(f.blocks().all(|block| loops.contains(id, block) == expected.contains(&block)));
            let around = loops.outermost_first().filter(|&other| loops.contains(other, header));
            assert_eq!(loops.depth(id) as usize, around.count());
            expected.retain(|&block| loops.innermost(block) == Some(id));
            assert_eq!(loops.own_blocks(id).collect::<BTreeSet<_>>(), expected);
            for other in f.blocks() {
                let lacking = loops.around(header).filter(|&outer| !loops.contains(outer, other));
                assert!(loops.outermost_without(header, other) == lacking.last());
            }
            nested += usize::from(loops.depth(id) > 1);
        }

        // A graph is reducible if it has no cycle once the back edges are gone.
        let forward =
            |from| cfg.successors(from).iter().copied().filter(|&to| !loops.is_back_edge(from, to)).collect();
        let forward: std::collections::BTreeMap<Block, Vec<Block>> =
            f.blocks().map(|from| (from, forward(from))).collect();
        let is_on_cycle =
            |block: &Block| reach(&forward[block], None, |from| &forward[&from]).contains(block);
        let has_cycle = cfg.reverse_postorder().iter().any(is_on_cycle);
        assert_eq!(!loops.irreducible_edges().is_empty(), has_cycle);
        irreducible += usize::from(has_cycle);
    }
    assert!(nested > 50 && irreducible > 50, "{nested} nested loops, {irreducible} irreducible graphs");
}
