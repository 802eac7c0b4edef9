//! Trip counts, the threshold, and loops that are awkward to copy.

use crate::{check, loop_count, remarks, trip_count};
use fastrand::Rng;
use oword::analysis::trips::Unknown;
use oword::passes::Offer;
use oword_tests::{assert_verifies, have, transform};

/// A loop around `code`, which makes `%next` and `%more` from `%i`.
fn simple_loop(ty: &str, start: i64, code: &str) -> String {
    format!(
        "define void @f(ptr %p) {{
        entry:
          br label %loop
        loop:
          %i = phi {ty} [ {start}, %entry ], [ %next, %loop ]
          {code}
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }}"
    )
}

/// A loop of four instructions, and whatever `extra` holds.
fn counting_to(bound: u64, extra: &str) -> String {
    simple_loop(
        "i64",
        0,
        &format!("store i64 %i, ptr %p\n{extra}\n%next = add i64 %i, 1\n%more = icmp ult i64 %next, {bound}"),
    )
}

#[test]
fn solving_agrees_with_stepping_through_every_wrap() {
    type Compare = fn(i16, i16) -> bool;
    let predicates: [(&str, Compare); 10] = [
        ("eq", |a, b| a == b),
        ("ne", |a, b| a != b),
        ("slt", |a, b| a < b),
        ("sle", |a, b| a <= b),
        ("sgt", |a, b| a > b),
        ("sge", |a, b| a >= b),
        ("ult", |a, b| (a as u16) < b as u16),
        ("ule", |a, b| a as u16 <= b as u16),
        ("ugt", |a, b| a as u16 > b as u16),
        ("uge", |a, b| a as u16 >= b as u16),
    ];
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        let (name, holds) = predicates[random.usize(..10)];
        let (start, step, is_signed, is_swapped) =
            (random.i8(..), random.i8(..) >> random.u32(..7), random.bool(), random.bool());
        let bound = [random.i16(-130..260), [-128, -125, 0, 3, 124, 127, 252, 255][random.usize(..8)]]
            [random.usize(..2)];
        let extension = if is_signed { "sext" } else { "zext" };
        let operands = if is_swapped { format!("{bound}, %wide") } else { format!("%wide, {bound}") };
        let code = format!(
            "%next = sub i8 %i, {step}\n%wide = {extension} i8 %next to i16\n%more = icmp {name} i16 {operands}"
        );

        let leaves = |&trip: &u64| {
            let next = start.wrapping_sub(step.wrapping_mul(trip as i8));
            let wide = if is_signed { next.into() } else { (next as u8).into() };
            !if is_swapped { holds(bound, wide) } else { holds(wide, bound) }
        };
        let expected = (1..=256).find(leaves).ok_or(Unknown::Endless);
        assert_eq!(
            trip_count(&simple_loop("i8", start.into(), &code), "f"),
            expected,
            "from {start}: {code}"
        );
    }
}

#[test]
fn a_bool_may_pass_through_a_byte() {
    let code = "%next = add i32 %i, 3
        %test = icmp ne i32 %next, 1
        %byte = zext i1 %test to i8
        %more = trunc i8 %byte to i1";
    assert_eq!(trip_count(&simple_loop("i32", 0, code), "f"), Ok(2_863_311_531));
}

#[test]
fn other_steps_are_simulated_for_100_trips() {
    let shifting = |width| {
        let ty = format!("i{width}");
        trip_count(
            &simple_loop(&ty, 1, &format!("%next = shl {ty} %i, 1\n%more = icmp ne {ty} %next, 0")),
            "f",
        )
    };
    assert_eq!((shifting(100), shifting(101)), (Ok(100), Err(Unknown::TooLong)));
}

