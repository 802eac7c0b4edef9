//! The corners of the intrinsics in the interpreter. The other tests run all twelve in earnest.

use crate::generator::TARGET;
use crate::*;

/// Runs `body`, which may read `%at`: the address of `@words` in every lane.
fn run(target: &str, body: &str) -> String {
    interpret(&format!(
        "{target}
        @words = global [4 x i32] [i32 10, i32 11, i32 12, i32 -2]
        define i32 @main() {{
          %address = ptrtoint ptr @words to i32
          %first = insertelement <4 x i32> poison, i32 %address, i64 0
          %at = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
          {body}
        }}"
    ))
}

fn gather_base(immediate: i32) -> String {
    format!(
        "%v = call <4 x i32> @llvm.arm.mve.vldr.gather.base.v4i32.v4i32(<4 x i32> %at, i32 {immediate})
        %r = extractelement <4 x i32> %v, i64 2
        ret i32 %r"
    )
}

#[test]
fn immediates_must_be_encodable_and_in_bounds() {
    assert_eq!(run(TARGET, &gather_base(8)), "0000000c");
    assert!(run(TARGET, &gather_base(16)).contains("out of bounds"));
    for immediate in [2, 512, -512] {
        assert!(run(TARGET, &gather_base(immediate)).contains("cannot encode"));
    }
}

#[test]
fn a_lane_that_is_off_gives_zero_and_still_advances() {
    let body = "%wild = insertelement <4 x i32> %at, i32 96, i64 1
        %both = call { <4 x i32>, <4 x i32> } @llvm.arm.mve.vldr.gather.base.wb.predicated.v4i32.v4i32.v4i1(<4 x i32> %wild, i32 4, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
        %data = extractvalue { <4 x i32>, <4 x i32> } %both, 0
        %next = extractvalue { <4 x i32>, <4 x i32> } %both, 1
        %sum = add <4 x i32> %data, %next
        %r = extractelement <4 x i32> %sum, i64 1
        ret i32 %r";
    assert_eq!(run(TARGET, body), format!("{:08x}", 100));
}

#[test]
fn calls_that_no_processor_could_run_are_named() {
    let offset = |rest: &str| {
        format!(
            "%v = call <4 x i32> @llvm.arm.mve.vldr.gather.offset.v4i32.p0.v4i32(ptr @words{rest})\nret i32 0"
        )
    };
    let usual = offset(", <4 x i32> zeroinitializer, i32 32, i32 2, i32 1");
    assert_eq!(run(TARGET, &usual), "00000000");
    assert!(run("", &usual).contains("cannot run"));
    for rest in [
        "",
        ", <2 x i32> zeroinitializer, i32 32, i32 2, i32 1",
        ", <4 x i32> %at, i32 64, i32 2, i32 1",
        ", <4 x i32> %at, i32 32, i32 %address, i32 1",
    ] {
        assert!(run(TARGET, &offset(rest)).contains("cannot run"), "{rest}");
    }
}
