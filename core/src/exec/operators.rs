//! The instructions that compute one lane. `analysis::arithmetic` gives the bits; this adds how
//! poison, undefined bits and pointers' objects pass through.

use super::{Choices, Fault, Flaw, Lane, Marks, Result};
use crate::analysis::arithmetic::{self, Undefined, float};
use crate::ir::{BinOp, CastOp, Flags, FloatKind, FloatPredicate, Int, IntPredicate, Type};

impl Choices {
    /// `ty` is the type of one lane.
    #[inline(always)]
    pub fn binary(&mut self, op: BinOp, flags: Flags, ty: Type, a: &Lane, b: &Lane) -> Result<Lane> {
        match ty {
            Type::Float(kind) => Ok(self.float_binary(op, flags, kind, a, b)),
            _ if a.is_plain() && b.is_plain() => concrete(op, flags, a, b),
            _ => self.flawed_binary(op, flags, a, b),
        }
    }

    fn flawed_binary(&mut self, op: BinOp, flags: Flags, a: &Lane, b: &Lane) -> Result<Lane> {
        if op.can_trap() {
            self.decide(b, "divides by")?;
            if matches!(op, BinOp::SDiv | BinOp::SRem) && b.bits.is_all_ones() {
                self.decide(a, "risks overflow in dividing")?;
            }
        }
        let mut result = concrete(op, flags, a, b)?;
        if a.is_poison() || b.is_poison() {
            return Ok(Lane::poison(a.width()));
        }
        // An address plus a distance is an address, and two addresses in one object are a distance apart.
        let is_address = a.flaw().or(b.flaw()).is_none() && a.width() >= 32;
        match (op, a.object, b.object) {
            (BinOp::Add | BinOp::Sub, object, None) | (BinOp::Add, None, object) if is_address => {
                result.object = object;
                return Ok(result);
            }
            (BinOp::Sub, first, second) if is_address && first == second => return Ok(result),
            _ => {}
        }
        let (a, b) = (self.as_number(a), self.as_number(b));
        let Some(flaw) = a.flaw().max(b.flaw()) else { return Ok(result) };
        let is_shift = matches!(op, BinOp::Shl | BinOp::LShr | BinOp::AShr);
        let risks_poison = !flags.is_empty() || is_shift && b.flaw().is_some();
        Ok(result
            .with_flaw(if risks_poison { flaw.risking_poison() } else { flaw }, affected_bits(op, &a, &b)))
    }

    pub(super) fn float_binary(&self, op: BinOp, flags: Flags, kind: FloatKind, a: &Lane, b: &Lane) -> Lane {
        let result = self.float_result(kind, flags, [a, b], float::binary(op, kind, &a.bits, &b.bits));
        // Under `nsz`, dividing by either zero may give either infinity.
        match op == BinOp::FDiv && self.may_use(flags & Flags::NSZ) && is_float_zero(kind, &b.bits) {
            true => self.leave_all_open(result, Flaw::Unsure),
            false => result,
        }
    }

    /// The lane for `bits`, which floating-point arithmetic made from `operands` of the same kind.
    #[inline]
    pub(super) fn float_result<const N: usize>(
        &self,
        kind: FloatKind,
        flags: Flags,
        operands: [&Lane; N],
        bits: Int,
    ) -> Lane {
        if operands.iter().any(|lane| arithmetic::breaks_fast_math(flags, kind, &lane.bits)) {
            return Lane::poison(bits.width());
        }
        let mut result = self.under_fast_math(kind, flags, Lane::new(bits));
        if float::is_nan(kind, &result.bits) {
            result = self.leave_open(result, Flaw::Chosen, nan_freedom(kind));
        }
        let is_signalling =
            |lane: &&Lane| float::is_nan(kind, &lane.bits) && float::class_bit(kind, &lane.bits) == 0;
        let relaxed = Flags::REASSOC | Flags::ARCP | Flags::AFN | Flags::CONTRACT;
        if self.may_use(flags & relaxed) || operands.iter().any(is_signalling) {
            result = self.leave_all_open(result, Flaw::Unsure);
        }
        self.derive(result, operands.into_iter().filter(|lane| !is_settled_float(kind, lane)))
    }

