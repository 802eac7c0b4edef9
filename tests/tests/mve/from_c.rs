//! `kernels.c`, as today's `clang-22` vectorises it.

use crate::*;
use oword_tests::{have, tool_text};

#[test]
fn clang_output_is_lowered_as_llvm_does_and_runs_the_same() {
    if !have(&[EMULATOR, &["clang-22", "opt-22"]].concat()) {
        return;
    }
    for_each(&["-O2", "-O3 -g", "-Os", "-O2 -mllvm -force-vector-interleave=2"], |options| {
        let command = format!(
            "{options} --target=thumbv8.1m.main -mcpu=cortex-m55 -mfloat-abi=softfp -S -emit-llvm -xc - -o -"
        );
        let text = tool_text("clang-22", &command.split(' ').collect::<Vec<_>>(), include_str!("kernels.c"));
        let (upstream, expected) = (transform(&text, UPSTREAM), llvm_lowering(&text).unwrap());
        let mut calls = 0;
        for header in text.lines().filter(|line| line.starts_with("define")) {
            let name =
                header.split(['@', '(']).nth(1).filter(|_| !header.contains("@main(")).unwrap_or("main");
            let decided = decisions(&upstream, name);
            assert_eq!(decided, decisions(&expected, name), "@{name} with {options}");
            calls += decided.0.as_array().unwrap().len();
        }
        assert!(calls >= 10, "only {calls} accesses with {options}");

        let result = emulate(&text);
        assert!(u32::from_str_radix(&result, 16).is_ok(), "{result}");
        let output = lowered(&text);
        assert_eq!([emulate(&output), interpret(&output)], [&*result; 2], "{options}");
    });
}
