//! `widen-switch` against the records of the published pass, and `shrink-switch` against InstCombine's.

use crate::{body, check, main_result, remarks};
use oword::ir::{Inst, Op};
use oword::passes::Picture;
use oword::text::print::{instruction, operand};
use oword_tests::{explain, fixture, have, read, records, transform};
use serde_json::{Value, json};

const SAFE: &str = "widen-switch";
const UPSTREAM: &str = "widen-switch<rules=upstream>";

fn case(file: &str) -> String {
    read(fixture(&format!("cases/widen-switch/{file}")))
}

/// Each switch as its width and cases, and its condition in the records' spelling.
fn switches(text: &str, name: &str) -> Vec<(Value, String)> {
    let f = body(text, name);
    let describe = |inst: Inst| {
        let Op::Switch { value, ref cases, .. } = f[inst].op else { return None };
        let cases: Vec<_> = cases.iter().map(|case| case.value.to_string()).collect();
        let condition =
            match value.as_inst().filter(|&inst| f.name_of(inst).as_str().starts_with(".condSExt")) {
                Some(added) => instruction(&f, added).split_once(" = ")?.1.to_owned(),
                None => operand(&f, value),
            };
        Some((json!({"width": f.type_of(value).int_width(), "cases": cases}), condition))
    };
    f.all_insts().filter_map(describe).collect()
}

#[test]
fn both_rule_sets_give_the_recorded_widths_and_cases() {
    for record in records("widen-switch") {
        let (text, name) = (case(record["file"].as_str().unwrap()), record["function"].as_str().unwrap());
        let recorded = record["switches"].as_array().unwrap();
        for passes in [SAFE, UPSTREAM] {
            let after = transform(&text, passes);
            assert_eq!(
                body(&after, name).source() != body(&text, name).source(),
                record["changed"],
                "{record}"
            );
            assert_eq!(switches(&after, name).len(), recorded.len());
            for ((shape, condition), recorded) in switches(&after, name).into_iter().zip(recorded) {
                assert_eq!(shape, json!({"width": recorded["new_width"], "cases": recorded["new_cases"]}));
                assert!(passes == SAFE || condition == recorded["new_condition"], "{condition}: {record}");
            }
            assert_eq!(transform(&after, passes), after, "a second run changes nothing");
            let comparison = check(&text, &after, name);
            assert!(comparison.agrees(), "{comparison}: {record}");
        }
    }
}

#[test]
fn results_under_lli_match_the_records() {
    if !have(&["lli-22"]) {
        return;
    }
    let mut files = records("widen-switch");
    files.dedup_by(|a, b| a["file"] == b["file"]);
    for record in files {
        let text = case(record["file"].as_str().unwrap());
        for passes in [SAFE, UPSTREAM, "shrink-switch", "shrink-switch,widen-switch"] {
            assert_eq!(main_result(&transform(&text, passes)), record["main_before"], "{passes}: {record}");
        }
    }
}

#[test]
fn each_policy_shrinks_as_its_llvm_does() {
    let records = records("widen-switch");
    let shrunk: Vec<_> = records.iter().filter(|record| !record["instcombine"].is_null()).collect();
    assert_eq!(shrunk.len(), 12);
    for record in &shrunk {
        let (text, name) = (case(record["file"].as_str().unwrap()), record["function"].as_str().unwrap());
        let shape = |policy| {
            switches(&transform(&text, &format!("shrink-switch<policy={policy}>")), name).remove(0).0
        };
        assert_eq!(json!({"llvm15": shape("llvm15"), "llvm22": shape("llvm22")}), record["instcombine"]);
        let without_layout =
            shrunk.iter().find(|other| other["file"] == "shrink-no-layout.ll" && other["function"] == name);
        assert_eq!(shape("llvm7"), without_layout.unwrap()["instcombine"]["llvm15"]);
    }
}

#[test]
fn only_the_safe_rules_get_rid_of_the_odd_type() {
    for (file, name) in [("negative-cases.ll", "pick"), ("clang15-O1-spir-opcode.ll", "step")] {
        assert!(!body(&transform(&case(file), SAFE), name).source().contains("i3 "));
        assert!(transform(&case(file), UPSTREAM).contains("sext i3"));
    }
    let after = transform(&case("shared-condition.ll"), UPSTREAM);
    assert!(after.contains("%.condSExt = sext") && after.contains("%.condSExt1 = sext"), "{after}");
}

#[test]
fn each_shortcoming_is_named() {
    for (file, name, passes, code) in [
        ("negative-cases.ll", "pick", UPSTREAM, "odd-type-survives"),
        ("i65.ll", "width65", SAFE, "wider-than-64"),
        ("shared-condition.ll", "pick", SAFE, "switch-only"),
    ] {
        let remarks = remarks(&case(file), passes, name);
        assert!(remarks.iter().any(|remark| remark.code.as_deref() == Some(code)), "{file}: {remarks:?}");
    }
}

#[test]
fn every_width_goes_where_the_table_says() {
    let function = |width| {
        format!(
            "define void @w{width}(i{width} %x) {{\n switch i{width} %x, label %a [ i{width} -1, label %a ]\na:\n ret void\n}}\n"
        )
    };
    let after = oword_tests::module(&transform(&(1..=139).map(function).collect::<String>(), SAFE));
    for width in 1..=139 {
        let expected = [1, 8, 16, 32, 64, 128, 256].into_iter().find(|&wide| wide >= width).unwrap();
        assert!(after.body(&format!("w{width}")).unwrap().source().contains(&format!("switch i{expected} ")));
    }
}

#[test]
fn the_picture_shows_known_bits() {
    let pictures =
        explain(&case("shrink-no-layout.ll"), "shrink-switch", "high_ones").stages.remove(0).pictures;
    let [Picture::Switch(picture)] = &pictures[..] else { panic!("{pictures:?}") };
    assert_eq!(picture.condition.before.bits, "1".repeat(29) + "???");
    assert_eq!(picture.cases.iter().map(|case| &case.after.bits).collect::<Vec<_>>(), ["000", "101", "111"]);
}
