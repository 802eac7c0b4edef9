//! Each reason to leave a kernel alone.

use super::{PASS, cases, codes, kernel, remarks};
use oword_tests::transform;

#[track_caller]
fn assert_refused(text: &str, function: &str, reason: &str) {
    assert_eq!(codes(text, function), [reason], "{text}");
    assert_eq!(transform(text, PASS), transform(text, ""));
}

#[test]
fn the_recorded_refusals_give_their_reasons() {
    let refused: Vec<_> = cases().into_iter().filter(|case| !case.record["refuse"].is_null()).collect();
    assert_eq!(refused.len(), 3);
    for case in refused {
        assert_refused(&case.text, &case.function, case.record["refuse"].as_str().unwrap());
        assert!(remarks(&case.text, &case.function)[0].inst.is_some());
    }
}

/// A kernel that makes one call to a `convergent` declaration.
fn calling(result: &str, name: &str, args: &[&str]) -> String {
    let types: Vec<_> = args.iter().map(|arg| arg.split(' ').next().unwrap()).collect();
    let declaration = format!("declare {result} @{name}({}) convergent", types.join(", "));
    kernel(&format!("call {result} @{name}({})\nret void", args.join(", ")), &declaration)
}

#[test]
fn collectives_are_refused() {
    for text in [
        calling("i32", "_Z21work_group_reduce_addi", &["i32 %n"]),
        calling("i32", "_Z22get_sub_group_local_idv", &[]),
        calling("void", "_Z17wait_group_eventsiP9ocl_event", &["i32 1", "ptr %out"]),
        calling("i32", "llvm.nvvm.barrier0.popc", &["i32 1"]),
        calling("void", "llvm.nvvm.barrier.cta.sync.count", &["i32 0", "i32 32"]),
        calling("i32", "llvm.nvvm.shfl.sync.down.i32", &["i32 -1", "i32 %n", "i32 1", "i32 31"]),
        calling("i32", "llvm.amdgcn.wave.reduce.umin.i32", &["i32 %n", "i32 0"]),
    ] {
        assert_refused(&text, "k", "unsupported-collective");
    }
}

#[test]
fn only_unknown_convergent_code_may_hide_a_barrier() {
    let in_helper =
        "define void @helper() {\ncall void @mystery()\nret void\n}\ndeclare void @mystery() convergent";
    for text in [
        calling("void", "mystery", &[]),
        kernel("call void @helper()\nret void", in_helper),
        kernel("call void asm sideeffect \"bar.sync 0;\", \"\"() convergent\nret void", ""),
    ] {
        assert_refused(&text, "k", "barrier-in-uninlinable-callee");
    }
    for text in [calling("i32", "_Z3minii", &["i32 %n", "i32 1"]), kernel("call void %out()\nret void", "")] {
        assert!(codes(&text, "k").is_empty());
    }
}

#[test]
fn unclear_queries_are_refused() {
    for text in [
        kernel("%any = call i64 @_Z12get_local_idj(i32 %n)\nret void", ""),
        kernel(
            "%x = load i64, ptr @__spirv_BuiltInGlobalInvocationId\nret void",
            "@__spirv_BuiltInGlobalInvocationId = external constant <3 x i64>",
        ),
        kernel(
            "store ptr @__acpp_cbs_local_id_x, ptr %out\nret void",
            "@__acpp_cbs_local_id_x = external global i64",
        ),
        kernel(
            "%p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n%header = load i16, ptr addrspace(4) %p\nret void",
            "declare ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()",
        ),
    ] {
        assert_refused(&text, "k", "unsupported-query");
    }
}

