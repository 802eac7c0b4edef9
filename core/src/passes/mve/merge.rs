//! Merging a chain of `getelementptr`s with constant indices into one that counts bytes, so that
//! the address has a scalar base.

use super::address::{Gep, chain, fits_lanes, lane_bits};
use super::{access_at, defects};
use crate::ir::{CastOp, Constant, Cursor, Function, Inst, Int, Type, Value};
use crate::passes::{Context, Remark};
use crate::text::print::{operand, typed_operand};
use itertools::Itertools;
use std::fmt;

/// Returns the `getelementptr` that the merged one replaces. It is left in place, unused.
pub fn merge_geps(f: &mut Function, cx: &Context, access: Inst) -> Option<Inst> {
    let geps = chain(f, access_at(cx.module, f, access)?.address).collect_vec();
    let [last, .., first] = geps[..] else { return None };
    let (last, root, related) = (last.inst, first.base, geps.iter().map(|gep| gep.inst).collect_vec());
    // A scalar address with offsets that are no constants is the common case, and needs no merging.
    let needs_merging = f.type_of(geps[0].base).is_vector();
    let offsets = match plan(f, cx, access, &geps) {
        Ok(offsets) => offsets,
        Err(unmerged) => {
            if needs_merging {
                cx.remark(|| {
                    let text =
                        format!("The `getelementptr`s behind `{}` stay apart: {unmerged}.", f.name_of(last));
                    let remark = Remark::note(last, text).related_to(related);
                    if let Unmerged::SwitchedOff = unmerged {
                        remark.offering_knob("merge-geps", "on")
                    } else {
                        remark
                    }
                });
            }
            return None;
        }
    };

    if f.type_of(root).address_space() != Some(0) {
        cx.avoids(&defects::FOLD_ADDRESS_SPACE, access);
    }
    let (offsets, ty, name) = (f.constant(offsets), f[last].ty, f.name_of(last).with_suffix(".merged"));
    let bytes = f.type_of(root).with_scalar(f.dialect().pointer_to(Type::I8, ty.address_space()?));
    let mut cursor = Cursor::before(f, last).standing_for(&related);
    let base = cursor.cast(CastOp::Bitcast, root, bytes);
    let merged = cursor.gep(cx.module, Type::I8, base, &[offsets]);
    cursor.named(merged, name);
    let merged = cursor.cast(CastOp::Bitcast, merged, ty);
    f.replace_uses(last, merged);
    cx.remark(|| {
        let (count, root, offsets) = (related.len(), operand(f, root), typed_operand(f, offsets));
        let text = format!("{count} `getelementptr`s become one: `{root}` plus `{offsets}` bytes.");
        Remark::applied(last, text).related_to(related)
    });
    Some(last)
}

enum Unmerged {
    SwitchedOff,
    Shared,
    NotConstant,
    TwoScalars,
    Types(Type, Type),
    OutOfRange { bits: u32 },
    Misplaced,
}

impl fmt::Display for Unmerged {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unmerged::SwitchedOff => write!(out, "`merge-geps` is off"),
            Unmerged::Shared => write!(out, "the last one has another use"),
            Unmerged::NotConstant => write!(out, "each must have a single constant index"),
            Unmerged::TwoScalars => write!(out, "the first two indices are both scalar"),
            Unmerged::Types(a, b) => write!(out, "their indices have different types, `{a}` and `{b}`"),
            Unmerged::OutOfRange { bits } => {
                write!(out, "the byte offsets add up to more than {bits} unsigned bits hold")
            }
            Unmerged::Misplaced => write!(out, "the sum in the index type is not the true byte offset"),
        }
    }
}

/// An index and the bytes that it counts.
type Term = (Constant, u64);

