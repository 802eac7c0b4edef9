//! The messages between the page and its workers, and what the page shares with the JavaScript API.

use js_sys::JsString;
use oword::check::{Comparison, Runs};
use oword::report::flow::Graphs;
use oword::report::{Overview, PassInfo, Progress, Report, Request};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::{JsError, throw_val};

/// A panic would otherwise reach JavaScript as a bare "unreachable".
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| throw_val(JsError::new(&panic.to_string()).into())));
}

/// Brings a worker's text up to date and gives it one job. It gets one [`Reply`].
#[derive(Serialize, Deserialize)]
pub struct Command {
    pub edits: Vec<Edit>,
    pub job: Job,
}

/// Texts stay JavaScript strings, so that the page passes megabytes on without copying them.
#[derive(Clone, Serialize, Deserialize)]
pub enum Edit {
    Whole(#[serde(with = "preserve")] JsString),
    /// Replaces a range of UTF-16 units.
    Splice {
        from: u32,
        to: u32,
        #[serde(with = "preserve")]
        insert: JsString,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Passes,
    Report,
    /// A report for the side that is being compared with.
    PinnedReport,
    /// Work through more of the module for a moment. The reply is progress, or at the end an overview.
    Sweep,
    Overview,
    Flow,
    Check,
    /// Check this text against the input.
    CheckOwn(String),
    /// Run both sides on these arguments.
    Run(Vec<String>),
    Output,
    Patch,
    Excerpt,
}

/// It crosses as postcard bytes. A long report is then one copy, not a graph of JavaScript objects.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Passes(Vec<PassInfo>),
    Report(Report),
    Progress(Progress),
    Overview(Overview),
    Flow(Graphs),
    Comparison(Comparison),
    Runs(Box<Runs>),
    Text(String),
    /// The request made no sense, for this reason.
    Refused(String),
}
