//! Replacing a call with a copy of its callee's body.

use super::clone::{Mapping, Template};
use super::edges::{redirect, split_block};
use crate::ir::{Block, CastOp, Cursor, Function, Incoming, Inst, Op, Parameter};
use crate::ir::{Global, Module, Signature, Type, Value};
use itertools::Itertools;

pub struct Inlined {
    /// The copies, in text order.
    pub insts: Vec<Inst>,
    /// The callee's entry and the block after its returns, which may be merged with their predecessors.
    pub seams: [Block; 2],
}

/// Whether [`inline`] can handle this call. Exceptions and block addresses would need more care.
pub fn can_inline(f: &Function, call: Inst, callee: &Function) -> bool {
    let fits =
        matches!(&f[call].op, Op::Call(call) if call.ty == callee.signature().ty() && !call.ty.variadic);
    let is_plain = |block| {
        !callee.is_address_taken(block) && !callee.insts(block).any(|inst| callee[inst].op.is_exception_pad())
    };
    fits && callee.blocks().all(is_plain)
}

/// The callee's allocas stay where the call was, and what the copy needs the module to declare is
/// added to `declarations`. Of several calls in one block, inline the last first: that moves the
/// fewest instructions.
pub fn inline(
    module: &Module,
    f: &mut Function,
    call: Inst,
    callee: &Function,
    declarations: &mut Vec<Global>,
) -> Inlined {
    let mut mapping = Mapping::default();
    let args = f[call].op.as_call().expect("the instruction is a call").args.clone();
    for (param, arg) in callee.params().zip(args) {
        let copy =
            copy_by_value(module, &mut Cursor::before(f, call), callee.param(param), arg.value, declarations);
        mapping.values.insert(Value::Param(param), copy.unwrap_or(arg.value));
    }

    let start = f.block_of(call);
    let continuation = split_block(f, call, "returned");
    let mapping = Template::of_callee(callee, f, call).paste(f, mapping, ".i", Some(continuation));
    let entry = mapping.block(callee.entry());
    redirect(f, start, continuation, entry);

    let insts = callee.blocks().flat_map(|block| f.insts(mapping.block(block))).collect_vec();
    let mut results = Vec::new();
    for &inst in &insts {
        let block = f.block_of(inst);
        f.edit(inst, |data| match &mut data.op {
            // A tail call leaves its caller's allocas alone, but it may use those of the new caller.
            Op::Call(call) => call.tail = None,
            Op::Ret(result) => {
                results.extend(result.map(|value| Incoming { value, block }));
                data.op = Op::Br(continuation);
            }
            _ => {}
        });
    }

    let ty = f[call].ty;
    if ty == Type::Void {
        f.remove(call);
    } else {
        let result =
            if results.is_empty() { f.poison(ty) } else { Cursor::before(f, call).phi(ty, results).into() };
        f.replace(call, result);
    }
    Inlined { insts, seams: [entry, continuation] }
}

/// If `param` is `byval`, makes the private copy of `source` that a call would.
pub fn copy_by_value(
    module: &Module,
    cursor: &mut Cursor,
    param: &Parameter,
    source: Value,
    declarations: &mut Vec<Global>,
) -> Option<Value> {
    let pointee = if let Type::TypedPtr(pointee) = param.ty { Some(pointee.ty) } else { None };
    let ty = param.attributes.get("byval")?.ty.or(pointee)?;
    let (size, align) = (module.alloc_size(ty)?, param.attributes.number("align").max(module.abi_align(ty))?);
    let copy = cursor.alloca(module, ty, None, align);
    cursor.named(copy, param.name.with_suffix(".copy"));

    let [to, from] = [copy, source].map(|pointer| cursor.pointer_cast(pointer, Type::I8));
    let operands = [to, from, cursor.f.int(Type::I64, size as i64), cursor.f.int(Type::I1, 0)];
    let types = operands.map(|operand| cursor.f.type_of(operand));
    let name = format!("llvm.memcpy.{}", types[..3].iter().map(|ty| ty.intrinsic_suffix()).join("."));
    let memcpy = Signature::new(&name, Type::Void, &types);
    cursor.call(&memcpy, &operands);
    declarations.push(Global::declaration(memcpy));
    Some(cursor.cast(CastOp::AddrSpaceCast, copy, param.ty))
}
