//! Computing a value that depends on nothing but local ids, local sizes and constants.

use super::Facts;
use crate::analysis::arithmetic;
use crate::analysis::kernel::Quantity;
use crate::ir::{Inst, Int, Op, Value};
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
        let (ty, flags) = (f[inst].ty, f[inst].flags);
        match f[inst].op {
            _ if !ty.is_int() => None,
            Op::Binary { op, lhs, rhs } => {
                arithmetic::int_binary(op, flags, &self.value(lhs)?, &self.value(rhs)?).ok()
            }
            Op::ICmp { predicate, lhs, rhs } => {
                arithmetic::icmp(predicate, flags, &self.value(lhs)?, &self.value(rhs)?).map(Int::from_bool)
            }
            Op::Cast { op, value } => arithmetic::cast(op, flags, f.type_of(value), ty, &self.value(value)?),
            Op::Select { condition, if_true, if_false } => {
                let chosen = if self.value(condition)?.is_zero() { if_false } else { if_true };
                self.value(chosen)
            }
            Op::Freeze(value) => self.value(value),
            _ => None,
        }
    }
}
