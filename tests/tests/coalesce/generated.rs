//! Random patterns of loads, gathers, stores and scatters, judged by running them.

use crate::in_parallel;
use crate::patterns::Pattern;
use oword::check::{self, Options, Verdict};
use oword_tests::{assert_verifies, have, module, transform};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Set `OWORD_SEEDS` for a longer run.
fn seeds() -> Vec<u64> {
    (0..std::env::var("OWORD_SEEDS").map_or(500, |count| count.parse().unwrap())).collect()
}

fn passes(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(!seed);
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let sizes =
        format!("threshold={};max-block={}", pick(&["0", "0", "-8", "1"]), pick(&["4", "1", "2", "8"]));
    let (packing, reach) = (pick(&["span", "span", "tight", "aligned"]), pick(&["ispc", "extended"]));
    let (loads, stores) = (
        format!("xe-gather-coalesce<{sizes};packing={packing};reach={reach}>"),
        format!("xe-store-coalesce<{sizes}>"),
    );
    match pick(&["loads", "stores", "both", "reversed"]) {
        "loads" => loads,
        "stores" => stores,
        "both" => format!("{loads},{stores},dce"),
        _ => format!("{stores},{loads},{loads}"),
    }
}

#[test]
fn the_safe_rules_always_verify_and_agree() {
    let (seeds, changed, agreed) = (seeds(), AtomicU64::new(0), AtomicU64::new(0));
    in_parallel(&seeds, |&seed| {
        let (text, passes) = (Pattern::generate(seed), passes(seed));
        let output = transform(&text, &passes);
        let comparison = check::compare(&module(&text), &module(&output), "f", &Options::default());
        assert!(!comparison.differs(), "seed {seed}, {passes}: {comparison}\n{text}\n{output}");
        changed.fetch_add((comparison.verdict != Verdict::Unchanged).into(), Relaxed);
        agreed.fetch_add(matches!(comparison.verdict, Verdict::Agreed { .. }).into(), Relaxed);
    });
    let (changed, agreed) = (changed.into_inner(), agreed.into_inner());
    println!("{} patterns, {changed} changed, {agreed} agreed", seeds.len());
    assert!(
        changed * 3 > seeds.len() as u64 && agreed * 10 > changed * 9,
        "{changed} changed, {agreed} agreed"
    );
}

#[test]
fn the_patterns_expose_the_upstream_rules() {
    let differs = |&seed: &u64| {
        let text = Pattern::generate(seed);
        let output = transform(&text, "xe-gather-coalesce<rules=upstream>");
        check::compare(&module(&text), &module(&output), "f", &Options::default()).differs()
    };
    assert!((0..60).filter(differs).count() >= 10);
}

#[test]
fn llvm_accepts_the_output_of_both_rule_sets() {
    if !have(&["opt-22", "opt-15"]) {
        return;
    }
    in_parallel(&seeds()[..seeds().len() / 5], |&seed| {
        let text = Pattern::generate(seed);
        let opt = if text.contains("i8*") { "opt-15" } else { "opt-22" };
        for passes in [passes(seed), "xe-gather-coalesce<rules=upstream;threshold=-8>".into()] {
            assert_verifies(opt, &transform(&text, &passes), &format!("seed {seed} with {passes}"));
        }
    });
}
