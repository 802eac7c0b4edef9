//! `mem2reg` and `simplifycfg`.

use crate::{body, remarks};
use oword_tests::{assert_verifies, fixture, have, ll_files, read, tool_text, transform};

/// The output's function `@f`, without its layout.
fn words(text: &str, passes: &str) -> String {
    let after = transform(text, passes);
    if have(&["opt-22"]) {
        assert_verifies("opt-22", &after, passes);
    }
    body(&after, "f").source().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn mem2reg_leaves_the_slots_and_phis_that_llvm_leaves() {
    if !have(&["opt-22"]) {
        return;
    }
    let files = ll_files(fixture("corpus/programs"));
    for file in files.iter().filter(|file| file.to_string_lossy().ends_with(".O0.ll")) {
        let text = read(file).replace(" optnone", "");
        let counts = |text: &str| {
            [" = alloca ", " = load ", "  store ", " = phi "].map(|word| text.matches(word).count())
        };
        let theirs = tool_text("opt-22", &["-S", "-passes=mem2reg"], &text);
        assert_eq!(counts(&transform(&text, "mem2reg")), counts(&theirs), "{}", file.display());
    }
}

#[test]
fn mem2reg_says_what_keeps_a_slot_in_memory() {
    for (code, cause) in [
        ("%v = load volatile i32, ptr %x", "is volatile"),
        ("store ptr %x, ptr %x", "uses its address"),
        ("call void @f(ptr %x)", "the call on line 4 uses its address"),
        ("%v = load i8, ptr %x", "takes its `i32` for `i8`"),
    ] {
        let text =
            format!("define void @f(ptr %p) {{\n%x = alloca i32\nstore i32 1, ptr %x\n{code}\nret void\n}}");
        let remarks = remarks(&text, "mem2reg", "f");
        assert!(remarks[0].text.contains(cause), "{remarks:?}");
    }
}

#[test]
fn mem2reg_copes_with_unreachable_code_and_unset_slots() {
    let text = "define i32 @f(i1 %c) {
        entry:
          %x = alloca i32
          br i1 %c, label %set, label %join
        set:
          store i32 1, ptr %x
          br label %join
        dead:
          store i32 %again, ptr %x
          %again = load i32, ptr %x
          br i1 %c, label %dead, label %join
        join:
          %v = load i32, ptr %x
          ret i32 %v
        }";
    assert!(
        words(text, "mem2reg")
            .contains("%x.1 = phi i32 [ undef, %entry ], [ 1, %set ], [ %x.1, %dead ] ret i32 %x.1")
    );
}

#[test]
fn mem2reg_turns_declarations_into_values() {
    if !have(&["clang-22", "opt-22"]) {
        return;
    }
    let source = "int f(int n) { int sum = 0; for (int i = 0; i < 3; i++) sum += n; return sum; }";
    let text = tool_text("clang-22", &["-xc", "-g", "-S", "-emit-llvm", "-o", "-", "-"], source);
    // One for each of five stores and two phis.
    assert_eq!(transform(&text, "mem2reg").matches("#dbg_value(i32 ").count(), 7);
    let unrolled = transform(&text, "mem2reg,loop-unroll,instsimplify,simplifycfg");
    assert_verifies("opt-22", &unrolled, "debug information");
}

#[test]
fn mem2reg_turns_old_declaration_calls_into_value_calls() {
    let typed = include_str!("declared.ll");
    for (text, opt) in [(typed, "opt-14"), (&typed.replace("i32*", "ptr"), "opt-15"), (typed, "opt-22")] {
        let output = transform(text, "mem2reg");
        // One for each of three stores and a phi. The array stays in memory, and stays declared.
        assert_eq!(output.matches("call void @llvm.dbg.value(metadata i32 ").count(), 4, "{output}");
        assert_eq!(output.matches("call void @llvm.dbg.declare(").count(), 1, "{output}");
        assert_eq!(output.matches("declare void @llvm.dbg.value(").count(), 1, "{output}");
        if have(&[opt]) {
            assert_verifies(opt, &output, "mem2reg");
            assert_verifies(
                opt,
                &transform(text, "mem2reg,loop-unroll,instsimplify,simplifycfg,dce"),
                "unrolled",
            );
        }
    }
}

#[test]
fn simplifycfg_folds_merges_and_deletes() {
    let text = "define i32 @f(i32 %x) {
        entry:
          switch i32 2, label %no [ i32 1, label %join
                                    i32 2, label %yes ]
        yes:
          %c = icmp eq i32 %x, 0
          br i1 %c, label %left, label %right
        left:
          br label %both
        right:
          br label %both
        both:
          br label %join
        no:
          %other = add i32 %x, 1
          br label %join
        join:
          %v = phi i32 [ 0, %entry ], [ %x, %both ], [ %other, %no ]
          ret i32 %v
        }";
    assert_eq!(words(text, "simplifycfg"), "{ entry: ret i32 %x }");
}

#[test]
fn simplifycfg_keeps_what_a_phi_an_address_or_an_endless_loop_needs() {
    let text = "define ptr @f(i1 %c, i1 %d) {
        entry:
          br i1 %d, label %choose, label %spin
        choose:
          br i1 %c, label %left, label %right
        left:
          br label %join
        right:
          br label %join
        spin:
          br label %spin
        taken:
          ret ptr null
        join:
          %v = phi ptr [ null, %left ], [ blockaddress(@f, %taken), %right ]
          ret ptr %v
        }";
    let after = words(text, "simplifycfg");
    for part in [
        "br i1 %c, label %join, label %right",
        "spin: br label %spin",
        "taken: unreachable",
        "[ null, %choose ]",
    ] {
        assert!(after.contains(part), "{part}: {after}");
    }
}
