//! Each safe rule, on both sides of its boundary.

use crate::{EXTENDED, STORES, blocks, function};
use oword_tests::transform;

const LOADS: &str = "xe-gather-coalesce";

/// Whether two loads of `%p` are merged across `between`.
fn loads_cross(passes: &str, params: &str, between: &str, declarations: &str) -> bool {
    let body = format!("%slot = alloca i64; load i64 %p+0; {between}; load i64 %p+8");
    !blocks(&(function(params, &body) + declarations), passes).is_empty()
}

fn stores_cross(params: &str, between: &str, declarations: &str) -> bool {
    let body = format!("store i32 1 %p+0; {between}; store i32 2 %p+4");
    !blocks(&(function(params, &body) + declarations), STORES).is_empty()
}

#[test]
fn a_block_is_dropped_slid_or_shrunk_to_stay_in_the_proven_range() {
    let fitted = |params, body| blocks(&function(params, body), "xe-gather-coalesce<threshold=-9>");
    assert_eq!(fitted("ptr %p", "load float %p+0; load float %p+8"), ["0 <3 x float> align 1"]);
    assert_eq!(fitted("ptr dereferenceable(14) %p", "load i32 %p+0; load i32 %p+8"), ["0 <14 x i8> align 1"]);
    assert_eq!(
        fitted("ptr dereferenceable(20) %p", "load i32 %p+8; load i32 %p+16"),
        ["4 <4 x i32> align 1"]
    );
    assert_eq!(
        fitted("ptr %p", "load i64 %p+0; load i64 %p+128"),
        ["0 <8 x i64> align 1", "64 <8 x i64> align 1", "72 <8 x i64> align 1"]
    );
}

#[test]
fn elements_are_narrow_enough_to_keep_poison_in_its_place() {
    let element = |body| blocks(&function("ptr dereferenceable(64) %p", body), LOADS);
    assert_eq!(element("load float %p+0; load i32 %p+12"), ["0 <4 x float> align 1"]);
    assert_eq!(element("load double %p+0; load i16 %p+8"), ["0 <8 x i16> align 1"]);
    assert_eq!(element("load i32 %p+0; load i32 %p+7"), ["0 <16 x i8> align 1"]);
}

#[test]
fn a_pointer_has_the_size_of_its_address_space() {
    let text = function("ptr %p", "load ptr addrspace(3) %p+0; load ptr addrspace(3) %p+12");
    assert_eq!(blocks(&format!("target datalayout = \"p3:32:32\"\n{text}"), LOADS), ["0 <4 x i32> align 1"]);
    assert!(blocks(&format!("target datalayout = \"p3:32:32-ni:3\"\n{text}"), LOADS).is_empty());
}

#[test]
fn loads_cross_only_writes_that_cannot_reach_them() {
    let (global, tick) = ("@g = global i64 0", "declare void @tick() nounwind willreturn");
    assert!(loads_cross(LOADS, "ptr %p", "store i64 0, ptr %slot", ""));
    assert!(!loads_cross(LOADS, "ptr %p", "store i64 0, ptr @g", global));
    assert!(loads_cross(LOADS, "ptr noalias %p", "store i64 0, ptr @g", global));
    assert!(!loads_cross(LOADS, "ptr %p", "call void @tick()", tick));
    assert!(loads_cross(LOADS, "ptr noalias %p", "call void @tick()", tick));
    assert!(!loads_cross(LOADS, "ptr noalias %p", "call void @tick() convergent", tick));
    let escaped = "store ptr %p, ptr @g; call void @tick()";
    assert!(!loads_cross(LOADS, "ptr noalias %p", escaped, &format!("{global}\n{tick}")));
    let reloaded = "store ptr %p, ptr %slot; %copy = load ptr, ptr %slot; store i64 0 %copy+8";
    assert!(!loads_cross(LOADS, "ptr noalias %p", reloaded, ""));
    assert!(!loads_cross(LOADS, "ptr noalias %p", "store volatile i64 0, ptr %slot", ""));
}

#[test]
fn loads_cross_a_call_that_may_not_return_only_if_they_are_safe_anyway() {
    let crosses =
        |params| loads_cross(LOADS, params, "call void @spin()", "declare void @spin() memory(none)");
    assert!(!crosses("ptr %p"));
    assert!(!crosses("ptr dereferenceable(15) %p"));
    assert!(crosses("ptr dereferenceable(16) %p"));

    let body = "load i64 %p+0; call void @spin(); %late = load i128, ptr %p, align 16";
    let text = function("ptr dereferenceable(16) %p", body) + "declare void @spin() memory(none)";
    assert_eq!(blocks(&text, LOADS), ["0 <2 x i64> align 1"]);
}

#[test]
fn a_masked_gather_needs_an_object_that_is_still_alive() {
    let gather = "%g = call <2 x i64> @__pseudo_gather_base_offsets32_i64(ptr %p, i32 8, <2 x i32> <i32 1, i32 0>, <2 x i1> %m)";
    let is_replaced = |params: &str, before: &str| {
        !blocks(&function(&format!("{params}, <2 x i1> %m"), &format!("{before}; {gather}")), LOADS)
            .is_empty()
    };
    assert!(!is_replaced("ptr %p", ""));
    assert!(is_replaced("ptr dereferenceable(16) %p", ""));
    assert!(!is_replaced("ptr dereferenceable(16) %p", "call void @free(ptr %p)"));
}

