//! Reading constant globals at constant addresses, as the copies of an unrolled loop do.

use super::{Equal, Found};
use crate::analysis::address::{Addresses, Root};
use crate::ir::{Constant, ConstantKind, Function, Inst, Module, Op, Type};

/// With any of these, the initializer is not the last word.
const REPLACEABLE: [&str; 3] = ["weak", "linkonce", "externally_initialized"];

pub fn look_up(module: &Module, f: &Function, inst: Inst) -> Found {
    let Op::Load { ptr, ref access } = f[inst].op else { return None };
    f.as_constant(ptr).filter(|_| access.is_simple() && !f[inst].ty.is_aggregate())?;
    let address = Addresses::new(module, f).of(ptr)?;
    let Root::Constant(root) = &address.sum.root else { return None };
    let table = module.global(root.as_global()?.as_str())?.as_variable()?;
    let is_fixed = table.is_constant && !REPLACEABLE.iter().any(|word| table.prefix.has(word));
    let whole = table.initializer.as_ref().filter(|_| is_fixed)?;
    let element = element_at(module, whole, address.offset.try_into().ok()?, f[inst].ty)?;
    Some((Equal::Constant(element), "it reads a constant global"))
}

/// The number of the type `ty` that starts `offset` bytes into `whole`.
fn element_at(module: &Module, whole: &Constant, offset: u64, ty: Type) -> Option<Constant> {
    if offset.checked_add(module.store_size(ty)?)? > module.store_size(whole.ty)? {
        return None;
    }
    match (&whole.kind, whole.ty) {
        (ConstantKind::Int(_) | ConstantKind::Float(_), _) => (whole.ty == ty).then(|| whole.clone()),
        (ConstantKind::Zero, _) => {
            (ty.scalar().is_int() || ty.scalar().is_float()).then(|| Constant::zero(ty))
        }
        (ConstantKind::Bytes(bytes), _) => {
            (ty == Type::I8).then(|| Constant::of(ty, bytes[offset as usize].into()))
        }
        (ConstantKind::Aggregate(elements), Type::Array(array)) => {
            let stride = module.alloc_size(array.element)?;
            element_at(module, elements.get(offset.checked_div(stride)? as usize)?, offset % stride, ty)
        }
        (ConstantKind::Aggregate(fields) | ConstantKind::Packed(fields), _) => {
            let starts = &module.struct_layout(whole.ty)?.offsets;
            let index = starts.iter().rposition(|&start| start <= offset)?;
            element_at(module, fields.get(index)?, offset - starts[index], ty)
        }
        _ => None,
    }
}
