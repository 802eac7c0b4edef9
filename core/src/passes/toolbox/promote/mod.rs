//! Promoting stack slots to SSA values.
//!
//! A slot that is only ever loaded and stored whole is a variable: nothing else can see it, so each
//! load may be replaced by the value that was stored last.

mod debug;

use super::ssa::{Phi, Replacements, Ssa, Variable};
use crate::ir::{CastOp, Constant, Function, Inst, Int, Module, Op, Position, Type, Value};
use crate::passes::Context;
use crate::sort::sorted_by;
use itertools::Itertools;

/// A promotable `alloca`, with everything that uses it.
pub struct Slot {
    pub alloca: Inst,
    /// The type of its loads and stores.
    pub ty: Type,
    pub loads: Vec<Inst>,
    pub stores: Vec<Inst>,
    /// Lifetime markers, and the casts that lead to them.
    pub markers: Vec<Inst>,
}

/// Why a slot must stay in memory.
pub enum Obstacle {
    /// It has an element count, or is `inalloca` or `swifterror`.
    NotOneValue,
    Volatile(Inst),
    /// This load or store has another type than the slot's others, or does not fit.
    OtherType {
        access: Inst,
        ty: Type,
        expected: Type,
    },
    /// This is no load or store of the slot.
    AddressUsed(Inst),
}

impl Slot {
    pub fn of(module: &Module, f: &Function, alloca: Inst) -> Result<Slot, Obstacle> {
        Slot::judging_by(module, f, alloca, f.users(alloca))
    }

    fn judging_by(
        module: &Module,
        f: &Function,
        alloca: Inst,
        users: impl Iterator<Item = Inst>,
    ) -> Result<Slot, Obstacle> {
        let Op::Alloca { ty: allocated, count, ref qualifiers, .. } = f[alloca].op else {
            return Err(Obstacle::NotOneValue);
        };
        if !qualifiers.0.is_empty() || count.is_some_and(|count| !f.as_int(count).is_some_and(Int::is_one)) {
            return Err(Obstacle::NotOneValue);
        }
        let mut slot =
            Slot { alloca, ty: allocated, loads: Vec::new(), stores: Vec::new(), markers: Vec::new() };
        for user in sorted_by(users, |user| [user.as_u32().into()]).into_iter().dedup() {
            let is_first = slot.loads.is_empty() && slot.stores.is_empty();
            let (list, ty, access) = match &f[user].op {
                Op::Load { access, .. } => (&mut slot.loads, f[user].ty, access),
                Op::Store { value, access, .. } if *value != alloca.into() => {
                    (&mut slot.stores, f.type_of(*value), access)
                }
                _ if only_marks_lifetime(f, user) => {
                    slot.markers.extend(f.users(user).dedup().chain([user]));
                    continue;
                }
                _ => return Err(Obstacle::AddressUsed(user)),
            };
            // clang moves a vector of three lanes as one of four.
            let fits =
                || module.store_size(ty).is_some_and(|size| Some(size) <= module.alloc_size(allocated));
            if access.volatile {
                return Err(Obstacle::Volatile(user));
            } else if ty != slot.ty && !(is_first && fits()) {
                return Err(Obstacle::OtherType { access: user, ty, expected: slot.ty });
            }
            list.push(user);
            slot.ty = ty;
        }
        Ok(slot)
    }

    fn variable(&self, f: &mut Function) -> Variable {
        let mut writes = self.stores.iter().map(|&store| (store, stored_value(f, store))).collect_vec();
        // An `alloca` in a loop gives fresh memory on every trip.
        if f.block_of(self.alloca) != f.entry() {
            writes.push((self.alloca, f.constant(Constant::undef(self.ty))));
        }
        Variable { origin: self.alloca, ty: self.ty, writes }
    }
}

/// Every slot of `f` that can be promoted, in text order.
pub fn promotable(module: &Module, f: &Function) -> Vec<Slot> {
    let allocas = f.all_insts().filter(|&inst| matches!(f[inst].op, Op::Alloca { .. }));
    allocas.filter_map(|alloca| Slot::of(module, f, alloca).ok()).collect()
}

/// Whether `value` is loaded from a slot that `mem2reg` would promote. Remarks may ask this of every
/// load, so the answer goes by a sample of the slot's uses.
pub fn is_loaded_from_slot(module: &Module, f: &Function, value: Value) -> bool {
    const SAMPLE: usize = 128;
    let Some(&Op::Load { ptr: Value::Inst(ptr), .. }) = f.op_of(value) else { return false };
    Slot::judging_by(module, f, ptr, f.users(ptr).take(SAMPLE)).is_ok()
}

/// Deletes `slots` with their loads and stores, and returns the phis that this took.
pub fn promote(f: &mut Function, cx: &Context, slots: &[Slot]) -> Vec<Phi> {
    if slots.is_empty() {
        return Vec::new();
    }
    let mut ssa = Ssa::new(f);
    let mut replacements = Replacements::default();
    for slot in slots {
        let (variable, reads) =
            (slot.variable(f), slot.loads.iter().map(|&load| Position::Before(load)).collect_vec());
        let values = ssa.read(f, &variable, &reads);
        slot.loads.iter().zip(values).for_each(|(&load, value)| replacements.insert(load, value));
    }
    replacements.apply(f);

    let declarations = debug::Declarations::take(f, cx, slots);
    for slot in slots {
        slot.stores.iter().for_each(|&store| declarations.describe_store(f, slot.alloca, store));
    }
    let doomed = slots.iter().flat_map(|slot| slot.stores.iter().chain(&slot.markers).chain([&slot.alloca]));
    // In text order, so that debug records are handed on in one sweep.
    sorted_by(doomed, |inst| [inst.as_u32().into()]).into_iter().for_each(|&inst| f.remove(inst));

    let phis = ssa.finish(f);
    declarations.describe_phis(f, &phis);
    phis
}

/// Whether `inst` is `llvm.lifetime.start` or `llvm.lifetime.end`.
pub fn is_lifetime_marker(f: &Function, inst: Inst) -> bool {
    matches!(f[inst].op, Op::Call(_))
        && f.direct_call(inst).is_some_and(|(name, _)| name.starts_with("llvm.lifetime."))
}

fn only_marks_lifetime(f: &Function, inst: Inst) -> bool {
    match f[inst].op {
        Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, .. } | Op::Gep { .. } => {
            f.users(inst).all(|user| is_lifetime_marker(f, user))
        }
        _ => is_lifetime_marker(f, inst),
    }
}

fn stored_value(f: &Function, store: Inst) -> Value {
    f[store].op.operands()[0]
}
