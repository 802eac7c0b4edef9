//! Finding the instructions that ask something of the work-group.

use super::builtins::{is_foreign_query, reads_launch_register};
use super::marking::global_name;
use super::{AXES, ArgumentField, Builtin, Quantity, Query};
use crate::analysis::address::constant_offset;
use crate::ir::{CastOp, ConstantKind, Function, Inst, Module, Op, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Barrier,
    /// The instruction's result, an integer, is the answer.
    Query(Query),
    /// A call whose only purpose is that queries load through its result.
    ArgumentPointer,
    Collective,
    /// A query that cannot be pinned down. The text finishes the sentence "This instruction ...".
    Unclear(&'static str),
}

impl Request {
    pub fn depends_on_the_item(self) -> bool {
        use Quantity::{GlobalId, GlobalLinearId, LocalId, LocalLinearId};
        match self {
            Request::Query(query) => {
                matches!(query.quantity, LocalId | GlobalId | LocalLinearId | GlobalLinearId)
            }
            Request::Barrier | Request::ArgumentPointer => false,
            Request::Collective | Request::Unclear(_) => true,
        }
    }
}

pub fn requests(module: &Module, f: &Function) -> Vec<(Inst, Request)> {
    let mut found = Vec::new();
    for inst in f.all_insts() {
        found.extend(use_of_global(module, f, inst).map(|request| (inst, request)));
        let Some((name, call)) = f.direct_call(inst) else { continue };
        let request = match Builtin::named(module, name) {
            None => continue,
            Some(Builtin::Barrier) if f[inst].ty == Type::Void => Request::Barrier,
            Some(Builtin::Barrier | Builtin::Collective) => Request::Collective,
            Some(Builtin::ArgumentPointer(fields)) => {
                find_field_loads(module, f, inst, fields, &mut found);
                Request::ArgumentPointer
            }
            Some(_) if !f[inst].ty.is_int() => Request::Unclear("does not give an integer"),
            Some(Builtin::Query(query)) => Request::Query(query),
            Some(Builtin::QueryOnAxis(quantity)) => {
                match call.args.first().and_then(|axis| f.as_int(axis.value)) {
                    Some(axis) => {
                        let axis = axis.to_u64().unwrap_or(u64::MAX).min(AXES.len() as u64) as usize;
                        Request::Query(Query { quantity, axis })
                    }
                    None => Request::Unclear("asks about an axis that is not a constant"),
                }
            }
        };
        found.push((inst, request));
    }
    found
}

fn use_of_global(module: &Module, f: &Function, inst: Inst) -> Option<Request> {
    if let Op::Load { ptr, .. } = f[inst].op
        && f[inst].ty == Type::I64
        && let Some(query) = f.as_constant(ptr).and_then(global_name).and_then(Query::of_global)
    {
        return Some(Request::Query(query));
    }
    let mut found = None;
    for constant in f[inst].op.operands().into_iter().filter_map(|operand| f.as_constant(operand)) {
        if matches!(&constant.kind, ConstantKind::InlineAsm(text) if reads_launch_register(text)) {
            found = Some(Request::Unclear("asks about the launch in inline assembly"));
        }
        constant.for_each_global(&mut |name| {
            if Query::of_global(name.as_str()).is_some() {
                found = Some(Request::Unclear("uses a launch global other than by loading its `i64`"));
            } else if is_foreign_query(module, name.as_str()) {
                found =
                    Some(Request::Unclear("asks about the launch in a convention that oword does not read"));
            }
        });
    }
    found
}

/// Follows an AMDGPU argument pointer through constant offsets.
fn find_field_loads(
    module: &Module,
    f: &Function,
    pointer: Inst,
    fields: &[ArgumentField],
    found: &mut Vec<(Inst, Request)>,
) {
    let field_at = |offset: i64, ty: Type| {
        itertools::iproduct!(fields, 0..AXES.len()).find_map(|(field, axis)| {
            let is_hit = offset as u64 == field.offset + axis as u64 * field.bytes
                && ty == Type::Int(8 * field.bytes as u32);
            is_hit.then_some(Request::Query(Query { quantity: field.quantity, axis }))
        })
    };
    let mut pending = vec![(pointer, 0_i64)];
    while let Some((pointer, offset)) = pending.pop() {
        for user in f.users(pointer) {
            let step = match &f[user].op {
                Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, .. } => Some(0),
                Op::Gep { source, indices, .. } => {
                    constant_offset(module, *source, indices.iter().map(|&index| f.as_int(index)?.to_i64()))
                }
                _ => None,
            };
            match step {
                Some(step) => pending.push((user, offset.wrapping_add(step))),
                None => {
                    let field =
                        field_at(offset, f[user].ty).filter(|_| matches!(f[user].op, Op::Load { .. }));
                    let other = Request::Unclear("uses an AMDGPU argument pointer other than to load a size");
                    found.push((user, field.unwrap_or(other)));
                }
            }
        }
    }
}
