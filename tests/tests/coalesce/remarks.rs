//! Every access is told why it went or stayed.

use crate::{STORES, function, groups, stage};
use oword::passes::{Offer, Remark};
use oword_tests::{fixture, read, transform};

const LOADS: &str = "xe-gather-coalesce";

#[track_caller]
fn remark_with(text: &str, passes: &str, words: &str) -> Remark {
    let remarks = stage(text, passes, "f").remarks;
    let found = remarks.iter().find(|remark| remark.text.contains(words));
    found.unwrap_or_else(|| panic!("no remark says {words:?}: {remarks:#?}")).clone()
}

fn knob(knob: &str, value: &str) -> Option<Offer> {
    Some(Offer::SetKnob { knob: knob.into(), value: value.into() })
}

#[test]
fn the_threshold_shows_its_sum() {
    let text = function("ptr %p", "load i32 %p+0; load i32 %p+4; load i32 %p+124");
    remark_with(
        &text,
        "xe-gather-coalesce<threshold=2>",
        "3 loads - 2 blocks saves 1; the threshold asks for 2",
    );
}

#[test]
fn a_barrier_is_named_with_its_line() {
    let text = function("ptr %p, ptr %q", "load i32 %p+0; store i32 0, ptr %q; load i32 %p+12");
    assert_eq!(remark_with(&text, LOADS, "The store on line 4 ends this group").related.len(), 1);
    let text = function("ptr %p, ptr %q", "store i32 1 %p+0; load i32 %q+0; store i32 1 %p+4");
    remark_with(&text, STORES, "The load on line 5 ends this group: it may read or write the same memory");
}

#[test]
fn a_global_is_left_alone_and_the_wider_reach_is_offered() {
    let text = function("", "load i32 @g+0; load i32 @g+12") + "@g = global [4 x i32] zeroinitializer";
    let remark = remark_with(&text, LOADS, "Reads a global, which this pass leaves alone");
    assert_eq!(remark.offer, knob("reach", "extended"));
}

#[test]
fn index_arithmetic_offers_the_wider_reach() {
    let text = read(fixture("cases/xe-gather-coalesce/index-add-not-matched.ll")).replace("@window", "@f");
    let remark = remark_with(&text, LOADS, "`reach=extended` would turn 4 loads of `%a + 4 * %i0`");
    assert_eq!(remark.offer, knob("reach", "extended"));
}

#[test]
fn a_sparse_group_offers_tight_packing() {
    let text = function("ptr %p", "load i32 %p+0; load i32 %p+4; load i32 %p+4000");
    assert_eq!(remark_with(&text, LOADS, "would save 1 operation").offer, knob("packing", "tight"));
}

#[test]
fn stack_slots_offer_mem2reg() {
    let body = "%slot = alloca ptr; store ptr %p, ptr %slot
        %first = load ptr, ptr %slot; load i32 %first+0; %second = load ptr, ptr %slot; load i32 %second+12";
    let text = function("ptr %p", body);
    let remark = remark_with(&text, LOADS, "reloaded from the stack slot `%slot`");
    assert_eq!(remark.offer, Some(Offer::SwitchOn { pass: "mem2reg".into() }));
    assert_eq!(stage(&text, LOADS, "f").summary, "values are in stack slots");
    assert!(transform(&text, "mem2reg,xe-gather-coalesce").contains("load <4 x i32>"));
}

#[test]
fn an_undefined_struct_hides_its_offsets() {
    let body = "%y = getelementptr %Missing, ptr %p, i64 0, i32 3; load i32 %p+0; load i32 %y+0";
    remark_with(
        &function("ptr %p", body),
        LOADS,
        "`%Missing` is not defined here, so the offsets cannot be known",
    );
}

#[test]
fn aligned_packing_says_what_would_allow_it() {
    let text = function("ptr align 4 %p", "load i32 %p+0; load i32 %p+12");
    remark_with(
        &text,
        "xe-gather-coalesce<packing=aligned>",
        "only `align 4` is proven, so no OWORD boundary is known. `align 16` on `%p`",
    );
}

#[test]
fn every_load_and_gather_of_every_case_has_a_remark() {
    for record in oword_tests::records(LOADS) {
        let (text, name) = (
            read(fixture(&format!("cases/{LOADS}/{}", record["file"].as_str().unwrap()))),
            record["function"].as_str().unwrap(),
        );
        let (f, remarks) =
            (oword_tests::module(&text).body(name).unwrap(), stage(&text, LOADS, name).remarks);
        let is_gather = |inst| f.direct_call(inst).is_some_and(|(callee, _)| callee.contains("gather"));
        for inst in f.all_insts().filter(|&inst| f[inst].op.opcode() == "load" || is_gather(inst)) {
            assert!(remarks.iter().any(|remark| remark.inst == Some(inst)), "{} in @{name}", f.name_of(inst));
        }
    }
}