#[test]
fn the_extended_reach_looks_at_what_a_store_really_touches() {
    assert!(!loads_cross(LOADS, "ptr noalias %p, ptr %q", "store i64 0, ptr %q", ""));
    assert!(loads_cross(EXTENDED, "ptr noalias %p, ptr %q", "store i64 0, ptr %q", ""));
    assert!(!loads_cross(EXTENDED, "ptr %p, ptr %q", "store i64 0, ptr %q", ""));
    assert!(loads_cross(EXTENDED, "ptr %p", "store i64 0 %p+0", ""));
    assert!(!loads_cross(EXTENDED, "ptr %p", "store i64 0 %p+1", ""));
    let body = "%a = alloca [2 x i64]; load i64 %a+0; call void @llvm.lifetime.end.p0(ptr %a); load i64 %a+8";
    assert!(blocks(&function("", body), EXTENDED).is_empty());
}

#[test]
fn narrow_indices_are_neighbours_only_if_they_cannot_wrap() {
    let are_neighbours = |first: &str, second: &str, extension: &str| {
        let body = format!(
            "%j = {first}; %k = {second}; %wide.j = {extension} i32 %j to i64; %wide.k = {extension} i32 %k to i64
            %x = getelementptr i32, ptr %p, i64 %wide.j; %y = getelementptr i32, ptr %p, i64 %wide.k
            load i32 %x+0; load i32 %y+0"
        );
        blocks(&function("ptr %p, i32 %i", &body), EXTENDED).len() == 1
    };
    assert!(are_neighbours("freeze i32 %i", "add nsw i32 %j, 1", "sext"));
    assert!(!are_neighbours("freeze i32 %i", "add nuw i32 %j, 1", "sext"));
    assert!(are_neighbours("freeze i32 %i", "add nuw i32 %j, 1", "zext"));
    assert!(!are_neighbours("freeze i32 %i", "add nsw i32 %j, 1", "zext"));
    assert!(are_neighbours("shl i32 %i, 1", "or i32 %j, 1", "sext"));
    assert!(!are_neighbours("shl i32 %i, 1", "or i32 %j, 2", "sext"));
    assert!(are_neighbours("shl i32 %i, 1", "add i32 %j, 1", "sext"));
    assert!(!are_neighbours("shl i32 %i, 1", "add i32 %j, 2", "sext"));
    assert!(are_neighbours("and i32 %i, 255", "add i32 %j, 3", "zext"));
    assert!(!are_neighbours("and i32 %i, 255", "sub i32 %j, 3", "zext"));
}

#[test]
fn vector_loads_and_masked_gathers_are_members_of_the_extended_reach() {
    let body = "load <2 x i32> %p+0; load i32 %p+28
        %lanes = getelementptr i32, ptr %p, <2 x i64> <i64 5, i64 2>
        %g = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %lanes, i32 4, <2 x i1> %m, <2 x i32> zeroinitializer)";
    let output = transform(&function("ptr %p, <2 x i1> %m", body), EXTENDED);
    assert!(output.contains("%block0 = load <8 x i32>, ptr %p, align 1"), "{output}");
    assert!(output.contains("%g = select <2 x i1> %m"), "{output}");
}

#[test]
fn block_stores_leave_gaps_alone() {
    let stored = |body| blocks(&function("ptr %p", body), STORES);
    assert_eq!(stored("store i32 1 %p+0; store i32 2 %p+4; store i32 3 %p+12"), ["0 <2 x i32> align 1"]);
    assert!(stored("store i16 1 %p+0; store i32 2 %p+2").is_empty());
    assert!(stored("store i64 1 %p+0; store i64 2 %p+9").is_empty());
}

#[test]
fn a_long_run_is_cut_so_that_its_tail_is_a_block_too() {
    let body =
        (0..10).map(|index| format!("store i16 {index} %p+{}", 2 * index)).collect::<Vec<_>>().join(";");
    let stored = blocks(&function("ptr %p", &body), "xe-store-coalesce<max-block=1>");
    assert_eq!(stored, ["0 <6 x i16> align 1", "12 <4 x i16> align 1"]);
}

#[test]
fn the_last_write_wins() {
    let output =
        transform(&function("ptr %p", "store i32 1 %p+0; store i32 2 %p+4; store i32 3 %p+0"), STORES);
    assert!(output.contains("store <2 x i32> <i32 3, i32 2>, ptr %p"), "{output}");
}

#[test]
fn no_store_passes_anything_that_could_see_it() {
    assert!(stores_cross("ptr %p", "load i32 %p+4", ""));
    assert!(!stores_cross("ptr %p", "load i8 %p+3", ""));
    assert!(!stores_cross("ptr %p, ptr %q", "load i32 %q+0", ""));
    assert!(stores_cross("ptr %p, ptr noalias %q", "load i32 %q+0", ""));
    assert!(!stores_cross("ptr noalias %p", "fence release", ""));
    assert!(stores_cross("ptr %p", "call void @g()", "declare void @g() memory(none) nounwind willreturn"));
    assert!(!stores_cross("ptr %p", "call void @g()", "declare void @g() memory(read) nounwind willreturn"));
    assert!(!stores_cross("ptr %p", "call void @g()", "declare void @g() memory(none) willreturn"));
}

#[test]
fn no_threshold_makes_an_absurd_number_of_blocks() {
    let text = function("ptr %p", "load i32 %p+0; load i32 %p+1000000000");
    assert!(blocks(&text, "xe-gather-coalesce<threshold=-2000000000>").is_empty());
}
