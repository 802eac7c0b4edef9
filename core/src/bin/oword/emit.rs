//! The forms of output.

use crate::input::Input;
use itertools::Itertools;
use oword::diagnostic::Diagnostic;
use oword::link::{self, Link, Setup};
use oword::passes::{PASSES, Pipeline, Remark, Values};
use oword::report::{Change, FunctionCheck, FunctionReport, Origin, Place, Row};
use std::borrow::Cow;

/// The unchanged lines that a diff shows around each change.
const CONTEXT: usize = 3;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Emit {
    /// The module after the passes
    #[default]
    Ir,
    /// What changed in each function
    Diff,
    /// Each decision of each pass, with its cause
    Remarks,
    /// Stages, remarks, diffs and the data behind the pictures
    Json,
    /// The fragment of a permalink
    Link,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    diagnostics: Vec<Diagnostic<Place>>,
    functions: Vec<FunctionReport>,
    checks: Option<&'a [FunctionCheck]>,
    output: String,
}

impl Emit {
    /// The output, in pieces.
    pub fn render<'i>(
        self,
        input: &'i mut Input,
        checks: Option<&[FunctionCheck]>,
    ) -> Result<Vec<Cow<'i, str>>, String> {
        let Input { session, request, .. } = input;
        let text: String = match self {
            Emit::Ir => return input.session.output_in_pieces(&input.request),
            Emit::Diff => session.report_all(request)?.iter().map(diff).collect(),
            Emit::Remarks => {
                session.report_all(request)?.iter().map(|function| remarks(input, function)).collect()
            }
            Emit::Json => {
                let (diagnostics, functions) = (session.diagnostics(request)?, session.report_all(request)?);
                let json = Json { diagnostics, functions, checks, output: session.output(request)? };
                serde_json::to_string(&json).map_err(|error| error.to_string())? + "\n"
            }
            Emit::Link => {
                let pipeline = request.passes.as_deref().map_or(Ok(Pipeline::default()), str::parse)?;
                let setup = Setup {
                    passes: link_passes(&pipeline),
                    dump: request.dump,
                    group_size: request.group_size,
                    ..Setup::default()
                };
                Link { text: session.text().into(), setup }.encode() + "\n"
            }
        };
        Ok(vec![text.into()])
    }
}

fn link_passes(pipeline: &Pipeline) -> Vec<link::Pass> {
    let steps = pipeline.0.iter().map(|step| link::Pass {
        name: step.pass.name.into(),
        on: true,
        knobs: step.knobs().map(|(knob, value)| (knob.into(), value.into())).collect(),
    });
    steps.collect()
}

fn diff(function: &FunctionReport) -> String {
    let rows = &function.diff;
    let is_changed = |row: &Row| row.change != Change::Same;
    let is_shown = |at: &usize| {
        rows[at.saturating_sub(CONTEXT)..rows.len().min(at + CONTEXT + 1)].iter().any(is_changed)
    };
    let (mut text, mut next) = (String::new(), None);
    for at in (0..rows.len()).filter(is_shown) {
        if next.replace(at + 1) != Some(at) {
            text += &format!("@@ @{} @@\n", function.name);
        }
        let sign = match rows[at].change {
            Change::Same => " ",
            Change::Removed => "-",
            Change::Added => "+",
        };
        text.extend([sign, &rows[at].text, "\n"]);
    }
    text
}

fn remarks(input: &Input, function: &FunctionReport) -> String {
    let line = |pass: &str, remark: &Remark| {
        let place = remark.inst.and_then(|inst| place_of(function, inst)).unwrap_or(function.place);
        let code = remark.code.as_ref().map(|code| format!(" [{code}]")).unwrap_or_default();
        format!("{}: {pass}: {}: {}{code}\n", input.at(place), remark.kind, remark.text)
    };
    function
        .stages
        .iter()
        .flat_map(|stage| stage.remarks.iter().map(|remark| line(&stage.pass, remark)))
        .collect()
}

fn place_of(function: &FunctionReport, inst: oword::ir::Inst) -> Option<Place> {
    match &function.origins[inst.as_u32() as usize] {
        Origin::Typed(place) => Some(*place),
        Origin::Made(typed) => place_of(function, *typed.first()?),
    }
}

pub fn passes() -> String {
    let describe = PASSES.iter().map(|pass| {
        let knobs = pass.knobs.iter().map(|knob| {
            let values = if let Values::Choice(choices) = knob.values {
                choices.join("|")
            } else {
                knob.default_value()
            };
            format!("    {:<30}{}\n", format!("{}={values}", knob.name), knob.help)
        });
        let state = if pass.on_by_default { "on" } else { "off" };
        format!("{} ({state} by default)\n  {}\n{}", pass.name, pass.help, knobs.format(""))
    });
    describe.format("\n").to_string()
}
