//! What the pass decides, against the records and on cases of its own.

use super::{Json, PASS, cases, codes, kernel, picture};
use oword::passes::subcfg::Place;
use oword_tests::{module, transform};
use std::collections::{BTreeMap, BTreeSet};

fn names(list: &Json) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().map(|name| format!("%{}", name.as_str().unwrap())).collect()
}

#[test]
fn decisions_match_the_records() {
    for case in cases().iter().filter(|case| case.record["refuse"].is_null()) {
        let (record, file) = (&case.record, &case.record["file"]);
        let picture = picture(&case.text, PASS, &case.function);
        assert_eq!(picture.sub_cfgs.len() as u64, record["subcfgs"].as_u64().unwrap(), "{file}");

        // The records leave out what inlining and promotion make.
        let input = module(&case.text).body(&case.function).unwrap();
        let typed: BTreeSet<_> = input.all_insts().map(|inst| input.name_of(inst).to_string()).collect();
        let own = || picture.values.iter().filter(|value| typed.contains(&value.name));

        let crossing = own().filter(|value| !value.crosses.is_empty());
        let chosen: BTreeMap<_, _> =
            crossing.map(|value| (value.name.clone(), value.storage.to_string())).collect();
        let recorded = names(&record["live_across_barrier"]).into_iter().map(|name| {
            let storage =
                record["sound_values"][&name[1..]].as_str().or(record["values"][&name[1..]].as_str());
            (name, storage.unwrap().to_owned())
        });
        assert_eq!(chosen, recorded.collect(), "{file}");

        let widened = own().filter(|value| value.storage == Place::Widened).map(|value| value.name.clone());
        let recorded = record.get("sound_widened_allocas").unwrap_or(&record["widened_allocas"]);
        assert_eq!(widened.collect::<BTreeSet<_>>(), names(recorded), "{file}");

        let warnings: BTreeSet<_> = codes(&case.text, &case.function).into_iter().collect();
        assert_eq!(warnings, record["warn"].as_str().map(String::from).into_iter().collect(), "{file}");
    }
}

#[test]
fn a_second_run_changes_nothing() {
    for case in cases() {
        let once = transform(&case.text, PASS);
        assert_eq!(transform(&once, PASS), once, "{}", case.function);
        assert_eq!(transform(&case.text, &format!("{PASS},{PASS}")), once, "{}", case.function);
    }
}

#[test]
fn each_knob_sends_its_values_to_arrays() {
    let case = cases().into_iter().find(|case| case.function == "three_storage_kinds").unwrap();
    let homes = |knobs: &str| {
        let picture = picture(&case.text, &format!("{PASS}<{knobs}>"), &case.function);
        let homes: Vec<_> =
            picture.values.iter().map(|value| format!("{} {}", value.name, value.storage)).collect();
        format!("{}: {} of {}", homes.join(", "), picture.bytes, picture.bytes_in_arrays)
    };
    assert_eq!(homes(""), "%gid recomputed, %scale uniform, %mine array, %first uniform: 44 of 128");
    assert_eq!(homes("recompute=off"), "%gid array, %scale uniform, %mine array: 100 of 128");
    assert_eq!(
        homes("uniform-slots=off"),
        "%gid recomputed, %scale array, %mine array, %first array: 128 of 128"
    );
}

fn home_of_v(body: &str) -> Place {
    let picture = picture(&kernel(body, ""), PASS, "k");
    picture.values.iter().find(|value| value.name == "%v").expect("%v is kept").storage
}

#[test]
fn exits_taken_in_different_rounds_meet_in_a_divergent_join() {
    let body = |limit: &str| {
        format!(
            "br label %loop
            loop:
              %i = phi i64 [ 0, %entry ], [ %next, %latch ]
              %late = icmp eq i64 %i, 3
              br i1 %late, label %join, label %latch
            latch:
              %next = add i64 %i, 1
              %early = icmp eq i64 %i, {limit}
              br i1 %early, label %join, label %loop
            join:
              %v = phi i32 [ 1, %loop ], [ 2, %latch ]
              BARRIER
              store i32 %v, ptr %out
              ret void"
        )
    };
    assert_eq!(home_of_v(&body("%id")), Place::Array);
    assert_eq!(home_of_v(&body("2")), Place::Uniform);
}

#[test]
fn a_load_is_not_shared_in_a_kernel_that_acquires() {
    let body = |ordering: &str| {
        format!(
            "%lock = atomicrmw xchg ptr %out, i32 1 {ordering}\n%v = load i32, ptr %out\nBARRIER\nstore i32 %v, ptr %out\nret void"
        )
    };
    assert_eq!(home_of_v(&body("acquire")), Place::Array);
    assert_eq!(home_of_v(&body("monotonic")), Place::Uniform);
}

#[test]
fn a_tag_is_honoured_only_where_it_is_true() {
    let body = |index: &str, later: &str| {
        format!(
            "%state = alloca i32, i64 16, !hipSYCL.arrayified !{{}}
            %at = getelementptr i32, ptr %state, i64 {index}
            store i32 %n, ptr %at
            %v = load i32, ptr %at
            BARRIER
            {later}
            store i32 %v, ptr %out
            ret void"
        )
    };
    assert_eq!(home_of_v(&body("%id", "")), Place::Reused);
    assert_eq!(home_of_v(&body("3", "")), Place::Array);
    assert_eq!(home_of_v(&body("%id", "store i32 0, ptr %at")), Place::Array);
}

#[test]
fn promises_about_one_work_item_are_dropped() {
    let text = "define spir_kernel void @k(ptr noalias %out) #0 {\n  store i32 1, ptr %out\n  ret void\n}\n\
                attributes #0 = { nounwind memory(argmem: write) \"a\"=\"b\" }\n";
    assert!(transform(text, PASS).contains("define void @k(ptr %out) nounwind \"a\"=\"b\" {"));
}
