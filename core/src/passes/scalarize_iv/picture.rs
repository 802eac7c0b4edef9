//! The picture: a counter followed through vector instructions, lane by lane.

use super::lanes::{Lane, MAX_STEPS, Source};
use super::plan::{Plan, phi_behind};
use crate::ir::{Function, Inst, Op, Value};
use crate::sort::sorted_by;
use crate::text::print::{instruction, operand, typed_operand};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const MAX_VECTORS: usize = 12;
const MAX_CELLS: usize = 8;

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

impl TracePicture {
    /// What the lanes really hold, whatever `plan` takes them for. `scalar` is left to be filled in.
    pub(super) fn new(f: &Function, plan: &Plan) -> TracePicture {
        let mut followed = Vec::new();
        follow(f, plan.lane, MAX_STEPS, &mut followed);
        let mut vectors = followed.iter().rev().map(|lane| lane.vector).unique().collect_vec();
        let omitted_rows = vectors.len().saturating_sub(MAX_VECTORS);
        vectors.truncate(MAX_VECTORS);
        vectors.reverse();

        let shown = vectors.iter().map(|&vector| shown_lanes(f, vector, &followed)).collect_vec();
        let place = |lane: &Lane| {
            let row = vectors.iter().position(|&vector| vector == lane.vector)?;
            shown[row].contains(lane).then_some((row + 1, lane.index))
        };
        let carries_counter = |value| phi_behind(f, vec![value], |phi| phi == plan.counter).is_some();
        let cell = |lane: &Lane| LaneCell {
            lane: lane.index,
            text: contents(f, *lane),
            is_followed: followed.contains(lane),
            from: match lane.source(f) {
                Source::Inserted(Value::Inst(value)) if carries_counter(value) => vec![(0, 0)],
                source => source.lanes().iter().filter_map(place).collect(),
            },
        };
        let lone_cell = |text, from| vec![LaneCell { lane: 0, text, is_followed: true, from }];

        let mut rows = vec![row(f, plan.counter.into(), lone_cell(operand(f, plan.counter), Vec::new()))];
        rows.extend(
            vectors
                .iter()
                .zip(&shown)
                .map(|(&vector, lanes)| row(f, vector, lanes.iter().map(cell).collect())),
        );
        rows.push(row(
            f,
            plan.extract.into(),
            lone_cell(contents(f, plan.lane), place(&plan.lane).into_iter().collect()),
        ));
        let (result, defect) = (plan.scalar.formula(f), plan.defect.map(String::from));
        TracePicture { rows, omitted_rows, scalar: Vec::new(), result, defect }
    }
}

/// Adds the lanes that `lane` is made from, down to a `depth`, and then itself.
fn follow(f: &Function, lane: Lane, depth: usize, followed: &mut Vec<Lane>) {
    if depth > 0 && followed.len() < MAX_STEPS && !followed.contains(&lane) {
        // A constant comes last, so that its row stands just above the one that reads it.
        let (variable, constant): (Vec<Lane>, Vec<Lane>) =
            lane.source(f).lanes().iter().partition(|source| source.vector.as_inst().is_some());
        variable.into_iter().chain(constant).for_each(|source| follow(f, source, depth - 1, followed));
        followed.push(lane);
    }
}

/// The followed lanes of `vector`, and as many as fit of the group of eight around the first.
fn shown_lanes(f: &Function, vector: Value, followed: &[Lane]) -> Vec<Lane> {
    let own = followed.iter().filter(|lane| lane.vector == vector).map(|lane| lane.index);
    let start = own.clone().min().map_or(0, |first| first - first % MAX_CELLS as u32);
    let indices = own.chain(start..f.type_of(vector).lanes().unwrap_or(0)).unique().take(MAX_CELLS);
    sorted_by(indices.map(|index| Lane { vector, index }), |lane| [lane.index.into()])
}

fn contents(f: &Function, lane: Lane) -> String {
    lane.trace(f).map_or("?".into(), |scalar| scalar.formula(f))
}

fn row(f: &Function, value: Value, cells: Vec<LaneCell>) -> TraceRow {
    let (inst, lanes) = (value.as_inst(), f.type_of(value).lanes());
    let kind = match f.op_of(value) {
        Some(Op::Phi(_)) if lanes.is_none() => RowKind::Counter,
        Some(Op::InsertElement { .. }) => RowKind::Insert,
        Some(Op::ShuffleVector { .. }) => RowKind::Shuffle,
        Some(Op::Binary { .. } | Op::Cast { .. }) => RowKind::Operation,
        Some(Op::ExtractElement { .. }) => RowKind::Extract,
        _ => RowKind::Source,
    };
    let (name, opcode) = match value {
        Value::Inst(inst) => (operand(f, value), f[inst].op.opcode()),
        Value::Param(_) => (operand(f, value), "parameter"),
        Value::Const(_) => (String::new(), "constant"),
    };
    let text = inst.map_or_else(|| typed_operand(f, value), |inst| instruction(f, inst));
    TraceRow { kind, inst, name, opcode: opcode.into(), text, lanes, cells }
}
