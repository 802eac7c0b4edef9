//! Deciding which allocas need a copy for each work-item.

use super::Facts;
use super::pointers::{Use, uses_of_pointer};
use super::refusal::{Reason, Refusal};
use super::state_arrays::StateArrays;
use crate::ir::{Inst, Op, Type};
use itertools::Itertools;

pub struct Private {
    pub inst: Inst,
    /// The size of one copy, where it is known.
    pub bytes: Option<u64>,
    pub sharing: Sharing,
    pub widened: Option<Share>,
}

/// Whether the work-items can use one alloca in turn.
#[derive(Clone, Copy)]
pub enum Sharing {
    /// Yes: what one leaves in it is never read again.
    InTurn,
    /// Yes: it has an element for each already.
    StateArray,
    /// No: its address escapes here.
    Escapes(Inst),
    /// No: it is used in these two sub-CFGs.
    UsedInTwo(usize, usize),
    /// No: this sub-CFG may run again.
    RunsTwice(usize),
}

/// What each work-item gets of a widened alloca.
#[derive(Clone, Copy)]
pub struct Share {
    /// As large as the alloca, padded to its alignment.
    pub ty: Type,
    pub align: u64,
}

pub fn choose(facts: &Facts, state_arrays: &StateArrays) -> Result<Vec<Private>, Refusal> {
    let Facts { f, module, .. } = facts;
    let mut chosen = Vec::new();
    for inst in f.insts(f.entry()) {
        let Op::Alloca { ty, count, align, .. } = f[inst].op else { break };
        let count = count.map_or(Some(1), |count| f.as_int(count)?.to_u64());
        let bytes = module.alloc_size(ty).zip(count).and_then(|(size, count)| size.checked_mul(count));
        let sharing =
            if state_arrays.honoured.contains(&inst) { Sharing::StateArray } else { sharing(facts, inst) };
        let copy = || {
            let align = align.max(module.abi_align(ty))?;
            let padded = bytes?.checked_next_multiple_of(align)?;
            let ty = if Some(padded) == module.alloc_size(ty) { ty } else { Type::array(Type::I8, padded) };
            Some(Share { ty, align })
        };
        let widened = match sharing {
            Sharing::InTurn | Sharing::StateArray => None,
            _ => Some(copy().ok_or_else(|| {
                let text =
                    format!("each work-item needs its own `{}`, whose size is not known", f.name_of(inst));
                Refusal::new(Reason::UnsupportedIr, inst, text)
            })?),
        };
        chosen.push(Private { inst, bytes, sharing, widened });
    }
    Ok(chosen)
}

fn sharing(Facts { f, module, split, loops, .. }: &Facts, alloca: Inst) -> Sharing {
    let uses = uses_of_pointer(module, f, alloca.into());
    if let Some(&(escape, _)) = uses.iter().rev().find(|(_, kind)| *kind == Use::Escape) {
        return Sharing::Escapes(escape);
    }
    // A phi takes its input at the end of a predecessor, which is always in a sub-CFG of the phi's.
    let owners = uses.iter().flat_map(|&(user, _)| split.owners[f.block_of(user)].iter().copied());
    match owners.minmax().into_option() {
        Some((first, last)) if first != last => Sharing::UsedInTwo(first, last),
        // The only way into a sub-CFG is its barrier.
        Some((only, _)) if loops.innermost(split.sub_cfgs[only].start).is_some() => Sharing::RunsTwice(only),
        _ => Sharing::InTurn,
    }
}