#[test]
fn odd_ir_is_refused() {
    let invoke = "define spir_kernel void @k() personality ptr null {\ninvoke void @f() to label %a unwind label %b\n\
                  a:\nret void\nb:\nlandingpad i32 cleanup\nret void\n}\ndeclare void @f()";
    let token = "%t = call token @llvm.call.preallocated.setup(i32 0)\nBARRIER\n\
                 call void @llvm.call.preallocated.teardown(token %t)\nret void";
    let token_functions = "declare token @llvm.call.preallocated.setup(i32)\ndeclare void @llvm.call.preallocated.teardown(token)";
    for text in [
        kernel("%c = icmp eq i32 %n, 0\nbr i1 %c, label %a, label %b\na:\nbr label %b\nb:\nbr label %a", ""),
        kernel("indirectbr ptr %out, [label %a]\na:\nret void", ""),
        kernel("callbr void asm \"\", \"!i\"() to label %a [label %b]\na:\nret void\nb:\nret void", ""),
        kernel("%a = alloca i32, i32 %n\nstore ptr %a, ptr %out\nret void", ""),
        kernel(
            "%v = load <vscale x 4 x i32>, ptr %out\nBARRIER\nstore <vscale x 4 x i32> %v, ptr %out\nret void",
            "",
        ),
        kernel(token, token_functions),
        invoke.into(),
        "define ptx_kernel i32 @k() {\nret i32 0\n}".into(),
        "define ptx_kernel void @k(ptr byval(i32) %p) {\nstore i32 1, ptr %p\nret void\n}".into(),
    ] {
        assert_refused(&text, "k", "unsupported-ir");
    }
}

/// A body whose `barriers` all lead to one block of `length` instructions.
fn sharing(barriers: usize, length: usize) -> String {
    let cases: String = (0..barriers).map(|i| format!("i32 {i}, label %b{i} ")).collect();
    let arms: String = (0..barriers).map(|i| format!("b{i}:\nBARRIER\nbr label %shared\n")).collect();
    let shared = "store i32 0, ptr %out\n".repeat(length);
    format!("switch i32 %n, label %shared [{cases}]\n{arms}shared:\n{shared}ret void")
}

#[test]
fn growth_is_capped() {
    assert_refused(&kernel(&sharing(500, 2000), ""), "k", "too-large");
}

#[test]
fn the_kernels_of_a_module_share_the_room() {
    let is_refused = |convention: &str| {
        let others: String =
            (0..1000).map(|i| format!("define {convention} void @k{i}() {{ ret void }}\n")).collect();
        codes(&kernel(&sharing(20, 300), &others), "k") == ["too-large"]
    };
    assert!(is_refused("spir_kernel") && !is_refused("spir_func"));
}

#[test]
fn a_barrier_is_refused_only_if_the_ids_prove_that_it_diverges() {
    let guarded = |bound: &str| {
        let body = format!(
            "%n64 = zext i32 %n to i64\n%c = icmp ult i64 %id, {bound}\nbr i1 %c, label %sync, label %done\n\
             sync:\nBARRIER\nbr label %done\ndone:\nret void"
        );
        codes(&kernel(&body, ""), "k")
    };
    assert_eq!(guarded("4"), ["divergent-barrier"]);
    assert_eq!(guarded("8"), ["barrier-may-diverge"]);
    assert_eq!(guarded("%n64"), ["barrier-may-diverge"]);
}

#[test]
fn an_alloca_in_a_loop_is_refused_only_if_its_address_is_kept() {
    let body = |read: &str| {
        format!(
            "br label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]\n{read}
            %next = add i32 %i, 1\n%more = icmp ult i32 %next, 3\nbr i1 %more, label %loop, label %exit\nexit:\nret void"
        )
    };
    let fresh = "%a = alloca [2 x i32]\n%b = getelementptr i32, ptr %a, i64 1\nstore i32 %i, ptr %b\nBARRIER";
    let list = body(&format!(
        "%last = phi ptr [%out, %entry], [%b, %loop]\n{fresh}\n%v = load volatile i32, ptr %last"
    ));
    assert_refused(&kernel(&list, ""), "k", "unsupported-ir");
    let helper = format!("define void @list(ptr %out) {{\nentry:\n{list}\n}}");
    assert_refused(&kernel("call void @list(ptr %out)\nret void", &helper), "k", "unsupported-ir");
    assert!(codes(&kernel(&body(fresh), ""), "k").is_empty());
    // A callee's allocas end with each call.
    let helper =
        format!("define void @once(i32 %i, ptr %out) {{\n{fresh}\nstore ptr %a, ptr %out\nret void\n}}");
    assert!(codes(&kernel(&body("call void @once(i32 %i, ptr %out)"), &helper), "k").is_empty());
}
