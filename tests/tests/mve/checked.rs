//! The check on this pass: it passes the safe rules, and catches the published pass out.

use crate::recorded::{self, Case, function};
use crate::*;
use oword::check::{Comparison, Options, compare};
use oword::ir::Module;
use oword_tests::have;

/// Without their `@main`, so that the check must find its own inputs.
fn cases() -> Vec<Case> {
    let hide_main = |case: Case| Case { text: case.text.replace("@main(", "@program("), ..case };
    recorded::cases().into_iter().map(hide_main).collect()
}

fn comparison(before: &Module, after: &Module, name: &str) -> Comparison {
    compare(before, after, name, &Options::default())
}

fn gives_wrong_result(record: &Value) -> bool {
    record["status"] == "ok" && !record["defect"].is_null()
}

/// `@six_bytes` is misaligned from its second round on, which leaves too few defined inputs.
fn passes(name: &str, found: &Comparison) -> bool {
    if name == "six_bytes" { !found.differs() } else { found.agrees() }
}

#[test]
fn safe_output_agrees() {
    for_each(&cases(), |case| {
        let (before, after) = (module(&case.text), module(&lowered(&case.text)));
        for name in case.records.iter().map(function) {
            let found = comparison(&before, &after, name);
            assert!(passes(name, &found), "@{name} of {}: {found}", case.file);
        }
    });
}

#[test]
fn each_wrong_result_is_caught_under_upstream_rules() {
    let wrong: Vec<_> =
        cases().into_iter().filter(|case| case.records.iter().any(gives_wrong_result)).collect();
    assert_eq!(wrong.len(), 10);
    for_each(&wrong, |case| {
        let (before, after) = (module(&case.text), module(&transform(&case.text, UPSTREAM)));
        for name in case.records.iter().filter(|record| gives_wrong_result(record)).map(function) {
            let found = comparison(&before, &after, name);
            assert!(found.differs(), "@{name} of {}: {found}", case.file);
        }
    });
}

#[test]
fn the_output_of_llvm_itself_is_judged_rightly() {
    if !have(&["opt-22"]) {
        return;
    }
    let valid: Vec<_> = cases().into_iter().filter(|case| case.records[0]["status"] == "ok").collect();
    for_each(&valid.iter().step_by(3).collect::<Vec<_>>(), |case| {
        let (before, after) = (module(&case.text), module(&llvm_lowering(&case.text).unwrap()));
        for record in &case.records {
            let found = comparison(&before, &after, function(record));
            let is_right =
                if gives_wrong_result(record) { found.differs() } else { passes(function(record), &found) };
            assert!(is_right, "@{} of {}: {found}", function(record), case.file);
        }
    });
}

#[test]
fn generated_kernels_agree() {
    let seeds = &generated::seeds()[..200];
    let text = generated::module_of(seeds);
    let (before, after) = (module(&text), module(&lowered(&text)));
    for_each(seeds, |seed| {
        let found = comparison(&before, &after, &format!("k{seed}"));
        assert!(found.agrees(), "{found}\n{}", generator::kernel(*seed));
    });
}
