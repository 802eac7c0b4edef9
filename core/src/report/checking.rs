//! Running and checking, which are asked for once the diff is on show.

use super::history::History;
use super::{Request, Session};
use crate::check::{self, Comparison, Options, Rehearsal, Runs};
use crate::diagnostic::Diagnostic;
use crate::ir::{GlobalKind, Module, Span};
use crate::parallel;
use itertools::Itertools;
use serde::Serialize;

/// The check of one function of a module.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FunctionCheck {
    /// Without its `@`.
    pub name: String,
    pub comparison: Comparison,
    /// If they differ, the first pass whose own change does.
    pub pass: Option<String>,
}

impl Session {
    /// Compares the function on view before and after the stage on view.
    pub fn check(&mut self, request: &Request) -> Result<Comparison, String> {
        Ok(check_stage(self.on_view(request)?, request.stage, request, None))
    }

    /// Compares each function that has no error with what the whole pipeline makes of it.
    pub fn check_all(&mut self, request: &Request) -> Result<Vec<FunctionCheck>, String> {
        let rehearsal = self.rehearsal(request)?;
        self.for_each_history(request, |session, definition, history| {
            let comparison = check_stage(history, None, request, rehearsal.as_ref());
            let mut steps = session.settings.pipeline.0.iter().enumerate().filter(|_| comparison.differs());
            let at_fault =
                steps.find(|&(stage, _)| check_stage(history, Some(stage), request, None).differs());
            FunctionCheck {
                name: definition.name().as_str().into(),
                pass: at_fault.map(|(_, step)| step.pass.name.into()),
                comparison,
            }
        })
    }

    /// For the module and what the whole pipeline makes of it, if it has a `@main`.
    fn rehearsal(&mut self, request: &Request) -> Result<Option<Rehearsal>, String> {
        self.prepare(request)?;
        if self.document().position("main").is_none() {
            return Ok(None);
        }
        let rewritten =
            self.for_each_history(request, |_, _, history| history.around(None).1.function.clone())?;
        let before = &self.document().module;
        Ok(Some(Rehearsal::new(before, rewritten.into_iter().fold(before.clone(), Module::with_body))))
    }

    /// Compares the function on view, as it was typed, with the user's own version of it. That may
    /// be a lone function, which then stands among the module's declarations, or a whole module.
    pub fn check_against(&mut self, request: &Request, after: &str) -> Result<Comparison, String> {
        let position = self.position_on_view(request)?;
        let (ir, definition) = (self.source.ir(), &self.document().definitions[position]);
        let (name, span) = (definition.name().as_str(), definition.span.range());
        let asked =
            Request { passes: Some(String::new()), function: Some(name.into()), ..Request::default() };

        let mut alone = Session::new(after);
        alone.prepare(&asked)?;
        // The user's lines come first, so that an offset means the same in both sessions.
        let mut in_place =
            Session::new([alone.source.ir(), "\n", &ir[..span.start], &ir[span.end..]].concat());
        in_place.prepare(&asked)?;
        let mut session = if in_place.document().is_broken() { Session::new(after) } else { in_place };
        let error = session.report(&asked)?.diagnostics.into_iter().find(Diagnostic::is_error);
        if !session.document().is_broken() && session.document().position(name).is_none() {
            return Err(format!("your version must define `@{name}`"));
        }
        if let Some(Diagnostic { place, message, .. }) = error {
            let start = session.source.offset(place.from);
            return Err(format!("line {}: {message}", alone.source.place(Span { start, end: start }).line));
        }
        let options = Options { group_size: request.group_size, shares_ids: false };
        Ok(check::compare(&self.document().module, &session.document().module, name, &options))
    }

    /// Runs the function on view before and after the pipeline. An empty argument is chosen for the user.
    pub fn run(&mut self, request: &Request, arguments: &[String]) -> Result<Runs, String> {
        let (input, output) = self.on_view(request)?.around(None);
        let options = Options { group_size: request.group_size, shares_ids: true };
        check::run_both(
            &input.module(),
            &output.module(),
            input.function.name().as_str(),
            arguments,
            &options,
        )
    }
}

fn check_stage(
    history: &History,
    stage: Option<usize>,
    request: &Request,
    rehearsal: Option<&Rehearsal>,
) -> Comparison {
    let (before, after) = history.around(stage);
    let options = Options { group_size: request.group_size, shares_ids: true };
    check::compare_after(
        rehearsal,
        &before.module(),
        &after.module(),
        before.function.name().as_str(),
        &options,
    )
}

/// Compares each function that `before` defines with its namesake in `after`.
pub fn check_modules(before: &Module, after: &Module, group_size: Option<[u32; 3]>) -> Vec<FunctionCheck> {
    let defined = before
        .globals()
        .filter(|global| matches!(global.kind, GlobalKind::Function { has_body: true, .. }))
        .collect_vec();
    let options = Options { group_size, shares_ids: false };
    let rehearsal = Rehearsal::new(before, after.clone());
    parallel::map(&defined, usize::MAX, |global| {
        let name = global.name.as_str();
        FunctionCheck {
            name: name.into(),
            comparison: check::compare_after(Some(&rehearsal), before, after, name, &options),
            pass: None,
        }
    })
}
