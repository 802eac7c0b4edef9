//! Control flow: its analyses, the loop and switch passes, and the passes that tidy up around them.

mod corpus;
mod counters;
mod generated;
mod graphs;
mod switches;
mod tidying;
mod unrolling;

use oword::analysis::trips::{Unknown, trips};
use oword::analysis::{cfg::Cfg, dominators::Dominators, loops::Loops};
use oword::check::{Comparison, Options, compare};
use oword::ir::Function;
use oword::passes::Remark;
use oword_tests::{explain, module, tool_text};
use std::sync::Arc;

fn body(text: &str, name: &str) -> Arc<Function> {
    module(text).body(name).expect("the function is defined and valid")
}

fn loop_count(text: &str, name: &str) -> usize {
    Loops::of(&body(text, name)).outermost_first().len()
}

/// The trips of the first loop.
fn trip_count(text: &str, name: &str) -> Result<u64, Unknown> {
    let f = body(text, name);
    let (cfg, loops) = (Cfg::new(&f), Loops::of(&f));
    let counted = trips(&f, &cfg, &Dominators::new(&cfg), &loops, loops.outermost_first().next().unwrap());
    counted.map(|trips| trips.count.try_into().unwrap()).map_err(|tests| tests[0].1)
}

fn check(before: &str, after: &str, name: &str) -> Comparison {
    compare(&module(before), &module(after), name, &Options::default())
}

/// The remarks of the last of `passes`.
fn remarks(text: &str, passes: &str, name: &str) -> Vec<Remark> {
    explain(text, passes, name).stages.pop().unwrap().remarks
}

/// All 32 bits of what `@main` returns under `lli-22`.
fn main_result(text: &str) -> i64 {
    let driver = r#"
        @result.format = private constant [3 x i8] c"%d\00"
        declare i32 @printf(ptr, ...)
        define i32 @print_result() {
          %result = call i32 @main()
          call i32 (ptr, ...) @printf(ptr @result.format, i32 %result)
          ret i32 0
        }"#;
    let portable: Vec<_> = text.lines().filter(|line| !line.starts_with("target ")).collect();
    let program = portable.join("\n").replace("spir_func ", "") + driver;
    tool_text("lli-22", &["-O0", "-entry-function=print_result"], &program).parse().unwrap()
}
