//! Intrinsics on integers, and what `atomicrmw` computes.

use super::float::Extreme;
use super::{Builtin, Candidate, builtin, lanewise, reduction};
use crate::analysis::arithmetic::{int_binary, overflows};
use crate::exec::{Choices, Lane, Result, Val};
use crate::ir::{BinOp, Flags, Int, IntPredicate, RmwOp, Type};
use num_bigint::{BigInt, Sign};

pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    let width = call.result.scalar().int_width().unwrap_or(1);
    let signed = family.starts_with('s');
    // The second argument of `abs`, `ctlz` and `cttz` makes one input poison.
    let is_strict = call.call.args.get(1).and_then(|arg| call.f.as_int(arg.value)).is_some_and(Int::is_one);
    let count = move |count: u32, input: &Int| {
        (!is_strict || !input.is_zero()).then(|| Int::unsigned(width, count.into()))
    };
    match family {
        "smin" | "smax" | "umin" | "umax" => {
            let predicate = preference(family)?;
            lanewise(move |choices, [a, b]| Ok(choices.extreme(predicate, a, b)))
        }
        "abs" => on_bits(move |[a]| match a.is_negative() {
            true => (!is_strict || *a != Int::signed_min(width)).then(|| a.neg()),
            false => Some(a.clone()),
        }),
        "ctpop" => on_bits(move |[a]| Some(Int::unsigned(width, a.count_ones().into()))),
        "ctlz" => on_bits(move |[a]| count(a.leading_zeros(), a)),
        "cttz" => on_bits(move |[a]| count(a.trailing_zeros(), a)),
        "bswap" => lanewise(|choices, [a]| Ok(choices.permute(a, |bits| reversed(bits, |byte| byte)))),
        "bitreverse" => {
            lanewise(|choices, [a]| Ok(choices.permute(a, |bits| reversed(bits, u8::reverse_bits))))
        }
        "fshl" | "fshr" => {
            let is_left = family == "fshl";
            lanewise(move |choices, [high, low, amount]| {
                let remainder = amount
                    .bits
                    .udiv_rem(&Int::unsigned(width, width.into()))
                    .and_then(|(_, rest)| rest.to_u64());
                let shift = remainder.unwrap_or(0) as u32;
                let shift = if is_left { shift } else { width - shift };
                let (high, low) = (
                    choices.permute(high, |bits| bits.shl(shift)),
                    choices.permute(low, |bits| bits.lshr(width - shift)),
                );
                let joined = choices.integer(BinOp::Or, &high, &low)?;
                Ok(choices.derive(joined, [amount]))
            })
        }
        "scmp" | "ucmp" => on_bits(move |[a, b]| {
            Some(Int::new(width, if signed { a.cmp_signed(b) } else { a.cmp_unsigned(b) } as i64))
        }),
        "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat" | "ushl.sat" => {
            let op = family[1..4].parse().ok()?;
            on_bits(move |[a, b]| saturating(op, signed, a, b))
        }
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
        | "smul.with.overflow" | "umul.with.overflow" => {
            let op = family[1..4].parse().ok()?;
            builtin(move |machine, args| {
                let choices = &mut machine.state.choices;
                let pairs = || args[0].lanes().iter().zip(args[1].lanes());
                let results = pairs().map(|(a, b)| choices.integer(op, a, b)).collect::<Result<Vec<_>>>()?;
                let flag = |(a, b): (&Lane, &Lane)| {
                    choices.derive(Lane::new(Int::from_bool(overflows(op, signed, &a.bits, &b.bits))), [a, b])
                };
                Ok(results.into_iter().chain(pairs().map(flag)).collect())
            })
        }
        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or"
        | "vector.reduce.xor" => {
            let op = family.rsplit('.').next()?.parse().ok()?;
            reduction(move |choices, a, b| choices.integer(op, a, b))
        }
        "vector.reduce.smin" | "vector.reduce.smax" | "vector.reduce.umin" | "vector.reduce.umax" => {
            let predicate = preference(family.rsplit('.').next()?)?;
            reduction(move |choices, a, b| Ok(choices.extreme(predicate, a, b)))
        }
        "vector.reverse" => builtin(|_, args| Ok(args[0].lanes().iter().rev().cloned().collect())),
        "stepvector" | "experimental.stepvector" => {
            let steps: Val =
                (0..call.result.lanes()?).map(|index| Lane::unsigned(width, index.into())).collect();
            builtin(move |_, _| Ok(steps.clone()))
        }
        "get.active.lane.mask" => {
            let lanes = call.result.lanes()?;
            builtin(move |machine, args| {
                let (base, end) = (args[0].scalar(), args[1].scalar());
                let is_active = |index: u32| base.address().saturating_add(index.into()) < end.address();
                Ok((0..lanes)
                    .map(|index| {
                        machine.state.choices.derive(Lane::new(Int::from_bool(is_active(index))), [base, end])
                    })
                    .collect())
            })
        }
        "ptrmask" if call.is("ppi") => lanewise(|choices, [pointer, mask]| {
            let mut masked = pointer.clone();
            masked.bits = pointer.bits.and(&mask.bits.sext_or_trunc(pointer.width()));
            if pointer.is_local_address() {
                choices.note_guess("depends on the address of a local");
            }
            Ok(choices.derive(masked, [mask]))
        }),
        _ => None,
    }
}

