//! Kernels in the check.

use super::{PASS, cases, kernel, on_two_threads};
use oword::check::{Comparison, Options, Verdict, compare, run};
use oword_tests::{assert_verifies, fixture, have, module, read, transform};

pub fn check(before: &str, after: &str, function: &str) -> Comparison {
    compare(&module(before), &module(after), function, &Options::default())
}

#[track_caller]
pub fn assert_agreed(comparison: Comparison, what: &str) {
    assert!(matches!(comparison.verdict, Verdict::Agreed { .. }), "{what}: {comparison}");
}

#[test]
fn each_recorded_kernel_agrees_with_its_output() {
    let transformed: Vec<_> = cases().into_iter().filter(|case| case.record["refuse"].is_null()).collect();
    on_two_threads(&transformed, |case| {
        assert_agreed(check(&case.text, &transform(&case.text, PASS), &case.function), &case.function);
    });
}

/// Each work-item writes `%n + id` to a tile and then copies out the first element, plus `extra`.
fn broadcast(between: &str, extra: &str) -> String {
    let body = format!(
        "%narrow = trunc i64 %id to i32\n%v = add i32 %n, %narrow\n%cell = getelementptr i32, ptr addrspace(3) @tile, i64 %id\n\
         store i32 %v, ptr addrspace(3) %cell\n{between}\n%first = load i32, ptr addrspace(3) @tile\n\
         %sum = add i32 %first, {extra}\n%own = getelementptr i32, ptr %out, i64 %id\nstore i32 %sum, ptr %own\nret void"
    );
    kernel(&body, "@tile = internal addrspace(3) global [64 x i32] undef")
}

#[test]
fn a_wrong_output_differs_and_the_launch_is_shown() {
    let wrong = transform(&broadcast("BARRIER", "%narrow"), PASS);
    let comparison = check(&broadcast("BARRIER", "0"), &wrong, "k");
    assert!(comparison.differs() && comparison.to_string().contains("work-items"), "{comparison}");
}

#[test]
fn a_race_or_a_divergent_barrier_is_reported_as_such() {
    let divergent =
        "%odd = trunc i64 %id to i1\nbr i1 %odd, label %leave, label %stay\nleave:\nret void\nstay:\nBARRIER";
    for (between, reason) in [("", "data race"), (divergent, "divergent barrier")] {
        let comparison = check(&broadcast(between, "0"), &broadcast(between, "1"), "k");
        let Verdict::CouldNotTell { reason: given } = &comparison.verdict else { panic!("{comparison}") };
        assert!(given.contains(reason), "{given}");
    }
}

#[test]
fn inputs_that_skip_a_race_do_not_hide_it() {
    let racy = ["accumulator_across_barriers", "barrier_in_uniform_if", "blur"];
    for case in cases().iter().filter(|case| racy.contains(&case.function.as_str())) {
        let lines = case.text.lines().filter(|line| !(line.contains("call") && line.contains("barrier")));
        let text = lines.collect::<Vec<_>>().join("\n");
        let verdict = check(&text, &transform(&text, PASS), &case.function).to_string();
        assert!(verdict.starts_with("could not tell") && verdict.contains("data race"), "{verdict}");
    }
}

#[test]
fn typed_pointers_stay_typed() {
    let text = read(fixture("tests/subcfg/kernels/typed.ll"));
    let output = transform(&text, PASS);
    assert_agreed(check(&text, &output, "k"), "typed.ll");
    if have(&["opt-14"]) {
        assert_verifies("opt-14", &output, "typed.ll");
    }
}

#[test]
fn kernels_are_compared_with_kernels() {
    let original = broadcast("BARRIER", "0");
    assert_agreed(check(&original, &transform(&original, "instsimplify"), "k"), "a simplified kernel");
    assert!(check(&original, &broadcast("BARRIER", "1"), "k").differs());
    let without_barrier = check(&original, &broadcast("", "0"), "k");
    assert!(
        without_barrier.differs() && without_barrier.to_string().contains("data race"),
        "{without_barrier}"
    );
}

#[test]
fn later_passes_are_checked_with_the_launch_globals_set() {
    let output = transform(&broadcast("BARRIER", "0"), PASS);
    assert_agreed(
        check(&output, &transform(&output, "instsimplify,simplifycfg"), "k"),
        "a simplified output",
    );
    assert!(check(&output, &transform(&broadcast("BARRIER", "%narrow"), PASS), "k").differs());
}

#[test]
fn the_chosen_size_is_the_only_one_tried() {
    let (zero, own_id) = (module(&broadcast("BARRIER", "0")), module(&broadcast("BARRIER", "%narrow")));
    let at = |size| {
        compare(&zero, &own_id, "k", &Options { group_size: Some([size, 1, 1]), ..Options::default() })
    };
    assert_agreed(at(1), "a group of one");
    assert!(at(2).differs());
}

#[test]
fn agreement_names_a_race_that_only_some_inputs_have() {
    let strided = |stride: &str| {
        let body = format!(
            "%wide = zext i32 {stride} to i64\n%at = mul i64 %id, %wide\n%own = getelementptr i32, ptr %out, i64 %at\n\
             store i32 1, ptr %own\nBARRIER\nret void"
        );
        let text = kernel(&body, "");
        check(&text, &transform(&text, PASS), "k").to_string()
    };
    let verdict = strided("%n");
    assert!(verdict.starts_with("agreed on") && verdict.contains("more did not count"), "{verdict}");
    assert!(verdict.contains("has a data race") && verdict.contains("%n = 0"), "{verdict}");
    assert!(!strided("1").contains("race"));
}

#[test]
fn a_kernel_called_main_stays_a_kernel_and_so_does_its_output() {
    let [zero, own_id] = ["0", "%narrow"].map(|extra| broadcast("BARRIER", extra).replace("@k", "@main"));
    for text in [zero.clone(), transform(&zero, PASS)] {
        let run = run(&module(&text), "main", &[], &Options::default()).unwrap();
        assert!(run.outcome == "returns" && run.written.len() == 1, "{run:?}");
    }
    assert!(check(&transform(&zero, PASS), &transform(&own_id, PASS), "main").differs());
}

#[test]
fn the_work_items_share_one_limit_on_their_values() {
    let module =
        module(&kernel("%v = add <8192 x i32> zeroinitializer, zeroinitializer\nBARRIER\nret void", ""));
    let options = Options { group_size: Some([16384, 1, 1]), ..Options::default() };
    let outcome = run(&module, "k", &[], &options).unwrap().outcome;
    assert_eq!(outcome, "has more values at once than the interpreter can hold");
}
