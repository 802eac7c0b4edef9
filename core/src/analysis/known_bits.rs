//! Which bits of an integer are the same on every run.
//!
//! For a vector, a bit is known if it is the same in every lane. Poison may be taken for anything,
//! so the answer holds only where the value is not poison. The search goes as deep as LLVM's.

use super::arithmetic::MAX_WIDTH;
use crate::ir::{Attributes, BinOp, CastOp, Constant, ConstantKind, Flags, Function, Inst, Int};
use crate::ir::{Metadata, Module, Op, Value};

const MAX_DEPTH: u32 = 6;
const MAX_PHI_INPUTS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// A set bit here is known to be 0.
    pub zeros: Int,
    /// A set bit here is known to be 1.
    pub ones: Int,
}

/// What is known of `value`, which must be an integer or a vector of integers.
pub fn known_bits(module: &Module, f: &Function, value: Value) -> KnownBits {
    Search { module, f }.value(value, 0)
}

/// Whether no bit can be set in both, so that their `or` is their sum.
pub fn share_no_bit(module: &Module, f: &Function, a: Value, b: Value) -> bool {
    known_bits(module, f, a).zeros.or(&known_bits(module, f, b).zeros).is_all_ones()
}

impl KnownBits {
    pub fn unknown(width: u32) -> KnownBits {
        KnownBits { zeros: Int::zero(width), ones: Int::zero(width) }
    }

    pub fn exactly(value: &Int) -> KnownBits {
        KnownBits { zeros: value.not(), ones: value.clone() }
    }

    /// A number with `leading` zeros at its top and `trailing` zeros at its bottom.
    fn zero_at_ends(width: u32, leading: u32, trailing: u32) -> KnownBits {
        let all = Int::all_ones(width);
        KnownBits { zeros: all.lshr(leading).and(&all.shl(trailing)).not(), ones: Int::zero(width) }
    }

    /// The bits that all of `low..high`, a range that may wrap, have in common.
    fn of_range(low: &Int, high: &Int) -> KnownBits {
        let last = high.sub(&Int::unsigned(high.width(), 1));
        let shared = if low.cmp_unsigned(&last).is_le() { low.xor(&last).leading_zeros() } else { 0 };
        KnownBits::exactly(low).masked(&Int::all_ones(low.width()).lshr(shared).not())
    }

    pub fn width(&self) -> u32 {
        self.zeros.width()
    }

    /// The largest unsigned value that it can have. The smallest is `ones`.
    pub fn max(&self) -> Int {
        self.zeros.not()
    }

    pub fn leading_zeros(&self) -> u32 {
        self.max().leading_zeros()
    }

    pub fn leading_ones(&self) -> u32 {
        self.ones.not().leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.max().trailing_zeros()
    }

    pub fn is_non_negative(&self) -> bool {
        self.zeros.is_negative()
    }

    fn known(&self) -> Int {
        self.zeros.or(&self.ones)
    }

    fn map(&self, change: impl Fn(&Int) -> Int) -> KnownBits {
        KnownBits { zeros: change(&self.zeros), ones: change(&self.ones) }
    }

    fn masked(&self, mask: &Int) -> KnownBits {
        self.map(|bits| bits.and(mask))
    }

    fn not(&self) -> KnownBits {
        KnownBits { zeros: self.ones.clone(), ones: self.zeros.clone() }
    }

