//! The picture: the bits of a switch's condition and cases, before and after.

use super::Switch;
use crate::analysis::known_bits::{KnownBits, known_bits};
use crate::ir::{Case, Function, Inst, Int, Value};
use crate::passes::{Context, Picture};
use crate::text::print::operand;
use serde::{Deserialize, Serialize};

const MAX_WIDTH: u32 = 256;
const MAX_CASES: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SwitchPicture {
    pub switch: Inst,
    /// At most 256, as is `new_width`.
    pub old_width: u32,
    /// Above `old_width`, the new bits copy the sign. Below it, the leading bits are dropped.
    pub new_width: u32,
    /// Why the switch keeps its old width after all.
    pub refusal: Option<String>,
    pub condition: BitsRow,
    /// At most 32.
    pub cases: Vec<BitsRow>,
    pub omitted_cases: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BitsRow {
    /// The label that a case goes to. The condition has none.
    pub target: Option<String>,
    pub before: Bits,
    pub after: Bits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bits {
    /// `%x` or `-1`
    pub value: String,
    /// What computes the condition.
    pub inst: Option<Inst>,
    /// Highest first: `0`, `1`, or `?` for a bit that is not known.
    pub bits: String,
}

/// Shows `switch` going to `new_width`. `outcome` is its new condition, or why it gets none.
pub(super) fn draw(
    f: &Function,
    cx: &Context,
    switch: &Switch,
    outcome: Result<Value, String>,
    new_width: u32,
) {
    if switch.width.max(new_width) > MAX_WIDTH {
        return;
    }
    cx.picture(|| {
        let known = known_bits(cx.module, f, switch.condition);
        let resized = KnownBits {
            zeros: known.zeros.sext_or_trunc(new_width),
            ones: known.ones.sext_or_trunc(new_width),
        };
        let of_value = |value: Value, known| Bits {
            value: operand(f, value),
            inst: value.as_inst(),
            bits: spell(known),
        };
        let of_int = |value: &Int| Bits {
            value: value.to_string(),
            inst: None,
            bits: spell(&KnownBits::exactly(value)),
        };
        let row = |case: &Case| BitsRow {
            target: Some(f.block_name(case.target).to_string()),
            before: of_int(&case.value),
            after: of_int(&case.value.sext_or_trunc(new_width)),
        };
        let after = of_value(*outcome.as_ref().unwrap_or(&switch.condition), &resized);
        Picture::Switch(SwitchPicture {
            switch: switch.inst,
            old_width: switch.width,
            new_width,
            refusal: outcome.err(),
            condition: BitsRow { target: None, before: of_value(switch.condition, &known), after },
            cases: switch.cases.iter().take(MAX_CASES).map(row).collect(),
            omitted_cases: switch.cases.len().saturating_sub(MAX_CASES),
        })
    });
}

fn spell(known: &KnownBits) -> String {
    let digit = |index| match (known.zeros.bit(index), known.ones.bit(index)) {
        (true, _) => '0',
        (_, true) => '1',
        _ => '?',
    };
    (0..known.width()).rev().map(digit).collect()
}
