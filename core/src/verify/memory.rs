//! Allocation, loads, stores and atomics.

use super::fault::Blame::{Opcode, Operand};
use super::fault::{Check, word};
use super::typing::{is_sized, pointer};
use crate::ir::{Access, Module, Ordering, RmwOp, Type};

const MAX_ALIGNMENT: u64 = 1 << 32;

pub fn alignment(align: Option<u64>) -> Check {
    let Some(align) = align else { return Ok(()) };
    require!(
        align.is_power_of_two(),
        word(align),
        "an alignment must be a power of two, which {align} is not"
    );
    require!(align <= MAX_ALIGNMENT, word(align), "an alignment may be at most {MAX_ALIGNMENT}");
    Ok(())
}

pub fn sized(module: &Module, ty: Type) -> Check {
    require!(is_sized(module, ty), word(ty), "`{ty}` has no size, so it cannot be kept in memory");
    Ok(())
}

pub fn alloca(module: &Module, ty: Type, count: Option<Type>, align: Option<u64>) -> Check {
    sized(module, ty)?;
    if let Some(count) = count {
        require!(count.is_int(), Operand(0), "the number of elements must be an integer, not `{count}`");
    }
    alignment(align)
}

pub fn load(module: &Module, ty: Type, address: Type, access: &Access) -> Check {
    pointer("the address of a `load`", 0, address)?;
    sized(module, ty)?;
    plain_or_atomic("load", ty, access, Ordering::Release)
}

pub fn store(module: &Module, ty: Type, address: Type, access: &Access) -> Check {
    require!(
        address.is_pointer() || !ty.is_pointer(),
        Operand(1),
        "`store` takes the value first and the pointer second; swap the two operands"
    );
    pointer("the address of a `store`", 1, address)?;
    sized(module, ty)?;
    plain_or_atomic("store", ty, access, Ordering::Acquire)
}

/// `backwards` is the ordering that suits only the opposite kind of access.
fn plain_or_atomic(opcode: &str, ty: Type, access: &Access, backwards: Ordering) -> Check {
    if let Some(ordering) = access.atomic.as_ref().map(|atomic| atomic.ordering) {
        require!(
            ordering != backwards && ordering != Ordering::AcqRel,
            word(ordering),
            "a `{opcode}` cannot be `{ordering}`"
        );
        require!(access.align.is_some(), Opcode, "an atomic `{opcode}` must state its `align`");
        atomic_type(ty)?;
    }
    alignment(access.align)
}

fn atomic_type(ty: Type) -> Check {
    let lane = ty.scalar();
    require!(
        lane.is_int() || lane.is_float() || lane.is_pointer(),
        word(ty),
        "only integers, floating-point numbers and pointers can be atomic, not `{ty}`"
    );
    require!(
        ty.primitive_bits().is_none_or(|bits| bits >= 8 && bits.is_power_of_two()),
        word(ty),
        "the size of an atomic access must be a power of two bytes, which that of `{ty}` is not"
    );
    Ok(())
}

pub fn fence(ordering: Ordering) -> Check {
    require!(
        ordering.acquires() || ordering.releases(),
        word(ordering),
        "a `fence` must be `acquire`, `release`, `acq_rel` or `seq_cst`"
    );
    Ok(())
}

/// What `cmpxchg` and `atomicrmw` have in common.
fn read_and_write(address: Type, ty: Type, access: &Access) -> Check {
    pointer("the address of an atomic update", 0, address)?;
    require!(
        access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered),
        word(Ordering::Unordered),
        "an atomic update must be at least `monotonic`"
    );
    atomic_type(ty)?;
    alignment(access.align)
}

pub fn compare_exchange(
    address: Type,
    expected: Type,
    new: Type,
    access: &Access,
    failure: Ordering,
) -> Check {
    require!(
        expected.is_int() || expected.is_pointer(),
        Operand(1),
        "`cmpxchg` is for integers and pointers, not `{expected}`"
    );
    require!(new.matches(expected), Operand(2), "`cmpxchg` cannot replace `{expected}` with `{new}`");
    require!(
        matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst),
        word(failure),
        "a `cmpxchg` that fails only loads, so that ordering must be `monotonic`, `acquire` or `seq_cst`"
    );
    read_and_write(address, expected, access)
}

pub fn update(op: RmwOp, address: Type, ty: Type, access: &Access) -> Check {
    use RmwOp::*;
    match op {
        Xchg => {}
        FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
            require!(
                ty.scalar().is_float(),
                word(op),
                "`atomicrmw {op}` is for floating-point numbers, not `{ty}`"
            )
        }
        _ => require!(ty.is_int(), word(op), "`atomicrmw {op}` is for integers, not `{ty}`"),
    }
    read_and_write(address, ty, access)
}