    /// What holds for a value that is one of the two.
    fn either(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros.and(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    /// What holds if both do. They can disagree only about poison, and then `self` stands.
    fn both(self, other: KnownBits) -> KnownBits {
        let news = other.masked(&self.known().not());
        KnownBits { zeros: self.zeros.or(&news.zeros), ones: self.ones.or(&news.ones) }
    }

    /// A bit of a sum is known if both terms are, and the least and greatest sums carry alike into it.
    fn add(&self, other: &KnownBits, carry: bool) -> KnownBits {
        let sum_and_carries = |a: &Int, b: &Int| {
            let sum = a.add(b).add(&Int::unsigned(a.width(), carry.into()));
            let carries = sum.xor(a).xor(b);
            (sum, carries)
        };
        let (least, few) = sum_and_carries(&self.ones, &other.ones);
        let (_, many) = sum_and_carries(&self.max(), &other.max());
        KnownBits::exactly(&least).masked(&self.known().and(&other.known()).and(&few.xor(&many).not()))
    }

    /// The low bits of a product depend only on the low bits of its factors.
    fn mul(&self, other: &KnownBits) -> KnownBits {
        let width = self.width();
        let low_known = |bits: &KnownBits| bits.known().not().trailing_zeros();
        let exact = (low_known(self) + other.trailing_zeros()).min(low_known(other) + self.trailing_zeros());
        let low = KnownBits::exactly(&self.ones.mul(&other.ones));
        let greatest = self.max().zext_or_trunc(2 * width).mul(&other.max().zext_or_trunc(2 * width));
        let high = KnownBits::zero_at_ends(width, greatest.leading_zeros().saturating_sub(width), 0);
        low.masked(&Int::all_ones(width).shl(exact).not()).both(high)
    }

    /// What every amount that is possible, and gives no poison, agrees on.
    fn shift(&self, op: BinOp, amount: &KnownBits) -> KnownBits {
        let width = self.width();
        let by = |amount: u32| match op {
            BinOp::Shl => self.map(|bits| bits.shl(amount)).both(KnownBits::zero_at_ends(width, 0, amount)),
            BinOp::LShr => self.map(|bits| bits.lshr(amount)).both(KnownBits::zero_at_ends(width, amount, 0)),
            _ => self.map(|bits| bits.ashr(amount)),
        };
        let clamp = |bound: &Int| bound.to_u64().unwrap_or(u64::MAX).min(u64::from(width) - 1) as u32;
        let amounts = clamp(&amount.ones)..=clamp(&amount.max());
        if amounts.clone().nth(128).is_some() {
            return KnownBits::unknown(width);
        }
        let is_possible = |&candidate: &u32| {
            KnownBits::exactly(&Int::unsigned(width, candidate.into())).masked(&amount.known()) == *amount
        };
        amounts.filter(is_possible).map(by).reduce(KnownBits::either).unwrap_or(KnownBits::unknown(width))
    }

    fn binary(op: BinOp, flags: Flags, a: &KnownBits, b: &KnownBits) -> KnownBits {
        let width = a.width();
        let below = |leading| KnownBits::zero_at_ends(width, leading, 0);
        let are_non_negative = a.is_non_negative() && b.is_non_negative();
        let sign = || below((flags.contains(Flags::NSW) && are_non_negative).into());
        match op {
            BinOp::And => KnownBits { zeros: a.zeros.or(&b.zeros), ones: a.ones.and(&b.ones) },
            BinOp::Or => KnownBits { zeros: a.zeros.and(&b.zeros), ones: a.ones.or(&b.ones) },
            BinOp::Xor => KnownBits::exactly(&a.ones.xor(&b.ones)).masked(&a.known().and(&b.known())),
            BinOp::Add => a.add(b, false).both(sign()),
            BinOp::Sub => a.add(&b.not(), true),
            BinOp::Mul => a.mul(b).both(sign()),
            BinOp::Shl | BinOp::LShr | BinOp::AShr => a.shift(op, b),
            BinOp::SDiv | BinOp::SRem if !are_non_negative => KnownBits::unknown(width),
            BinOp::UDiv | BinOp::SDiv => {
                below(a.max().udiv_rem(&b.ones).map_or(a.max(), |(quotient, _)| quotient).leading_zeros())
            }
            BinOp::URem | BinOp::SRem => {
                let largest = b.max().sub(&Int::unsigned(width, 1));
                let kept = a.masked(&Int::all_ones(width).shl(b.trailing_zeros()).not());
                below(a.leading_zeros().max(largest.leading_zeros())).both(kept)
            }
            _ => KnownBits::unknown(width),
        }
    }
}

struct Search<'a> {
    module: &'a Module,
    f: &'a Function,
}

impl Search<'_> {
    fn value(&self, value: Value, depth: u32) -> KnownBits {
        let width = self.f.type_of(value).scalar().int_width().expect("only integers have known bits");
        let known = match value {
            _ if width > MAX_WIDTH => None,
            Value::Const(id) => of_constant(&self.f[id]),
            Value::Param(param) => of_range_attribute(&self.f.param(param).attributes, width),
            Value::Inst(inst) if depth < MAX_DEPTH => self.instruction(inst, width, depth + 1),
            Value::Inst(_) => None,
        };
        known.unwrap_or_else(|| KnownBits::unknown(width))
    }

