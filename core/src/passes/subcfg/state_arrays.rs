//! Per-item arrays that the input has already: allocas tagged `!hipSYCL.arrayified`.

use super::Facts;
use crate::analysis::kernel::{Quantity, Query};
use crate::ir::{BinOp, Block, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const TAG: &str = "hipSYCL.arrayified";

#[derive(Default)]
pub struct StateArrays {
    /// Those whose tag is true: each work-item touches only its own element.
    pub honoured: FxHashSet<Inst>,
    /// The addresses and loads that can be had again from their array.
    pub reusable: FxHashMap<Inst, Inst>,
}

impl StateArrays {
    pub fn find(facts: &Facts) -> StateArrays {
        let f = facts.f;
        let is_tagged = |inst: Inst| f[inst].metadata.get(TAG).is_some();
        let mut found = StateArrays::default();
        for array in f.insts(f.entry()).filter(|&inst| is_tagged(inst) && is_per_item(facts, inst)) {
            found.honoured.insert(array);
            let accesses = f.users(array).flat_map(|address| f.users(address));
            let (stores, loads): (Vec<_>, Vec<_>) =
                accesses.partition(|&inst| matches!(f[inst].op, Op::Store { .. }));
            let before_a_store = blocks_leading_to(facts, &stores);
            let is_final = |&load: &Inst| {
                let block = f.block_of(load);
                !before_a_store.contains(&block)
                    && !stores.iter().any(|&store| f.block_of(store) == block && f.precedes(load, store))
            };
            let reusable = f
                .users(array)
                .filter(|&address| is_tagged(address))
                .chain(loads.into_iter().filter(is_final));
            found.reusable.extend(reusable.map(|inst| (inst, array)));
        }
        found
    }
}

/// Whether `array` is an alloca that is only loaded from and stored to, at the linear id.
fn is_per_item(facts: &Facts, array: Inst) -> bool {
    let Facts { f, module, kernel, .. } = facts;
    let Op::Alloca { ty: element, .. } = f[array].op else { return false };
    let stays_inside = |address: Inst, user: Inst| {
        let accessed = match &f[user].op {
            Op::Load { access, .. } if access.is_simple() => f[user].ty,
            Op::Store { value, access, .. } if access.is_simple() && *value != address.into() => {
                f.type_of(*value)
            }
            _ => return false,
        };
        module.store_size(accessed).is_some_and(|size| Some(size) <= module.alloc_size(element))
    };
    f.users(array).all(|address| match &f[address].op {
        Op::Gep { source, indices, .. } => {
            *source == element
                && matches!(indices[..], [index] if is_linear_id(facts, index, 0, kernel.axes))
                && f.users(address).all(|user| stays_inside(address, user))
        }
        _ => false,
    })
}

/// Whether `value` is `(z * height + y) * width + x`, from `axis` upwards.
fn is_linear_id(facts: &Facts, value: Value, axis: usize, axes: usize) -> bool {
    let is = |value: Value, quantity| {
        value.as_inst().and_then(|inst| facts.supplied.get(&inst)) == Some(&Query { quantity, axis })
    };
    let other_operand = |value: Value, wanted: BinOp, quantity| match *facts.f.op_of(value)? {
        Op::Binary { op, lhs, rhs } if op == wanted && is(lhs, quantity) => Some(rhs),
        Op::Binary { op, lhs, rhs } if op == wanted && is(rhs, quantity) => Some(lhs),
        _ => None,
    };
    if axis + 1 == axes {
        return is(value, Quantity::LocalId);
    }
    other_operand(value, BinOp::Add, Quantity::LocalId)
        .and_then(|scaled| other_operand(scaled, BinOp::Mul, Quantity::LocalSize))
        .is_some_and(|outer| is_linear_id(facts, outer, axis + 1, axes))
}

/// The blocks after whose end one of `insts` may run.
fn blocks_leading_to(Facts { f, cfg, .. }: &Facts, insts: &[Inst]) -> FxHashSet<Block> {
    let mut pending: Vec<Block> = insts.iter().map(|&inst| f.block_of(inst)).collect();
    let mut found = FxHashSet::default();
    while let Some(block) = pending.pop() {
        pending.extend(cfg.predecessors(block).iter().filter(|&&before| found.insert(before)));
    }
    found
}
