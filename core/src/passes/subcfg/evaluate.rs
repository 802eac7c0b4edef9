//! Computing a value that depends on nothing but local ids, local sizes and constants.

use super::Facts;
use crate::analysis::arithmetic;
use crate::analysis::kernel::Quantity;
use crate::ir::{Inst, Int, Value};
use rustc_hash::FxHashMap;

/// The most instructions in one such computation, which also bounds the recursion.
const MAX_STEPS: usize = 128;

/// What `value` is in the work-item `id`, unless it depends on something else or is undefined.
pub fn evaluate(facts: &Facts, value: Value, id: [u32; 3]) -> Option<Int> {
    Evaluator { facts, id, known: FxHashMap::default(), steps: 0 }.value(value)
}

struct Evaluator<'a> {
    facts: &'a Facts<'a>,
    id: [u32; 3],
    known: FxHashMap<Inst, Int>,
    steps: usize,
}

impl Evaluator<'_> {
    fn value(&mut self, value: Value) -> Option<Int> {
        let Value::Inst(inst) = value else { return self.facts.f.as_int(value).cloned() };
        if !self.known.contains_key(&inst) && self.steps < MAX_STEPS {
            self.steps += 1;
            let result = self.compute(inst)?;
            self.known.insert(inst, result);
        }
        self.known.get(&inst).cloned()
    }

    fn compute(&mut self, inst: Inst) -> Option<Int> {
        let Facts { f, supplied, group_size, .. } = self.facts;
        if let Some(query) = supplied.get(&inst) {
            let answers = if query.quantity == Quantity::LocalId { self.id } else { *group_size };
            return Some(Int::new(64, answers[query.axis].into()));
        }
        if !f[inst].ty.is_int() {
            return None;
        }
        arithmetic::evaluate(f, inst, f[inst].flags, &mut |operand| self.value(operand))
    }
}
