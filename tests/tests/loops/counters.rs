//! `scalarize-vector-iv` against the records of the published pass.

use crate::{body, check, loop_count, main_result, remarks, trip_count};
use oword::ir::Op;
use oword::passes::{Offer, Picture, RemarkKind};
use oword::text::print::operand;
use oword_tests::{explain, fixture, have, read, records, transform};
use serde_json::{Value, json};

const SAFE: &str = "scalarize-vector-iv";
const UPSTREAM: &str = "scalarize-vector-iv<rules=upstream>";

fn case(file: &str) -> String {
    read(fixture(&format!("cases/scalarize-vector-iv/{file}")))
}

/// Each record with its file's text and its function's name.
fn cases() -> Vec<(Value, String, String)> {
    let with_input = |record: Value| {
        let (text, name) =
            (case(record["file"].as_str().unwrap()), record["function"].as_str().unwrap().to_owned());
        (record, text, name)
    };
    records("scalarize-vector-iv").into_iter().map(with_input).collect()
}

/// LLVM's count, where that is a number.
fn recorded_count(counts: &Value) -> Option<u64> {
    counts.as_object()?.values().next()?.as_u64()
}

#[test]
fn upstream_makes_the_recorded_rewrites() {
    for (record, text, name) in cases() {
        let after = transform(&text, UPSTREAM);
        assert_eq!(
            body(&after, &name).source() != body(&text, &name).source(),
            record["changed"] == true,
            "{record}"
        );

        // The new instruction stands just before the extract, which stays behind unused.
        let f = body(&after, &name);
        let rewrites = f.all_insts().filter(|&inst| !f.is_used(inst)).filter_map(|extract| {
            let Op::ExtractElement { index, .. } = f[extract].op else { return None };
            let new = &f[f.previous(extract)?];
            let operands: Vec<_> = new.op.operands().into_iter().map(|value| operand(&f, value)).collect();
            // LLVM numbers the new instruction, which moves the later numbers up.
            let name = f.name_of(extract).number().map_or(operand(&f, extract), |number| format!("%{}", number + 1));
            Some(json!({
                "extract": name, "lane": f.as_int(index)?.to_u64(), "opcode": new.op.opcode(),
                "flags": new.flags.words().collect::<Vec<_>>(), "type": new.ty.to_string(), "operands": operands,
            }))
        });
        assert_eq!(rewrites.collect::<Value>(), record["rewrites"]);
    }
}

#[test]
fn trip_counts_match_llvm() {
    for (record, text, name) in cases() {
        assert_eq!(trip_count(&text, &name).ok(), recorded_count(&record["trips_before"]), "{record}");
        assert_eq!(
            trip_count(&transform(&text, UPSTREAM), &name).ok(),
            recorded_count(&record["trips_after"]),
            "{record}"
        );
        // On a poison lane the safe rules follow upstream, where LLVM's scalarizer keeps the poison.
        let target = if name == "poison_lane" { "trips_after" } else { "trips_scalarized" };
        assert_eq!(
            trip_count(&transform(&text, &format!("mem2reg,{SAFE}")), &name).ok(),
            recorded_count(&record[target]),
            "{record}"
        );
    }
}

#[test]
fn the_same_loops_survive_unrolling_as_in_llvm() {
    for (record, text, name) in cases() {
        let left = |passes: &str| loop_count(&transform(&text, passes), &name) as u64;
        let recorded = &record["loops_left_after_unroll"];
        assert_eq!(left("loop-unroll"), recorded["without_pass"], "{record}");
        assert_eq!(
            left(&format!("{UPSTREAM},loop-unroll")),
            recorded["with_pass"].as_u64().unwrap_or(1),
            "{record}"
        );
    }
}

#[test]
fn results_under_lli_match_the_records() {
    if !have(&["lli-22"]) {
        return;
    }
    let mut files = cases();
    files.dedup_by(|a, b| a.1 == b.1);
    for (record, text, _) in files {
        for passes in
            [SAFE, "mem2reg,scalarize-vector-iv,loop-unroll<threshold=2000>,instsimplify,simplifycfg,dce"]
        {
            assert_eq!(main_result(&transform(&text, passes)), record["main_before"], "{passes}: {record}");
        }
        if !record["main_after"].is_null() && record["after_undefined"] != true {
            assert_eq!(main_result(&transform(&text, UPSTREAM)), record["main_after"], "{record}");
        }
    }
}

