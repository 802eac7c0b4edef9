//! Arm MVE's gathers and scatters: three ways of addressing, each with and without a predicate.

use super::masked::displaced;
use super::{Builtin, Candidate, builtin};
use crate::exec::{Choices, Fault, Lane, Machine, Marks, Result, Val};
use crate::ir::{BinOp, CastOp, Flags, Int, Type};

/// `family` is what follows `llvm.`, without the types.
pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    let name = family.strip_prefix("arm.mve.")?;
    let (name, is_predicated) = name.strip_suffix(".predicated").map_or((name, false), |name| (name, true));
    let (is_scatter, form) = match name.strip_prefix("vstr.scatter.") {
        Some(form) => (true, form),
        None => (false, name.strip_prefix("vldr.gather.")?),
    };
    let operation = Operation::read(call, form, is_scatter, is_predicated);
    let Some(operation) = operation else {
        let is_form = matches!(form, "offset" | "base" | "base.wb");
        return builtin(|_, _| Err(Fault::unsupported("an MVE access with unusual types or pointers")))
            .filter(|_| is_form);
    };
    let (lane_type, memory_type) = (operation.lane, operation.memory);
    let shape = call.shape(memory_type)?;
    let resize = |choices: &Choices, op, from, to, lane: &Lane| {
        if from == to { lane.clone() } else { choices.cast(op, Flags::empty(), from, to, lane) }
    };
    builtin(move |machine, args| {
        let addresses = operation.addresses(machine, args)?;
        let mut results = Vec::new();
        for (at, address) in addresses.iter().enumerate() {
            let is_on = !is_predicated || machine.is_active(args[args.len() - 1].lane(at))?;
            let pointer = if operation.has_integer_addresses { by_address(address) } else { address.clone() };
            if !is_scatter {
                let loaded = if is_on {
                    machine.transfer(&pointer, &shape, shape.size, None)?
                } else {
                    Lane::unsigned(shape.width(), 0)
                };
                results.push(resize(
                    &machine.state.choices,
                    operation.extension,
                    memory_type,
                    lane_type,
                    &loaded,
                ));
            } else if is_on {
                let value = resize(
                    &machine.state.choices,
                    CastOp::Trunc,
                    lane_type,
                    memory_type,
                    args[DATA].lane(at),
                );
                machine.transfer(&pointer, &shape, shape.size, Some(&value))?;
            }
        }
        // Lanes that are off advance too.
        if operation.writes_back {
            results.extend(addresses);
        }
        Ok(if results.is_empty() { Val::None } else { results.into_iter().collect() })
    })
}

/// Where a scatter's data stands among its arguments, after the two that give the addresses.
const DATA: usize = 2;

/// What the name, the types and the constant arguments of a call say.
struct Operation {
    addressing: Addressing,
    has_integer_addresses: bool,
    writes_back: bool,
    /// One lane, in the register and in memory.
    lane: Type,
    memory: Type,
    extension: CastOp,
}

enum Addressing {
    /// A base, and a vector of offsets.
    Offset { shift: u32 },
    /// A vector of addresses.
    Base { immediate: i64 },
}

impl Operation {
    /// `None` unless the call has the signature of its form.
    fn read(call: &Candidate, form: &str, is_scatter: bool, is_predicated: bool) -> Option<Operation> {
        let module = call.program.module();
        let writes_back = form == "base.wb";
        let (&addresses, mut params) = (call.params.first()?, &call.params[..]);
        let (data, result) = match (is_scatter, writes_back) {
            (true, _) => (*params.get(DATA)?, if writes_back { addresses } else { Type::Void }),
            (false, false) => (call.result, call.result),
            (false, true) => module
                .member_type(call.result, 0)
                .map(|data| (data, Type::structure(vec![data, addresses], false)))?,
        };
        if is_predicated {
            params = params.strip_suffix(&[data.with_scalar(Type::I1)])?;
        }
        let number = |at: usize| call.f.as_int(call.call.args.get(at)?.value)?.to_i64();
        let (lanes, lane_bits) = (data.lanes()?, data.scalar().primitive_bits()? as i64);
        let has_words = |ty: Type| module.size_in_bits(ty.scalar()) == Some(32) && !ty.scalar().is_float();
        let numbers_at = DATA + usize::from(is_scatter);

        let (addressing, memory_bits, is_signed) = if form == "offset" {
            let offsets = *params.get(1).filter(|_| params.len() == 5 && addresses.is_pointer())?;
            let shift = number(numbers_at + 1).filter(|shift| (0..=3).contains(shift))? as u32;
            let fits = offsets.lanes() == Some(lanes) && offsets.scalar().is_int();
            (
                fits.then_some(Addressing::Offset { shift })?,
                number(numbers_at)?,
                !is_scatter && number(4)? == 0,
            )
        } else {
            let fits = matches!(form, "base" | "base.wb")
                && params.len() == numbers_at
                && addresses.lanes() == Some(lanes);
            (fits.then_some(Addressing::Base { immediate: number(1)? })?, 32, false)
        };
        let is_whole = memory_bits == lane_bits;
        let is_extended = matches!(memory_bits, 8 | 16) && memory_bits < lane_bits && data.scalar().is_int();
        let is_register = i64::from(lanes) * lane_bits == 128 && lane_bits >= 8;
        (call.result == result && has_words(addresses) && is_register && (is_whole || is_extended)).then(
            || Operation {
                addressing,
                has_integer_addresses: addresses.scalar().is_int(),
                writes_back,
                lane: data.scalar(),
                memory: if is_whole { data.scalar() } else { Type::Int(memory_bits as u32) },
                extension: if is_signed { CastOp::SExt } else { CastOp::ZExt },
            },
        )
    }

    /// The address of each lane, on or off.
    fn addresses(&self, machine: &mut Machine, args: &[Val]) -> Result<Vec<Lane>> {
        match self.addressing {
            Addressing::Base { immediate } if immediate % 4 != 0 || !(-508..=508).contains(&immediate) => {
                Err(Fault::undefined(format!("uses the immediate {immediate}, which MVE cannot encode")))
            }
            Addressing::Base { immediate } => {
                Ok(args[0].lanes().iter().map(|address| displaced(address, immediate as u64)).collect())
            }
            Addressing::Offset { shift } => {
                let (base, choices) = (args[0].scalar(), &mut machine.state.choices);
                let amount = Lane::new(Int::unsigned(32, shift.into()));
                let address = |offset: &Lane| {
                    let op = if offset.width() > 32 { CastOp::Trunc } else { CastOp::ZExt };
                    let mut offset =
                        choices.cast(op, Flags::empty(), Type::Int(offset.width()), Type::I32, offset);
                    if shift > 0 {
                        offset = choices.binary(BinOp::Shl, Flags::empty(), Type::I32, &offset, &amount)?;
                    }
                    let mut sum = choices.binary(BinOp::Add, Flags::empty(), Type::I32, base, &offset)?;
                    (sum.object, sum.marks) = (base.object, base.marks);
                    Ok(if base.object.is_some() { sum } else { by_address(&sum) })
                };
                args[1].lanes().iter().map(address).collect()
            }
        }
    }
}

/// An address that was computed as an integer reaches whichever object lies there.
fn by_address(address: &Lane) -> Lane {
    let mut pointer = address.clone();
    (pointer.object, pointer.marks) = (None, Marks::FROM_INTEGER);
    pointer
}
