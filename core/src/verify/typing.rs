//! The typing of operations that exist both as instructions and as constant expressions.

use super::fault::Blame::{Opcode, Operand};
use super::fault::{Check, word};
use crate::ir::{BinOp, Constant, ConstantKind, Module, Type};

/// Whether both are scalars, or both are vectors of one length.
pub fn same_shape(a: Type, b: Type) -> bool {
    match (a, b) {
        (Type::Vector(a), Type::Vector(b)) => (a.lanes, a.scalable) == (b.lanes, b.scalable),
        _ => !a.is_vector() && !b.is_vector(),
    }
}

/// Whether memory can hold it. A struct that the text never defines gets the benefit of the doubt.
pub fn is_sized(module: &Module, ty: Type) -> bool {
    match ty {
        Type::Array(array) => is_sized(module, array.element),
        Type::Struct(body) => body.fields.iter().all(|&field| is_sized(module, field)),
        Type::Named(name) => {
            module.declarations().structs.get(&*name).is_none_or(|named| named.body.is_some())
        }
        _ => ty.is_value() && ty != Type::Token,
    }
}

/// The reader works result types out, so only a pass or a constant expression can get one wrong.
pub fn gives(is_right: bool, result: Type) -> Check {
    require!(is_right, Opcode, "these operands do not give a result of type `{result}`");
    Ok(())
}

pub fn pointer(what: &str, index: usize, ty: Type) -> Check {
    let hint = if ty.is_int() { "; `inttoptr` makes one from an integer" } else { "" };
    require!(ty.is_pointer(), Operand(index), "{what} must be a pointer, not `{ty}`{hint}");
    Ok(())
}

fn alike(opcode: &str, lhs: Type, rhs: Type) -> Check {
    require!(
        lhs.matches(rhs),
        Operand(1),
        "`{opcode}` needs two operands of one type, not `{lhs}` and `{rhs}`"
    );
    Ok(())
}

pub fn binary(op: BinOp, lhs: Type, rhs: Type, result: Type) -> Check {
    use BinOp::*;
    let lane = lhs.scalar();
    if if op.is_float() { !lane.is_float() } else { !lane.is_int() && lane != Type::X86Mmx } {
        let hint = match op {
            _ if lane.is_pointer() => {
                "; `getelementptr` computes addresses, and `load` reads what is there".into()
            }
            Add | Sub | Mul if lane.is_float() => format!("; `{lhs}` needs `f{op}`"),
            UDiv | SDiv if lane.is_float() => format!("; `{lhs}` needs `fdiv`"),
            URem | SRem if lane.is_float() => format!("; `{lhs}` needs `frem`"),
            _ if lane.is_float() => format!("; `bitcast` the `{lhs}` to an integer first"),
            FDiv if lane.is_int() => format!("; `{lhs}` needs `sdiv` or `udiv`"),
            FRem if lane.is_int() => format!("; `{lhs}` needs `srem` or `urem`"),
            _ if lane.is_int() => format!("; `{lhs}` needs `{}`", &<&str>::from(op)[1..]),
            _ => format!(", not `{lhs}`"),
        };
        refuse!(
            Opcode,
            "`{op}` is for {}{hint}",
            if op.is_float() { "floating-point numbers" } else { "integers" }
        );
    }
    alike(op.into(), lhs, rhs)?;
    gives(result.matches(lhs), result)
}

pub fn fneg(ty: Type, result: Type) -> Check {
    let hint = if ty.scalar().is_int() { "; negate an integer by subtracting it from 0" } else { "" };
    require!(ty.scalar().is_float(), Opcode, "`fneg` is for floating-point numbers, not `{ty}`{hint}");
    gives(result == ty, result)
}

pub fn icmp(lhs: Type, rhs: Type, result: Type) -> Check {
    let lane = lhs.scalar();
    require!(!lane.is_float(), Opcode, "`icmp` is for integers and pointers; `{lhs}` needs `fcmp`");
    require!(lane.is_int() || lane.is_pointer(), Opcode, "`icmp` is for integers and pointers, not `{lhs}`");
    alike("icmp", lhs, rhs)?;
    gives(result.scalar() == Type::I1 && same_shape(result, lhs), result)
}

pub fn fcmp(lhs: Type, rhs: Type, result: Type) -> Check {
    let lane = lhs.scalar();
    let hint = if lane.is_int() || lane.is_pointer() { "; use `icmp`" } else { "" };
    require!(lane.is_float(), Opcode, "`fcmp` is for floating-point numbers, not `{lhs}`{hint}");
    alike("fcmp", lhs, rhs)?;
    gives(result.scalar() == Type::I1 && same_shape(result, lhs), result)
}

/// The first operand of a `br` or `select`, whose `lane` must be one bit.
pub fn condition(ty: Type, lane: Type) -> Check {
    let hint =
        if lane.is_int() && ty.scalar() == lane { "; compare it first, as with `icmp ne`" } else { "" };
    require!(lane == Type::I1, Operand(0), "a condition must be an `i1`, not `{ty}`{hint}");
    Ok(())
}

pub fn select(test: Type, if_true: Type, if_false: Type, result: Type) -> Check {
    condition(test, test.scalar())?;
    require!(
        if_true.matches(if_false),
        Operand(2),
        "the two arms of a `select` must have one type, not `{if_true}` and `{if_false}`"
    );
    require!(
        if_true.is_value() && if_true != Type::Token,
        Operand(1),
        "`select` cannot choose a `{if_true}`"
    );
    require!(
        !test.is_vector() || same_shape(test, if_true),
        Operand(0),
        "a `{test}` condition chooses between vectors of that length, not `{if_true}`"
    );
    gives(result.matches(if_true), result)
}

