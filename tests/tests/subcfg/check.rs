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

#[test]
fn a_module_without_pointers_stays_valid_for_every_llvm_that_reads_it() {
    let text = |extra: &str| {
        format!(
            "define spir_kernel void @k() {{\nret void\n}}\ndefine i8 @f(i8 %x) {{\n%r = shl i8 %x, 9\nret i8 %r\n}}\n{extra}"
        )
    };
    for (extra, pointer, result, readers) in [
        ("", "i64* @", "ret i8 undef", &["opt-14", "opt-15", "opt-22"][..]),
        ("@g = global i8 poison\n", "i64* @", "ret i8 poison", &["opt-14", "opt-15", "opt-22"]),
        ("declare void @g() memory(none)", "ptr @", "ret i8 poison", &["opt-22"]),
    ] {
        let output = transform(&text(extra), "subcfg-formation,instsimplify");
        assert!(output.contains(pointer) && output.contains(result), "{output}");
        if have(readers) {
            readers.iter().for_each(|opt| assert_verifies(opt, &output, extra));
        }
    }
}

#[test]
fn amdgpu_gets_private_allocas_whatever_its_layout_says() {
    let text = kernel(
        "%p = getelementptr i32, ptr %out, i64 %id\n%v = load i32, ptr %p\nBARRIER\nstore i32 %v, ptr %p\nret void",
        "",
    );
    let text = format!("target datalayout = \"e\"\ntarget triple = \"amdgcn-amd-amdhsa\"\n{text}");
    let output = transform(&text, PASS);
    assert!(output.contains("addrspace(5)"), "{output}");
    assert_agreed(check(&text, &output, "k"), &output);
    if have(&["opt-22"]) {
        assert_verifies("opt-22", &output, "the kernel");
    }
}

/// `depth` loops around a barrier, as C writes them. Every 50th makes two trips and the rest make one.
fn nest(depth: usize) -> String {
    let level = |level: usize| {
        let (above, trips) = (level - 1, if level.is_multiple_of(50) { 2 } else { 1 });
        format!(
            "head{level}:\n%i{level} = phi i64 [%id, %body{above}], [%next{level}, %latch{level}]
            %done{level} = sub i64 %i{level}, %id\n%more{level} = icmp ult i64 %done{level}, {trips}
            br i1 %more{level}, label %body{level}, label %latch{above}\nbody{level}:\nbr label %head{}
            latch{level}:\n%old{level} = load i64, ptr %p\n%new{level} = add i64 %old{level}, %i{level}
            store i64 %new{level}, ptr %p\n%next{level} = add i64 %i{level}, 1\nbr label %head{level}\n",
            level + 1
        )
    };
    let levels: String = (1..=depth).map(level).collect();
    let start = "%p = getelementptr i64, ptr %out, i64 %id\nbr label %body0\nbody0:\nbr label %head1";
    kernel(
        &format!("{start}\n{levels}head{}:\nBARRIER\nbr label %latch{depth}\nlatch0:\nret void", depth + 1),
        "",
    )
}

#[test]
fn a_deep_nest_gives_output_of_linear_size() {
    let text = nest(100);
    let output = transform(&text, PASS);
    assert!(output.contains(".latest = alloca"));
    assert_agreed(check(&text, &output, "k"), "the nest");
    assert!(!transform(&nest(20), PASS).contains(".latest"));
    assert!(transform(&nest(1000), PASS).len() < 10 * output.len());
}
