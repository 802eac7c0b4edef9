//! The output's entry block: the sizes, and the memory that outlives a sub-CFG.

use crate::analysis::kernel::{AXES, Quantity, Query};
use crate::ir::{BinOp, Block, Cursor, Function, Inst, Position, Type, Value};
use crate::passes::Context;
use crate::passes::subcfg::Plan;
use crate::passes::subcfg::allocas::Share;
use crate::passes::subcfg::respell::{declaration, load_global};
use crate::passes::subcfg::storage::{Kept, Storage};
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub struct Frame<'a> {
    /// It has no terminator yet.
    pub block: Block,
    /// One for each axis that is looped over.
    pub sizes: Vec<Value>,
    /// Their product.
    pub items: Value,
    pub kept: FxHashMap<Inst, &'a Kept>,
    /// For each stored value and each widened alloca.
    pub homes: FxHashMap<Inst, Home>,
}

#[derive(Clone, Copy)]
pub struct Home {
    pub address: Value,
    pub element: Type,
    pub align: u64,
    pub is_per_item: bool,
}

impl<'a> Frame<'a> {
    pub fn new(plan: &'a Plan, f: &mut Function, cx: &Context) -> Frame<'a> {
        let (module, kernel) = (cx.module, plan.facts.kernel);
        let block = f.add_block("group", Some(f.entry()));
        for single in plan.allocas.iter().filter(|private| private.widened.is_none()) {
            f.move_to(single.inst, Position::End(block));
        }

        let mut cursor = Cursor::at_end(f, block);
        let size = |axis: usize| match kernel.required_size {
            Some(required) => cursor.f.int(Type::I64, required[axis].into()),
            None => {
                let query = Query { quantity: Quantity::LocalSize, axis };
                cx.declare(declaration(query));
                let size = load_global(module, &mut cursor, query);
                cursor.named(size, format!("size.{}", AXES[axis]))
            }
        };
        let sizes = (0..kernel.axes).map(size).collect_vec();
        let fixed_items = kernel.required_size.and_then(|required| {
            required[..kernel.axes].iter().try_fold(1_i64, |product, &len| product.checked_mul(len.into()))
        });
        let items = match fixed_items {
            Some(items) => cursor.f.int(Type::I64, items),
            None => sizes[1..].iter().fold(sizes[0], |product, &size| {
                let product = cursor.binary(BinOp::Mul, product, size);
                cursor.named(product, "items")
            }),
        };

        let mut homes = FxHashMap::default();
        let mut allocate = |inst: Inst, Share { ty, align }, is_per_item: bool, suffix: &str| {
            cursor.stand_for(&[inst]);
            let address = cursor.alloca(module, ty, is_per_item.then_some(items), align);
            cursor.named(address, cursor.f.name_of(inst).with_suffix(suffix));
            homes.insert(inst, Home { address, element: ty, align, is_per_item });
        };
        for &Kept { inst, ref storage, .. } in &plan.values {
            let ty = plan.facts.f[inst].ty;
            let share = Share { ty, align: module.abi_align(ty).unwrap_or(1) };
            match storage {
                Storage::Slot => allocate(inst, share, false, ".slot"),
                Storage::Array(_) => allocate(inst, share, true, ".array"),
                Storage::Reused(_) | Storage::Recomputed(_) => {}
            }
        }
        let widened =
            plan.allocas.iter().filter_map(|private| Some((private.inst, private.widened?))).collect_vec();
        widened.iter().for_each(|&(inst, share)| allocate(inst, share, true, ".all"));
        widened.iter().for_each(|&(inst, _)| f.remove(inst));

        Frame { block, sizes, items, kept: plan.values.iter().map(|kept| (kept.inst, kept)).collect(), homes }
    }
}
