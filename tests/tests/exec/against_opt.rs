//! The check on real rewrites, which it must accept, and on mutants, which it must catch.

use crate::{check, definitions};
use oword::check::{Options, Verdict, compare};
use oword::report::check_modules;
use oword_tests::{fixture, have, module, read, tool, tool_text};

const PASSES: &str = "-passes=sroa,instcombine<no-verify-fixpoint>,simplifycfg,gvn";
const MAX_STEPS: u32 = 20_000;
const MUTANTS_EACH: usize = 3;

/// The name and the unoptimised text of each program that takes at most `MAX_STEPS`.
fn programs() -> Vec<(String, String)> {
    let table = read(fixture("corpus/programs/expected.tsv"));
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let quick = rows.filter(|row| row[2].parse::<u32>().unwrap() <= MAX_STEPS);
    // `optnone` would make `opt` skip every function.
    quick
        .map(|row| {
            (
                row[0].to_owned(),
                read(fixture(&format!("corpus/programs/{}.O0.ll", row[0]))).replace(" optnone", ""),
            )
        })
        .collect()
}

#[test]
fn what_opt_makes_of_the_short_programs_agrees() {
    if !have(&["opt-22"]) {
        return;
    }
    let (mut agreed, mut all) = (0, 0);
    for (name, text) in programs() {
        let (before, after) = (module(&text), module(&tool_text("opt-22", &["-S", PASSES], &text)));
        for function in definitions(&before) {
            let comparison = compare(&before, &after, &function, &Options::default());
            assert!(!comparison.differs(), "{name} @{function}: {comparison}");
            (agreed, all) = (agreed + usize::from(comparison.agrees()), all + 1);
            if !comparison.agrees() {
                println!("{name} @{function}: {comparison}");
            }
        }
    }
    println!("{agreed} of {all} functions agreed");
    assert!(all > 20 && agreed * 100 >= all * 80);
}

#[rustfmt::skip]
const OPERATORS: [(&str, &str); 20] = [
    ("add", "sub"), ("sub", "add"), ("mul", "add"), ("sdiv", "srem"), ("udiv", "urem"), ("srem", "sdiv"), ("urem", "udiv"),
    ("and", "or"), ("xor", "and"), ("lshr", "ashr"), ("ashr", "lshr"), ("fadd", "fsub"), ("fmul", "fdiv"), ("sext", "zext"),
    ("eq", "ne"), ("ne", "eq"), ("slt", "sle"), ("sgt", "sge"), ("ult", "ule"), ("olt", "ogt"),
];

/// Each way to change one operator or one integer constant in an instruction.
fn mutations(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split(' ').collect();
    let is_fixed = !line.starts_with("  ")
        || line.starts_with("   ")
        || line.contains("alloca")
        || line.contains("@llvm.lifetime");
    let mutate = |at: usize| {
        let (word, tail) = words[at].split_at(words[at].trim_end_matches([',', ')']).len());
        let number =
            word.parse::<i64>().ok().filter(|_| words[at - 1] != "align" && words.get(at + 1) != Some(&"x"));
        let operator = OPERATORS.iter().find(|(old, _)| *old == word).map(|(_, new)| new.to_string());
        let new = operator.or(number.map(|number| number.wrapping_add(1).to_string()))? + tail;
        Some([&words[..at], &[&new[..]], &words[at + 1..]].concat().join(" "))
    };
    (1..words.len()).filter(|_| !is_fixed).filter_map(mutate).collect()
}

#[test]
fn mutants_of_the_short_programs_are_caught() {
    if !have(&["opt-22", "lli-22", "timeout"]) {
        return;
    }
    let mut random = fastrand::Rng::with_seed(4);
    let behaviour = |text: &str| {
        let output = tool("timeout", &["2", "lli-22"], text);
        (output.status.code(), output.stdout)
    };
    let (mut caught, mut all) = (0, 0);
    for (name, before) in programs() {
        let (expected, optimised) = (behaviour(&before), tool_text("opt-22", &["-S", PASSES], &before));
        let lines: Vec<&str> = optimised.lines().collect();
        let mut candidates: Vec<_> = (0..lines.len())
            .flat_map(|at| mutations(lines[at]).into_iter().map(move |line| (at, line)))
            .collect();
        random.shuffle(&mut candidates);
        let mutants = candidates.iter().map(|(at, line)| {
            (*at, line, [&lines[..*at], &[&line[..]], &lines[at + 1..]].concat().join("\n"))
        });
        let is_valid = |text: &str| tool("opt-22", &["-disable-output"], text).status.success();
        for (at, line, mutant) in mutants
            .filter(|(.., mutant)| is_valid(mutant) && behaviour(mutant) != expected)
            .take(MUTANTS_EACH)
        {
            let header = lines[..at].iter().rfind(|line| line.starts_with("define")).unwrap();
            let comparison =
                check(&before, &mutant, header.split_once('@').unwrap().1.split_once('(').unwrap().0);
            (caught, all) = (caught + usize::from(comparison.differs()), all + 1);
            if !comparison.differs() {
                println!("{name}: `{}` became `{}`: {comparison}", lines[at].trim(), line.trim());
            }
        }
    }
    println!("{caught} of {all} mutants were caught");
    assert!(all > 20 && caught * 100 >= all * 90);
}

/// These passes look past one function, or move what a callee writes.
#[test]
fn what_whole_module_passes_make_of_a_library_never_differs() {
    if !have(&["opt-22"]) {
        return;
    }
    let text = read(fixture("check/library.ll"));
    for passes in ["ipsccp", "globalopt", "memcpyopt", "attributor", "default<O2>"] {
        let after = tool_text("opt-22", &["-S", &format!("-passes={passes}")], &text);
        let checks = check_modules(&module(&text), &module(&after), None);
        assert!(checks.iter().any(|check| check.comparison.verdict != Verdict::Unchanged), "{passes}");
        for check in checks {
            assert!(!check.comparison.differs(), "{passes} @{}: {}", check.name, check.comparison);
        }
    }
}
