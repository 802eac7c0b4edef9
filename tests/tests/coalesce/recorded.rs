//! The recorded runs of ISPC's own pass.

use crate::{groups, in_parallel, stage};
use oword::passes::RemarkKind;
use oword::report::Stage;
use oword_tests::{assert_verifies, fixture, have, read, records, tool, transform};
use serde_json::{Value, json};

const CASES: &str = "xe-gather-coalesce";

fn input(record: &Value) -> String {
    read(fixture(&format!("cases/{CASES}/{}", record["file"].as_str().unwrap())))
}

fn passes(record: &Value, rules: &str) -> String {
    format!("xe-gather-coalesce<threshold={};rules={rules}>", record["threshold"])
}

fn run(record: &Value, rules: &str) -> Stage {
    stage(&input(record), &passes(record, rules), record["function"].as_str().unwrap())
}

fn defects(record: &Value) -> impl Iterator<Item = &str> {
    record["defects"].as_array().unwrap().iter().map(|defect| defect.as_str().unwrap())
}

fn title(record: &Value) -> String {
    format!("{} @{} at {}", record["file"], record["function"], record["threshold"])
}

/// The groups, as the records spell them.
fn spelled(stage: &Stage) -> Value {
    let groups = groups(stage).into_iter().map(|group| {
        let blocks = group.blocks.iter().filter(|_| group.rewritten).map(|block| {
            let element = block.ty.trim_end_matches('>').split(" x ").nth(1);
            json!({"offset": block.offset, "bytes": block.bytes, "element": element, "align": block.align})
        });
        let members: Vec<_> = group.members.iter().map(|member| &member.name).collect();
        json!({"members": members, "used": group.used, "blocks": blocks.collect::<Vec<_>>()})
    });
    groups.collect()
}

#[test]
fn upstream_rules_give_the_recorded_groups_and_blocks() {
    for record in records(CASES).iter().filter(|record| !record["groups"].is_null()) {
        assert_eq!(spelled(&run(record, "upstream")), record["groups"], "{}", title(record));
    }
}

#[test]
fn safe_rules_give_the_same_blocks_wherever_upstream_is_right() {
    let is_right =
        |record: &&Value| defects(record).all(|defect| matches!(defect, "useless-blocks" | "stale-base"));
    let blocks = |groups: &Value| -> Vec<Value> {
        groups
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|group| group["blocks"].as_array().unwrap().clone())
            .collect()
    };
    for record in records(CASES).iter().filter(is_right) {
        assert_eq!(blocks(&spelled(&run(record, "safe"))), blocks(&record["groups"]), "{}", title(record));
    }
}

#[test]
fn upstream_rules_name_each_recorded_defect_and_none_where_there_is_none() {
    for record in &records(CASES) {
        let remarks = run(record, "upstream").remarks;
        let named =
            remarks.iter().filter(|remark| matches!(remark.kind, RemarkKind::Defect | RemarkKind::Warning));
        let named: Vec<_> = named.filter_map(|remark| remark.code.as_deref()).collect();
        assert!(defects(record).all(|defect| named.contains(&defect)), "{}: {named:?}", title(record));
        assert_eq!(named.is_empty(), defects(record).next().is_none(), "{}: {named:?}", title(record));
    }
}

/// What `lli` prints for the whole checksum of `@main`, and its exit status.
fn checksum(text: &str) -> (String, Option<i32>) {
    let program = text.replace("@main(", "@checksum(")
        + r#"
        @format = constant [3 x i8] c"%d\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          %sum = call i32 @checksum()
          call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
          ret i32 0
        }"#;
    let runtime =
        format!("--extra-module={}", fixture(&format!("cases/{CASES}/runtime/pseudo.ll")).display());
    let output = tool("lli-22", &["-O0", &runtime], &program);
    (String::from_utf8_lossy(&output.stdout).into_owned(), output.status.code())
}

#[test]
fn every_output_verifies_and_the_safe_one_keeps_its_checksum() {
    if !have(&["opt-22", "opt-15", "lli-22"]) {
        return;
    }
    let mut runs = records(CASES);
    runs.dedup_by_key(|record| (record["file"].clone(), record["threshold"].clone()));
    in_parallel(&runs, |record| {
        let text = input(record);
        let is_typed =
            ["typed-", "ispc-"].iter().any(|start| record["file"].as_str().unwrap().starts_with(start));
        for rules in ["upstream", "safe"] {
            let output = transform(&text, &passes(record, rules));
            if output == text {
                continue;
            }
            assert_verifies("opt-22", &output, &title(record));
            if is_typed {
                assert_verifies("opt-15", &output, &title(record));
            }
            if rules == "safe" {
                let expected = record["main_before"]
                    .as_i64()
                    .map_or_else(|| checksum(&text), |sum| (sum.to_string(), Some(0)));
                assert_eq!(checksum(&output), expected, "{}", title(record));
            }
        }
    });
}
