//! Splitting an address into the base that a group shares, and a constant offset.

use super::defects;
use super::job::{Job, Reach};
use crate::analysis::address::{Root, Sum, constant_offset};
use crate::ir::{Function, Inst, Op, Type, Value};
use crate::text::print::operand;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::iter::once;

type Indices = SmallVec<[Value; 2]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Base {
    /// `reach=ispc`: what lies behind casts and constant `getelementptr`s.
    Pointer(Value),
    /// `reach=ispc`: a `getelementptr` without the constant indices at its end.
    Shortened { source: Type, pointer: Value, indices: Indices },
    /// `reach=extended`
    Sum(Sum),
}

/// Finds the bases of one basic block.
pub struct Bases<'a> {
    job: &'a Job<'a>,
    /// The source type with which these operands were first seen.
    sources: FxHashMap<(Value, Indices), Type>,
}

impl<'a> Bases<'a> {
    pub fn new(job: &'a Job<'a>) -> Bases<'a> {
        Bases { job, sources: FxHashMap::default() }
    }

    /// The base of `pointer`, which `member` goes through, and its offset from there.
    pub fn locate(&mut self, member: Inst, pointer: Value) -> Option<(Base, i64)> {
        if self.job.settings.reach == Reach::Extended {
            return self.job.addresses.of(pointer).map(|address| (Base::Sum(address.sum), address.offset));
        }
        let (stripped, offset) = self.job.addresses.strip(pointer)?;
        let (base, tail) = self.shorten(member, stripped).unwrap_or((Base::Pointer(stripped), 0));
        Some((base, offset.wrapping_add(tail)))
    }

    fn shorten(&mut self, member: Inst, gep: Value) -> Option<(Base, i64)> {
        let Job { module, f, addresses, .. } = self.job;
        let Op::Gep { source, base: pointer, indices } = f.op_of(gep)? else { return None };
        let last_variable = indices.iter().rposition(|&index| addresses.constant(index).is_none())?;
        let (head, tail) = indices.split_at(last_variable + 1);
        if tail.is_empty() {
            return None;
        }
        let offset_in = |ty| {
            constant_offset(
                module,
                ty,
                once(Some(0)).chain(tail.iter().map(|&index| addresses.constant(index))),
            )
        };
        let mut offset = offset_in(module.indexed_type(f, *source, head)?)?;
        match offset_in(*source) {
            None => self.job.mention(&defects::PARTIAL_GEP_CRASH, member),
            Some(wrong) if wrong != offset && !self.job.avoids(&defects::PARTIAL_GEP_TYPE, member) => {
                offset = wrong
            }
            Some(_) => {}
        }
        let first = *self.sources.entry((*pointer, head.into())).or_insert(*source);
        let is_confused = first != *source && !self.job.avoids(&defects::PARTIAL_GEP_KEY, member);
        let source = if is_confused { first } else { *source };
        Some((Base::Shortened { source, pointer: *pointer, indices: head.into() }, offset))
    }
}

impl Base {
    /// The value that the address starts from, unless that is a constant.
    pub fn root(&self) -> Option<Value> {
        match *self {
            Base::Pointer(pointer) | Base::Shortened { pointer, .. } => Some(pointer),
            Base::Sum(Sum { root: Root::Local(root), .. }) => Some(root),
            Base::Sum(_) => None,
        }
    }

    /// `%p`, `%points[%i]` or `@table + 4 * %i`
    pub fn describe(&self, f: &Function) -> String {
        match self {
            Base::Pointer(pointer) => operand(f, *pointer),
            Base::Shortened { pointer, indices, .. } => {
                format!(
                    "{}[{}]",
                    operand(f, *pointer),
                    indices.iter().map(|&index| operand(f, index)).join("][")
                )
            }
            Base::Sum(Sum { root, terms }) => {
                let root = match root {
                    Root::Local(root) => operand(f, *root),
                    Root::Constant(constant) => constant.to_string(),
                };
                let terms = terms.iter().map(|term| {
                    let (sign, value) = (if term.scale < 0 { '-' } else { '+' }, operand(f, term.value));
                    match term.scale.unsigned_abs() {
                        1 => format!(" {sign} {value}"),
                        scale => format!(" {sign} {scale} * {value}"),
                    }
                });
                once(root).chain(terms).collect()
            }
        }
    }
}
