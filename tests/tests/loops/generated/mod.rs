//! Generated loops and control flow: whatever the passes, the output verifies and agrees.

mod program;

use crate::{check, main_result};
use fastrand::Rng;
use oword_tests::{assert_verifies, explain, have, transform};
use std::collections::BTreeSet;
use std::ops::Range;

const PASSES: [&str; 8] = [
    "mem2reg",
    "scalarize-vector-iv",
    "loop-unroll<threshold=400>",
    "instsimplify",
    "simplifycfg",
    "shrink-switch",
    "widen-switch",
    "dce",
];

/// Mostly in the usual order, which gives the most to do, and then some at random.
fn random_pipeline(random: &mut Rng) -> String {
    let mut passes: Vec<_> = PASSES.into_iter().filter(|_| random.u8(..5) > 0).collect();
    for _ in 0..3 {
        passes.insert(random.usize(..=passes.len()), random.choice(PASSES).unwrap());
    }
    passes.join(",")
}

/// A function for each seed, and a `@main` that hashes their results on a few inputs.
fn program(seeds: Range<u64>) -> String {
    let (mut text, mut main, mut hash) = (String::new(), String::new(), "0".to_owned());
    for seed in seeds {
        text += &program::function(&format!("f{seed}"), seed);
        for (a, b) in [(0, 0), (1, 6), (-3, 9), (77, 2)] {
            let id = format!("{seed}.{b}");
            main += &format!(
                "%r{id} = call i32 @f{seed}(i32 {a}, i32 {b})\n%m{id} = mul i32 {hash}, 33\n%h{id} = add i32 %m{id}, %r{id}\n"
            );
            hash = format!("%h{id}");
        }
    }
    format!("{text}define i32 @main() {{\n{main}ret i32 {hash}\n}}\n")
}

#[test]
fn llvm_accepts_the_output_and_gets_the_same_result() {
    if !have(&["opt-22", "lli-22"]) {
        return;
    }
    let mut random = Rng::with_seed(1);
    for batch in 0..8 {
        let text = program(batch * 20..batch * 20 + 20);
        let expected = main_result(&text);
        for passes in [PASSES.join(","), random_pipeline(&mut random)] {
            let after = transform(&text, &passes);
            assert_verifies("opt-22", &after, &passes);
            assert_eq!(main_result(&after), expected, "batch {batch}: {passes}");
        }
    }
}

#[test]
fn the_check_agrees_and_every_pass_has_work() {
    let (mut random, mut changing) = (Rng::with_seed(2), BTreeSet::new());
    for seed in 1000..1040 {
        let (text, passes) = (program::function("f", seed), random_pipeline(&mut random));
        let comparison = check(&text, &transform(&text, &passes), "f");
        assert!(comparison.agrees(), "seed {seed}, {passes}: {comparison}");
        let stages = explain(&text, &passes, "f").stages;
        changing.extend(stages.into_iter().filter(|stage| stage.changed).map(|stage| stage.pass));
    }
    assert_eq!(changing.len(), PASSES.len(), "{changing:?}");
}
