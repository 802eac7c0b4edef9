//! `mve-gather-scatter` against LLVM's pass, an emulated Cortex-M55 and the interpreter.

mod checked;
mod edges;
mod from_c;
mod generated;
mod generator;
mod intrinsics;
mod pictures;
mod recorded;

use oword::passes::Remark;
use oword_tests::{explain, fixture, module, tool, transform};
use serde_json::{Value, json};

const SAFE: &str = "mve-gather-scatter";
const UPSTREAM: &str = "mve-gather-scatter<rules=upstream>";
const EMULATOR: &[&str] = &["qemu-system-arm", "llc-22", "llvm-mc-22", "ld.lld-22"];

/// What LLVM's own pass makes of `text`, unless it crashes or its output is invalid.
fn llvm_lowering(text: &str) -> Option<String> {
    let args = [
        "-mtriple=thumbv8.1m.main-none-none-eabi",
        "-mattr=+mve.fp",
        "--arm-mve-gather-scatter-lowering",
        "-S",
        "--disable-symbolication",
    ];
    let lowered = tool("opt-22", &args, text);
    let output = String::from_utf8_lossy(&lowered.stdout).into_owned();
    let reads_back = || tool("opt-22", &["-disable-output"], &output).status.success();
    (lowered.status.success() && reads_back()).then_some(output)
}

/// The result of `@main` on a Cortex-M55, in hexadecimal.
fn emulate(text: &str) -> String {
    let script = fixture("cases/mve-gather-scatter/run-on-qemu.sh");
    let output = tool("sh", &[script.to_str().unwrap(), "-"], text);
    let said = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    String::from_utf8_lossy(&said).trim().into()
}

/// The result of `@main` in the interpreter, as [`emulate`] prints it, or the fault.
fn interpret(text: &str) -> String {
    oword::exec::run_main(&module(text))
        .status
        .map_or_else(|fault| fault.to_string(), |result| format!("{result:08x}"))
}

/// The MVE calls of one function in `text`, and how many masked accesses it has left, as they are recorded.
fn decisions(text: &str, function: &str) -> (Value, usize) {
    let header = format!("@{function}(");
    let from_header = text.lines().skip_while(|line| !(line.starts_with("define") && line.contains(&header)));
    let body: Vec<_> =
        from_header.take_while(|&line| line != "}").filter(|line| !line.trim().starts_with(';')).collect();
    assert!(!body.is_empty(), "@{function} is missing");
    let intrinsic = |line: &&str| {
        let (name, arguments) = line[line.find("llvm.arm.mve.")?..].split_once('(')?;
        let mut depth = 0;
        let outside_brackets = arguments.split(|c| {
            depth += i32::from("<(".contains(c)) - i32::from(">)".contains(c));
            depth == 0 && c == ',' || depth < 0
        });
        let immediates: Vec<i64> =
            outside_brackets.filter_map(|arg| arg.trim().strip_prefix("i32 ")?.parse().ok()).collect();
        Some(json!({ "name": name, "immediates": immediates }))
    };
    let is_masked =
        |line: &&&str| line.contains("@llvm.masked.gather") || line.contains("@llvm.masked.scatter");
    (body.iter().filter_map(intrinsic).collect(), body.iter().filter(is_masked).count())
}

/// Runs `test` on each of `items`, half of them on a second thread.
fn for_each<T: Sync>(items: &[T], test: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        scope.spawn(|| items.iter().skip(1).step_by(2).for_each(&test));
        items.iter().step_by(2).for_each(&test);
    });
}

fn lowered(text: &str) -> String {
    transform(text, SAFE)
}

fn remarks(text: &str, passes: &str, function: &str) -> Vec<Remark> {
    explain(text, passes, function).stages.remove(0).remarks
}
