//! The check against the recorded runs of the published coalescing pass.

use crate::check;
use oword::check::{Overrun, Verdict};
use oword_tests::{fixture, read, records, transform};

const MISCOMPILES: [&str; 4] =
    ["wrong result", "reads out of bounds", "overclaims alignment", "loses ordering"];

fn rewrite(file: &str, threshold: &str, rules: &str) -> (String, String) {
    let before = read(fixture(&format!("cases/xe-gather-coalesce/{file}")));
    let after = transform(&before, &format!("xe-gather-coalesce<threshold={threshold};rules={rules}>"));
    (before, after)
}

/// The verdict on each record that is `chosen`, unless it starts with `wanted`.
fn exceptions(rules: &str, chosen: impl Fn(&serde_json::Value) -> bool, wanted: &str) -> Vec<String> {
    let records: Vec<_> = records("xe-gather-coalesce").into_iter().filter(chosen).collect();
    assert!(records.len() > 10);
    let verdicts = records.iter().filter_map(|record| {
        let (file, function) = (record["file"].as_str().unwrap(), record["function"].as_str().unwrap());
        let (before, after) = rewrite(file, &record["threshold"].to_string(), rules);
        let verdict = check(&before, &after, function).to_string();
        (!verdict.starts_with(wanted)).then(|| format!("{file} @{function}: {verdict}"))
    });
    verdicts.collect()
}

#[test]
fn every_recorded_miscompile_differs() {
    let is_miscompile =
        |record: &serde_json::Value| MISCOMPILES.contains(&record["verdict"].as_str().unwrap());
    assert_eq!(exceptions("upstream", is_miscompile, "differs"), [""; 0]);
}

#[test]
fn every_safe_rewrite_agrees() {
    assert_eq!(exceptions("safe", |_| true, "agreed"), [""; 0]);
}

#[test]
fn an_over_read_names_the_block_and_the_end_of_the_object() {
    let (before, after) = rewrite("over-read-vec3.ll", "0", "upstream");
    let Verdict::Differs(example) = check(&before, &after, "weigh").verdict else { panic!("it must differ") };
    let culprit = example.culprit.unwrap();
    assert!(culprit.text.contains("load <4 x"), "{}", culprit.text);
    assert_eq!(culprit.overrun, Some(Overrun { object_size: 12, offset: 0, size: 16 }));
}

#[test]
fn the_cost_counts_loads_and_bytes_on_both_sides() {
    let (before, after) = rewrite("over-read-vec3.ll", "0", "safe");
    let cost = check(&before, &after, "weigh").cost.unwrap();
    assert_eq!((cost.before.loads, cost.before.bytes_loaded), (3, 12));
    assert_eq!((cost.after.loads, cost.after.bytes_loaded), (1, 12));
}
