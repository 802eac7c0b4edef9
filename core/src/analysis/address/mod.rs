//! An address as a sum: a root pointer, scaled integers and a constant number of bytes.
//!
//! Two addresses that differ only in the constant are that far apart, unless one is poison.

mod facts;
mod index;

pub use index::{Extension, Term};

use crate::ir::{CastOp, Constant, ConstantKind, ExprOp, Function, Int, Module, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

/// How many `getelementptr`s with variable indices are looked through.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Local(Value),
    Constant(Constant),
}

/// An address without its constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub root: Root,
    /// Sorted, so that equal sums compare equal.
    pub terms: Vec<Term>,
}

pub struct Address {
    pub sum: Sum,
    pub offset: i64,
    /// Only casts and constant offsets lie between the root and the address.
    pub is_direct: bool,
}

pub struct Addresses<'a> {
    module: &'a Module,
    f: &'a Function,
    stripped: RefCell<FxHashMap<Value, Option<(Value, i64)>>>,
}

impl<'a> Addresses<'a> {
    pub fn new(module: &'a Module, f: &'a Function) -> Addresses<'a> {
        Addresses { module, f, stripped: RefCell::default() }
    }

    /// `pointer` as a sum. Unreachable code may define a pointer by itself, which has none.
    pub fn of(&self, pointer: Value) -> Option<Address> {
        let bits = self.index_bits(pointer);
        let (anchor, mut offset) = self.strip(pointer)?;
        let (mut at, mut terms) = (anchor, Vec::new());
        for _ in 0..MAX_DEPTH {
            let Some(Op::Gep { source, base, indices }) = self.f.op_of(at) else { break };
            let constants: SmallVec<[_; 4]> = indices.iter().map(|&index| self.constant(index)).collect();
            let Some(steps) = gep_offset(self.module, *source, &constants) else { break };
            let (inner, inner_offset) = self.strip(*base)?;
            offset = offset.wrapping_add(steps.bytes).wrapping_add(inner_offset);
            for (position, stride) in steps.strides {
                let bytes = index::expand(self.module, self.f, indices[position], stride, bits, &mut terms);
                offset = offset.wrapping_add(bytes);
            }
            at = inner;
        }
        let (root, root_offset) = match self.f.as_constant(at).map(|constant| self.strip_constant(constant)) {
            Some((constant, bytes)) => (Root::Constant(constant.clone()), bytes),
            None => (Root::Local(at), 0),
        };
        let sum = Sum { root, terms: index::combine(terms, bits) };
        Some(Address { sum, offset: wrap(offset.wrapping_add(root_offset), bits), is_direct: at == anchor })
    }

    /// Looks through `bitcast`s and constant `getelementptr`s, adding up their bytes.
    pub fn strip(&self, pointer: Value) -> Option<(Value, i64)> {
        let mut known = self.stripped.borrow_mut();
        let (mut at, mut path) = (pointer, SmallVec::<[(Value, i64); 4]>::new());
        let (inner, mut offset) = loop {
            let Some((next, bytes)) = self.constant_step(at) else { break (at, 0) };
            if let Some(&answer) = known.get(&at) {
                break answer?;
            }
            // Whoever comes back here before the answer is in has found a cycle.
            known.insert(at, None);
            path.push((at, bytes));
            at = next;
        };
        for (value, bytes) in path.into_iter().rev() {
            offset = wrap(offset.wrapping_add(bytes), self.index_bits(value));
            known.insert(value, Some((inner, offset)));
        }
        Some((inner, offset))
    }

    fn constant_step(&self, pointer: Value) -> Option<(Value, i64)> {
        let (inner, bytes) = match self.f.op_of(pointer)? {
            Op::Cast { op: CastOp::Bitcast, value } => (*value, 0),
            Op::Gep { source, base, indices } => {
                let indices = indices.iter().map(|&index| self.constant(index));
                (*base, constant_offset(self.module, *source, indices)?)
            }
            _ => return None,
        };
        self.f.type_of(inner).is_pointer().then_some((inner, bytes))
    }

    fn strip_constant<'c>(&self, pointer: &'c Constant) -> (&'c Constant, i64) {
        let ConstantKind::Expr(expr) = &pointer.kind else { return (pointer, 0) };
        let bytes = match expr.op {
            ExprOp::Cast(CastOp::Bitcast) if expr.operands[0].ty.is_pointer() => Some(0),
            ExprOp::Gep { source, in_range: None } => {
                let indices = expr.operands[1..].iter().map(|index| index.as_int().map(low_bits));
                constant_offset(self.module, source, indices)
            }
            _ => None,
        };
        let Some(bytes) = bytes else { return (pointer, 0) };
        let (root, inner_bytes) = self.strip_constant(&expr.operands[0]);
        (root, inner_bytes.wrapping_add(bytes))
    }

    /// The value of a constant index.
    pub fn constant(&self, index: Value) -> Option<i64> {
        self.f.as_int(index).map(low_bits)
    }

    /// The width in which offsets from `pointer` wrap around.
    pub fn index_bits(&self, pointer: Value) -> u32 {
        self.module.data_layout().index_bits(self.f.type_of(pointer).address_space().unwrap_or(0))
    }
}

/// What the indices of a `getelementptr` add to its pointer.
struct GepOffset {
    bytes: i64,
    /// The position of each variable index, and the bytes that it counts.
    strides: SmallVec<[(usize, i64); 2]>,
}

/// The bytes that constant `indices` over `source` add, if the sizes on the way are known.
pub fn constant_offset(
    module: &Module,
    source: Type,
    indices: impl Iterator<Item = Option<i64>>,
) -> Option<i64> {
    let indices: SmallVec<[_; 4]> = indices.map(|index| index.map(Some)).collect::<Option<_>>()?;
    Some(gep_offset(module, source, &indices)?.bytes)
}

fn gep_offset(module: &Module, source: Type, indices: &[Option<i64>]) -> Option<GepOffset> {
    let mut offset = GepOffset { bytes: 0, strides: SmallVec::new() };
    let mut ty = source;
    for (position, &index) in indices.iter().enumerate() {
        let outer = (position > 0).then_some(ty);
        if let Some(outer) = outer {
            ty = module.index_into(outer, index.map(|index| index as u64))?;
        }
        let bytes = match (outer, index) {
            (_, Some(0)) => 0,
            (Some(outer @ (Type::Struct(_) | Type::Named(_))), _) => {
                module.struct_layout(outer)?.offsets[index? as usize] as i64
            }
            // Lanes are packed, and LLVM's versions disagree on where an odd-sized one lies.
            (Some(Type::Vector(_)), _) if module.size_in_bits(ty)? != 8 * module.alloc_size(ty)? => {
                return None;
            }
            (_, Some(index)) => index.wrapping_mul(module.alloc_size(ty)? as i64),
            (_, None) => {
                offset.strides.push((position, module.alloc_size(ty)? as i64));
                0
            }
        };
        offset.bytes = offset.bytes.wrapping_add(bytes);
    }
    Some(offset)
}

/// An integer as an index reads it: signed, and modulo 2^64.
pub fn low_bits(value: &Int) -> i64 {
    value.sext_or_trunc(64).to_i64().expect("64 bits fit")
}

/// `offset` modulo 2^`bits`, signed.
pub fn wrap(offset: i64, bits: u32) -> i64 {
    let spare = 64u32.saturating_sub(bits);
    (offset << spare) >> spare
}