#[test]
fn size_4_unrolls_at_73_trips_and_not_at_74() {
    let after = transform(&counting_to(73, ""), "loop-unroll");
    assert_eq!((loop_count(&after, "f"), after.matches("store").count()), (0, 73));
    let offer = remarks(&counting_to(74, ""), "loop-unroll", "f").remove(0).offer;
    assert_eq!(offer, Some(Offer::SetKnob { knob: "threshold".into(), value: "151".into() }));
    assert_eq!(loop_count(&transform(&counting_to(74, ""), "loop-unroll<threshold=151>"), "f"), 0);
}

#[test]
fn a_huge_threshold_meets_the_cap() {
    let (text, passes) = (counting_to(2_000_000_000, ""), "loop-unroll<threshold=4294967295>");
    assert_eq!(transform(&text, passes).trim(), text.trim());
    assert!(remarks(&text, passes, "f")[0].text.contains("may gain only 20140 more"));
}

#[test]
fn the_functions_of_a_large_module_share_the_room() {
    let others: String = (0..3999).map(|n| format!("define void @g{n}() {{ ret void }}\n")).collect();
    let text = format!("{}\n{others}", counting_to(1000, ""));
    assert!(
        remarks(&text, "loop-unroll<threshold=4294967295>", "f")[0].text.contains("may gain only 1140 more")
    );
}

#[test]
fn a_long_instruction_takes_more_room() {
    let store = format!("store [9000 x i8] c\"{}\", ptr %p", "x".repeat(9000));
    let unrolls =
        |extra| loop_count(&transform(&counting_to(1000, extra), "loop-unroll<threshold=9999>"), "f") == 0;
    assert!(unrolls("store i8 1, ptr %p") && !unrolls(&store));
}

#[test]
fn what_may_not_be_copied_is_not() {
    for (extra, declarations, cause) in [
        ("call void @once()", "declare void @once() noduplicate", "noduplicate"),
        ("store ptr blockaddress(@f, %loop), ptr %p", "", "address is taken"),
        (
            "%t = call token @llvm.call.preallocated.setup(i32 0)",
            "declare token @llvm.call.preallocated.setup(i32)",
            "token",
        ),
    ] {
        let remarks = remarks(&format!("{}\n{declarations}", counting_to(2, extra)), "loop-unroll", "f");
        assert!(remarks[0].text.contains(cause), "{remarks:?}");
    }
}

#[test]
fn scopes_that_held_for_one_trip_are_dropped() {
    let extra = "call void @llvm.experimental.noalias.scope.decl(metadata !0)
        %q = getelementptr i64, ptr %p, i64 %i
        %v = load i64, ptr %q, !alias.scope !0
        %r = getelementptr i64, ptr %q, i64 1
        store i64 %v, ptr %r, !noalias !0";
    let rest = "\ndeclare void @llvm.experimental.noalias.scope.decl(metadata)\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}";
    let after = transform(&(counting_to(3, extra) + rest), "loop-unroll");
    assert!(
        after.matches("load").count() == 3 && !after.contains("!alias.scope") && !after.contains("!noalias"),
        "{after}"
    );
}

#[test]
fn values_leave_by_exception_edges_from_every_trip() {
    let text = "
        declare i32 @may_throw(i32)
        declare i32 @personality(...)
        define i32 @f() personality ptr @personality {
        entry:
          %first = invoke i32 @may_throw(i32 9) to label %loop unwind label %pad
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %latch ]
          %last = phi i32 [ %first, %entry ], [ %result, %latch ]
          %next = add i32 %i, 1
          %more = icmp slt i32 %i, 3
          br i1 %more, label %latch, label %exit
        latch:
          %result = invoke i32 @may_throw(i32 %last) to label %loop unwind label %pad
        pad:
          %reached = phi i32 [ -1, %entry ], [ %next, %latch ]
          %caught = landingpad { ptr, i32 } cleanup
          ret i32 %reached
        exit:
          ret i32 %last
        }";
    let after = transform(text, "loop-unroll");
    assert_eq!((loop_count(&after, "f"), after.matches("invoke").count()), (0, 4));
    assert!(!check(text, &after, "f").differs());
    if have(&["opt-22"]) {
        assert_verifies("opt-22", &after, "the unrolled invokes");
    }
}