    /// Applies `nnan`, `ninf` and `nsz` to a result.
    #[inline]
    pub(super) fn under_fast_math(&self, kind: FloatKind, flags: Flags, lane: Lane) -> Lane {
        if arithmetic::breaks_fast_math(flags, kind, &lane.bits) {
            Lane::poison(lane.width())
        } else if self.may_use(flags & Flags::NSZ) && is_float_zero(kind, &lane.bits) {
            self.leave_open(lane, Flaw::Chosen, sign_bit(kind))
        } else if lane.flaw().is_some() && flags.intersects(Flags::NNAN | Flags::NINF) {
            lane.or_poison()
        } else {
            lane
        }
    }

    pub(super) fn fneg(&self, flags: Flags, kind: FloatKind, lane: &Lane) -> Lane {
        let mut result = self.as_number(lane);
        result.bits = float::negate(kind, &lane.bits);
        self.under_fast_math(kind, flags, result)
    }

    #[inline(always)]
    pub(super) fn icmp(&self, predicate: IntPredicate, flags: Flags, a: &Lane, b: &Lane) -> Lane {
        let result = truth(arithmetic::icmp(predicate, flags, &a.bits, &b.bits));
        if a.is_plain() && b.is_plain() { result } else { self.flawed_icmp(predicate, flags, result, a, b) }
    }

    fn flawed_icmp(&self, predicate: IntPredicate, flags: Flags, result: Lane, a: &Lane, b: &Lane) -> Lane {
        let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        let Some(flaw) = a.flaw().max(b.flaw()) else {
            // Locals may lie in any order, and a new one may take the address of a dead one.
            let is_by_chance = a.object != b.object
                && (a.is_local_address() || b.is_local_address())
                && (!is_equality || a.bits == b.bits);
            return if is_by_chance { self.leave_all_open(result, Flaw::Chosen) } else { result };
        };
        let open = a.mask().or(&b.mask());
        let is_settled = flaw != Flaw::Poison
            && if is_equality {
                !a.bits.xor(&b.bits).and(&open.not()).is_zero()
            } else {
                let [(a_low, a_high), (b_low, b_high)] =
                    [a, b].map(|lane| extremes(lane, predicate.is_signed()));
                predicate.accepts(a_low.cmp_unsigned(&b_high))
                    == predicate.accepts(a_high.cmp_unsigned(&b_low))
            };
        let flaw = if flags.is_empty() { flaw } else { flaw.risking_poison() };
        if is_settled { result } else { result.with_flaw(flaw, Int::all_ones(1)) }
    }

    pub(super) fn fcmp(
        &self,
        predicate: FloatPredicate,
        flags: Flags,
        kind: FloatKind,
        a: &Lane,
        b: &Lane,
    ) -> Lane {
        let result = truth(arithmetic::fcmp(predicate, flags, kind, &a.bits, &b.bits));
        self.derive(result, [a, b].into_iter().filter(|lane| !is_settled_float(kind, lane)))
    }

    /// Any cast but `bitcast`. A pointer's type is given as the integer of its width.
    #[inline]
    pub fn cast(&self, op: CastOp, flags: Flags, from: Type, to: Type, lane: &Lane) -> Lane {
        let width = to.primitive_bits().unwrap_or(1) as u32;
        let Some(bits) = arithmetic::cast(op, flags, from, to, &lane.bits) else {
            return Lane::poison(width);
        };
        let mut result = Lane::new(bits);
        if op == CastOp::IntToPtr {
            result.marks = Marks::FROM_INTEGER;
        }
        match (from, to) {
            (Type::Float(old), Type::Float(new)) => {
                let result = self.float_result(new, flags, [], result.bits);
                self.derive(result, Some(lane).filter(|lane| !is_settled_float(old, lane)))
            }
            _ if lane.is_plain() => result,
            (Type::Int(old), Type::Int(_)) if !lane.is_poison() => {
                let keeps_address = old.min(width) >= 32 || old == width;
                let lane = if keeps_address { lane.clone() } else { self.as_number(lane) };
                result.object = lane.object;
                let mask = arithmetic::cast(op, Flags::empty(), from, to, &lane.mask());
                match lane.flaw().zip(mask) {
                    Some((flaw, mask)) if flags.is_empty() => result.with_flaw(flaw, mask),
                    Some((flaw, mask)) => result.with_flaw(flaw.risking_poison(), mask),
                    None => result,
                }
            }
            _ => self.derive(result, [lane]),
        }
    }

