//! Which answers the state wants from the engine, and what it does with them.
//!
//! One worker only reports on the function on view, so that nothing ever stands between a keystroke and its
//! diff. Everything else goes to a second worker, once that report is in.

use std::rc::Rc;

use oword::check::{Comparison, Verdict};
use oword::link;
use oword::report::Request;
use oword_web::{Job, Reply, Task};

use super::selection::Target;
use super::{Aim, Dated, State, Tab, pipeline, results};

/// Something to do with a text that only the engine can make.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    CopyOutput,
    DownloadOutput,
    DownloadPatch,
    DownloadMarkdown,
    CopyFunctionLink,
    CopyFunctionSnippet,
}

impl Errand {
    fn task(self) -> Task {
        match self {
            Errand::CopyOutput | Errand::DownloadOutput => Task::Output,
            Errand::DownloadPatch => Task::Patch,
            Errand::DownloadMarkdown | Errand::CopyFunctionLink | Errand::CopyFunctionSnippet => {
                Task::Excerpt
            }
        }
    }
}

impl State {
    pub fn request(&self) -> Request {
        let setup = &self.setup;
        Request {
            passes: Some(link::spec(&setup.passes)),
            dump: setup.dump,
            function: self.aim.function.clone(),
            caret: self.aim.caret,
            stage: self.row_on_view().and_then(|row| pipeline::stage_of(&setup.passes, row)),
            hide_debug: setup.hide_debug,
            reprint: false,
            group_size: setup.group_size,
        }
    }

    pub fn urgent_jobs(&self) -> Vec<Job> {
        if self.table.is_empty() {
            return vec![Job { task: Task::Passes, request: Request::default() }];
        }
        let request = self.request();
        let pinned = self.setup.pinned.as_ref().map(|pinned| Job {
            task: Task::PinnedReport,
            request: Request { passes: Some(link::spec(pinned)), ..request.clone() },
        });
        [Job { task: Task::Report, request }].into_iter().chain(pinned).collect()
    }

    pub fn later_jobs(&self) -> Vec<Job> {
        let request = self.request();
        if !self.is_up_to_date(&request) {
            return Vec::new();
        }
        let job = |task| Job { task, request: request.clone() };
        let mut jobs = self.function_jobs(&request);
        if let Some(errand) = self.errand {
            // A bug report waits for its verdict.
            jobs.insert(if errand == Errand::DownloadMarkdown { jobs.len() } else { 0 }, job(errand.task()));
        }
        // The list of functions is wanted at once, and again when it says which of them change.
        jobs.extend(self.results.functions.is_empty().then(|| job(Task::Overview)));
        jobs.push(job(Task::Sweep));
        jobs
    }

    /// What the open tab shows, then a check of each pass that changed the function, the one on view first.
    fn function_jobs(&self, request: &Request) -> Vec<Job> {
        let Some(function) = self.results.placed_function() else { return Vec::new() };
        let at_stage = |task, stage| Job { task, request: Request { stage, ..request.clone() } };
        let mut jobs = match self.tab() {
            Tab::Flow => vec![at_stage(Task::Flow, request.stage)],
            Tab::Run => vec![at_stage(Task::Run(self.arguments.clone()), None)],
            Tab::Own if self.own_check().is_some() => {
                vec![at_stage(Task::CheckOwn(self.setup.after.clone()), None)]
            }
            _ => Vec::new(),
        };
        let stages = [request.stage, None].into_iter().chain((0..function.stages.len()).map(Some));
        jobs.extend(
            stages
                .filter(|&stage| results::changed(function, stage))
                .map(|stage| at_stage(Task::Check, stage)),
        );
        jobs
    }

    /// An errand waits for the report, and so must not be taken on when none will come.
    pub(super) fn ask(&mut self, errand: Errand) {
        (self.errand, self.long_link) = (Some(errand), None);
        if let Some(why) = self.results.failure.clone().filter(|_| !self.is_up_to_date(&self.request())) {
            self.drop_errand(&why);
        }
    }

