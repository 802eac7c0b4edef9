//! Carrying out a plan: the call of the intrinsic, and the code around it.

use super::REGISTER_BITS;
use super::address::lane_bits;
use super::plan::{Addressing, Plan};
use crate::analysis::masked::Transfer;
use crate::ir::{
    BinOp, CastOp, Constant, Cursor, Function, Global, Inst, Op, Position, Signature, Type, Value,
};
use crate::passes::Context;
use cranelift_entity::EntityRef;
use itertools::{Itertools, chain};

/// Returns the call, and the instructions that may now be simpler or unused.
pub fn apply(f: &mut Function, cx: &Context, plan: &Plan) -> (Inst, Vec<Inst>) {
    let access = plan.access.inst;
    let replaced = plan.absorbed.map_or(access, |(_, extension)| extension);
    let first_new = f.inst_bound();
    let mut cursor = Cursor::before(f, access).standing_for(&[access, replaced]);

    let operands = addressing(&mut cursor, plan);
    let call = call_intrinsic(&mut cursor, cx, plan, operands);
    let result = match plan.addressing {
        Addressing::WriteBack { counter, .. } => write_back(&mut cursor, plan, call, counter.next.value),
        _ => call.into(),
    };
    let result = (!plan.access.is_write()).then(|| finish_gather(&mut cursor, plan, result));

    let old_operands = f[access].op.operands().into_iter().filter_map(Value::as_inst);
    let touched =
        chain!((first_new..f.inst_bound()).map(Inst::new), f.users(replaced), old_operands).collect();
    if let Some(result) = result {
        f.replace(replaced, result);
    }
    if f.contains(access) {
        f.remove(access);
    }
    (call, touched)
}

/// A full register of integers.
fn register(plan: &Plan) -> Type {
    Type::vector(Type::Int(lane_bits(plan.access.lanes)), plan.access.lanes)
}

/// The type in which the intrinsic moves the data.
fn carrier(plan: &Plan) -> Type {
    if plan.access.ty.scalar().is_float() { plan.access.ty } else { register(plan) }
}

enum Operands {
    Offset { base: Value, offsets: Value, shift: u32 },
    Base { addresses: Value, immediate: i64 },
}

fn addressing(cursor: &mut Cursor, plan: &Plan) -> Operands {
    let name = match plan.access.address.as_inst() {
        Some(address) => cursor.f.name_of(address).clone(),
        None => "lanes".into(),
    };
    match plan.addressing {
        Addressing::WriteBack { base, counter, shift, immediate } => {
            cursor.go_to(Position::Before(cursor.f.terminator(counter.start.block)));
            let first = addresses(cursor, base, counter.start.value, shift);
            cursor.named(first, name.with_suffix(".first"));
            // The access adds its immediate before it touches memory.
            let step = cursor.f.int(register(plan), immediate);
            let start = cursor.binary(BinOp::Sub, first, step);
            cursor.named(start, name.with_suffix(".start"));
            cursor.f.replace_operand(counter.phi, counter.start.value, start);
            cursor.go_to(Position::Before(plan.access.inst));
            Operands::Base { addresses: counter.phi.into(), immediate }
        }
        Addressing::Immediate { base, offsets, shift, immediate } => {
            let addresses = addresses(cursor, base, offsets, shift);
            Operands::Base { addresses: cursor.named(addresses, name.with_suffix(".bases")), immediate }
        }
        Addressing::Offset { base, offsets, shift } => {
            let offsets = cursor.resize(CastOp::ZExt, offsets, register(plan));
            // With typed pointers, the intrinsic's name would have to spell out whatever the base points to.
            let base = cursor.pointer_cast(base, plan.access.ty.scalar());
            Operands::Offset { base, offsets: cursor.named(offsets, name.with_suffix(".offsets")), shift }
        }
        Addressing::NullBase(_) => {
            let null = Constant::zero(cursor.f.dialect().pointer_to(Type::I8, 0));
            let offsets = cursor.cast(CastOp::PtrToInt, plan.access.address, register(plan));
            cursor.named(offsets, name.with_suffix(".offsets"));
            Operands::Offset { base: cursor.f.constant(null), offsets, shift: 0 }
        }
        Addressing::VectorBase => Operands::Base { addresses: plan.access.address, immediate: 0 },
    }
}