/// A function in which every bit of a lane may depend on every bit of the operands. `None` is a
/// poison lane as wide as they are.
fn on_bits<const N: usize>(compute: impl Fn([&Int; N]) -> Option<Int> + 'static) -> Option<Builtin> {
    lanewise(move |choices, operands: [&Lane; N]| {
        let result = compute(operands.map(|lane| &lane.bits));
        Ok(choices.derive(result.map_or_else(|| Lane::poison(operands[0].width()), Lane::new), operands))
    })
}

/// The comparison under which `smin` and its kin take their first operand.
fn preference(name: &str) -> Option<IntPredicate> {
    use IntPredicate::*;
    [("smin", Slt), ("smax", Sgt), ("umin", Ult), ("umax", Ugt)]
        .into_iter()
        .find(|(known, _)| *known == name)
        .map(|(_, predicate)| predicate)
}

/// The bytes in the opposite order, each changed by `turn`.
fn reversed(bits: &Int, turn: fn(u8) -> u8) -> Int {
    let (width, bytes) = (bits.width(), bits.width().div_ceil(8));
    let (_, mut digits) = bits.to_unsigned().to_bytes_le();
    digits.resize(bytes as usize, 0);
    digits.iter_mut().for_each(|byte| *byte = turn(*byte));
    Int::from_big(width, BigInt::from_bytes_be(Sign::Plus, &digits) >> (8 * bytes - width))
}

fn saturating(op: BinOp, signed: bool, a: &Int, b: &Int) -> Option<Int> {
    let width = a.width();
    if op == BinOp::Shl && b.to_u64()? >= width.into() {
        return None;
    }
    let exact = int_binary(op, if signed { Flags::NSW } else { Flags::NUW }, a, b);
    Some(exact.unwrap_or_else(|_| match signed {
        true if a.is_negative() => Int::signed_min(width),
        true => Int::signed_min(width).not(),
        false if op == BinOp::Sub => Int::zero(width),
        false => Int::all_ones(width),
    }))
}

impl Choices {
    fn integer(&mut self, op: BinOp, a: &Lane, b: &Lane) -> Result<Lane> {
        self.binary(op, Flags::empty(), Type::Int(a.width()), a, b)
    }

    fn extreme(&self, predicate: IntPredicate, a: &Lane, b: &Lane) -> Lane {
        self.select(&self.icmp(predicate, Flags::empty(), a, b), a, b)
    }

    /// Moves the bits of `lane` about, and their flaws with them.
    fn permute(&self, lane: &Lane, arrange: impl Fn(&Int) -> Int) -> Lane {
        let (lane, result) = (self.as_number(lane), Lane::new(arrange(&lane.bits)));
        match lane.flaw() {
            Some(_) if lane.is_poison() => lane,
            Some(flaw) => result.with_flaw(flaw, arrange(&lane.mask())),
            None => result,
        }
    }

    /// What `atomicrmw` leaves in a lane of type `ty` that held `old`.
    pub(in crate::exec) fn read_modify(
        &mut self,
        op: RmwOp,
        ty: Type,
        old: &Lane,
        value: &Lane,
    ) -> Result<Lane> {
        use IntPredicate::*;
        let number = |value: i64| Lane::new(Int::new(old.width(), value));
        let holds =
            |choices: &Choices, predicate, a: &Lane, b: &Lane| choices.icmp(predicate, Flags::empty(), a, b);
        let name: &str = op.into();
        Ok(match (op, ty) {
            (RmwOp::Xchg, _) => value.clone(),
            (RmwOp::FMax | RmwOp::FMin | RmwOp::FMaximum | RmwOp::FMinimum, Type::Float(kind)) => {
                self.float_extreme(Extreme::named(&name[1..]), kind, Flags::empty(), old, value)
            }
            (RmwOp::Nand, _) => self
                .integer(BinOp::And, old, value)
                .and_then(|both| self.integer(BinOp::Xor, &both, &number(-1)))?,
            (RmwOp::Max, _) => self.extreme(Sgt, old, value),
            (RmwOp::Min, _) => self.extreme(Slt, old, value),
            (RmwOp::UMax, _) => self.extreme(Ugt, old, value),
            (RmwOp::UMin, _) => self.extreme(Ult, old, value),
            (RmwOp::UIncWrap, _) => {
                let next = self.integer(BinOp::Add, old, &number(1))?;
                self.select(&holds(self, Ult, old, value), &next, &number(0))
            }
            (RmwOp::UDecWrap, _) => {
                let previous = self.integer(BinOp::Sub, old, &number(1))?;
                self.extreme(Ult, &previous, value)
            }
            (RmwOp::USubCond | RmwOp::USubSat, _) => {
                let (difference, zero) = (self.integer(BinOp::Sub, old, value)?, number(0));
                self.select(
                    &holds(self, Uge, old, value),
                    &difference,
                    if op == RmwOp::USubSat { &zero } else { old },
                )
            }
            _ => self.binary(
                name.parse().expect("the other updates are named after operators"),
                Flags::empty(),
                ty,
                old,
                value,
            )?,
        })
    }
}
