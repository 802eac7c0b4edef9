//! Replacing a call with a copy of its callee's body.

use crate::analysis::cfg::Cfg;
use crate::ir::{Block, Call, CastOp, Cursor, Function, Global, Incoming, Inst, InstData, Module, Op};
use crate::ir::{Position, Signature, Type, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use itertools::Itertools;

/// Metadata that belongs to the callee's debug scope, or that holds for one call of it only.
const LOCAL_METADATA: [&str; 6] = ["dbg", "DIAssignID", "llvm.loop", "llvm.access.group", "noalias", "alias.scope"];

#[derive(Default)]
pub struct Inlined {
    /// The copies, with each block after those that dominate it.
    pub insts: Vec<Inst>,
    /// What they need the module to declare.
    pub declarations: Vec<Global>,
}

/// Whether [`inline`] can handle this call. Exceptions and block addresses would need more care.
pub fn can_inline(f: &Function, call: Inst, callee: &Function) -> bool {
    let fits = matches!(&f[call].op, Op::Call(call) if call.ty == callee.signature().ty() && !call.ty.variadic);
    let is_plain = |block| {
        !callee.is_address_taken(block) && !callee.insts(block).any(|inst| callee[inst].op.is_exception_pad())
    };
    fits && callee.blocks().all(is_plain)
}

/// The copies stand for the call and take its source location. The callee's allocas stay where the
/// call was. Of several calls in one block, inline the last first: that moves the fewest instructions.
pub fn inline(module: &Module, f: &mut Function, call: Inst, callee: &Function) -> Inlined {
    let cfg = Cfg::new(callee);
    let mut inlined = Inlined::default();
    let args = pass_arguments(module, f, call, callee, &mut inlined.declarations);
    let (blocks, continuation) = make_blocks(f, call, callee, &cfg);
    let block_for = |block: Block| blocks[block].expect("the block is reachable");

    let mut copies = SecondaryMap::<Inst, Option<Value>>::new();
    let translate = |f: &mut Function, copies: &SecondaryMap<Inst, Option<Value>>, value| match value {
        Value::Inst(inst) => copies[inst].unwrap_or_else(|| f.poison(callee[inst].ty)),
        Value::Param(param) => args[param.index()],
        Value::Const(id) => f.constant(callee[id].clone()),
    };
    let location = f[call].metadata.location();
    let mut results = Vec::new();
    let mut cursor = Cursor::before(f, call);
    for &original in cfg.reverse_postorder() {
        let block = block_for(original);
        cursor.go_to(if block == continuation { Position::Before(call) } else { Position::End(block) });
        for inst in callee.insts(original) {
            let mut data = without_promises(&callee[inst]);
            data.metadata.0.extend(location.iter().cloned());
            if let Op::Phi(inputs) = &mut data.op {
                inputs.clear();
            }
            data.op.map_operands(|value| translate(cursor.f, &copies, value));
            data.op.map_blocks(block_for);
            if let Op::Ret(result) = data.op {
                results.extend(result.map(|value| Incoming { value, block }));
                if block != continuation {
                    cursor.br(continuation);
                }
                continue;
            }
            let copy = cursor.insert_data(data);
            if !callee.name_of(inst).is_empty() {
                cursor.f.set_name(copy, callee.name_of(inst).clone());
            }
            copies[inst] = Some(copy.into());
            inlined.insts.push(copy);
        }
    }

    // A phi may use what comes after it, so it gets its inputs last.
    for phi in cfg.reverse_postorder().iter().flat_map(|&block| callee.phis(block)) {
        let reachable = callee.incoming(phi).iter().filter(|input| cfg.is_reachable(input.block));
        let inputs = reachable
            .map(|input| Incoming { value: translate(f, &copies, input.value), block: block_for(input.block) })
            .collect();
        let copy = copies[phi].and_then(Value::as_inst).expect("the phi was copied");
        f.edit(copy, |data| data.op = Op::Phi(inputs));
    }

    let ty = f[call].ty;
    if ty == Type::Void {
        f.remove(call);
    } else {
        let result = match results[..] {
            [] => f.poison(ty),
            [only] => only.value,
            _ => Cursor::before(f, call).phi(ty, results).into(),
        };
        f.replace(call, result);
    }
    inlined
}

/// The block for each reachable block of the callee, and the one that now holds the call and what
/// follows it. The callee's entry joins the call's block, and a lone return joins the continuation.
fn make_blocks(
    f: &mut Function,
    call: Inst,
    callee: &Function,
    cfg: &Cfg,
) -> (SecondaryMap<Block, Option<Block>>, Block) {
    let start = f.block_of(call);
    let next = f.next_block(start);
    let mut blocks = SecondaryMap::new();
    blocks[callee.entry()] = Some(start);
    for block in callee.blocks().skip(1).filter(|&block| cfg.is_reachable(block)) {
        blocks[block] = Some(f.add_block(callee.block_name(block).clone(), next));
    }
    let returns = callee.blocks().filter(|&block| matches!(callee[callee.terminator(block)].op, Op::Ret(_)));
    let lone_return = returns.filter_map(|block| blocks[block]).exactly_one().ok();
    let continuation = lone_return.unwrap_or_else(|| f.add_block("returned", next));
    if continuation != start {
        f.move_tail(call, Position::End(continuation));
        for successor in f.successors(continuation).into_iter().unique() {
            f.rename_predecessor(successor, start, continuation);
        }
    }
    (blocks, continuation)
}

/// What each parameter becomes. A `byval` one gets the private copy that the call would have made.
fn pass_arguments(
    module: &Module,
    f: &mut Function,
    call: Inst,
    callee: &Function,
    declarations: &mut Vec<Global>,
) -> Vec<Value> {
    let Call { args, .. } = f[call].op.as_call().expect("the instruction is a call").clone();
    let mut cursor = Cursor::before(f, call);
    let pass = |(arg, param): (crate::ir::Argument, &crate::ir::Parameter)| {
        let pointee = if let Type::TypedPtr(pointee) = param.ty { Some(pointee.ty) } else { None };
        let by_value = param.attributes.get("byval").and_then(|byval| byval.ty.or(pointee));
        let Some((ty, size)) = by_value.and_then(|ty| Some((ty, module.alloc_size(ty)?))) else {
            return arg.value;
        };
        let align = param.attributes.number("align").max(module.abi_align(ty)).unwrap_or(1);
        let copy = cursor.alloca(module, ty, None, align);
        cursor.named(copy, param.name.clone());
        let [to, from] = [copy, arg.value].map(|pointer| cursor.pointer_cast(pointer, Type::I8));
        let operands = [to, from, cursor.f.int(Type::I64, size as i64), cursor.f.int(Type::I1, 0)];
        let types = operands.map(|operand| cursor.f.type_of(operand));
        let name = format!("llvm.memcpy.{}", types[..3].iter().map(|ty| ty.intrinsic_suffix()).join("."));
        let memcpy = Signature::new(&name, Type::Void, &types);
        cursor.call(&memcpy, &operands);
        declarations.push(Global::declaration(memcpy));
        cursor.cast(CastOp::AddrSpaceCast, copy, param.ty)
    };
    args.into_iter().zip(&callee.signature().params).map(pass).collect()
}

fn without_promises(data: &InstData) -> InstData {
    let mut data = data.clone();
    data.metadata.0.retain(|attachment| !LOCAL_METADATA.contains(&attachment.kind()));
    // A tail call leaves its caller's allocas alone, but it may well use those of the new caller.
    if let Op::Call(call) = &mut data.op {
        call.tail = None;
    }
    data
}