    fn instruction(&self, inst: Inst, width: u32, depth: u32) -> Option<KnownBits> {
        let of = |value| self.value(value, depth);
        let data = &self.f[inst];
        match data.op {
            Op::Binary { op, lhs, rhs } => Some(KnownBits::binary(op, data.flags, &of(lhs), &of(rhs))),
            Op::Cast { op: CastOp::Trunc | CastOp::SExt, value } => {
                Some(of(value).map(|bits| bits.sext_or_trunc(width)))
            }
            Op::Cast { op: CastOp::ZExt, value } => {
                let source = of(value);
                let added = width - source.width() + u32::from(data.flags.contains(Flags::NNEG));
                Some(
                    source
                        .map(|bits| bits.zext_or_trunc(width))
                        .both(KnownBits::zero_at_ends(width, added, 0)),
                )
            }
            Op::Select { if_true: a, if_false: b, .. } | Op::InsertElement { vector: a, element: b, .. } => {
                self.any_of([a, b], depth)
            }
            Op::ExtractElement { vector, .. } => Some(of(vector)),
            Op::ShuffleVector { first, second, mask } => {
                let mask = self.f.as_constant(mask)?;
                match self.f.op_of(first) {
                    // The usual spelling of a splat.
                    Some(&Op::InsertElement { element, index, .. })
                        if mask.is_zero() && self.f.as_int(index).is_some_and(Int::is_zero) =>
                    {
                        Some(self.value(element, depth + 1))
                    }
                    // Before LLVM 17, an undefined lane of the mask gave `undef`.
                    _ if mask.lanes()?.iter().any(Constant::is_undef_or_poison) => None,
                    _ => self.any_of([first, second], depth),
                }
            }
            Op::Phi(ref inputs) if inputs.len() <= MAX_PHI_INPUTS => {
                let stepped = self.recurrence(inst, depth).filter(|known| !known.known().is_zero());
                // Inputs get one level only, or the search would go round and round a loop.
                let others = inputs.iter().map(|input| input.value).filter(|&value| value != inst.into());
                stepped.or_else(|| self.any_of(others, depth.max(MAX_DEPTH - 1)))
            }
            Op::Load { .. } => self.of_range_metadata(inst, width),
            _ => of_range_attribute(&data.op.as_call()?.prefix, width)
                .or_else(|| self.of_range_metadata(inst, width))
                .or_else(|| self.intrinsic(inst, width, depth)),
        }
    }

    fn any_of(&self, values: impl IntoIterator<Item = Value>, depth: u32) -> Option<KnownBits> {
        let is_poison = |value| self.f.as_constant(value).is_some_and(|c| c.kind == ConstantKind::Poison);
        let defined = values.into_iter().filter(|&value| !is_poison(value));
        defined.map(|value| self.value(value, depth)).reduce(KnownBits::either)
    }

    /// A phi of `start` and `phi op step` keeps what `start` has and no step can destroy.
    fn recurrence(&self, phi: Inst, depth: u32) -> Option<KnownBits> {
        let [a, b] = self.f.incoming(phi) else { return None };
        [(a.value, b.value), (b.value, a.value)].into_iter().find_map(|(start, next)| {
            let next = &self.f[next.as_inst()?];
            let step = match next.op {
                Op::Binary { lhs, rhs, .. } if lhs == phi.into() => rhs,
                Op::Binary { op, lhs, rhs } if rhs == phi.into() && op.is_commutative() => lhs,
                _ => return None,
            };
            let (start, step) = (self.value(start, depth), self.value(step, depth));
            let shared_zeros = start.trailing_zeros().min(step.trailing_zeros());
            let stays_positive =
                next.flags.contains(Flags::NSW) && start.is_non_negative() && step.is_non_negative();
            let (leading, trailing) = match next.op {
                Op::Binary { op: BinOp::Add | BinOp::Mul, .. } => (stays_positive.into(), shared_zeros),
                Op::Binary { op: BinOp::Sub | BinOp::And | BinOp::Or, .. } => (0, shared_zeros),
                Op::Binary { op: BinOp::Shl, .. } => (0, start.trailing_zeros()),
                Op::Binary { op: BinOp::LShr | BinOp::AShr | BinOp::UDiv | BinOp::URem, .. } => {
                    (start.leading_zeros(), 0)
                }
                _ => return None,
            };
            Some(KnownBits::zero_at_ends(start.width(), leading, trailing))
        })
    }

