//! The types and flags of one instruction.

use super::fault::Blame::Operand;
use super::fault::{Check, word};
use super::typing::{self, gives};
use super::{call, cast, memory};
use crate::ir::{BinOp, CastOp, Flags, Function, Inst, InstData, Module, Op, Type, Value};

pub fn check(f: &Function, module: &Module, inst: Inst) -> Check {
    check_types(f, module, &f[inst])?;
    check_flags(&f[inst])
}

fn check_types(f: &Function, module: &Module, data: &InstData) -> Check {
    let (ty, result) = (|value: &Value| f.type_of(*value), data.ty);
    match &data.op {
        Op::Binary { op, lhs, rhs } => typing::binary(*op, ty(lhs), ty(rhs), result),
        Op::FNeg(value) => typing::fneg(ty(value), result),
        Op::Freeze(value) => gives(result.is_value() && result.matches(ty(value)), result),
        Op::Cast { op, value } => cast::check(*op, ty(value), result),
        Op::ICmp { lhs, rhs, .. } => typing::icmp(ty(lhs), ty(rhs), result),
        Op::FCmp { lhs, rhs, .. } => typing::fcmp(ty(lhs), ty(rhs), result),
        Op::Select { condition, if_true, if_false } => {
            typing::select(ty(condition), ty(if_true), ty(if_false), result)
        }
        Op::Phi(inputs) => {
            require!(
                result.is_value() && result != Type::Token,
                word(result),
                "a phi cannot choose a `{result}`"
            );
            for (index, input) in inputs.iter().map(|input| ty(&input.value)).enumerate() {
                require!(
                    input.matches(result),
                    Operand(index),
                    "a phi of `{result}` cannot take a `{input}`"
                );
            }
            Ok(())
        }

        Op::ExtractElement { vector, index } => typing::extract_element(ty(vector), ty(index), result),
        Op::InsertElement { vector, element, index } => {
            typing::insert_element(ty(vector), ty(element), ty(index), result)
        }
        Op::ShuffleVector { first, second, mask } => {
            typing::shuffle(ty(first), ty(second), f.as_constant(*mask), result)
        }
        Op::ExtractValue { aggregate, indices } => {
            typing::extract_value(module, ty(aggregate), indices, result)
        }
        Op::InsertValue { aggregate, element, indices } => {
            typing::insert_value(module, ty(aggregate), ty(element), indices, result)
        }

        Op::Alloca { ty: stored, count, align, .. } => {
            memory::alloca(module, *stored, count.as_ref().map(ty), *align)?;
            gives(result.is_pointer(), result)
        }
        Op::Load { ptr, access } => memory::load(module, result, ty(ptr), access),
        Op::Store { value, ptr, access } => memory::store(module, ty(value), ty(ptr), access),
        Op::Gep { source, base, indices } => {
            let indices = indices.iter().map(|index| (ty(index), f.as_constant(*index)));
            typing::gep(module, *source, ty(base), indices, result)
        }
        Op::Fence(atomicity) => memory::fence(atomicity.ordering),
        Op::CmpXchg { ptr, expected, new, access, failure, .. } => {
            memory::compare_exchange(ty(ptr), ty(expected), ty(new), access, *failure)
        }
        Op::AtomicRmw { op, ptr, value, access } => {
            memory::update(*op, ty(ptr), ty(value), access)?;
            gives(result.matches(ty(value)), result)
        }
        Op::VaArg(_) => gives(result.is_value(), result),

        Op::Call(call) | Op::Invoke { call, .. } | Op::CallBr { call, .. } => call::check(f, call, result),

        Op::Ret(value) => ret(f, value.as_ref().map(ty)),
        Op::CondBr { condition, .. } => typing::condition(ty(condition), ty(condition)),
        Op::Switch { value, cases, .. } => {
            let tested = ty(value);
            require!(tested.is_int(), Operand(0), "`switch` is for integers, not `{tested}`");
            for case in cases.iter().map(|case| Type::Int(case.value.width())) {
                require!(
                    case == tested,
                    word(case),
                    "a `switch` on `{tested}` cannot have a case of `{case}`"
                );
            }
            Ok(())
        }
        Op::IndirectBr { address, .. } => typing::pointer("the target of an `indirectbr`", 0, ty(address)),

        Op::Br(_) | Op::Unreachable => Ok(()),
        // See `exceptions`.
        Op::LandingPad { .. } | Op::CatchPad { .. } | Op::CleanupPad { .. } | Op::CatchSwitch { .. } => {
            Ok(())
        }
        Op::Resume(_) | Op::CatchRet { .. } | Op::CleanupRet { .. } => Ok(()),
    }
}

fn ret(f: &Function, given: Option<Type>) -> Check {
    let (name, promised) = (f.name(), f.signature().result);
    match (given, promised) {
        (None, Type::Void) => {}
        (None, _) => {
            refuse!(word("void"), "`{name}` is declared to return `{promised}`, so `ret` needs a value")
        }
        (Some(_), Type::Void) => {
            refuse!(Operand(0), "`{name}` is declared to return nothing; write `ret void`")
        }
        (Some(given), _) => {
            require!(
                given.matches(promised),
                Operand(0),
                "`{name}` is declared to return `{promised}`, not `{given}`"
            )
        }
    }
    Ok(())
}

fn check_flags(data: &InstData) -> Check {
    if data.flags.is_empty() {
        return Ok(());
    }
    let allowed = allowed_flags(data);
    let Some(stray) = data.flags.difference(allowed).words().next() else { return Ok(()) };
    let opcode = data.op.opcode();
    match data.op {
        Op::Phi(_) | Op::Select { .. } | Op::Call(_)
            if data.flags.intersects(Flags::FAST) && allowed.is_empty() =>
        {
            refuse!(word(&stray), "`{stray}` needs a floating-point result, not `{}`", data.ty)
        }
        _ if allowed.is_empty() => refuse!(word(&stray), "`{opcode}` takes no flags such as `{stray}`"),
        _ => refuse!(
            word(&stray),
            "`{opcode}` cannot be `{stray}`, only `{}`",
            allowed.words().collect::<Vec<_>>().join("` or `")
        ),
    }
}

fn allowed_flags(data: &InstData) -> Flags {
    use BinOp::*;
    match data.op {
        Op::Binary { op: Add | Sub | Mul | Shl, .. } | Op::Cast { op: CastOp::Trunc, .. } => {
            Flags::NUW | Flags::NSW
        }
        Op::Binary { op: UDiv | SDiv | LShr | AShr, .. } => Flags::EXACT,
        Op::Binary { op: Or, .. } => Flags::DISJOINT,
        Op::Binary { op, .. } if op.is_float() => Flags::FAST,
        Op::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } => Flags::NNEG,
        Op::Cast { op: CastOp::FpTrunc | CastOp::FpExt, .. } | Op::FNeg(_) | Op::FCmp { .. } => Flags::FAST,
        Op::ICmp { .. } => Flags::SAMESIGN,
        Op::Gep { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Op::Phi(_) | Op::Select { .. } | Op::Call(_) if is_made_of_floats(data.ty) => Flags::FAST,
        _ => Flags::empty(),
    }
}

fn is_made_of_floats(ty: Type) -> bool {
    match ty {
        Type::Array(array) => is_made_of_floats(array.element),
        Type::Struct(body) => body.fields.iter().all(|&field| is_made_of_floats(field)),
        _ => ty.scalar().is_float(),
    }
}
