//! Constants that are made of other constants, or that name a global.

use super::fault::Blame::{Opcode, Operand};
use super::fault::{Check, Fault};
use super::{cast, typing};
use crate::diagnostic::Diagnostic;
use crate::ir::{ConstExpr, Constant, ConstantKind, ExprOp, Function, Module, Type, Value};

/// Checks each constant of `f` once, however often it is used, and blames its first user.
pub fn check_pool(f: &Function, module: &Module) -> Result<(), Diagnostic> {
    for (id, constant) in f.constants() {
        let Err(Fault { message, .. }) = check(module, constant) else { continue };
        for inst in f.all_insts() {
            if let Some(index) = f[inst].op.operands().iter().position(|&value| value == Value::Const(id)) {
                return Err(Fault { blame: Operand(index), message }.at(f, inst));
            }
        }
    }
    Ok(())
}

pub fn check(module: &Module, constant: &Constant) -> Check {
    constant.children().iter().try_for_each(|child| check(module, child))?;
    let ty = constant.ty;
    match &constant.kind {
        ConstantKind::Int(value) => require!(ty == Type::Int(value.width()), Opcode, "{value} is no `{ty}`"),
        ConstantKind::Aggregate(members) => aggregate(module, ty, members, false)?,
        ConstantKind::Packed(members) => aggregate(module, ty, members, true)?,
        ConstantKind::Splat(lane) => {
            require!(
                ty.is_vector() && lane.ty.matches(ty.scalar()),
                Opcode,
                "a splat of `{}` is no `{ty}`",
                lane.ty
            )
        }
        ConstantKind::Global(name) => {
            // Calls leave the address space of a function unsaid.
            if let Some(global) = module.global(name.as_str()).filter(|global| global.as_variable().is_some())
            {
                let actual = Type::Ptr(global.space);
                require!(ty.matches(actual), Opcode, "`{name}` is a `{actual}`, not a `{ty}`");
            }
        }
        ConstantKind::Expr(expr) => expression(module, expr, ty)?,
        _ => {}
    }
    Ok(())
}

fn aggregate(module: &Module, ty: Type, members: &[Constant], is_packed: bool) -> Check {
    let (kind, count, wants_packed) = match (ty, module.struct_body(ty)) {
        (Type::Vector(vector), _) if !vector.scalable => ("lane", vector.lanes.into(), false),
        (Type::Array(array), _) => ("element", array.len, false),
        (_, Some(body)) => ("field", body.fields.len() as u64, body.packed),
        _ if module.is_undefined_struct(ty) => return Ok(()),
        _ => refuse!(Opcode, "a `{ty}` cannot be written as a list"),
    };
    let given = members.len() as u64;
    require!(
        given == count,
        Opcode,
        "`{ty}` has {count} {kind}{}, but this lists {given}",
        if count == 1 { "" } else { "s" }
    );
    require!(
        is_packed || !wants_packed,
        Opcode,
        "`{ty}` is packed, so its constants are written `<{{ ... }}>`"
    );
    require!(
        wants_packed || !is_packed,
        Opcode,
        "`{ty}` is not packed, so its constants have no `<{{ ... }}>`"
    );
    for (index, member) in (0..).zip(members) {
        let wanted = module.index_into(ty, Some(index)).expect("the members were counted");
        require!(
            member.ty.matches(wanted),
            Opcode,
            "{kind} {index} of `{ty}` must be `{wanted}`, not `{}`",
            member.ty
        );
    }
    Ok(())
}

fn expression(module: &Module, expr: &ConstExpr, ty: Type) -> Check {
    match (&expr.op, &expr.operands[..]) {
        (ExprOp::Cast(op), [value]) => cast::check(*op, value.ty, ty),
        (ExprOp::Binary(op), [lhs, rhs]) => typing::binary(*op, lhs.ty, rhs.ty, ty),
        (ExprOp::Gep { source, .. }, [base, indices @ ..]) => {
            typing::gep(module, *source, base.ty, indices.iter().map(|index| (index.ty, Some(index))), ty)
        }
        (ExprOp::ICmp(_), [lhs, rhs]) => typing::icmp(lhs.ty, rhs.ty, ty),
        (ExprOp::FCmp(_), [lhs, rhs]) => typing::fcmp(lhs.ty, rhs.ty, ty),
        (ExprOp::FNeg, [value]) => typing::fneg(value.ty, ty),
        (ExprOp::Select, [test, if_true, if_false]) => typing::select(test.ty, if_true.ty, if_false.ty, ty),
        (ExprOp::ExtractElement, [vector, index]) => typing::extract_element(vector.ty, index.ty, ty),
        (ExprOp::InsertElement, [vector, lane, index]) => {
            typing::insert_element(vector.ty, lane.ty, index.ty, ty)
        }
        (ExprOp::ShuffleVector, [first, second, mask]) => {
            typing::shuffle(first.ty, second.ty, Some(mask), ty)
        }
        (ExprOp::ExtractValue(indices), [whole]) => typing::extract_value(module, whole.ty, indices, ty),
        (ExprOp::InsertValue(indices), [whole, part]) => {
            typing::insert_value(module, whole.ty, part.ty, indices, ty)
        }
        (ExprOp::PtrAuth, [address, _key, ..]) => {
            typing::gives(ty.is_pointer() && ty.matches(address.ty), ty)
        }
        (_, operands) => refuse!(Opcode, "this constant expression cannot have {} operands", operands.len()),
    }
}