/// `(offsets << shift) + base`, as integers.
fn addresses(cursor: &mut Cursor, base: Value, offsets: Value, shift: u32) -> Value {
    let amount = cursor.f.int(cursor.f.type_of(offsets), shift.into());
    let scaled = if shift == 0 { offsets } else { cursor.binary(BinOp::Shl, offsets, amount) };
    let base = cursor.cast(CastOp::PtrToInt, base, Type::I32);
    let bases = cursor.splat(base, 4);
    cursor.named(scaled, "scaled");
    cursor.named(base, "base.int");
    cursor.named(bases, "base.splat");
    cursor.binary(BinOp::Add, scaled, bases)
}

fn call_intrinsic(cursor: &mut Cursor, cx: &Context, plan: &Plan, operands: Operands) -> Inst {
    let data = match plan.access.transfer {
        Transfer::Write { data } => Some(widened(cursor, plan, data)),
        Transfer::Read { .. } => None,
    };
    let f = &mut *cursor.f;
    let (mut arguments, address_types): (Vec<_>, _) = match operands {
        Operands::Offset { base, offsets, shift } => {
            let is_unsigned = data.is_none().then_some(!matches!(plan.absorbed, Some((CastOp::SExt, _))));
            let types = vec![f.type_of(base), f.type_of(offsets)];
            let numbers = chain!([plan.memory_bits, shift], is_unsigned.map(u32::from));
            (
                chain!([base, offsets], data, numbers.map(|number| f.int(Type::I32, number.into())))
                    .collect(),
                types,
            )
        }
        Operands::Base { addresses, immediate } => {
            (chain!([addresses, f.int(Type::I32, immediate)], data).collect(), vec![f.type_of(addresses)])
        }
    };
    let mask = plan.is_predicated.then_some(plan.access.mask);
    arguments.extend(mask);

    // The name lists the types of the results before those of the arguments.
    let (loaded, stored) =
        if data.is_none() { (Some(carrier(plan)), None) } else { (None, Some(carrier(plan))) };
    let overloads = chain!(loaded, address_types, stored, mask.map(|mask| f.type_of(mask)));
    let name =
        format!("llvm.arm.mve.{}.{}", plan.intrinsic(), overloads.map(Type::intrinsic_suffix).join("."));
    let result = match (loaded, plan.addressing) {
        (Some(loaded), Addressing::WriteBack { .. }) => Type::structure(vec![loaded, register(plan)], false),
        (None, Addressing::WriteBack { .. }) => register(plan),
        _ => loaded.unwrap_or(Type::Void),
    };
    let signature =
        Signature::new(&name, result, &arguments.iter().map(|&value| f.type_of(value)).collect_vec());
    let call = cursor.call(&signature, &arguments);
    cx.declare(Global::declaration(signature));
    call
}

/// A scatter writes only the low bits of each lane, so it can do the work of a `trunc`.
fn widened(cursor: &mut Cursor, plan: &Plan, data: Value) -> Value {
    match cursor.f.op_of(data) {
        Some(&Op::Cast { op: CastOp::Trunc, value })
            if cursor.f.type_of(value).primitive_bits() == Some(REGISTER_BITS.into()) =>
        {
            value
        }
        _ => cursor.cast(CastOp::ZExt, data, carrier(plan)),
    }
}

/// Puts the addresses that `call` returns in place of the increment. Returns a gather's data.
fn write_back(cursor: &mut Cursor, plan: &Plan, call: Inst, increment: Value) -> Value {
    let increment = increment.as_inst().expect("a counter is stepped by an instruction");
    let (data, addresses) = if plan.access.is_write() {
        (call.into(), call.into())
    } else {
        cursor.named(call.into(), cursor.f.name_of(plan.access.inst).with_suffix(".both"));
        (
            cursor.extract_value(call.into(), 0, carrier(plan)),
            cursor.extract_value(call.into(), 1, register(plan)),
        )
    };
    cursor.f.replace(increment, addresses);
    data
}

/// Brings the loaded lanes to the type that their users expect, and fills those that are off.
fn finish_gather(cursor: &mut Cursor, plan: &Plan, loaded: Value) -> Value {
    let name = cursor.f.name_of(plan.access.inst).clone();
    let mut result = loaded;
    if plan.absorbed.is_none() && carrier(plan) != plan.access.ty {
        cursor.named(result, name.with_suffix(".wide"));
        result = cursor.cast(CastOp::Trunc, result, plan.access.ty);
    }
    if let Some(passthru) = plan.passthru {
        cursor.named(result, name.with_suffix(".loaded"));
        let passthru =
            plan.absorbed.map_or(passthru, |(extension, _)| cursor.cast(extension, passthru, carrier(plan)));
        result = cursor.select(plan.access.mask, result, passthru);
    }
    result
}
