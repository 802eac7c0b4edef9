//! Measures oword side by side with LLVM, and prints Markdown tables for `docs/performance.md`.

mod inputs;
mod scaling;
mod timing;

use anyhow::{Context, Result};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::site::{self, Profile};
use crate::{checks, root, step};
use inputs::Inputs;
use timing::{Program, side_by_side};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// The command against `opt-22`
    Command,
    /// The interpreter against `lli-22 -force-interpreter`
    Run,
    /// Each pass and each form of output
    Features,
    /// Ten times the input
    Scaling,
    /// The page and the JavaScript API
    Page,
}

/// Without `parts`, all of them.
pub fn run(sh: &Shell, parts: &[Part]) -> Result<()> {
    step("Building the command");
    cmd!(sh, "cargo build --locked --release").run()?;
    let inputs = Inputs::new(sh)?;
    // Always in this order: building the page raises our peak memory, which a child's starts at.
    for part in Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part)) {
        match part {
            Part::Command => command(&inputs)?,
            Part::Run => interpreter(&inputs)?,
            Part::Features => features(&inputs)?,
            Part::Scaling => scaling::run(&inputs)?,
            Part::Page => page(sh, &inputs)?,
        }
    }
    Ok(())
}

fn oword(arguments: &[&str]) -> Program {
    Program::new(root().join("target/release/oword"), arguments)
}

fn opt(file: &str) -> Program {
    Program::new("opt-22", &["-S", "-passes=verify", file])
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn compare(what: &str, ours: Program, theirs: Program) -> Result<()> {
    let [ours, theirs] = side_by_side([ours, theirs])?;
    println!("| {what} | {ours} | {theirs} | {:.1}x |", theirs.milliseconds / ours.milliseconds);
    Ok(())
}

fn command(inputs: &Inputs) -> Result<()> {
    heading(&["Input", "Lines", "oword", "`opt-22`", "Faster by"]);
    let usual = ["lesson", "cpp-O0", "cpp-O2", "cpp-g", "rust", "one-function"];
    // Ten times the build with debug information would pass the limit of 64 MB.
    for name in usual.into_iter().chain(["cpp-O0-x10", "cpp-O2-x10", "rust-x10"]) {
        let file = inputs.get(name)?;
        compare(&format!("{name} | {}", inputs.lines(&file)?), oword(&[&file]), opt(&file))?;
    }
    let file = inputs.get("mve-kernels")?;
    let lowering = [
        "-mtriple=thumbv8.1m.main-none-none-eabi",
        "-mattr=+mve.fp",
        "--arm-mve-gather-scatter-lowering",
        "-S",
        &file,
    ];
    let what = format!("mve-kernels, that pass alone | {}", inputs.lines(&file)?);
    compare(&what, oword(&[&file, "--passes", "mve-gather-scatter"]), Program::new("opt-22", &lowering))
}

fn interpreter(inputs: &Inputs) -> Result<()> {
    heading(&["Program", "`oword run`", "`lli-22 -force-interpreter`", "Faster by"]);
    for name in
        ["workload-O0", "workload-O1", "recursion.O0", "nbody.O0", "matrix.O0", "heap_tree.O0", "int64.O0"]
    {
        let file = inputs.get(name)?;
        let (ours, theirs) = (oword(&["run", &file]), Program::new("lli-22", &["-force-interpreter", &file]));
        if ours.result()? == theirs.result()? {
            compare(name, ours.with_any_status(), theirs.with_any_status())?;
        } else {
            println!("| {name} | | gives another result | |");
        }
    }
    Ok(())
}

fn features(inputs: &Inputs) -> Result<()> {
    heading(&["Options", "lesson", "cpp-O0", "cpp-O2"]);
    let listing = String::from_utf8(oword(&["passes"]).result()?.1)?;
    let passes = listing.lines().filter_map(|line| Some(["--passes", line.split_once(" (o")?.0]));
    let forms = ["diff", "remarks", "json", "link"].map(|form| ["--emit", form]);
    let files = [inputs.get("lesson")?, inputs.get("cpp-O0")?, inputs.get("cpp-O2")?];
    for [option, value] in
        [["--passes", ""]].into_iter().chain(passes).chain(forms).chain([["--check", "--reprint"]])
    {
        let times = side_by_side(files.each_ref().map(|file| oword(&[file, option, value])))?;
        println!(
            "| `{option} {}` | {} |",
            if value.is_empty() { "''" } else { value },
            times.map(|time| time.to_string()).join(" | ")
        );
    }
    Ok(())
}

fn page(sh: &Shell, inputs: &Inputs) -> Result<()> {
    let files = [inputs.get("lesson")?, inputs.get("cpp-O0")?, inputs.get("cpp-g")?];
    let results = root().join("target/bench/page.tsv");
    sh.remove_path(&results)?;
    site::build(sh, Profile::Release)?;
    let specs = sh.push_env("OWORD_SPECS", root().join("tests/bench"));
    checks::browser(sh, Profile::Release, &["--workers=1".into()])?;
    drop(specs);

    heading(&["In the page", "Takes", "Native `opt-22` on that input", "Sooner by"]);
    for line in sh.read_file(results)?.lines() {
        let (what, milliseconds) = line.split_once('\t').context("a line has a name and a time")?;
        let (ours, input) = (milliseconds.parse::<f64>()?, what.rsplit(' ').next().unwrap_or_default());
        let [theirs] = side_by_side([opt(&inputs.get(input)?)])?;
        println!(
            "| {what} | {ours:.1} ms | {:.1} ms | {:.1}x |",
            theirs.milliseconds,
            theirs.milliseconds / ours
        );
    }
    println!();
    Ok(cmd!(sh, "node tests/bench/api.mjs {files...}").quiet().run()?)
}
