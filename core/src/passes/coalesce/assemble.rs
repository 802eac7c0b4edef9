//! Building one value from elements of others. Loads take blocks apart this way, and stores put
//! them together.
//!
//! Only `bitcast` changes the size of elements. It is defined as a store followed by a load, so all
//! of this holds for either byte order.

use crate::ir::{CastOp, Constant, Cursor, Module, Type, Value};
use itertools::Itertools;

/// One element of a vector, or a scalar that is an element already.
#[derive(Clone, Copy)]
pub struct Pick {
    pub source: Value,
    pub lane: u32,
}

/// A vector of `count` elements that starts with `picks`.
pub fn vector(cursor: &mut Cursor, element: Type, count: u32, picks: &[Pick]) -> Value {
    if let Some(shuffled) = (picks.len() == count as usize).then(|| shuffle(cursor, picks)).flatten() {
        return shuffled;
    }
    let ty = Type::vector(element, count);
    let constant = |pick: &Pick| cursor.f.as_constant(pick.source)?.lane_or_scalar(pick.lane);
    let constants = picks.iter().map(constant).pad_using(count as usize, |_| None).collect_vec();
    let mut vector = cursor.f.poison(ty);
    if constants.iter().any(Option::is_some) {
        let unset = cursor.f.as_constant(vector).and_then(Constant::splat).expect("poison has lanes");
        let lanes = constants.iter().map(|lane| lane.as_ref().unwrap_or(&unset).clone());
        vector = cursor.f.constant(Constant::vector(lanes.collect()));
    }
    for ((lane, &pick), _) in (0..).zip(picks).zip(&constants).filter(|(_, constant)| constant.is_none()) {
        let value = scalar(cursor, pick);
        vector = cursor.insert_element(vector, value, lane);
    }
    vector
}

pub fn scalar(cursor: &mut Cursor, Pick { source, lane }: Pick) -> Value {
    if cursor.f.type_of(source).is_vector() { cursor.extract_element(source, lane) } else { source }
}

/// One `shufflevector` does it, if `picks` come from at most two vectors of one type.
fn shuffle(cursor: &mut Cursor, picks: &[Pick]) -> Option<Value> {
    let first = picks[0].source;
    let ty = cursor.f.type_of(first);
    let width = ty.lanes()?;
    let others = picks.iter().map(|pick| pick.source).filter(|&source| source != first);
    let second = others.dedup().at_most_one().ok()?;
    if second.is_some_and(|second| cursor.f.type_of(second) != ty) {
        return None;
    }
    let lanes =
        picks.iter().map(|pick| pick.lane + if pick.source == first { 0 } else { width }).collect_vec();
    Some(if lanes.iter().copied().eq(0..width) { first } else { cursor.shuffle(first, second, &lanes) })
}

/// The bytes of `value`, read as `ty`. Pointers go through integers of their size.
pub fn reinterpret(cursor: &mut Cursor, module: &Module, value: Value, ty: Type) -> Value {
    let without_pointers = |ty: Type| match ty.address_space() {
        Some(space) => ty.with_scalar(Type::Int(module.data_layout().pointer_bits(space))),
        None => ty,
    };
    let own = cursor.f.type_of(value);
    if own == ty {
        return value;
    } else if own.address_space().is_none()
        && ty.address_space().is_none()
        && cursor.f.as_constant(value).is_some_and(Constant::is_zero)
    {
        return cursor.f.constant(Constant::zero(ty));
    }
    let value = cursor.cast(CastOp::PtrToInt, value, without_pointers(own));
    let value = cursor.cast(CastOp::Bitcast, value, without_pointers(ty));
    cursor.cast(CastOp::IntToPtr, value, ty)
}
