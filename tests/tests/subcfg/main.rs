//! Sub-CFG formation, and running kernels as work-groups.

mod check;
mod corpus;
mod decisions;
mod generate;
mod host;
mod interpreter;
mod property;
mod refusals;

use oword::passes::subcfg::KernelPicture;
use oword::passes::{Picture, Remark};
use oword_tests::{explain, fixture, read, records};
use serde_json::Value as Json;

const PASS: &str = "subcfg-formation";

/// A recorded case.
struct Case {
    record: Json,
    function: String,
    text: String,
}

fn cases() -> Vec<Case> {
    let case = |record: Json| Case {
        function: record["function"].as_str().unwrap().into(),
        text: read(fixture(&format!("cases/{PASS}/{}", record["file"].as_str().unwrap()))),
        record,
    };
    records(PASS).into_iter().map(case).collect()
}

fn remarks(text: &str, function: &str) -> Vec<Remark> {
    explain(text, PASS, function).stages.remove(0).remarks
}

fn codes(text: &str, function: &str) -> Vec<String> {
    remarks(text, function).into_iter().filter_map(|remark| remark.code).collect()
}

fn picture(text: &str, passes: &str, function: &str) -> KernelPicture {
    let stage = explain(text, passes, function).stages.remove(0);
    match stage.pictures.into_iter().next() {
        Some(Picture::Kernel(picture)) => picture,
        _ => panic!("@{function} has no picture: {:?}", stage.remarks),
    }
}

/// Tests each of `items`, on two threads.
fn on_two_threads<T: Sync>(items: &[T], test: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for first in 0..2 {
            let test = &test;
            scope.spawn(move || items.iter().skip(first).step_by(2).for_each(test));
        }
    });
}

/// An OpenCL kernel `@k(ptr %out, i32 %n)` in which `%id` is the local id, followed by `rest`.
fn kernel(body: &str, rest: &str) -> String {
    let body = body.replace("BARRIER", "call void @_Z7barrierj(i32 1)");
    let rest = rest.replace("BARRIER", "call void @_Z7barrierj(i32 1)");
    format!(
        "define spir_kernel void @k(ptr %out, i32 %n) {{\nentry:\n%id = call i64 @_Z12get_local_idj(i32 0)\n{body}\n}}\n\
         declare i64 @_Z12get_local_idj(i32)\ndeclare void @_Z7barrierj(i32) convergent\n{rest}\n"
    )
}
