//! The data behind the picture of one group. Offsets count bytes from the group's base, and lie
//! within ±2^48, so JavaScript holds them exactly. Ranges are `[from, to)`.

use crate::ir::Inst;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GroupPicture {
    pub direction: Direction,
    /// `%p`, `@table` or `%a + 4 * %i`.
    pub base: String,
    /// The alignment proven for the base: its address is `base_residue` modulo `base_align`.
    pub base_align: u32,
    pub base_residue: u32,
    pub rewritten: bool,
    /// The sum that decided it, in sentences. Code stands between backticks.
    pub reason: String,
    /// In program order.
    pub members: Vec<MemberPicture>,
    /// Ascending. They may overlap. For a group that only the threshold refused, these are the
    /// blocks that it would get; a group that has no plan has none.
    pub blocks: Vec<BlockPicture>,
    /// From the first byte of a member to the last.
    pub used: (i64, i64),
    /// The bytes that are proven to exist.
    pub proven: Option<(i64, i64)>,
    /// The group is rewritten when `saving >= threshold`. It is absent if there is no plan.
    pub saving: Option<i64>,
    pub threshold: i64,
    /// Memory operations if the plan is carried out: its blocks, and the members that stay.
    pub planned_operations: u32,
    /// The bytes of the plan, whether or not it was carried out.
    pub bytes: ByteCounts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Load,
    Store,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MemberPicture {
    pub inst: Inst,
    /// `%x`: a load's result, or the value that a store writes. If that has only a number and its
    /// address is named after a field, `*%address`.
    pub name: String,
    /// Of the whole value.
    pub ty: String,
    /// One for a scalar; one for each lane of a vector, gather or scatter.
    pub lanes: Vec<LanePicture>,
    /// The plan leaves it as it is.
    pub stays: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LanePicture {
    pub offset: i64,
    pub bytes: u32,
    /// False if its mask is not constant true.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BlockPicture {
    /// The new load or store, if the group was rewritten.
    pub inst: Option<Inst>,
    /// `%block0`
    pub name: String,
    pub offset: i64,
    pub bytes: u32,
    /// `<16 x float>`
    pub ty: String,
    /// The `align` that it claims, and the one that is proven. Only `rules=upstream` claims more.
    pub align: u32,
    pub proven_align: u32,
    pub fit: Fit,
    /// False if it supplies no member.
    pub is_used: bool,
}

/// How a block was made to stay inside the proven range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    Whole,
    Slid,
    Shrunk,
}

/// `used + gap + over_read` is the number of distinct bytes that the plan touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ByteCounts {
    /// Distinct bytes that members need.
    pub used: u32,
    /// In a block and between members.
    pub gap: u32,
    /// In a block, before the first member or past the last.
    pub over_read: u32,
    /// Those of the blocks' bytes that are outside the proven range.
    pub unproven: u32,
    /// Bytes moved, counting overlaps each time: by the members, and by the plan.
    pub moved_before: u32,
    pub moved_by_plan: u32,
}

impl GroupPicture {
    /// Memory operations left if the threshold were `threshold`.
    pub fn operations_at(&self, threshold: i64) -> u32 {
        let is_rewritten = self.saving.is_some_and(|saving| saving >= threshold);
        if is_rewritten { self.planned_operations } else { self.members.len() as u32 }
    }

    /// Memory operations in the output.
    pub fn operations(&self) -> u32 {
        self.operations_at(self.threshold)
    }

    /// Bytes that the output fetches or writes, to set against the `bytes.used` that it needs.
    pub fn bytes_moved(&self) -> u32 {
        if self.rewritten { self.bytes.moved_by_plan } else { self.bytes.moved_before }
    }
}
