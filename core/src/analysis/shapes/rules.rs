//! The shape of one instruction, from the shapes of its operands.

use super::{Cause, Shape, Solver, Subject};
use crate::analysis::effects::Effects;
use crate::analysis::kernel::Quantity;
use crate::ir::{BinOp, CastOp, Flags, Inst, Op, Value};
use itertools::Itertools;

impl Solver<'_> {
    /// `None` while too little is known. A branch counts as varying if it is divergent.
    pub(super) fn apply_rule(&self, inst: Inst) -> Option<(Shape, Cause)> {
        let Subject { f, loops, .. } = self.subject;
        if let Some(query) = self.queries.get(&inst) {
            let unit = Shape::Strided(std::array::from_fn(|axis| (axis == query.axis).into()));
            return Some((
                if query.quantity == Quantity::LocalId { unit } else { Shape::Uniform },
                Cause::Query,
            ));
        }
        let varying = |cause| Some((Shape::Varying, cause));
        if let Some(cause) = self.varies_by_itself(inst) {
            return varying(cause);
        }
        let operands = f[inst].op.operands();
        for definition in operands.iter().filter_map(|operand| operand.as_inst()) {
            if self.shapes.of(definition) == Shape::Varying {
                return varying(Cause::VaryingOperand(definition.into()));
            }
            if !self.queries.contains_key(&definition)
                && self.shapes.leaves_divergent_loop(loops, f.block_of(definition), f.block_of(inst))
            {
                return varying(Cause::LeftLoop(definition));
            }
        }
        if f[inst].op.is_phi() {
            return match self.joins.get(&f.block_of(inst)) {
                Some(&branch) if !operands.iter().all_equal() => varying(Cause::Join(branch)),
                _ => self.common_shape(&operands),
            };
        }
        operands.iter().try_for_each(|&operand| self.shapes.so_far(operand).map(drop))?;
        let Some(&strided) = operands.iter().find(|&&operand| self.shapes.of(operand) != Shape::Uniform)
        else {
            return Some((Shape::Uniform, Cause::Operands));
        };
        match f[inst].op {
            Op::Select { condition, if_true, if_false } if condition != strided => {
                self.common_shape(&[if_true, if_false])
            }
            _ => match self.terms(inst).map(|terms| self.sum(&terms)) {
                Some(Some(strides)) => Some((Shape::Strided(strides), Cause::Operands)),
                Some(None) => varying(Cause::StridesCancel),
                None => varying(Cause::LosesStride(strided)),
            },
        }
    }

    fn varies_by_itself(&self, inst: Inst) -> Option<Cause> {
        let Subject { module, f, acquires, .. } = self.subject;
        let op = &f[inst].op;
        let effects = Effects::of(module, f, inst);
        if matches!(op, Op::Alloca { .. }) {
            Some(Cause::Alloca)
        } else if !effects.writes.is_empty() || op.as_access().is_some_and(|(_, access)| !access.is_simple())
        {
            Some(Cause::SideEffect)
        } else {
            (acquires && !effects.reads.is_empty()).then_some(Cause::MayBeLocked)
        }
    }

    fn common_shape(&self, inputs: &[Value]) -> Option<(Shape, Cause)> {
        let mut known = inputs.iter().filter_map(|&input| self.shapes.so_far(input));
        let first = known.next()?;
        let agree = known.all(|shape| shape == first);
        Some(if agree { (first, Cause::Operands) } else { (Shape::Varying, Cause::MixedInputs) })
    }

    /// The instruction as a sum of values times factors, if it is one as far as strides go.
    fn terms(&self, inst: Inst) -> Option<Vec<(Value, i64)>> {
        let Subject { module, f, .. } = self.subject;
        let constant = |value| f.as_int(value)?.to_i64();
        Some(match f[inst].op {
            Op::Binary { op, lhs, rhs } => match op {
                BinOp::Add => vec![(lhs, 1), (rhs, 1)],
                BinOp::Or if f[inst].flags.contains(Flags::DISJOINT) => vec![(lhs, 1), (rhs, 1)],
                BinOp::Sub => vec![(lhs, 1), (rhs, -1)],
                BinOp::Mul => {
                    vec![constant(rhs).map(|by| (lhs, by)).or_else(|| Some((rhs, constant(lhs)?)))?]
                }
                BinOp::Shl => vec![(lhs, 2_i64.checked_pow(constant(rhs)?.try_into().ok()?)?)],
                // This pair is a `trunc` and a `sext`.
                BinOp::AShr => match *f.op_of(lhs)? {
                    Op::Binary { op: BinOp::Shl, lhs: value, rhs: amount } if amount == rhs => {
                        vec![(value, 1)]
                    }
                    _ => return None,
                },
                _ => return None,
            },
            Op::Cast { op: CastOp::FpTrunc | CastOp::FpToUi | CastOp::FpToSi, .. } => return None,
            Op::Cast { op: CastOp::Bitcast, .. } if !f[inst].ty.is_pointer() => return None,
            Op::Cast { value, .. } => vec![(value, 1)],
            Op::Gep { source, base, ref indices } => {
                let scaled = (0..indices.len()).map(|last| {
                    let element = module.indexed_type(f, source, &indices[..=last])?;
                    Some((indices[last], module.alloc_size(element)?.try_into().ok()?))
                });
                scaled.chain([Some((base, 1))]).collect::<Option<_>>()?
            }
            _ => return None,
        })
    }

    /// Strides ignore wrap-around, so a sum of 0 does not prove that a value is uniform.
    fn sum(&self, terms: &[(Value, i64)]) -> Option<[i64; 3]> {
        let mut total = [0_i64; 3];
        for &(value, factor) in terms {
            if let Shape::Strided(strides) = self.shapes.of(value) {
                for (total, stride) in total.iter_mut().zip(strides) {
                    *total = total.checked_add(stride.checked_mul(factor)?)?;
                }
            }
        }
        (total != [0; 3]).then_some(total)
    }
}
