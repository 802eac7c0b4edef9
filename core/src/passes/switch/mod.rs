//! `shrink-switch` and `widen-switch`: one narrows a switch to the bits that matter, and the other
//! brings it back to a width that a GPU's back end accepts.

mod picture;
mod shrink;
mod widen;

pub use picture::{Bits, BitsRow, SwitchPicture};
pub(super) use shrink::shrink;
pub(super) use widen::widen;

use super::Context;
use crate::ir::{Case, CastOp, Constant, ConstantKind, Cursor, Function, Inst, Op, Type, Value};
use itertools::Itertools;

/// A `switch` as the pass found it.
struct Switch {
    inst: Inst,
    condition: Value,
    width: u32,
    cases: Vec<Case>,
}

impl Switch {
    fn all(f: &Function) -> Vec<Switch> {
        let read = |inst: Inst| match &f[inst].op {
            &Op::Switch { value: condition, ref cases, .. } => Some(Switch {
                inst,
                condition,
                width: f.type_of(condition).int_width()?,
                cases: cases.clone(),
            }),
            _ => None,
        };
        f.blocks().filter_map(|block| read(f.terminator(block))).collect()
    }

    /// The condition truncated or sign-extended to `width`. A constant needs no instruction for that.
    fn resized_condition(&self, cursor: &mut Cursor, width: u32) -> Value {
        let ty = Type::Int(width);
        let constant = match cursor.f.as_constant(self.condition).map(|constant| &constant.kind) {
            Some(ConstantKind::Int(value)) => Constant::int(value.sext_or_trunc(width)),
            Some(ConstantKind::Undef) => Constant::zero(ty),
            Some(ConstantKind::Poison) => Constant::poison(ty),
            _ => return cursor.resize(CastOp::SExt, self.condition, ty),
        };
        cursor.f.constant(constant)
    }

    /// Makes it test `condition`, with each case truncated or sign-extended to `width`.
    fn retype(&self, f: &mut Function, condition: Value, width: u32) {
        f.edit(self.inst, |data| {
            if let Op::Switch { value, cases, .. } = &mut data.op {
                *value = condition;
                cases.iter_mut().for_each(|case| case.value = case.value.sext_or_trunc(width));
            }
        });
    }
}

/// `changes` holds the old and the new width of each switch that changed.
fn summarize(cx: &Context, switches: &[Switch], changes: &[(u32, u32)], otherwise: &str) {
    cx.summarize(|| match changes.iter().all_equal_value() {
        _ if switches.is_empty() => "no switch here".into(),
        _ if changes.is_empty() => otherwise.into(),
        Ok((old, new)) => format!("i{old} → i{new}"),
        Err(_) => format!("{} of {} switches", changes.len(), switches.len()),
    });
}
