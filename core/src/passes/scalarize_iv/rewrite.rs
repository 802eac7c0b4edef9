//! Building the scalar code of a plan.

use super::lanes::{Lane, Scalar};
use super::plan::Plan;
use crate::analysis::dominators::Dominators;
use crate::ir::{Cursor, Flags, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;

pub struct Builder<'a> {
    dominators: &'a Dominators,
    /// The latest instruction built for each operation, so that equal ones are shared.
    built: FxHashMap<(Op, Type, Flags), Inst>,
    /// Every instruction built, in order, with the lane that it stands for.
    made: Vec<(Inst, Lane)>,
}

impl<'a> Builder<'a> {
    pub fn new(dominators: &'a Dominators) -> Builder<'a> {
        Builder { dominators, built: FxHashMap::default(), made: Vec::new() }
    }

    /// How many instructions have been built.
    pub fn size(&self) -> usize {
        self.made.len()
    }

    /// Replaces the extract, and returns the new instructions. They go just before it: the vector
    /// operations have all run by then, so no division can trap that did not before.
    pub fn apply(&mut self, f: &mut Function, plan: &Plan, keeps_extract: bool) -> Vec<Inst> {
        let start = self.size();
        let value = self.build(f, plan.extract, &plan.scalar);
        if keeps_extract {
            f.replace_uses(plan.extract, value);
        } else {
            f.replace(plan.extract, value);
        }
        for &(inst, lane) in &self.made[start..] {
            if f.name_of(inst).is_empty() {
                let stem = match lane.vector {
                    Value::Inst(vector) => f.name_of(vector).clone(),
                    Value::Param(param) => f.param(param).name.clone(),
                    Value::Const(_) => "constant".into(),
                };
                f.set_name(inst, stem.with_suffix(&format!(".lane{}", lane.index)));
            }
        }
        self.made[start..].iter().map(|&(inst, _)| inst).collect()
    }

    fn build(&mut self, f: &mut Function, extract: Inst, scalar: &Scalar) -> Value {
        let (op, flags, lane) = match *scalar {
            Scalar::Constant(ref constant) => return f.constant(constant.clone()),
            Scalar::Value(value) => return value,
            Scalar::Extract(lane) => {
                let index = f.int(Type::I64, lane.index.into());
                (Op::ExtractElement { vector: lane.vector, index }, Flags::empty(), lane)
            }
            Scalar::Binary { op, flags, ref operands, origin } => {
                let [lhs, rhs] = operands.each_ref().map(|operand| self.build(f, extract, operand));
                (Op::Binary { op, lhs, rhs }, flags, origin)
            }
            Scalar::Cast { op, flags, ref operand, origin } => {
                (Op::Cast { op, value: self.build(f, extract, operand) }, flags, origin)
            }
        };
        let key = (op.clone(), lane.ty(f), flags);
        if let Some(&equal) = self.built.get(&key)
            && self.dominators.is_defined_before(f, equal.into(), extract)
        {
            return equal.into();
        }
        let origins: Vec<Inst> = [extract].into_iter().chain(lane.vector.as_inst()).collect();
        let inst = Cursor::before(f, extract).standing_for(&origins).insert_flagged(op, key.1, flags);
        self.built.insert(key, inst);
        self.made.push((inst, lane));
        inst.into()
    }
}
