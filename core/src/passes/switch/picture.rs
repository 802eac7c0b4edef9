//! The picture: the bits of a switch's condition and cases, before and after.

use crate::ir::Inst;
use serde::{Deserialize, Serialize};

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