    fn intrinsic(&self, inst: Inst, width: u32, depth: u32) -> Option<KnownBits> {
        let (name, call) = self.f.direct_call(inst)?;
        let arguments = call.args.iter().map(|argument| argument.value);
        let below = |leading| KnownBits::zero_at_ends(width, leading, 0);
        match name.strip_prefix("llvm.")?.split('.').next()? {
            "ctpop" | "ctlz" | "cttz" => Some(below(Int::unsigned(width, width.into()).leading_zeros())),
            _ if arguments.clone().any(|value| self.f.type_of(value) != self.f[inst].ty) => None,
            "umin" => arguments.map(|value| self.value(value, depth).leading_zeros()).max().map(below),
            "umax" | "smin" | "smax" => self.any_of(arguments, depth),
            _ => None,
        }
    }

    /// `!range !{i8 0, i8 4}`, which may list several ranges.
    fn of_range_metadata(&self, inst: Inst, width: u32) -> Option<KnownBits> {
        let node = self.f[inst].metadata.get("range")?.node()?;
        let Metadata::Tuple(bounds) = self.module.metadata(node)? else { return None };
        let bound = |bound: &Metadata| match bound {
            Metadata::Constant(constant) => constant.as_int().filter(|int| int.width() == width).cloned(),
            _ => None,
        };
        let range = |pair: &[Metadata]| Some(KnownBits::of_range(&bound(&pair[0])?, &bound(pair.get(1)?)?));
        bounds.chunks(2).map(range).reduce(|a, b| Some(a?.either(b?)))?
    }
}

fn of_constant(constant: &Constant) -> Option<KnownBits> {
    let ConstantKind::Aggregate(lanes) = &constant.kind else {
        return constant.splat()?.as_int().map(KnownBits::exactly);
    };
    let defined = lanes.iter().filter(|lane| lane.kind != ConstantKind::Poison);
    defined.map(|lane| lane.as_int().map(KnownBits::exactly)).reduce(|a, b| Some(a?.either(b?)))?
}

/// `range(i32 0, 10)`
fn of_range_attribute(attributes: &Attributes, width: u32) -> Option<KnownBits> {
    let (low, high) = attributes.get("range")?.argument().split_once(',')?;
    let bound = |text: &str| Some(Int::from_big(width, text.split_whitespace().last()?.parse().ok()?));
    Some(KnownBits::of_range(&bound(low)?, &bound(high)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Forgets random bits of two bytes, and checks that what is deduced holds for their result.
    #[test]
    fn deductions_hold_for_every_operation() {
        type Compute = fn(u8, u8) -> Option<u8>;
        let operations: [(BinOp, Compute); 13] = [
            (BinOp::Add, |a, b| Some(a.wrapping_add(b))),
            (BinOp::Sub, |a, b| Some(a.wrapping_sub(b))),
            (BinOp::Mul, |a, b| Some(a.wrapping_mul(b))),
            (BinOp::And, |a, b| Some(a & b)),
            (BinOp::Or, |a, b| Some(a | b)),
            (BinOp::Xor, |a, b| Some(a ^ b)),
            (BinOp::Shl, |a, b| a.checked_shl(b.into())),
            (BinOp::LShr, |a, b| a.checked_shr(b.into())),
            (BinOp::AShr, |a, b| (a as i8).checked_shr(b.into()).map(|bits| bits as u8)),
            (BinOp::UDiv, u8::checked_div),
            (BinOp::URem, u8::checked_rem),
            (BinOp::SDiv, |a, b| (a as i8).checked_div(b as i8).map(|bits| bits as u8)),
            (BinOp::SRem, |a, b| (a as i8).checked_rem(b as i8).map(|bits| bits as u8)),
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let exactly = |byte: u8| KnownBits::exactly(&Int::unsigned(8, byte.into()));
        for (op, compute) in operations {
            let mut bits_deduced = 0;
            for _ in 0..2000 {
                let [a, b] = [(); 2].map(|()| random.u8(..) >> random.u32(..8));
                let Some(result) = compute(a, b) else { continue };
                let [a, b] = [a, b]
                    .map(|byte| exactly(byte).masked(&Int::unsigned(8, random.u64(..) | random.u64(..))));
                let known = KnownBits::binary(op, Flags::empty(), &a, &b);
                assert_eq!(exactly(result).masked(&known.known()), known, "{op} of {a:?} and {b:?}");
                bits_deduced += known.known().count_ones();
            }
            assert!(bits_deduced > 500, "{op}");
        }
    }
}
