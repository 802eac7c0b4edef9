//! What callers ask and what they get: plain data that crosses to the page and to JavaScript.

use crate::diagnostic::Diagnostic;
use crate::ir::Inst;
use crate::passes::{Picture, Remark};
use serde::{Deserialize, Serialize};

/// What to do with a session's text, and which part of the result to look at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// As for `--passes`. Without it, the default pipeline runs.
    pub passes: Option<String>,
    /// Which snapshot of a `-print-after-all` log to read. Without it, the last.
    pub dump: Option<usize>,
    /// The function on view, without its `@`. If there is none of that name, one is chosen.
    pub function: Option<String>,
    /// A UTF-16 offset. If it lies in a function, that is on view, whatever `function` says.
    pub caret: Option<u32>,
    /// The index of the pass whose changes are on view. Without it, those of the whole pipeline.
    pub stage: Option<usize>,
    /// Leave debug records and `!dbg` out of the diff.
    pub hide_debug: bool,
    /// Print every function of the output from the IR, changed or not.
    pub reprint: bool,
    /// The work-group size for running and checking a kernel.
    pub group_size: Option<[u32; 3]>,
}

/// The function on view, as each pass left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Errors and notes outside function bodies and in the function on view.
    pub diagnostics: Vec<Diagnostic<Place>>,
    /// The titles of a log's snapshots, and the one that was read. Empty for ordinary text.
    pub dumps: Vec<String>,
    pub dump: usize,
    /// Absent if the text defines no function, or an error keeps it from being read.
    pub function: Option<FunctionReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FunctionReport {
    /// Without its `@`.
    pub name: String,
    /// From `define` to `}`.
    pub place: Place,
    /// Each parameter with its type: `ptr %p`.
    pub params: Vec<String>,
    pub has_debug_info: bool,
    pub is_kernel: bool,
    /// One for each pass of the pipeline.
    pub stages: Vec<Stage>,
    /// The whole function before and after the stage on view.
    pub diff: Vec<Row>,
    /// Indexed by instruction id. Ids mean the same in every stage, remark, row and picture.
    pub origins: Vec<Origin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub pass: String,
    pub changed: bool,
    /// What the pass did, in a few words.
    pub summary: String,
    pub remarks: Vec<Remark>,
    pub pictures: Vec<Picture>,
}

/// Where an instruction comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Typed(Place),
    /// A pass made it, to stand for these typed instructions.
    Made(Vec<Inst>),
}

/// One line of a diff. Lines are matched by identity. An instruction that was changed or replaced
/// gives a `Removed` row and, directly after it, an `Added` row that `replaces` it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub change: Change,
    pub text: String,
    pub inst: Option<Inst>,
    /// Whether this row is the new form of the row above.
    pub replaces: bool,
    /// The parts of `text` that differ from its other form, as ranges of bytes.
    pub words: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    Removed,
    Added,
}

/// A stretch of the text as it was pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// In UTF-16 units, as JavaScript and the editor count.
    pub from: u32,
    pub to: u32,
    /// Of the start, from 1. Columns count characters.
    pub line: u32,
    pub column: u32,
}

/// The whole module, as far as it has been worked through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// Every definition, in text order.
    pub functions: Vec<FunctionEntry>,
    /// All errors and notes so far, in text order.
    pub diagnostics: Vec<Diagnostic<Place>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionEntry {
    pub name: String,
    pub place: Place,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Waiting,
    Unchanged,
    Changed,
    Broken,
}

/// How many functions have been worked through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// A row of the table of passes as data, which can cross to the page and to JavaScript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PassInfo {
    pub name: String,
    pub help: String,
    pub on_by_default: bool,
    pub knobs: Vec<KnobInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnobInfo {
    pub name: String,
    pub help: String,
    pub default: String,
    /// Empty for a number.
    pub choices: Vec<String>,
    /// For a number: the range that a slider should span. Values beyond it may be allowed.
    pub range: Option<(i32, i32)>,
}
