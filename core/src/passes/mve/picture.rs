//! The data behind the picture of one gather or scatter.

use crate::ir::Inst;
use serde::{Deserialize, Serialize};

/// Each lane's address is `base + (offset << shift)`, plus `immediate` in the immediate form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AccessPicture {
    /// The gather or scatter, as the pass found it.
    pub access: Inst,
    /// The intrinsic that replaced it.
    pub lowered: Inst,
    pub is_scatter: bool,
    pub form: Form,
    /// Such as `vldr.gather.offset.predicated`.
    pub intrinsic: String,
    pub lanes: u32,
    /// The bytes that one lane reads or writes.
    pub lane_bytes: u32,
    /// Such as `%src`. Without one, each lane holds a whole address, counted here from the lowest.
    pub base: Option<String>,
    /// What holds the offsets or the addresses, such as `%index`.
    pub offsets: String,
    pub shift: u32,
    /// In the write-back form, the bytes that each round adds.
    pub immediate: i32,
    /// The first times that the access runs. Empty if only a run can tell, and none has.
    pub rounds: Vec<Round>,
    /// The arguments of the sample run that `rounds` come from, if they do.
    pub sample: Option<String>,
    /// The arithmetic that left the loop.
    pub moved: Vec<Moved>,
    /// The better forms, best first.
    pub refused: Vec<Refused>,
}

impl AccessPicture {
    pub const MAX_ROUNDS: usize = 4;

    fn added(&self) -> i32 {
        if self.form == Form::Immediate { self.immediate } else { 0 }
    }

    pub fn address_of(&self, offset: i32) -> i32 {
        (offset << self.shift).wrapping_add(self.added())
    }

    /// As far as a lane holds it.
    pub fn offset_of(&self, address: i32) -> i32 {
        let spare_bits = 32 - super::address::lane_bits(self.lanes);
        (address.wrapping_sub(self.added()) >> self.shift) & (u32::MAX >> spare_bits) as i32
    }
}

/// The ways to lower an access, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Form {
    /// A vector of addresses that the access itself advances.
    WriteBack,
    /// A vector of addresses plus a constant.
    Immediate,
    /// A scalar base plus a vector of offsets.
    Offset,
    /// A vector of addresses, as it is.
    VectorBase,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    pub offset: i32,
    /// In bytes from the base. A lane that is switched off may point anywhere.
    pub address: i32,
    /// `None` if only a run can tell.
    pub is_on: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub inst: Inst,
    /// The instruction as it stood in the loop.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    pub form: Form,
    /// A clause. Code stands between backticks.
    pub reason: String,
}
