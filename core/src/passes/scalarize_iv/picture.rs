//! The picture: a counter followed through vector instructions, lane by lane.

use crate::ir::Inst;
use serde::{Deserialize, Serialize};

/// One `extractelement`, and the scalar code that replaces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TracePicture {
    /// Each row comes after those that it reads. The counter is first and the extract is last.
    pub rows: Vec<TraceRow>,
    /// How many rows of a long trace are left out.
    pub omitted_rows: usize,
    /// The instructions that replace the extract. There are none if the lane is a value as it stands.
    pub scalar: Vec<ScalarLine>,
    /// What the replacement computes: `%i + 1`.
    pub result: String,
    /// The name of the defect, if `result` is not what the lane holds.
    pub defect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceRow {
    pub kind: RowKind,
    pub inst: Option<Inst>,
    /// `%sum`. A constant has none.
    pub name: String,
    /// `phi`, `insertelement`, `add`, `constant`
    pub opcode: String,
    /// The whole instruction or constant.
    pub text: String,
    /// The length of the vector. A scalar has none, and one cell.
    pub lanes: Option<u32>,
    /// At most eight, in order: the lanes on the trace and their neighbours.
    pub cells: Vec<LaneCell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowKind {
    Counter,
    /// A constant vector, or a vector from outside the loop.
    Source,
    Insert,
    Shuffle,
    Operation,
    Extract,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaneCell {
    pub lane: u32,
    /// `%i`, `%i + 1`, `-2`, `poison`, or `?` if it cannot be told.
    pub text: String,
    /// Whether the extract's value passes through it.
    pub is_followed: bool,
    /// The cells that it is made from, each as an index into the rows and a lane.
    pub from: Vec<(usize, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScalarLine {
    pub inst: Inst,
    pub text: String,
}
