//! The table of kept values: one row for each, with its cells across the work-items.

use super::reasons;
use crate::analysis::kernel::work_items;
use crate::analysis::shapes::Shape;
use crate::ir::{Inst, Op};
use crate::passes::Context;
use crate::passes::subcfg::allocas::{Private, Sharing};
use crate::passes::subcfg::evaluate::evaluate;
use crate::passes::subcfg::picture::{KeptValue, Place};
use crate::passes::subcfg::storage::{Kept, Storage};
use crate::passes::subcfg::{Facts, Plan};
use itertools::Itertools;

const MAX_COLUMNS: usize = 16;

pub struct Table {
    /// The plan's values in their order, then its allocas.
    pub rows: Vec<KeptValue>,
    pub items: Vec<String>,
    pub bytes: u128,
    pub bytes_in_arrays: u128,
}

impl Table {
    pub fn new(Plan { facts, values, allocas }: &Plan, cx: &Context) -> Table {
        let Facts { f, module, group_size, kernel, .. } = facts;
        let ids = work_items(*group_size).take(MAX_COLUMNS).collect_vec();
        let items = ids.iter().map(|id| id[..kernel.axes].iter().join(",")).collect();
        let mut table = Table { rows: Vec::new(), items, bytes: 0, bytes_in_arrays: 0 };
        let count: u128 = group_size.iter().map(|&len| u128::from(len)).product();
        let row = |inst: Inst, storage, why_storage, bytes: u128| KeptValue {
            inst,
            name: f.name_of(inst).to_string(),
            ty: if let Op::Alloca { ty, .. } = f[inst].op { ty } else { f[inst].ty }.to_string(),
            shape: reasons::shape(facts, inst.into()),
            why_shape: reasons::why_shape(facts, inst, cx),
            storage,
            why_storage,
            crosses: Vec::new(),
            cells: cells(facts, inst, storage, &ids),
            bytes: bytes.to_string(),
        };

        for Kept { inst, crosses, storage } in values {
            let (place, copies) = match storage {
                Storage::Reused(_) => (Place::Reused, 0),
                Storage::Slot => (Place::Uniform, 1),
                Storage::Recomputed(_) => (Place::Recomputed, 0),
                Storage::Array(_) => (Place::Array, count),
            };
            let size = u128::from(module.alloc_size(f[*inst].ty).unwrap_or(0));
            let bytes = size.saturating_mul(copies);
            table.bytes = table.bytes.saturating_add(bytes);
            if !crosses.is_empty() {
                table.bytes_in_arrays = table.bytes_in_arrays.saturating_add(size.saturating_mul(count));
            }
            let crosses = crosses.iter().map(|&barrier| barrier as u32).collect();
            table.rows.push(KeptValue {
                crosses,
                ..row(*inst, place, reasons::why_storage(facts, *inst, storage), bytes)
            });
        }
        for &Private { inst, bytes, sharing, widened } in allocas {
            let (place, size, copies) = match widened {
                Some(share) => (Place::Widened, module.alloc_size(share.ty), count),
                None => (Place::Single, bytes, 1),
            };
            let bytes = u128::from(size.unwrap_or(0)).saturating_mul(copies);
            let mut row = row(inst, place, reasons::why_sharing(facts, sharing, cx), bytes);
            if matches!(sharing, Sharing::StateArray) {
                row.cells = cells(facts, inst, Place::Array, &ids);
            }
            table.rows.push(row);
        }
        table
    }
}

fn cells(facts: &Facts, inst: Inst, place: Place, ids: &[[u32; 3]]) -> Vec<String> {
    let cell = |(item, &id): (usize, &[u32; 3])| {
        if item > 0 && matches!(place, Place::Uniform | Place::Single) {
            return String::new();
        }
        match (evaluate(facts, inst.into(), id), facts.shapes.of(inst)) {
            (Some(truth), _) if truth.width() == 1 => truth.to_unsigned().to_string(),
            (Some(number), _) => number.to_signed().to_string(),
            (None, Shape::Uniform) => "u".into(),
            (None, Shape::Varying) => format!("v{item}"),
            (None, Shape::Strided(strides)) => {
                match strides.iter().zip(id).map(|(&stride, id)| i128::from(stride) * i128::from(id)).sum() {
                    0_i128 => "b".into(),
                    offset => format!("b{offset:+}"),
                }
            }
        }
    };
    ids.iter().enumerate().map(cell).collect()
}