/// The byte offsets of `geps`, which run from the last to the first, as one constant vector.
fn plan(f: &Function, cx: &Context, access: Inst, geps: &[Gep]) -> Result<Constant, Unmerged> {
    f.only_user(geps[0].inst).ok_or(Unmerged::Shared)?;
    let term = |gep: &Gep| {
        let &[index]: &[Value] = gep.indices else { return None };
        Some((f.as_constant(index)?.clone(), cx.module.alloc_size(gep.element)?))
    };
    let terms: Vec<Term> = geps.iter().rev().map(term).collect::<Option<_>>().ok_or(Unmerged::NotConstant)?;
    if !cx.is_on("merge-geps") {
        return Err(Unmerged::SwitchedOff);
    }
    if !terms[0].0.ty.is_vector() && !terms[1].0.ty.is_vector() {
        cx.avoids(&defects::FOLD_TWO_SCALARS, access);
        return Err(Unmerged::TwoScalars);
    }
    let (sum, _) = terms[1..].iter().try_fold(terms[0].clone(), |sum, term| Ok((add(&sum, term)?, 1)))?;

    if true_offsets(&terms, sum.ty) != true_offsets(&[(sum.clone(), 1)], sum.ty) {
        let is_negative_scalar = |(index, _): &Term| index.as_int().is_some_and(Int::is_negative);
        let defect = if terms.iter().any(is_negative_scalar) {
            defects::FOLD_NEGATIVE_SCALAR
        } else {
            defects::FOLD_WRAPS
        };
        if cx.avoids(&defect, access) {
            return Err(Unmerged::Misplaced);
        }
    }
    Ok(sum)
}

/// The sum of two terms, of which at least one is a vector, in the type of that vector.
fn add((x, x_size): &Term, (y, y_size): &Term) -> Result<Constant, Unmerged> {
    let ty = if x.ty.is_vector() { x.ty } else { y.ty };
    let (x, y) = (lanes_as(x, ty)?, lanes_as(y, ty)?);
    let lane_bits = lane_bits(x.len() as u32);
    let lane = |(x, y): (&Constant, &Constant)| {
        let (Some(x), Some(y)) = (x.as_int(), y.as_int()) else {
            let undefined = [x, y].into_iter().find(|lane| lane.is_undef_or_poison());
            return undefined.filter(|lane| lane.ty == Type::I32).cloned().ok_or(Unmerged::NotConstant);
        };
        let scaled = |index: &Int, size: u64| index.zext_or_trunc(64).mul(&Int::unsigned(64, size));
        let sum = scaled(x, *x_size).add(&scaled(y, *y_size));
        if x.width() != 32 && 64 - sum.leading_zeros() >= lane_bits {
            return Err(Unmerged::OutOfRange { bits: lane_bits.saturating_sub(1) });
        }
        Ok(Constant::int(sum.zext_or_trunc(x.width())))
    };
    let sum = Constant::vector(x.iter().zip(&y).map(lane).try_collect()?);
    if fits_lanes(ty, Some(&sum)) { Ok(sum) } else { Err(Unmerged::OutOfRange { bits: lane_bits }) }
}

/// The lanes of `index` in the vector type `ty`. A scalar changes its width if it stays positive.
fn lanes_as(index: &Constant, ty: Type) -> Result<Vec<Constant>, Unmerged> {
    let index = match (index.as_int(), ty.scalar().int_width()) {
        (Some(scalar), Some(width)) if scalar.width() - scalar.leading_zeros() < width => {
            Constant::int(scalar.zext_or_trunc(width))
        }
        _ => index.clone(),
    };
    if index.ty.scalar() != ty.scalar() {
        return Err(Unmerged::Types(index.ty.scalar(), ty.scalar()));
    }
    let count = ty.lanes().filter(|&count| count <= super::REGISTER_BITS);
    count
        .and_then(|count| (0..count).map(|at| index.lane_or_scalar(at)).collect())
        .ok_or(Unmerged::NotConstant)
}

/// What `getelementptr` adds up: signed indices, in 32 bits. An undefined lane has no offset.
fn true_offsets(terms: &[Term], ty: Type) -> Vec<Option<Int>> {
    let offset = |at: u32| {
        terms.iter().try_fold(Int::zero(32), |sum, (index, size)| {
            let index = index.lane_or_scalar(at)?;
            Some(sum.add(&index.as_int()?.sext_or_trunc(32).mul(&Int::unsigned(32, *size))))
        })
    };
    (0..ty.lanes().unwrap_or(0)).map(offset).collect()
}
