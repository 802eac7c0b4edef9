//! What every packing produces: blocks, fitted to the proven range and given an element type.

use super::Fit;
use super::bytes::{ByteSet, Bytes, length};
use super::member::Member;
use super::proof::Alignment;
use crate::ir::{Module, Type};
use num_integer::gcd;

pub struct Layout {
    /// Ascending.
    pub blocks: Vec<Block>,
    /// The members that take part, and the operations that the threshold sets against them.
    pub members: i64,
    pub operations: i64,
    /// What `packing=span` rounded the span up to.
    pub rounded: Option<i64>,
}

pub struct Block {
    pub bytes: Bytes,
    pub fit: Fit,
    pub element: Type,
    pub align: i64,
    /// Where extraction takes it to start. Only upstream's `odd-size` is mistaken about that.
    pub believed_start: i64,
}

/// Why a group has no blocks at any threshold.
#[derive(Clone, Copy)]
pub enum Declined {
    NoMemberLeft,
    Lone,
    TooShort { span: i64 },
    TooWide { span: i64 },
    TooManyBlocks { span: i64, blocks: i64 },
    NoBoundary,
    NoBetterCover,
    NoRun,
}

impl Layout {
    pub fn saving(&self) -> i64 {
        self.members - self.operations
    }

    /// `blocks`, and as many other operations as there are `members` outside them.
    pub fn covering(blocks: Vec<Block>, members: &[&Member]) -> Layout {
        let covered: ByteSet = blocks.iter().map(|block| block.bytes.clone()).collect();
        let operations = blocks.len() + members.iter().filter(|member| !member.is_within(&covered)).count();
        Layout { blocks, members: members.len() as i64, operations: operations as i64, rounded: None }
    }
}

impl Block {
    /// A block that claims the alignment that is proven, up to its own size.
    pub fn new(bytes: Bytes, fit: Fit, element: Type, alignment: Alignment) -> Block {
        let align = alignment.at(bytes.start).min((length(&bytes) as u64).next_power_of_two() as i64);
        Block { believed_start: bytes.start, bytes, fit, element, align }
    }

    pub fn ty(&self, module: &Module) -> Type {
        let element = module.store_size(self.element).expect("an element is a scalar");
        Type::vector(self.element, (length(&self.bytes) as u64 / element) as u32)
    }
}

/// Keeps a block that starts inside `proven` from passing its end: slides it back, to a start that
/// `is_allowed`, or else shrinks it.
pub fn fit(bytes: Bytes, proven: &Bytes, is_allowed: impl Fn(i64) -> bool) -> (Bytes, Fit) {
    let slid = proven.end - length(&bytes);
    if bytes.end <= proven.end {
        (bytes, Fit::Whole)
    } else if slid >= proven.start && is_allowed(slid) {
        (slid..proven.end, Fit::Slid)
    } else {
        (bytes.start..proven.end, Fit::Shrunk)
    }
}

/// An element for `blocks` such that each of `pieces` is made of whole elements. One poison byte
/// poisons its element, and this way it reaches no value that the original would have spared.
pub fn safe_element<'a>(pieces: impl Iterator<Item = (&'a Member, Bytes)> + Clone, blocks: &[Bytes]) -> Type {
    let origin = blocks[0].start;
    let edges = pieces.clone().flat_map(|(_, bytes)| [bytes.start, bytes.end]);
    let unit =
        edges.chain(blocks.iter().map(|block| block.start)).fold(0, |unit, edge| gcd(unit, edge - origin));
    let mut members = pieces.map(|(member, _)| member);
    match members.clone().next() {
        _ if blocks.iter().any(|block| length(block) % unit != 0) => Type::I8,
        Some(first) if members.all(|member| member.lane_bytes == unit) => first.element(),
        _ => Type::Int(8 * unit as u32),
    }
}

/// Each lane of `members`, for [`safe_element`].
pub fn pieces<'a>(members: &'a [&'a Member]) -> impl Iterator<Item = (&'a Member, Bytes)> + Clone {
    members.iter().flat_map(|&member| member.lanes.iter().map(move |lane| (member, member.bytes_of(lane))))
}
