//! Why a form does not apply to an access.

use super::plan::MAX_IMMEDIATE;
use crate::ir::{Function, Inst, Type, Value};
use crate::text::print::{operand, typed_operand};

#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    // The data
    NotFourWords(Type),
    NarrowFloats(Type),
    // The address
    NoGep(Value),
    VectorOfBases(Value),
    ManyIndices(Inst, usize),
    OffsetsTooWide { offsets: Value, needed: u32, lane_bits: u32 },
    OffsetsOutOfRange { index: Value, lane_bits: u32 },
    Scale { element: Type, bits: Option<u64>, scaled_bits: u32 },
    Padded { element: Type, stride: u64 },
    // The loop
    NoLoop,
    OffsetsNotWords(Value),
    NoConstantPart(Value),
    Immediate(i64),
    NoCounter(Value),
    NoStep(Value),
    Shared(Inst),
    BaseVaries(Value),
    Conditional,
    NoRoom,
    SwitchedOff,
}

impl Refusal {
    /// A clause.
    pub fn describe(self, f: &Function) -> String {
        let name = |value: Value| operand(f, value);
        match self {
            Refusal::NotFourWords(ty) => format!("the data is `{ty}`, not 4 lanes of 32 bits"),
            Refusal::NarrowFloats(ty) => {
                format!("`{ty}` does not fill a register, and only integers can be extended")
            }
            Refusal::NoGep(address) if f.as_constant(address).is_some() => {
                "the addresses are a constant".into()
            }
            Refusal::NoGep(address) => format!("`{}` does not come from a `getelementptr`", name(address)),
            Refusal::VectorOfBases(base) => format!("the base `{}` is itself a vector", name(base)),
            Refusal::ManyIndices(gep, count) => format!("`{}` has {count} indices, not one", f.name_of(gep)),
            Refusal::OffsetsTooWide { offsets, needed, lane_bits } => {
                format!("`{}` may need {needed} bits, and a lane holds {lane_bits}", name(offsets))
            }
            Refusal::OffsetsOutOfRange { index, lane_bits } => {
                let largest = ((1u64 << lane_bits) - 1).min(i32::MAX as u64);
                let index = typed_operand(f, index);
                format!(
                    "MVE reads offsets as unsigned, and `{index}` is neither a `zext` to `i32` nor constants from 0 to {largest}"
                )
            }
            Refusal::Scale { element, bits: None, .. } => {
                format!("the index counts `{element}`, which is no number type")
            }
            Refusal::Scale { element, bits: Some(bits), scaled_bits } => {
                let scales =
                    if matches!(scaled_bits, 16 | 32) { format!("8 or {scaled_bits}") } else { "8".into() };
                format!(
                    "the index counts `{element}` of {bits} bits, and offsets here can count only {scales}"
                )
            }
            Refusal::Padded { element, stride } => {
                format!("with its padding, `{element}` takes {stride} bytes")
            }
            Refusal::NoLoop => "the access is in no loop".into(),
            Refusal::OffsetsNotWords(offsets) => {
                format!("`{}` does not have 32-bit lanes", typed_operand(f, offsets))
            }
            Refusal::NoConstantPart(offsets) => {
                format!("`{}` is not `x + c`, with one constant `c` for all lanes", name(offsets))
            }
            Refusal::Immediate(bytes) => {
                format!("{bytes} bytes is no multiple of 4 from -{MAX_IMMEDIATE} to {MAX_IMMEDIATE}")
            }
            Refusal::NoCounter(offsets) => format!("`{}` is no counter of the loop", name(offsets)),
            Refusal::NoStep(counter) => {
                format!("`{}` does not advance by one constant in all lanes", name(counter))
            }
            Refusal::Shared(inst) => format!("`{}` has another use", f.name_of(inst)),
            Refusal::BaseVaries(base) => format!("the base `{}` is computed in the loop", name(base)),
            Refusal::Conditional => "some rounds skip the access".into(),
            Refusal::NoRoom => "an exception edge leaves no place to compute the first addresses".into(),
            Refusal::SwitchedOff => "`write-back` is off".into(),
        }
    }
}