#[test]
fn the_picture_tells_used_gap_and_over_read_bytes_apart() {
    let body = [0, 4, 8, 32, 36, 72, 92].map(|offset| format!("load float %p+{offset}")).join(";");
    let stage = stage(&function("ptr dereferenceable(128) %p", &body), LOADS, "f");
    let group = groups(&stage)[0];
    assert_eq!(stage.summary, "7 loads → 2");
    assert_eq!(
        (group.bytes.used, group.bytes.gap, group.bytes.over_read, group.bytes.unproven),
        (28, 68, 32, 0)
    );
    assert_eq!((group.operations_at(5), group.operations_at(6)), (2, 7));
    assert_eq!(group.blocks[1].name, "%block1");
}

#[test]
fn the_wider_reach_is_offered_even_if_it_needs_tight_packing_to_pay() {
    let text = function("", "load i32 @g+0; load i32 @g+4") + "@g = global [2 x i32] zeroinitializer";
    let remark =
        remark_with(&text, LOADS, "`reach=extended` with `packing=tight` would turn 2 loads of `@g`");
    assert_eq!(remark.offer, knob("reach", "extended"));
}

#[test]
fn settings_beyond_upstream_stay_safe_and_say_so() {
    let text = function("ptr %p", "load i32 %p+0; load i32 %p+8");
    let passes = "xe-gather-coalesce<rules=upstream;reach=extended>";
    remark_with(&text, passes, "so the safe rules apply");
    assert_eq!(crate::blocks(&text, passes), ["0 <3 x i32> align 1"]);
}

#[test]
fn a_lone_load_is_told_what_keeps_its_neighbours_away() {
    let text = function("ptr %p", "load i32 %p+0; br label %next; next:; load i32 %p+12");
    remark_with(&text, LOADS, "shares its base with the load on line 7, but that is in another basic block");

    let text = function("ptr %p, i32 %i", "%j = add i32 %i, 1; %k = zext i32 %j to i64; load i8 %p+%k");
    remark_with(&text, LOADS, "Its index `%j` may wrap around");

    let walk = "br label %loop; loop:; %i = phi i64 [0, %0], [%j, %loop]; load i32 %p+%i; %j = add i64 %i, 4
        %more = icmp ult i64 %j, 32; br i1 %more, label %loop, label %exit; exit:";
    let text = function("ptr %p, i64 %n", walk);
    let offer = remark_with(&text, LOADS, "would put its 8 trips side by side").offer;
    assert_eq!(offer, Some(Offer::SwitchOn { pass: "loop-unroll".into() }));
    assert_eq!(remark_with(&text.replace("%j, 32", "%j, %n"), LOADS, "no group spans two trips").offer, None);
}

#[test]
fn a_barrier_comes_with_a_cure_that_works() {
    for (params, between, advice, promise) in [
        ("ptr %p, ptr %q", "store i32 0, ptr %q", "With `noalias` on `%p` (`restrict` in C),", "noalias"),
        ("ptr noalias %p", "call void @trace()", "With `dereferenceable(16)` on `%p`", "dereferenceable(16)"),
    ] {
        let body = format!("load i32 %p+0; {between}; load i32 %p+12");
        let text = |params: &str| function(params, &body) + "declare void @trace()";
        remark_with(&text(params), crate::EXTENDED, advice);
        assert_eq!(stage(&text(params), crate::EXTENDED, "f").summary, "2 loads stay apart");
        let cured = text(&params.replace("%p", &format!("{promise} %p")));
        assert_eq!(stage(&cured, crate::EXTENDED, "f").summary, "2 loads → 1");
    }
}

#[test]
fn a_numbered_load_is_drawn_with_the_name_of_its_address() {
    let text = function("ptr %p", "load i32 %p+0; load i32 %p+12").replace("%v1", "%1");
    for (address, expected) in [("%mass", "*%mass"), ("%arrayidx3", "%1")] {
        let stage = stage(&text.replace("%a1", address), LOADS, "f");
        let names: Vec<_> = groups(&stage)[0].members.iter().map(|member| &member.name).collect();
        assert_eq!(names, ["%v0", expected]);
    }
}
