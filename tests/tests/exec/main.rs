//! The interpreter and the check.

mod against_lli;
mod against_opt;
mod coalescing;
mod one_function;
mod programs;
mod rules;
mod shared_main;

use oword::check::{Comparison, Options, compare};
use oword::ir::{GlobalKind, Module};

/// The names of the functions that `module` defines.
fn definitions(module: &Module) -> Vec<String> {
    let defined =
        module.globals().filter(|global| matches!(global.kind, GlobalKind::Function { has_body: true, .. }));
    defined.map(|global| global.name.as_str().to_owned()).collect()
}

/// Checks one function of two texts, as `oword check` does.
fn check(before: &str, after: &str, name: &str) -> Comparison {
    compare(&oword_tests::module(before), &oword_tests::module(after), name, &Options::default())
}
