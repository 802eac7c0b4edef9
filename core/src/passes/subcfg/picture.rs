//! The data behind the picture of a kernel cut at its barriers.

use crate::graph::Graph;
use crate::ir::{Block, Inst};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KernelPicture {
    /// The kernel after inlining, in which each barrier is the last thing that its block does.
    pub graph: Graph,
    /// Those that split the kernel. The entry (0) and the returns (-1) are not listed.
    pub barriers: Vec<BarrierPicture>,
    /// Each is numbered like the barrier that it starts at, so the first starts at the entry.
    pub sub_cfgs: Vec<SubCfgPicture>,
    /// The blocks whose branch may send work-items different ways.
    pub divergent_branches: Vec<Block>,
    /// The values that outlive a barrier, then the bases of the recomputed ones, then the allocas.
    pub values: Vec<KeptValue>,
    /// Work-items along x, y and z. Cells and bytes are for this size.
    pub group_size: [u32; 3],
    /// The local ids of the first work-items, which head the columns of cells: "3" or "3,1".
    pub items: Vec<String>,
    /// What the values take, allocas aside.
    pub bytes: String,
    /// What they would take if each had an array.
    pub bytes_in_arrays: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BarrierPicture {
    pub number: u32,
    /// The one edge out of this block is the cut.
    pub block: Block,
    pub inst: Inst,
    pub may_diverge: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubCfgPicture {
    /// A block may be in several sub-CFGs.
    pub blocks: Vec<Block>,
    /// The barriers that it may stop at, with -1 for a return.
    pub next: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeptValue {
    pub inst: Inst,
    /// With its `%`.
    pub name: String,
    pub ty: String,
    /// "uniform", "stride 4", "strides 1, 16" or "varying".
    pub shape: String,
    /// Why it has that shape: a sentence, with code between backticks.
    pub why_shape: String,
    pub storage: Place,
    /// Why it is kept there.
    pub why_storage: String,
    /// The barriers that it is live at. A mere base and an alloca have none.
    pub crosses: Vec<u32>,
    /// What each of `KernelPicture::items` holds: a number where the launch alone decides it, else
    /// a symbol such as "u", "b+8" or "v3". Empty text for an item that has no cell of its own.
    pub cells: Vec<String>,
    /// For the whole group.
    pub bytes: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Place {
    /// Found again in a per-item array that the input has.
    Reused,
    /// One slot for the group.
    Uniform,
    /// Nowhere: each reader computes it again.
    Recomputed,
    /// One element for each work-item.
    Array,
    /// An alloca that the work-items use in turn.
    Single,
    /// An alloca with one copy for each work-item.
    Widened,
}
