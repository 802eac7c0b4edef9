//! What the engine has said so far.

use std::rc::Rc;

use oword::check::{Comparison, Runs};
use oword::diagnostic::Diagnostic;
use oword::report::flow::Graphs;
use oword::report::{FunctionEntry, FunctionReport, Place, Report};

/// An answer that stays in sight, dimmed, until a newer one replaces it.
pub struct Dated<T> {
    pub value: Option<T>,
    pub fresh: bool,
}

impl<T> Dated<T> {
    pub fn new(value: T) -> Dated<T> {
        Dated { value: Some(value), fresh: true }
    }

    /// The class that dims it.
    pub fn class(&self) -> Option<&'static str> {
        (self.value.is_some() && !self.fresh).then_some("stale")
    }
}

impl<T> Default for Dated<T> {
    fn default() -> Dated<T> {
        Dated { value: None, fresh: false }
    }
}

#[derive(Default)]
pub struct Results {
    /// The last good result. It is not fresh while the text is broken.
    pub function: Dated<Rc<FunctionReport>>,
    /// Whether all of the text has been replaced since, so that `function` says nothing about it.
    pub(super) replaced: bool,
    /// The same function under the pinned pipeline.
    pub pinned: Option<Rc<FunctionReport>>,
    /// Whether the text is still the one that the places in these results count in.
    pub places_hold: bool,
    /// Errors and notes outside function bodies and in the function on view.
    pub nearby: Vec<Diagnostic<Place>>,
    /// Those in other functions, which come later.
    pub elsewhere: Dated<Vec<Diagnostic<Place>>>,
    pub functions: Rc<Vec<FunctionEntry>>,
    /// The share of the module that has been worked through, in percent, until that is all of it.
    pub swept: Option<usize>,
    pub dumps: Vec<String>,
    pub dump: usize,
    /// By the engine's index of the stage; none for the whole pipeline.
    pub checks: Vec<(Option<usize>, Dated<Comparison>)>,
    pub flow: Dated<Result<Graphs, String>>,
    pub runs: Dated<Result<Runs, String>>,
    /// Of the user's own version.
    pub own: Dated<Result<Comparison, String>>,
    /// Why the engine gave no answer.
    pub failure: Option<String>,
    /// Counts changes to what the editor marks.
    pub marks_revision: u32,
}

impl Results {
    pub(super) fn take_report(&mut self, report: Report) {
        let broken = report.diagnostics.iter().any(Diagnostic::is_error);
        let keeps_last = !std::mem::take(&mut self.replaced) && broken;
        if report.function.is_none() && !keeps_last {
            (self.function, self.pinned) = Default::default();
        }
        self.outdate_findings(report.function.as_ref());
        self.function = match report.function {
            Some(function) => Dated::new(Rc::new(function)),
            None => Dated { value: self.function.value.take(), fresh: false },
        };
        if let Some(elsewhere) = &mut self.elsewhere.value {
            elsewhere.retain(|old| report.diagnostics.iter().all(|new| new.message != old.message));
        }
        (self.nearby, self.dumps, self.dump) = (report.diagnostics, report.dumps, report.dump);
        self.places_hold = true;
        self.failure = None;
        self.marks_revision += 1;
    }

    /// Dims what was found out about the last report, and drops what would not fit `next` even dimmed.
    fn outdate_findings(&mut self, next: Option<&FunctionReport>) {
        let last = self.function.value.as_ref();
        if last.is_none_or(|last| next.is_some_and(|next| last.name != next.name)) {
            (self.checks, self.flow, self.runs, self.own) = Default::default();
        }
        if let (Some(last), Some(next)) = (last, next) {
            let passes =
                |report: &FunctionReport| report.stages.iter().map(|it| it.pass.clone()).collect::<Vec<_>>();
            let same_passes = passes(last) == passes(next);
            self.checks.retain(|&(stage, _)| changed(next, stage) && (same_passes || stage.is_none()));
        }
        self.checks.iter_mut().for_each(|(_, check)| check.fresh = false);
        (self.flow.fresh, self.runs.fresh, self.own.fresh) = (false, false, false);
    }

    pub(super) fn take_check(&mut self, stage: Option<usize>, comparison: Comparison) {
        self.checks.retain(|(other, _)| *other != stage);
        self.checks.push((stage, Dated::new(comparison)));
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic<Place>> + Clone {
        self.nearby.iter().chain(self.elsewhere.value.iter().flatten())
    }

    /// The function on view, if its places can be shown in the editor.
    pub fn placed_function(&self) -> Option<&Rc<FunctionReport>> {
        self.function.value.as_ref().filter(|_| self.places_hold && self.function.fresh)
    }
}

/// Whether one stage, or with none any stage, changed the function.
pub(super) fn changed(function: &FunctionReport, stage: Option<usize>) -> bool {
    function
        .stages
        .iter()
        .enumerate()
        .any(|(index, it)| it.changed && stage.is_none_or(|stage| stage == index))
}
