//! Taking index arithmetic apart.
//!
//! At the full index width everything wraps alike, so `a[i + 1]` is always next to `a[i]`. A narrower
//! index is extended first, and `ext(i + 1)` is `ext(i) + 1` only if the addition cannot wrap.

use super::{low_bits, wrap};
use crate::analysis::known_bits::{known_bits, share_no_bit};
use crate::ir::{BinOp, CastOp, Flags, Function, Inst, Int, Module, Op, Value};
use crate::sort::sorted_by;
use itertools::Itertools;

/// How many operations of one index are looked at. What is left counts as unknown values.
const MAX_STEPS: usize = 128;

/// `scale` bytes for each unit of `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub value: Value,
    pub extension: Extension,
    pub scale: i64,
}

/// How a value reaches the index width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// It is at least that wide.
    None,
    Sign,
    Zero,
}

/// Adds the variable parts of `index * stride` to `terms`, and returns the constant part.
pub fn expand(
    module: &Module,
    f: &Function,
    index: Value,
    stride: i64,
    bits: u32,
    terms: &mut Vec<Term>,
) -> i64 {
    let expander = Expander { module, f, bits };
    let mut pending = vec![expander.extended(index, Extension::Sign, stride)];
    let (mut bytes, mut steps) = (0i64, 0);
    while let Some(term) = pending.pop() {
        steps += 1;
        if let Some(constant) = expander.constant(term.value, term.extension) {
            bytes = bytes.wrapping_add(constant.wrapping_mul(term.scale));
        } else if steps > MAX_STEPS || expander.split(term, &mut pending).is_none() {
            terms.push(expander.canonical(term));
        }
    }
    bytes
}

/// Sorts `terms`, and adds up those of one value.
pub fn combine(terms: Vec<Term>, bits: u32) -> Vec<Term> {
    let add = |a: Term, b: Term| match (a.value, a.extension) == (b.value, b.extension) {
        true => Ok(Term { scale: a.scale.wrapping_add(b.scale), ..a }),
        false => Err((a, b)),
    };
    let key = |term: &Term| match term.value {
        Value::Inst(inst) => [0, inst.as_u32().into(), term.extension as i64],
        Value::Param(param) => [1, param.as_u32().into(), term.extension as i64],
        Value::Const(id) => [2, id.as_u32().into(), term.extension as i64],
    };
    let sums = sorted_by(terms, key).into_iter().coalesce(add);
    sums.map(|term| Term { scale: wrap(term.scale, bits), ..term }).filter(|term| term.scale != 0).collect()
}

struct Expander<'a> {
    module: &'a Module,
    f: &'a Function,
    bits: u32,
}

impl Expander<'_> {
    /// Pushes the terms that add up to `term`, if it has parts.
    fn split(&self, term: Term, parts: &mut Vec<Term>) -> Option<()> {
        let Term { extension, scale, .. } = term;
        let inst = term.value.as_inst()?;
        let part = |value, factor: i64| Term { value, extension, scale: scale.wrapping_mul(factor) };
        match self.f[inst].op {
            Op::Cast { op: CastOp::SExt, value } if extension != Extension::Zero => {
                parts.push(self.extended(value, Extension::Sign, scale));
            }
            Op::Cast { op: CastOp::ZExt, value } => {
                // With `nneg` both extensions agree, so take the one that the operand's flags suit.
                let flags = value.as_inst().map_or(Flags::empty(), |inner| self.f[inner].flags);
                let suits_sign = flags.contains(Flags::NSW) || !flags.contains(Flags::NUW);
                let is_signed = self.f[inst].flags.contains(Flags::NNEG) && suits_sign;
                parts.push(self.extended(
                    value,
                    if is_signed { Extension::Sign } else { Extension::Zero },
                    scale,
                ));
            }
            Op::Binary { op: BinOp::Or, lhs, rhs } => {
                let is_sum = self.f[inst].flags.contains(Flags::DISJOINT)
                    || share_no_bit(self.module, self.f, lhs, rhs);
                is_sum.then(|| parts.extend([part(lhs, 1), part(rhs, 1)]))?;
            }
            Op::Binary { op, lhs, rhs } => {
                let factor = |value| self.constant(value, extension);
                let summands = match op {
                    BinOp::Add => vec![(lhs, 1), (rhs, 1)],
                    BinOp::Sub => vec![(lhs, 1), (rhs, -1)],
                    BinOp::Mul => {
                        vec![factor(rhs).map(|by| (lhs, by)).or_else(|| Some((rhs, factor(lhs)?)))?]
                    }
                    BinOp::Shl => {
                        let amount = self.f.as_int(rhs)?.to_u64().filter(|&amount| amount < 63)?;
                        vec![(lhs, 1 << amount)]
                    }
                    _ => return None,
                };
                let parts_add_up = self.cannot_wrap(inst, extension, &summands);
                parts_add_up.then(|| parts.extend(summands.iter().map(|&(value, by)| part(value, by))))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether `inst`, which is the sum of these values times these factors, stays within its type.
    fn cannot_wrap(&self, inst: Inst, extension: Extension, summands: &[(Value, i64)]) -> bool {
        let width = self.width(inst.into());
        let (promise, least) = match extension {
            Extension::None => return true,
            _ if width >= 64 => return false,
            Extension::Sign => (Flags::NSW, -(1i128 << (width - 1))),
            Extension::Zero => (Flags::NUW, 0),
        };
        let bounds = summands.iter().map(|&(value, factor)| {
            let [a, b] = self.bounds(value, extension).map(|bound| i128::from(bound) * i128::from(factor));
            (a.min(b), a.max(b))
        });
        self.f[inst].flags.contains(promise) || {
            let (low, high) = bounds.fold((0, 0), |sum, each| (sum.0 + each.0, sum.1 + each.1));
            least <= low && high < least + (1 << width)
        }
    }

    /// The least and the greatest value that the known bits allow.
    fn bounds(&self, value: Value, extension: Extension) -> [i64; 2] {
        let known = known_bits(self.module, self.f, value);
        let (mut least, mut greatest) = (known.ones.clone(), known.max());
        if extension == Extension::Sign && least.is_negative() != greatest.is_negative() {
            let sign = Int::signed_min(known.width());
            (least, greatest) = (least.xor(&sign), greatest.xor(&sign));
        }
        [read(&least, extension), read(&greatest, extension)]
    }

    /// Both extensions of a value that is never negative are one term.
    fn canonical(&self, term: Term) -> Term {
        let is_either = term.extension == Extension::Zero
            && known_bits(self.module, self.f, term.value).is_non_negative();
        if is_either { Term { extension: Extension::Sign, ..term } } else { term }
    }

    fn extended(&self, value: Value, extension: Extension, scale: i64) -> Term {
        Term {
            value,
            extension: if self.width(value) < self.bits { extension } else { Extension::None },
            scale,
        }
    }

    fn constant(&self, value: Value, extension: Extension) -> Option<i64> {
        Some(read(self.f.as_int(value)?, extension))
    }

    fn width(&self, value: Value) -> u32 {
        self.f.type_of(value).scalar().int_width().expect("an index is an integer")
    }
}

fn read(value: &Int, extension: Extension) -> i64 {
    if extension == Extension::Zero { low_bits(&value.zext_or_trunc(64)) } else { low_bits(value) }
}