    #[inline]
    pub(super) fn select(&self, condition: &Lane, if_true: &Lane, if_false: &Lane) -> Lane {
        let (taken, other) = if condition.bits.is_zero() { (if_false, if_true) } else { (if_true, if_false) };
        match condition.flaw() {
            None => taken.clone(),
            Some(Flaw::Poison) => Lane::poison(taken.width()),
            Some(flaw) => {
                let flaw = if other.flaw() > Some(Flaw::Chosen) { flaw.risking_poison() } else { flaw };
                taken.clone().with_flaw(flaw, taken.bits.xor(&other.bits).or(&other.mask()))
            }
        }
    }

    pub(super) fn freeze(&self, lane: &Lane) -> Lane {
        match lane.flaw() {
            Some(flaw) if flaw >= Flaw::Undef => {
                self.leave_open(lane.without_flaw(), Flaw::Chosen, lane.mask())
            }
            _ => lane.clone(),
        }
    }
}

#[inline(always)]
fn concrete(op: BinOp, flags: Flags, a: &Lane, b: &Lane) -> Result<Lane> {
    match arithmetic::int_binary(op, flags, &a.bits, &b.bits) {
        Ok(bits) => Ok(Lane::new(bits)),
        Err(Undefined::Poison) => Ok(Lane::poison(a.width())),
        Err(Undefined::DivisionByZero) => Err(Fault::undefined("divides by zero")),
        Err(Undefined::DivisionOverflow) => Err(Fault::undefined("divides the most negative number by -1")),
    }
}

/// The bits of `a op b` that the flawed bits of the operands can change.
fn affected_bits(op: BinOp, a: &Lane, b: &Lane) -> Int {
    let (open, all) = (a.mask().or(&b.mask()), Int::all_ones(a.width()));
    match op {
        BinOp::And => open.and(&a.bits.or(&a.mask())).and(&b.bits.or(&b.mask())),
        BinOp::Or => open.and(&a.bits.not().or(&a.mask())).and(&b.bits.not().or(&b.mask())),
        BinOp::Xor => open,
        BinOp::Add | BinOp::Sub | BinOp::Mul => all.shl(open.trailing_zeros()),
        BinOp::Shl | BinOp::LShr | BinOp::AShr if b.flaw().is_none() => {
            arithmetic::int_binary(op, Flags::empty(), &a.mask(), &b.bits).unwrap_or(all)
        }
        _ => all,
    }
}

/// The least and the greatest value that `lane` may have, shifted so that they compare as unsigned.
fn extremes(lane: &Lane, signed: bool) -> (Int, Int) {
    let bits = if signed { lane.bits.xor(&Int::signed_min(lane.width())) } else { lane.bits.clone() };
    (bits.and(&lane.mask().not()), bits.or(&lane.mask()))
}

#[inline]
fn truth(answer: Option<bool>) -> Lane {
    answer.map_or_else(|| Lane::poison(1), |answer| Lane::new(Int::from_bool(answer)))
}

pub(super) fn sign_bit(kind: FloatKind) -> Int {
    float::negate(kind, &Int::zero(kind.bits()))
}

pub(super) fn is_float_zero(kind: FloatKind, bits: &Int) -> bool {
    bits.and(&sign_bit(kind).not()).is_zero()
}

/// The sign and the payload of a quiet NaN.
fn nan_freedom(kind: FloatKind) -> Int {
    float::from_f64(kind, f64::NAN).not()
}

/// Whether `lane` is one number, or else surely a NaN.
#[inline]
pub(super) fn is_settled_float(kind: FloatKind, lane: &Lane) -> bool {
    lane.is_plain()
        || lane.flaw() == Some(Flaw::Chosen)
            && float::is_nan(kind, &lane.bits)
            && lane.mask().and(&nan_freedom(kind).not()).is_zero()
}
