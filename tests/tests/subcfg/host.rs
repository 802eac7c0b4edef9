//! The recorded runs of the output under LLVM, through a driver that retargets it to this machine.

use super::{Case, Json, PASS, cases, on_two_threads};
use oword_tests::{assert_verifies, have, tool_text, transform};

#[test]
fn the_output_verifies_and_runs_under_lli_before_and_after_optimisation() {
    if !have(&["opt-22", "lli-22"]) {
        return;
    }
    let transformed: Vec<_> = cases().into_iter().filter(|case| case.record["refuse"].is_null()).collect();
    on_two_threads(&transformed, |case| {
        let output = transform(&case.text, PASS);
        assert_verifies("opt-22", &output, &case.function);
        let (driver, expected) = driver(case);
        let program = retarget(&output) + &driver;
        assert_eq!(tool_text("lli-22", &["-O0"], &program), expected, "{}", case.function);
        let optimised = tool_text("opt-22", &["-O2", "-S"], &program);
        assert_eq!(tool_text("lli-22", &["-O0"], &optimised), expected, "{} after -O2", case.function);
    });
}

/// Takes out all that is particular to a GPU, and the declarations that the driver defines.
fn retarget(output: &str) -> String {
    let is_dropped = |line: &str| {
        line.starts_with("target ")
            || line.starts_with("@__acpp_cbs_")
            || line.starts_with("declare")
                && ["nvvm", "amdgcn", "lifetime"].iter().any(|name| line.contains(name))
    };
    let mut text: String =
        output.lines().filter(|line| !is_dropped(line)).map(|line| format!("{line}\n")).collect();
    // The twin of an OpenCL kernel still calls the built-ins, and nothing calls it.
    while let Some(start) = text.find("define dso_local spir_func void @__clang_ocl_kern_imp_") {
        let end = start + text[start..].find("\n}").unwrap() + 2;
        text.replace_range(start..end, "");
    }
    for space in 1..=5 {
        text =
            text.replace(&format!(", addrspace({space})"), "").replace(&format!(" addrspace({space})"), "");
    }
    text.replace("addrspacecast", "bitcast")
        // Helpers that were inlined are still there, uncalled.
        .replace(
            "declare void @__acpp_cbs_barrier() convergent",
            "define void @__acpp_cbs_barrier() { unreachable }",
        )
        .replace(" syncscope(\"workgroup\")", "")
        .replace("\"target-", "\"was-target-")
        .replace("external dso_local global [0 x i32]", "global [64 x i32] zeroinitializer")
}

/// A `@main` that makes each run that does not diverge and prints its buffers, and what it should print.
fn driver(case: &Case) -> (String, String) {
    let mut globals = String::from(
        "@local = global [64 x i32] zeroinitializer\n@__acpp_cbs_sscp_dynamic_local_memory = global ptr @local\n\
         @format = constant [6 x i8] c\"%lld \\00\"\ndeclare i32 @printf(ptr, ...)\n",
    );
    let axes = |field| [(field, 0, "x"), (field, 1, "y"), (field, 2, "z")];
    let launch = ["local_size", "group_id", "num_groups"].map(axes).concat();
    for (field, _, axis) in &launch {
        globals += &format!("@__acpp_cbs_{field}_{axis} = global i64 0\n");
    }
    for (ty, widen) in [("i8", "sext"), ("i32", "sext"), ("i64", "bitcast"), ("float", "fptosi")] {
        globals += &format!(
            "define void @print.{ty}(ptr %p, i64 %n) noinline {{\nentry:\nbr label %loop\nloop:\n\
             %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%at = getelementptr {ty}, ptr %p, i64 %i\n\
             %v = load {ty}, ptr %at\n%wide = {widen} {ty} %v to i64\ncall i32 (ptr, ...) @printf(ptr @format, i64 %wide)\n\
             %next = add i64 %i, 1\n%more = icmp ult i64 %next, %n\nbr i1 %more, label %loop, label %done\ndone:\nret void\n}}\n"
        );
    }

    let (mut main, mut expected) = (String::new(), String::new());
    let runs = case.record["runs"].as_array().unwrap().iter().filter(|run| run["expected"] != "divergent");
    for (number, run) in runs.enumerate() {
        for &(field, index, axis) in &launch {
            main += &format!("store i64 {}, ptr @__acpp_cbs_{field}_{axis}\n", run[field][index]);
        }
        let (mut args, mut prints) = (Vec::new(), String::new());
        for arg in run["args"].as_array().unwrap() {
            let Some(ty) = arg["buffer"].as_str() else {
                args.push(format!("{} {}", arg["scalar"].as_str().unwrap(), arg["value"]));
                continue;
            };
            let (name, data) = (arg["name"].as_str().unwrap(), numbers(&arg["data"]));
            let fraction = if ty == "float" { ".0" } else { "" };
            let elements: Vec<_> = data.iter().map(|value| format!("{ty} {value}{fraction}")).collect();
            globals += &format!(
                "@run{number}.{name} = global [{} x {ty}] [{}], align 16\n",
                data.len(),
                elements.join(", ")
            );
            args.push(format!("ptr @run{number}.{name}"));
            prints += &format!("call void @print.{ty}(ptr @run{number}.{name}, i64 {})\n", data.len());
            let after = run["expected"].get(name).map_or(data, numbers);
            expected.extend(after.iter().map(|value| format!("{value} ")));
        }
        main += &format!("call void @{}({}) noinline\n{prints}", case.function, args.join(", "));
    }
    (format!("{globals}define i32 @main() {{\n{main}ret i32 0\n}}\n"), expected)
}

/// The records' floats are whole numbers too.
pub fn numbers(list: &Json) -> Vec<i64> {
    list.as_array().unwrap().iter().map(|number| number.as_i64().expect("a whole number")).collect()
}
