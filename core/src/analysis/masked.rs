//! Calls of `llvm.masked.load`, `store`, `gather` and `scatter`, however their LLVM spells them.

use crate::ir::{Function, Inst, Module, Op, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct MaskedAccess {
    pub inst: Inst,
    pub transfer: Transfer,
    /// The data: a vector of fixed length.
    pub ty: Type,
    pub lanes: u32,
    /// A pointer for each lane in a gather or scatter, and one for the whole vector otherwise.
    pub address: Value,
    pub mask: Value,
    pub align: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Transfer {
    /// Lanes that are switched off come from `passthru`.
    Read {
        passthru: Value,
    },
    Write {
        data: Value,
    },
}

impl MaskedAccess {
    /// `None` for any other instruction, and for a scalable vector.
    pub fn of(module: &Module, f: &Function, inst: Inst) -> Option<MaskedAccess> {
        let Op::Call(call) = &f[inst].op else { return None };
        let family = f.callee(call)?.as_str().strip_prefix("llvm.masked.")?.split('.').next()?;
        let argument = |index: usize| Some(call.args.get(index)?.value);
        let last = call.args.len().checked_sub(1)?;
        let (transfer, ty, address_at, mask_at) = match family {
            "load" | "gather" => {
                (Transfer::Read { passthru: argument(last)? }, f[inst].ty, 0, last.checked_sub(1)?)
            }
            "store" | "scatter" => (Transfer::Write { data: argument(0)? }, f.type_of(argument(0)?), 1, last),
            _ => return None,
        };
        let (address, mask, lanes) = (argument(address_at)?, argument(mask_at)?, ty.lanes()?);
        // Up to LLVM 21 the alignment is an argument, between the address and the mask.
        let align = match mask_at.checked_sub(address_at)? {
            1 => call.args[address_at].attributes.number("align").unwrap_or(1),
            2 => match f.as_int(argument(address_at + 1)?)?.to_u64()? {
                0 => module.abi_align(ty.scalar())?,
                align => align,
            },
            _ => return None,
        };
        let is_well_typed = f.type_of(mask) == ty.with_scalar(Type::I1)
            && f.type_of(address).scalar().is_pointer()
            && f.type_of(address).lanes() == matches!(family, "gather" | "scatter").then_some(lanes)
            && !matches!(transfer, Transfer::Read { passthru } if !f.type_of(passthru).matches(ty));
        is_well_typed.then_some(MaskedAccess { inst, transfer, ty, lanes, address, mask, align })
    }

    /// Whether it is a gather or a scatter.
    pub fn is_scattered(&self, f: &Function) -> bool {
        f.type_of(self.address).is_vector()
    }

    pub fn is_write(&self) -> bool {
        matches!(self.transfer, Transfer::Write { .. })
    }
}
