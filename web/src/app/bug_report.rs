//! A bug report on the function on view, in Markdown. All that a user wrote stands in code blocks, where it
//! stays text.

use oword::check::{Comparison, Verdict};
use oword::link::{self, Pass};

use crate::lessons;
use crate::state::State;
use crate::views::sign_of;

pub fn markdown(state: &State, excerpt: &str, link: &str) -> String {
    let setup = &state.setup;
    let (subject, check) = match state.own_check() {
        Some(own) => ("out.ll in place of in.ll", own.value.as_ref().and_then(|it| it.as_ref().ok())),
        None => ("these passes", state.check(state.judged_row()).and_then(|it| it.value.as_ref())),
    };
    let mut report = match check.map(|check| &check.verdict) {
        Some(Verdict::Differs(_)) => format!("## Wrong code: the result changes with {subject}\n"),
        _ => format!("## What happens with {subject}\n"),
    };
    let mut section = |heading: &str, language: &str, body: &str| {
        let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        if !body.trim().is_empty() {
            report +=
                &format!("\n### {heading}\n\n{fence}{language}\n{}\n{fence}\n", body.trim_matches('\n'));
        }
    };
    section("Check", "text", &check.map(finding).unwrap_or_default());
    section("Note", "text", &format!("{}\n{}", setup.title, setup.note));
    if state.own_check().is_some() {
        section("To reproduce", "sh", "oword check in.ll out.ll");
        section("If out.ll came from LLVM, to make it again", "sh", &llvm_commands(state, |_| true));
        section("in.ll", "llvm", excerpt);
        section("out.ll", "llvm", &setup.after);
    } else {
        let imitates = |pass: &Pass| pass.knobs.get("rules").is_some_and(|rules| rules == "upstream");
        section("To reproduce with LLVM", "sh", &llvm_commands(state, imitates));
        section(
            "To reproduce",
            "sh",
            &format!("oword in.ll --check --passes '{}'", link::spec(&setup.passes)),
        );
        section("Remarks", "text", &remarks(state));
        section("in.ll", "llvm", excerpt);
        section("Changes by oword's passes", "diff", &diff(state));
    }
    report + &format!("\n[Open this in oword]({link})\n")
}

/// A counterexample gets a line for each fact, since a code block does not wrap.
fn finding(check: &Comparison) -> String {
    let Verdict::Differs(example) = &check.verdict else { return check.to_string() };
    let mut lines = "The result differs on this input:\n".to_owned();
    for binding in example.arguments.iter().chain(&example.memory) {
        lines += &format!("  {binding}\n");
    }
    for sentence in &example.surroundings {
        lines += &format!("Also:     {sentence}\n");
    }
    lines += &format!("Before:   {}\nAfter:    {}\n", example.before, example.after);
    if let Some(culprit) = &example.culprit {
        lines += &format!("At fault: `{}` in @{}\n", culprit.text, culprit.function);
    }
    lines
}

/// How to run the real pass, for each `wanted` one that LLVM has and that changed the function.
fn llvm_commands(state: &State, wanted: fn(&Pass) -> bool) -> String {
    let mut commands = String::new();
    for (row, stage) in state.stages_on_view() {
        let applies = stage.changed && wanted(&state.setup.passes[row]);
        if let Some(command) = lessons::llvm_command(&stage.pass).filter(|_| applies) {
            commands += &format!("{command}\noword check in.ll out.ll\n");
        }
    }
    commands
}

fn remarks(state: &State) -> String {
    let mut lines = String::new();
    for (_, stage) in state.stages_on_view() {
        for remark in &stage.remarks {
            let code = remark.code.as_ref().map(|code| format!(" [{code}]")).unwrap_or_default();
            lines += &format!("{} ({}): {}{code}\n", stage.pass, remark.kind, remark.text);
        }
    }
    lines
}

fn diff(state: &State) -> String {
    let rows = state.function().into_iter().flat_map(|function| &function.diff);
    rows.map(|row| format!("{}{}\n", sign_of(row.change), row.text)).collect()
}
