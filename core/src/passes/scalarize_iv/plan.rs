//! The safe rules: any lane read in a loop becomes scalar code, if a counter is behind it.

use super::lanes::{Lane, MAX_STEPS, Scalar};
use crate::analysis::loops::Loops;
use crate::ir::{Function, Inst, Op, Value};
use crate::passes::toolbox::promote::is_loaded_from_slot;
use crate::passes::{Context, Remark};
use crate::text::print::operand;
use rustc_hash::FxHashSet;

pub struct Plan {
    pub extract: Inst,
    pub lane: Lane,
    /// The header phi behind the lane.
    pub counter: Inst,
    /// What replaces the extract.
    pub scalar: Scalar,
    /// The defect, if `scalar` is not what the lane holds.
    pub defect: Option<&'static str>,
}

pub enum Declined {
    UnknownLane,
    OutOfRange,
    TooLong,
    /// The trace ends at this vector, which the loop makes anew on each trip.
    Opaque(Inst),
    NoCounter(Scalar),
}

pub fn plan(f: &Function, loops: &Loops, extract: Inst) -> Result<Plan, Declined> {
    let lane = lane_read(f, extract)?;
    let scalar = lane.trace(f).ok_or(Declined::TooLong)?;
    let innermost = loops.innermost(f.block_of(extract));
    let mut values = Vec::new();
    for leaf in scalar.leaves() {
        match *leaf {
            Scalar::Extract(Lane { vector: Value::Inst(vector), .. })
                if innermost.is_some_and(|id| loops.contains(id, f.block_of(vector))) =>
            {
                return Err(Declined::Opaque(vector));
            }
            Scalar::Value(Value::Inst(value)) => values.push(value),
            _ => {}
        }
    }
    let is_counter =
        |phi| loops.headed_by(f.block_of(phi)).is_some_and(|id| loops.contains(id, f.block_of(extract)));
    match phi_behind(f, values, is_counter) {
        Some(counter) => Ok(Plan { extract, lane, counter, scalar, defect: None }),
        None => Err(Declined::NoCounter(scalar)),
    }
}

pub fn lane_read(f: &Function, extract: Inst) -> Result<Lane, Declined> {
    match f[extract].op {
        Op::ExtractElement { vector, index }
            if f.as_int(index).is_some() && f.type_of(vector).lanes().is_some() =>
        {
            Lane::at(f, vector, index).ok_or(Declined::OutOfRange)
        }
        _ => Err(Declined::UnknownLane),
    }
}

/// The nearest phi that is `wanted` and that arithmetic turns into one of `values`.
pub fn phi_behind(f: &Function, mut values: Vec<Inst>, wanted: impl Fn(Inst) -> bool) -> Option<Inst> {
    let mut seen = FxHashSet::default();
    for next in 0..MAX_STEPS {
        let inst = *values.get(next)?;
        match f[inst].op {
            Op::Phi(_) if wanted(inst) => return Some(inst),
            Op::Phi(ref inputs) if inputs.len() > MAX_STEPS => {}
            Op::Phi(_)
            | Op::Binary { .. }
            | Op::FNeg(_)
            | Op::Cast { .. }
            | Op::Freeze(_)
            | Op::Gep { .. }
            | Op::Select { .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. } => {
                let operands = f[inst].op.operands().into_iter().filter_map(Value::as_inst);
                values.extend(operands.filter(|&operand| seen.insert(operand)));
            }
            _ => {}
        }
    }
    None
}

impl Declined {
    /// A load on the trace that `mem2reg` would get rid of.
    pub fn stack_load(&self, f: &Function, cx: &Context) -> Option<Inst> {
        let is_from_slot = |&inst: &Inst| is_loaded_from_slot(cx.module, f, inst.into());
        match self {
            Declined::Opaque(vector) => Some(*vector).filter(is_from_slot),
            Declined::NoCounter(scalar) => {
                let mut values = scalar
                    .leaves()
                    .filter_map(|leaf| if let Scalar::Value(value) = leaf { value.as_inst() } else { None });
                values.find(is_from_slot)
            }
            _ => None,
        }
    }

    pub fn explain(&self, f: &Function, cx: &Context, extract: Inst) -> Remark {
        let declined = |text: String| Remark::declined(extract, text);
        if let Some(load) = self.stack_load(f, cx) {
            let text =
                format!("The trace ends at {}: the value is still in a stack slot.", cx.mention(f, load));
            return declined(text).related_to([load]).offering_pass("mem2reg");
        }
        match self {
            Declined::UnknownLane => {
                declined("The index, or the length of the vector, is not a constant.".into())
            }
            Declined::OutOfRange => {
                let operands = f[extract].op.operands();
                let (ty, index) = (f.type_of(operands[0]), operand(f, operands[1]));
                Remark::warning(extract, format!("`{ty}` has no lane {index}, so this is poison."))
                    .with_code("lane-out-of-range")
            }
            Declined::TooLong => declined(format!("Following this lane takes more than {MAX_STEPS} steps.")),
            Declined::Opaque(vector) => {
                let cause = match f[*vector].op {
                    Op::InsertElement { .. } => "does not name a constant lane of its vector",
                    _ => "does not compute one lane from another",
                };
                declined(format!("The trace ends at {}, which {cause}.", cx.mention(f, *vector)))
                    .related_to([*vector])
            }
            Declined::NoCounter(scalar) => declined(format!(
                "This lane holds `{}`, which is not computed from a loop counter.",
                scalar.formula(f)
            )),
        }
    }
}
