//! Choosing the cheapest correct home for each value that outlives a barrier.

use super::Facts;
use super::liveness::crossing_values;
use super::refusal::{Reason, Refusal};
use super::state_arrays::StateArrays;
use crate::analysis::shapes::Shape;
use crate::ir::Inst;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The most instructions that one recomputed value may take, which also bounds the recursion.
pub const MAX_RECIPE: usize = 128;

#[derive(Clone, Copy)]
pub struct Rules {
    pub uniform_slots: bool,
    pub recompute: bool,
}

pub struct Kept {
    pub inst: Inst,
    /// The barriers that it is live at, in rising order. A mere base has none.
    pub crosses: Vec<usize>,
    pub storage: Storage,
}

pub enum Storage {
    /// It is the address or the contents of this work-item's element in this state array.
    Reused(Inst),
    Slot,
    Recomputed(Recipe),
    Array(WhyArray),
}

#[derive(Default)]
pub struct Recipe {
    /// What to copy, operands first and the value last.
    pub steps: Vec<Inst>,
    /// The uniform instructions that they start from, which are stored.
    pub bases: Vec<Inst>,
}

/// Why nothing cheaper will do.
#[derive(Clone, Copy)]
pub enum WhyArray {
    Varying,
    /// It is defined in a divergent loop and crosses this barrier outside it.
    LeavesDivergentLoop(usize),
    /// This knob is off.
    SwitchedOff(&'static str),
    // What stopped the walk over its operands, and where:
    NegativeStride(Inst),
    Phi(Inst),
    MetTwice(Inst),
    TooLong,
}

/// The values that cross a barrier, in text order, and then the other bases.
pub fn choose(facts: &Facts, state_arrays: &StateArrays, rules: Rules) -> Result<Vec<Kept>, Refusal> {
    let Facts { f, module, .. } = facts;
    let decide = |(inst, crosses): (Inst, Vec<usize>)| {
        let storage = match state_arrays.reusable.get(&inst) {
            Some(&array) => Storage::Reused(array),
            None => cheapest(facts, rules, inst, &crosses).unwrap_or_else(Storage::Array),
        };
        Kept { inst, crosses, storage }
    };
    let mut kept = crossing_values(facts)?.into_iter().map(decide).collect_vec();

    let mut listed: FxHashSet<Inst> = kept.iter().map(|value| value.inst).collect();
    let bases = kept.iter().flat_map(|value| match &value.storage {
        Storage::Recomputed(recipe) => &recipe.bases[..],
        _ => &[],
    });
    let bases =
        bases.filter(|&&base| listed.insert(base)).map(|&base| decide((base, Vec::new()))).collect_vec();
    kept.extend(bases);

    let is_stored = |value: &&Kept| matches!(value.storage, Storage::Slot | Storage::Array(_));
    match kept.iter().filter(is_stored).find(|value| module.alloc_size(f[value.inst].ty).is_none()) {
        None => Ok(kept),
        Some(&Kept { inst, .. }) => {
            let text =
                format!("`{}` outlives a barrier, but a `{}` cannot be stored", f.name_of(inst), f[inst].ty);
            Err(Refusal::new(Reason::UnsupportedIr, inst, text))
        }
    }
}

fn cheapest(facts: &Facts, rules: Rules, inst: Inst, crosses: &[usize]) -> Result<Storage, WhyArray> {
    let Facts { f, shapes, loops, split, .. } = facts;
    let shape = shapes.of(inst);
    if shape == Shape::Varying {
        return Err(WhyArray::Varying);
    }
    let is_outside = |&&barrier: &&usize| {
        shapes.leaves_divergent_loop(loops, f.block_of(inst), split.sub_cfgs[barrier].start)
    };
    if let Some(&barrier) = crosses.iter().find(is_outside) {
        return Err(WhyArray::LeavesDivergentLoop(barrier));
    }
    if shape == Shape::Uniform {
        return if rules.uniform_slots {
            Ok(Storage::Slot)
        } else {
            Err(WhyArray::SwitchedOff("uniform-slots"))
        };
    }
    let mut recipe = Recipe::default();
    recipe.add(facts, inst, &mut FxHashSet::default())?;
    if rules.recompute { Ok(Storage::Recomputed(recipe)) } else { Err(WhyArray::SwitchedOff("recompute")) }
}

impl Recipe {
    fn add(&mut self, facts: &Facts, inst: Inst, met: &mut FxHashSet<Inst>) -> Result<(), WhyArray> {
        if facts.supplied.contains_key(&inst) {
            return Ok(());
        }
        if !met.insert(inst) {
            return Err(WhyArray::MetTwice(inst));
        }
        let op = &facts.f[inst].op;
        match facts.shapes.of(inst) {
            Shape::Uniform => self.bases.push(inst),
            Shape::Varying => return Err(WhyArray::Varying),
            Shape::Strided(strides) if strides.iter().any(|&stride| stride < 0) => {
                return Err(WhyArray::NegativeStride(inst));
            }
            Shape::Strided(_) if op.is_phi() => return Err(WhyArray::Phi(inst)),
            Shape::Strided(_) if met.len() > MAX_RECIPE => return Err(WhyArray::TooLong),
            Shape::Strided(_) => {
                let mut operands = op.operands().into_iter().filter_map(|operand| operand.as_inst());
                operands.try_for_each(|operand| self.add(facts, operand, met))?;
                self.steps.push(inst);
            }
        }
        Ok(())
    }
}
