//! A bug report on the function on view, in Markdown. All that a user wrote stands in code blocks, where it
//! stays text.

use oword::check::Verdict;
use oword::link;

use crate::lessons;
use crate::state::State;
use crate::views::sign_of;

pub fn markdown(state: &State, excerpt: &str, link: &str) -> String {
    let setup = &state.setup;
    let (subject, check) = match state.own_check() {
        Some(own) => ("this version of the function", own.value.as_ref().and_then(|it| it.as_ref().ok())),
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
    section("Check", "text", &check.map(ToString::to_string).unwrap_or_default());
    section("Note", "text", &format!("{}\n{}", setup.title, setup.note));
    if state.own_check().is_some() {
        section("To reproduce", "sh", "oword check in.ll out.ll");
        section("in.ll", "llvm", excerpt);
        section("out.ll", "llvm", &setup.after);
    } else {
        section("To reproduce with LLVM", "sh", &llvm_commands(state));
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

/// How to run the real pass, for each that changed the function in imitation of one of LLVM's.
fn llvm_commands(state: &State) -> String {
    let mut commands = String::new();
    for (row, stage) in state.stages_on_view() {
        let imitates = state.setup.passes[row].knobs.get("rules").is_some_and(|rules| rules == "upstream");
        if let Some(command) = lessons::llvm_command(&stage.pass).filter(|_| imitates && stage.changed) {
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
