//! Which cast leads from one type to another.

use super::fault::Blame::Opcode;
use super::fault::Check;
use super::typing::same_shape;
use crate::ir::{CastOp, Type};
use itertools::Itertools;

pub fn check(op: CastOp, from: Type, to: Type) -> Check {
    use CastOp::*;
    if is_valid(op, from, to) {
        return Ok(());
    }
    let rule = match op {
        Bitcast if from.is_aggregate() || to.is_aggregate() => "does not take arrays or structs",
        Bitcast if from.address_space().is_some() != to.address_space().is_some() => {
            "cannot turn pointers into anything else, or back"
        }
        Bitcast if from.address_space() != to.address_space() => "cannot change the address space",
        Bitcast => "cannot change the size",
        _ if !same_shape(from, to) => "cannot change the number of lanes",
        Trunc => "makes an integer narrower",
        ZExt | SExt => "makes an integer wider",
        FpTrunc => "makes a floating-point number narrower",
        FpExt => "makes a floating-point number wider",
        FpToUi | FpToSi => "turns a floating-point number into an integer",
        UiToFp | SiToFp => "turns an integer into a floating-point number",
        PtrToInt | PtrToAddr => "turns a pointer into an integer",
        IntToPtr => "turns an integer into a pointer",
        AddrSpaceCast => "moves a pointer to another address space",
    };
    let conversions = [
        Trunc,
        SExt,
        ZExt,
        FpTrunc,
        FpExt,
        FpToSi,
        FpToUi,
        SiToFp,
        UiToFp,
        PtrToInt,
        IntToPtr,
        AddrSpaceCast,
    ];
    let fitting =
        conversions.iter().filter(|&&op| is_valid(op, from, to)).map(|op| format!("`{op}`")).join(" or ");
    match fitting.as_str() {
        _ if from.matches(to) => refuse!(Opcode, "`{op}` {rule}; `{from}` to `{to}` needs no cast"),
        "" if is_valid(Bitcast, from, to) => {
            refuse!(Opcode, "`{op}` {rule}; `{from}` to `{to}` needs `bitcast`")
        }
        "" => refuse!(Opcode, "`{op}` {rule}, and no one cast leads from `{from}` to `{to}`"),
        _ => refuse!(Opcode, "`{op}` {rule}; `{from}` to `{to}` needs {fitting}"),
    }
}

fn is_valid(op: CastOp, from: Type, to: Type) -> bool {
    use CastOp::*;
    use Type::{Float, Int};
    match (op, from.scalar(), to.scalar()) {
        (Bitcast, ..) => keeps_bits(from, to),
        _ if !same_shape(from, to) => false,
        (Trunc, Int(from), Int(to)) => from > to,
        (ZExt | SExt, Int(from), Int(to)) => from < to,
        (FpTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
        (FpExt, Float(from), Float(to)) => from.bits() < to.bits(),
        (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
        (PtrToInt | PtrToAddr, pointer, Int(_)) | (IntToPtr, Int(_), pointer) => pointer.is_pointer(),
        (AddrSpaceCast, from, to) => from.is_pointer() && to.is_pointer() && !from.matches(to),
        _ => false,
    }
}

fn keeps_bits(from: Type, to: Type) -> bool {
    // A scalar counts as one lane, since `<1 x ptr>` casts to `ptr`.
    let shape =
        |ty: Type| if let Type::Vector(vector) = ty { (vector.lanes, vector.scalable) } else { (1, false) };
    let size =
        |ty: Type| (ty.scalar().primitive_bits().map(|bits| bits * u64::from(shape(ty).0)), shape(ty).1);
    match (from.address_space(), to.address_space()) {
        (None, None) => {
            [from, to].iter().all(|&ty| ty.is_value() && !ty.is_aggregate()) && size(from) == size(to)
        }
        (from_space, to_space) => from_space == to_space && shape(from) == shape(to),
    }
}