#[test]
fn the_check_finds_each_miscompile_and_the_remarks_name_it() {
    for (file, name, defect) in [
        ("sub-constant-left.ll", "kernel", "swapped-operands"),
        ("div-constant-left.ll", "signed", "swapped-operands"),
        ("clang22-O2-bounce.ll", "kernel", "swapped-operands"),
        ("shuffle-second-source.ll", "kernel", "wrong-shuffle-source"),
        ("counter-as-insert-index.ll", "kernel", "counter-as-index"),
    ] {
        let text = case(file);
        assert!(check(&text, &transform(&text, UPSTREAM), name).differs(), "{file}");
        for (passes, kind) in [(UPSTREAM, RemarkKind::Defect), (SAFE, RemarkKind::Note)] {
            let remarks = remarks(&text, passes, name);
            assert!(
                remarks.iter().any(|remark| remark.kind == kind && remark.code.as_deref() == Some(defect)),
                "{remarks:?}"
            );
        }
    }
}

#[test]
fn the_check_finds_nothing_under_the_safe_rules() {
    for (record, text, name) in cases() {
        let comparison = check(&text, &transform(&text, &format!("mem2reg,{SAFE},loop-unroll")), &name);
        // These branch on poison whenever their loop runs, which leaves too few inputs for a verdict.
        let is_undefined = name == "poison_lane" || record["file"] == "extract-out-of-range.ll";
        assert!(comparison.agrees() || is_undefined && !comparison.differs(), "{comparison}: {record}");
    }
}

#[test]
fn each_gap_and_harmless_defect_is_named() {
    for (file, name, passes, code) in [
        ("extract-out-of-range.ll", "kernel", UPSTREAM, "lane-out-of-range"),
        ("extract-out-of-range.ll", "kernel", SAFE, "lane-out-of-range"),
        ("insert-lane-unchecked.ll", "poison_lane", SAFE, "insert-lane-unchecked"),
        ("flags-on-step.ll", "no_wrap", UPSTREAM, "drops-flags"),
        ("clang15-O2.ll", "kernel", UPSTREAM, "poison-base-only"),
        ("top-tested-loop.ll", "kernel", UPSTREAM, "latch-test-only"),
        ("add-basic.ll", "kernel", UPSTREAM, "one-extract-only"),
        ("bound-from-vector.ll", "kernel", UPSTREAM, "first-extract-only"),
        ("two-splats.ll", "step_splat_first", UPSTREAM, "one-splat-only"),
        ("float-counter.ll", "kernel", UPSTREAM, "float-unreachable"),
        ("other-steps.ll", "shift", UPSTREAM, "simple-step-only"),
    ] {
        let remarks = remarks(&case(file), passes, name);
        assert!(remarks.iter().any(|remark| remark.code.as_deref() == Some(code)), "{file}: {remarks:?}");
    }
}

#[test]
fn the_safe_rules_keep_flags_and_delete_the_vector_code() {
    let after = transform(&case("flags-on-step.ll"), SAFE);
    assert!(
        after.contains("%next = add nuw nsw i32 %i, 2") && after.contains("%next = udiv exact i32 %i, 2"),
        "{after}"
    );
    assert!(!after.contains("x i32>"), "{after}");
}

#[test]
fn taps_loses_its_loop_at_o0_and_o2() {
    for file in ["clang22-O0.ll", "clang22-O2.ll", "clang15-O2.ll"] {
        let text = case(file);
        assert_eq!(loop_count(&transform(&text, "mem2reg,loop-unroll"), "kernel"), 1);
        let after = transform(&text, "mem2reg,scalarize-vector-iv,loop-unroll,instsimplify,simplifycfg,dce");
        assert_eq!(body(&after, "kernel").blocks().count(), 1, "{after}");
        assert_eq!(loop_count(&after, "kernel"), 0);
    }
}

#[test]
fn each_refusal_offers_the_pass_that_is_missing() {
    for (passes, missing) in [(SAFE, "mem2reg"), ("loop-unroll", "mem2reg"), ("mem2reg,loop-unroll", SAFE)] {
        let offer = remarks(&case("clang22-O0.ll"), passes, "kernel").remove(0).offer;
        assert_eq!(offer, Some(Offer::SwitchOn { pass: missing.into() }), "{passes}");
    }
}

#[test]
fn the_picture_follows_the_counter_lane_by_lane() {
    let pictures = explain(&case("add-basic.ll"), SAFE, "kernel").stages.remove(0).pictures;
    let [_, Picture::Counter(picture)] = &pictures[..] else { panic!("{pictures:?}") };
    let rows = picture.rows.iter().map(|row| {
        let cells = row
            .cells
            .iter()
            .map(|cell| if cell.is_followed { format!("[{}]", cell.text) } else { cell.text.clone() });
        format!("{}: {}", row.opcode, cells.collect::<Vec<_>>().join(", "))
    });
    let expected = [
        "phi: [%i]",
        "insertelement: [%i], poison",
        "shufflevector: %i, [%i]",
        "constant: -1, [1]",
        "add: %i - 1, [%i + 1]",
        "extractelement: [%i + 1]",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(picture.rows[4].cells[1].from, [(2, 1), (3, 1)]);
    assert_eq!(picture.scalar[0].text, "%next = add i32 %i, 1");
}