    fn drop_errand(&mut self, why: &str) {
        if self.errand.take().is_some() {
            self.notice = Some(format!("Nothing was exported: {why}"));
        }
    }

    fn is_up_to_date(&self, request: &Request) -> bool {
        self.results.places_hold && self.reported.as_ref() == Some(request)
    }

    /// Notes an edit, after which no place and no instruction id of the results holds.
    pub fn text_changed(&mut self) {
        self.results.places_hold = false;
        self.results.elsewhere.fresh = false;
        self.hovered = Target::Nothing;
    }

    /// Notes that nothing is left of the old text, so what was set for it no longer applies.
    pub fn text_replaced(&mut self) {
        (self.setup.lesson, self.setup.dump, self.setup.stage) = (None, None, None);
        (self.results.functions, self.results.replaced) = (Rc::default(), true);
        self.results.elsewhere = Dated::default();
        self.aim = Aim { function: self.setup.function.clone(), caret: None };
        self.selected = Target::Nothing;
    }

    /// Takes in how a job ended. Gives back the errand that can now be run, with its text.
    pub fn receive(&mut self, job: Job, outcome: Result<Reply, String>) -> Option<(Errand, String)> {
        let results = &mut self.results;
        match outcome {
            Ok(Reply::Passes(table)) => {
                self.table = table;
                self.complete_pipeline();
            }
            Ok(Reply::Report(report)) if job.task == Task::PinnedReport => {
                results.pinned = report.function.map(Rc::new).or(results.pinned.take());
            }
            Ok(Reply::Report(report)) => {
                results.take_report(report);
                self.reported = Some(job.request);
                self.follow_report();
            }
            Ok(Reply::Progress(so_far)) => results.swept = Some(100 * so_far.done / so_far.total.max(1)),
            Ok(Reply::Overview(mut overview)) => {
                overview.diagnostics.retain(|diagnostic| !results.nearby.contains(diagnostic));
                results.marks_revision += u32::from(!overview.diagnostics.is_empty());
                results.elsewhere = Dated::new(overview.diagnostics);
                results.functions = Rc::new(overview.functions);
                results.swept = None;
            }
            Ok(Reply::Flow(graphs)) => results.flow = Dated::new(Ok(graphs)),
            Ok(Reply::Comparison(it)) if job.task == Task::Check => results.take_check(job.request.stage, it),
            Ok(Reply::Comparison(it)) => results.own = Dated::new(Ok(it)),
            Ok(Reply::Runs(runs)) => results.runs = Dated::new(Ok(*runs)),
            Ok(Reply::Text(text)) => return self.errand.take().map(|errand| (errand, text)),
            Ok(Reply::Refused(why)) | Err(why) => self.fail(job, why),
        }
        None
    }

    fn follow_report(&mut self) {
        let name = self.results.placed_function().map(|function| function.name.clone());
        if name.is_some() && name != self.setup.function {
            self.setup.function = name;
            self.touched = None;
            self.left_open.clear();
            self.arguments.clear();
            if matches!(self.selected, Target::Insts(_)) {
                self.selected = Target::Nothing;
            }
        }
    }

    fn fail(&mut self, job: Job, why: String) {
        match job.task {
            Task::Flow => self.results.flow = Dated::new(Err(why)),
            Task::CheckOwn(_) => self.results.own = Dated::new(Err(why)),
            Task::Run(_) => self.results.runs = Dated::new(Err(why)),
            Task::Check => {
                let verdict = Verdict::CouldNotTell { reason: why };
                self.results.take_check(job.request.stage, Comparison::from(verdict));
            }
            Task::Output | Task::Patch | Task::Excerpt => self.drop_errand(&why),
            Task::Passes | Task::Report | Task::PinnedReport => {
                self.drop_errand(&why);
                self.results.function.fresh = false;
                self.results.failure = Some(why);
            }
            Task::Sweep | Task::Overview => {
                self.results.swept = None;
                self.results.failure = Some(format!("while the other functions were read, {why}"));
            }
        }
    }
}
