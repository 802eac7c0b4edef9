//! Real kernels: the corpora, and sources that clang compiles afresh.

use super::check::{assert_agreed, check};
use super::{PASS, codes, on_two_threads};
use oword::analysis::kernel::Marking;
use oword::ir::Dialect;
use oword_tests::{
    assert_verifies, fixture, have, ll_files, module, public_corpus, read, tool, tool_text, transform,
};

fn kernels(text: &str) -> Vec<String> {
    let module = module(text);
    let signatures = module.globals().filter_map(|global| global.as_signature());
    let kernels = signatures.filter(|signature| Marking::of(&module, signature).is_some());
    kernels.map(|kernel| kernel.name.as_str().to_owned()).filter(|name| module.body(name).is_some()).collect()
}

#[test]
fn each_kernel_of_the_corpora_is_refused_or_gives_valid_output() {
    if !have(&["opt-22", "opt-14"]) {
        return;
    }
    let folders = [Some(fixture("corpus/compilers")), public_corpus()];
    let mut transformed = 0;
    for path in folders.into_iter().flatten().flat_map(ll_files) {
        let text = read(&path);
        if !["_kernel ", "!\"kernel\""].iter().any(|marking| text.contains(marking)) {
            continue;
        }
        let output = transform(&text, PASS);
        let refused = kernels(&output);
        assert!(refused.iter().all(|kernel| codes(&text, kernel).len() == 1), "{}", path.display());
        transformed += kernels(&text).len() - refused.len();
        // LLVM 22 reads typed pointers as opaque ones, so it would miss a wrong pointee.
        let is_typed = module(&text).declarations().dialect == Dialect::TypedPointers;
        let mut judges = ["opt-14", "opt-22"].into_iter().skip(if is_typed { 0 } else { 1 });
        if let Some(opt) = judges.find(|opt| tool(opt, &["-disable-output"], &text).status.success()) {
            assert_verifies(opt, &output, &path.display().to_string());
        }
    }
    assert!(transformed >= 4);
}

#[test]
fn fresh_kernels_work_as_clang_emits_them() {
    if !have(&["clang-22", "opt-22"]) {
        return;
    }
    let cuda = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 -nogpuinc -nogpulib";
    let hip = "-x hip --cuda-device-only --offload-arch=gfx90a -nogpuinc -nogpulib";
    let builds = [
        ("kernels.cl", "--target=spir64 -cl-std=CL2.0", "-O0 -g"),
        ("kernels.cl", "--target=spir64 -cl-std=CL2.0", "-O2"),
        ("kernels.cl", "--target=spir -cl-std=CL2.0", "-O2 -g"),
        ("kernels.cl", "--target=amdgcn-amd-amdhsa -cl-std=CL2.0 -nogpulib", "-O0"),
        ("kernels.cu", cuda, "-O0"),
        ("kernels.cu", cuda, "-O2 -g"),
        ("kernels.cu", hip, "-O0 -g"),
        ("kernels.cu", hip, "-O2"),
    ];
    on_two_threads(&builds, |(source, target, level)| {
        let what = format!("{target} {level} -S -emit-llvm -o -");
        let source = fixture(&format!("tests/subcfg/kernels/{source}"));
        let args: Vec<_> = what.split(' ').chain(source.to_str()).collect();
        let text = tool_text("clang-22", &args, "");
        let output = transform(&text, PASS);
        assert_verifies("opt-22", &output, &what);
        assert!(kernels(&text).len() >= 5);
        for kernel in kernels(&text) {
            let codes = codes(&text, &kernel);
            // HIP's barrier comes with a fence that acquires, so a loaded loop bound is varying.
            let may_warn = *target == hip && kernel == "endless_loop";
            assert!(
                codes.iter().all(|code| may_warn && code == "barrier-may-diverge"),
                "@{kernel} with {what}: {codes:?}"
            );
            if kernel != "never_returns" {
                assert_agreed(check(&text, &output, &kernel), &format!("@{kernel} with {what}"));
            }
        }
    });
}
