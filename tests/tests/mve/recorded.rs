//! The cases in `tests/cases/mve-gather-scatter`, with what LLVM and the emulator made of them.

use crate::*;
use oword::passes::RemarkKind;
use oword_tests::{assert_verifies, have, read, records};

pub struct Case {
    pub file: String,
    pub text: String,
    /// One for each function that has an access.
    pub records: Vec<Value>,
}

pub fn cases() -> Vec<Case> {
    let case = |records: &[Value]| {
        let file = records[0]["file"].as_str().unwrap().to_owned();
        Case {
            text: read(fixture(&format!("cases/mve-gather-scatter/{file}"))),
            file,
            records: records.to_vec(),
        }
    };
    records("mve-gather-scatter").chunk_by(|a, b| a["file"] == b["file"]).map(case).collect()
}

pub fn function(record: &Value) -> &str {
    record["function"].as_str().unwrap()
}

#[test]
fn decisions_are_those_of_llvm() {
    for Case { file, text, records } in cases() {
        for passes in [UPSTREAM, SAFE] {
            let output = transform(&text, passes);
            let applies = |record: &&Value| {
                record["status"] == "ok" && (passes == UPSTREAM || record["defect"].is_null())
            };
            for record in records.iter().filter(applies) {
                let expected =
                    (record["intrinsics"].clone(), record["masked_left"].as_u64().unwrap() as usize);
                assert_eq!(
                    decisions(&output, function(record)),
                    expected,
                    "{passes} on @{} of {file}",
                    function(record)
                );
            }
        }
    }
}

#[test]
fn output_verifies() {
    if have(&["opt-22"]) {
        for_each(&cases(), |case| {
            for passes in [UPSTREAM, SAFE] {
                assert_verifies("opt-22", &transform(&case.text, passes), &case.file);
            }
        });
    }
}

#[test]
fn safe_output_gives_the_same_result_on_a_cortex_m55() {
    if have(EMULATOR) {
        for_each(&cases(), |case| {
            assert_eq!(emulate(&lowered(&case.text)), case.records[0]["main_before"], "{}", case.file);
        });
    }
}

#[test]
fn safe_output_gives_the_same_result_in_the_interpreter() {
    for_each(&cases(), |case| {
        assert_eq!(interpret(&lowered(&case.text)), case.records[0]["main_before"], "{}", case.file);
    });
}

#[test]
fn each_defect_is_named_under_both_rules() {
    for Case { file, text, records } in cases() {
        for (record, passes) in records.iter().flat_map(|record| [(record, SAFE), (record, UPSTREAM)]) {
            let remarks = remarks(&text, passes, function(record));
            let named: Vec<_> =
                remarks.iter().filter_map(|remark| Some((remark.code.as_deref()?, remark.kind))).collect();
            let Some(defect) = record["defect"].as_str() else {
                // Stale flags are harmless unless the counter wraps, which the pass cannot know.
                assert!(named.iter().all(|(name, _)| *name == "push-keeps-flags"), "{file}: {named:?}");
                continue;
            };
            let kind = match (passes, record["status"] == "ok") {
                (SAFE, _) => RemarkKind::Note,
                (_, true) => RemarkKind::Defect,
                (_, false) => RemarkKind::Warning,
            };
            assert!(named.contains(&(defect, kind)), "{passes} on {file}: {named:?}");
        }
    }
}