fn lane_of(opcode: &str, vector: Type) -> Check<Type> {
    let hint =
        if vector.is_aggregate() { "; arrays and structs need `extractvalue` or `insertvalue`" } else { "" };
    require!(vector.is_vector(), Operand(0), "`{opcode}` is for vectors, not `{vector}`{hint}");
    Ok(vector.scalar())
}

pub fn extract_element(vector: Type, index: Type, result: Type) -> Check {
    let lane = lane_of("extractelement", vector)?;
    require!(index.is_int(), Operand(1), "a lane's index must be an integer, not `{index}`");
    gives(result.matches(lane), result)
}

pub fn insert_element(vector: Type, element: Type, index: Type, result: Type) -> Check {
    let lane = lane_of("insertelement", vector)?;
    require!(element.matches(lane), Operand(1), "the lanes of `{vector}` hold `{lane}`, not `{element}`");
    require!(index.is_int(), Operand(2), "a lane's index must be an integer, not `{index}`");
    gives(result.matches(vector), result)
}

pub fn shuffle(first: Type, second: Type, mask: Option<&Constant>, result: Type) -> Check {
    let lane = lane_of("shufflevector", first)?;
    alike("shufflevector", first, second)?;
    let Some(mask) = mask else { refuse!(Operand(2), "the mask of a `shufflevector` must be a constant") };
    let ty = mask.ty;
    require!(
        ty.is_vector() && ty.scalar() == Type::I32,
        Operand(2),
        "a mask is a vector of `i32`, not `{ty}`"
    );
    require!(
        ty.lanes().is_some() == first.lanes().is_some(),
        Operand(2),
        "a `{ty}` mask cannot shuffle `{first}`: both must be scalable, or neither"
    );
    if !mask.is_zero() && !mask.is_undef_or_poison() {
        let Some(lanes) = first.lanes() else {
            refuse!(
                Operand(2),
                "the mask for scalable vectors must be `zeroinitializer`, `undef` or `poison`"
            )
        };
        require!(!matches!(mask.kind, ConstantKind::Expr(_)), Operand(2), "a mask must list its lanes");
        let total = 2 * u64::from(lanes);
        for choice in mask.children().iter().filter(|choice| !choice.is_undef_or_poison()) {
            require!(
                choice.as_int().and_then(|index| index.to_u64()).is_some_and(|index| index < total),
                word(choice),
                "there is no lane {choice}: the two vectors together have lanes 0 to {}",
                total - 1
            );
        }
    }
    gives(same_shape(result, ty) && result.scalar().matches(lane), result)
}

/// The type that `indices` reach, unless they pass through a struct that is never defined.
fn member(module: &Module, mut ty: Type, indices: &[u32]) -> Check<Option<Type>> {
    require!(!indices.is_empty(), Opcode, "at least one index is needed");
    for &index in indices {
        ty = match module.member_type(ty, index.into()) {
            Some(member) => member,
            None if module.is_undefined_struct(ty) => return Ok(None),
            None => refuse!(word(index), "{}", module.no_such_member(ty, &index)),
        };
    }
    Ok(Some(ty))
}

pub fn extract_value(module: &Module, aggregate: Type, indices: &[u32], result: Type) -> Check {
    gives(member(module, aggregate, indices)?.is_none_or(|member| member.matches(result)), result)
}

pub fn insert_value(module: &Module, aggregate: Type, element: Type, indices: &[u32], result: Type) -> Check {
    if let Some(member) = member(module, aggregate, indices)? {
        require!(
            member.matches(element),
            Operand(1),
            "that part of `{aggregate}` holds `{member}`, not `{element}`"
        );
    }
    gives(result.matches(aggregate), result)
}

/// Each index comes with its value, if that is a constant.
pub fn gep<'a>(
    module: &Module,
    source: Type,
    base: Type,
    indices: impl Iterator<Item = (Type, Option<&'a Constant>)>,
    result: Type,
) -> Check {
    pointer("the base of a `getelementptr`", 0, base.scalar())?;
    let (mut shape, mut reached) = (base, Some(source));
    for (position, (ty, constant)) in (1..).zip(indices) {
        require!(ty.scalar().is_int(), Operand(position), "an index must be an integer, not `{ty}`");
        if ty.is_vector() {
            require!(
                !shape.is_vector() || same_shape(shape, ty),
                Operand(position),
                "the vectors in a `getelementptr` must have one length, unlike `{shape}` and `{ty}`"
            );
            shape = ty;
        }
        if position == 1 {
            require!(is_sized(module, source), word(source), "`{source}` has no size to step by");
        } else if let Some(outer) = reached {
            reached = step_into(module, outer, constant, position)?;
        }
    }
    gives(same_shape(result, shape) && result.scalar().matches(base.scalar()), result)
}

fn step_into(module: &Module, outer: Type, index: Option<&Constant>, position: usize) -> Check<Option<Type>> {
    let blame = Operand(position);
    match outer {
        Type::Array(_) | Type::Vector(_) => Ok(module.index_into(outer, None)),
        Type::Struct(_) | Type::Named(_) => {
            let index = index.and_then(Constant::splat).filter(|index| index.ty == Type::I32);
            let Some(index) = index.as_ref().and_then(Constant::as_int) else {
                refuse!(blame, "a field of `{outer}` must be chosen by a constant `i32`")
            };
            let field = module.index_into(outer, index.to_u64());
            require!(
                field.is_some() || module.is_undefined_struct(outer),
                blame,
                "{}",
                module.no_such_member(outer, index)
            );
            Ok(field)
        }
        _ if outer.is_pointer() => {
            refuse!(blame, "`getelementptr` never follows a pointer; `load` it, and index what that gives")
        }
        _ => refuse!(blame, "there is one index too many: those before it already reach `{outer}`"),
    }
}
