//! Targets, knobs, old dialects and odd control flow.

use crate::generator::TARGET;
use crate::*;
use oword::passes::{Offer, RemarkKind};
use oword_tests::{assert_verifies, have, read};

fn case(name: &str) -> String {
    read(fixture(&format!("cases/mve-gather-scatter/{name}.ll")))
}

/// A function that gathers 16-bit lanes, under the given `target` lines.
fn halfwords(target: &str) -> String {
    format!(
        "{target}
        define <4 x i16> @f(ptr %base, <4 x i32> %index) {{
          %p = getelementptr i16, ptr %base, <4 x i32> %index
          %v = call <4 x i16> @llvm.masked.gather.v4i16.v4p0(<4 x ptr> align 2 %p, <4 x i1> splat (i1 true), <4 x i16> poison)
          ret <4 x i16> %v
        }}"
    )
}

fn declined(text: &str) -> String {
    remarks(text, SAFE, "f").into_iter().find(|remark| remark.kind == RemarkKind::Declined).unwrap().text
}

#[test]
fn other_targets_are_left_alone_unless_upstream_rules() {
    for (target, cause) in [
        ("", "names no target"),
        ("target triple = \"i686-pc-linux\"", "is for `i686-pc-linux`"),
        ("target triple = \"arm64_32-apple-watchos\"", "is for `arm64_32-apple-watchos`"),
        ("target datalayout = \"e-p:64:64\"", "have 64 bits"),
        ("target datalayout = \"e-p:32:32:32:16\"", "have 16 bits"),
    ] {
        let text = halfwords(target);
        assert_eq!(lowered(&text), text);
        assert!(declined(&text).contains(cause), "{}", declined(&text));
        assert!(transform(&text, UPSTREAM).contains("vldr.gather.offset"));
    }
    let advice = declined(&halfwords(""));
    let lines: Vec<_> = advice.split('`').filter(|code| code.starts_with("target ")).collect();
    assert!(lowered(&halfwords(&lines.join("\n"))).contains("vldr.gather.offset"));
}

#[test]
fn padded_elements_are_not_scaled() {
    let text = halfwords("target datalayout = \"e-p:32:32-i16:32:32\"");
    assert!(declined(&text).contains("`i16` takes 4 bytes"));
    assert!(transform(&text, UPSTREAM).contains("i32 16, i32 1, i32 1)"));
}

#[test]
fn each_knob_takes_its_step_away_and_is_offered_back() {
    for (knob, name, with, without) in [
        ("write-back", "writeback-gather", "gather.base.wb", "gather.offset"),
        ("push-out", "push-mul", "gather.base.wb", "gather.offset"),
        ("merge-geps", "defect-fold-address-space", "gather.offset", "gather.base"),
    ] {
        let (text, passes) = (case(name), format!("{SAFE}<{knob}=off>"));
        let output = transform(&text, &passes);
        assert!(
            lowered(&text).contains(with) && !output.contains(with) && output.contains(without),
            "{knob}"
        );
        let function = text.split("\ndefine").nth(1).unwrap().split(['@', '(']).nth(1).unwrap();
        let offer = Some(Offer::SetKnob { knob: knob.into(), value: "on".into() });
        assert!(remarks(&text, &passes, function).iter().any(|remark| remark.offer == offer), "{knob}");
    }
}

#[test]
fn each_access_gets_one_verdict_that_names_the_better_forms() {
    for record in oword_tests::records("mve-gather-scatter") {
        let (text, function) = (
            case(&record["file"].as_str().unwrap().replace(".ll", "")),
            record["function"].as_str().unwrap(),
        );
        let is_verdict = |remark: &Remark| {
            remark.kind == RemarkKind::Declined
                || remark.text.starts_with("Takes the")
                || remark.text.contains("simplified away")
        };
        let verdicts: Vec<_> = remarks(&text, SAFE, function).into_iter().filter(is_verdict).collect();
        assert_eq!(verdicts.len(), decisions(&text, function).1, "{record}");
        for verdict in verdicts.iter().filter(|verdict| verdict.text.starts_with("Takes the")) {
            let forms = ["write-back", "immediate", "offset", "vector-base"];
            let (choice, refusals) = verdict.text.split_once(" No ").unwrap_or((&verdict.text, ""));
            let mut better =
                forms.iter().take_while(|form| !choice.starts_with(&format!("Takes the {form}")));
            assert!(better.all(|form| refusals.contains(form)), "{}", verdict.text);
        }
    }
}

#[test]
fn typed_pointers_stay_valid_for_their_llvm() {
    let text = format!("{TARGET}{}", include_str!("typed.ll"));
    let output = lowered(&text);
    for (function, form) in [
        ("bytes", "gather.base.wb"),
        ("merged", "gather.offset"),
        ("pointers", "scatter.base.v"),
        ("null_base", "offset"),
    ] {
        let (calls, left) = decisions(&output, function);
        assert!(left == 0 && calls.to_string().contains(form), "@{function}: {calls}");
    }
    if have(&["opt-14", "opt-22"]) {
        assert_verifies("opt-14", &output, "typed.ll");
        assert_verifies("opt-22", &output, "typed.ll");
    }
}

#[test]
fn exception_edges_and_unreachable_rings_are_survived() {
    let text = format!("{TARGET}{}", include_str!("odd_flow.ll"));
    for passes in [SAFE, UPSTREAM] {
        let output = transform(&text, passes);
        assert!(decisions(&output, "base_from_invoke").0.to_string().contains("gather.offset"));
        assert_eq!(decisions(&output, "rings").1, 0);
        assert_eq!(decisions(&output, "scalable").1, 1);
        if have(&["opt-22"]) {
            assert_verifies("opt-22", &output, "odd_flow.ll");
        }
    }
}

#[test]
fn addresses_that_a_cast_shares_are_not_written_back() {
    let scatter = "call void @llvm.masked.scatter.v4i32.v4p0i32(<4 x i32> %iv.copy, <4 x i32*> %words, i32 4, <4 x i1> %mask)";
    let update = format!("%iv.copy = add <4 x i32> %v, %v\n  {scatter}\n  %iv.next = add");
    let text = format!("{TARGET}{}", include_str!("typed.ll").replace("%iv.next = add", &update));
    let comparison = oword::check::compare(
        &oword_tests::module(&text),
        &oword_tests::module(&lowered(&text)),
        "bytes",
        &Default::default(),
    );
    assert!(comparison.agrees(), "{comparison}");
}
