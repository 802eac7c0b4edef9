//! An object: one allocation, and what each of its bytes holds.

use super::value::UNDEF_BYTE;
use super::{Flaw, Lane};
use crate::ir::Int;
use std::num::NonZeroU32;

/// Names an object. Globals and buffers have the same id on both sides of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Variables, functions and labels.
    Global,
    /// What the surroundings provide, such as the memory behind an argument.
    Buffer,
    /// The stack and the heap.
    Local,
}

impl ObjectId {
    pub(super) const INDEX_BITS: u32 = 20;
    const REGION_SHIFT: u32 = 30;

    /// `generation` tells apart the objects that have had one index, one after another.
    pub(crate) fn new(region: Region, index: usize, generation: u32) -> ObjectId {
        let rest = (generation << Self::INDEX_BITS | index as u32) % (1 << Self::REGION_SHIFT);
        ObjectId(
            NonZeroU32::new((region as u32 + 1) << Self::REGION_SHIFT | rest).expect("a region is never 0"),
        )
    }

    #[inline]
    pub fn region(self) -> Region {
        match self.0.get() >> Self::REGION_SHIFT {
            1 => Region::Global,
            2 => Region::Buffer,
            _ => Region::Local,
        }
    }

    #[inline]
    pub fn is_local(self) -> bool {
        self.region() == Region::Local
    }

    /// Its position among the objects of its region.
    #[inline]
    pub fn index(self) -> usize {
        (self.0.get() % (1 << Self::INDEX_BITS)) as usize
    }

    /// The id of the next object with this index.
    pub(super) fn successor(self) -> ObjectId {
        ObjectId::new(self.region(), self.index(), (self.0.get() >> Self::INDEX_BITS) + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: ObjectId,
    pub kind: ObjectKind,
    pub life: Life,
    pub address: u64,
    pub size: u64,
    pub contents: Contents,
    /// Counts the locals that were made up to this one. Other objects have 0.
    pub(super) birth: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Stack,
    Heap,
    Variable,
    Constant,
    /// A global that the module only declares.
    External {
        is_constant: bool,
    },
    /// A function or a label.
    Code,
    Buffer,
    /// A buffer whose address is still to be chosen, so that it meets any claim of alignment.
    Draft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// A global whose initializer nobody has needed yet.
    Unread,
    Alive,
    /// After `llvm.lifetime.end`.
    Dormant,
    /// Freed, or its function has returned.
    Dead,
}

impl Object {
    pub fn is_constant(&self) -> bool {
        matches!(
            self.kind,
            ObjectKind::Constant | ObjectKind::Code | ObjectKind::External { is_constant: true }
        )
    }

    /// Whether `address` is inside it, or just past its end.
    #[inline]
    pub fn spans(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) <= self.size
    }
}

/// The bytes of an object. Those past the last one touched cost nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    pub cells: Vec<Cell>,
    /// What every byte after `cells` holds.
    pub rest: Cell,
}

impl Contents {
    pub fn filled(rest: Cell) -> Contents {
        Contents { cells: Vec::new(), rest }
    }

    pub fn get(&self, offset: u64) -> Cell {
        self.cells.get(offset as usize).copied().unwrap_or(self.rest)
    }

    pub fn copy(&self, offset: u64, size: u64) -> Vec<Cell> {
        (offset..offset + size).map(|at| self.get(at)).collect()
    }

    #[inline]
    pub(super) fn slice(&mut self, offset: u64, size: u64) -> &mut [Cell] {
        let end = (offset + size) as usize;
        if end > self.cells.len() {
            self.cells.resize(end, self.rest);
        }
        &mut self.cells[offset as usize..end]
    }
}

/// One byte of memory: a [`Lane`] of eight bits, in less room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub byte: u8,
    pub mask: u8,
    pub flaw: Option<Flaw>,
    pub object: Option<ObjectId>,
}

impl Cell {
    pub const UNDEF: Cell = Cell { mask: !0, flaw: Some(Flaw::Undef), ..Cell::of(UNDEF_BYTE) };
    /// What LLVM calls poison, but need not spoil the bytes that are loaded with it.
    pub(super) const UNDEF_OR_POISON: Cell = Cell { flaw: Some(Flaw::UndefOrPoison), ..Cell::UNDEF };

    #[inline]
    pub const fn of(byte: u8) -> Cell {
        Cell { byte, mask: 0, flaw: None, object: None }
    }

    pub fn from_lane(lane: &Lane) -> Cell {
        let mask = lane.mask().to_u64().unwrap_or_default() as u8;
        Cell { byte: lane.address() as u8, mask, flaw: lane.flaw(), object: lane.object }
    }

    pub fn to_lane(self) -> Lane {
        let lane = Lane::pointer(8, self.byte.into(), self.object);
        match self.flaw {
            Some(flaw) => lane.with_flaw(flaw, Int::unsigned(8, self.mask.into())),
            None => lane,
        }
    }
}
