//! Values at run time.
//!
//! Every lane has concrete bits, even an undefined one. A [`Flaw`] says which of those bits could
//! just as well have been otherwise, and why.

use super::ObjectId;
use crate::ir::Int;
use std::rc::Rc;

/// A scalar, or the scalars of a vector or an aggregate in one flat row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Val {
    /// `void`, a token or metadata.
    #[default]
    None,
    One(Lane),
    Many(Rc<[Lane]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    /// A float's bits, or a pointer's address.
    pub bits: Int,
    /// What this address was derived from. A pointer without an object finds one by its address.
    pub object: Option<ObjectId>,
    pub marks: Marks,
    flaw: Option<Rc<(Flaw, Int)>>,
}

/// Why some bits are not fixed, from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flaw {
    /// Any value is right: the result of freezing poison, the payload of a NaN, a local's address.
    Chosen,
    /// Some other values are right too, but not all: the result of fast-math arithmetic.
    Unsure,
    /// `undef`, or memory that was never written.
    Undef,
    /// Undefined bits that have been through something that may make poison, such as `add nsw`.
    UndefOrPoison,
    Poison,
}

impl Flaw {
    pub fn is_undef(self) -> bool {
        matches!(self, Flaw::Undef | Flaw::UndefOrPoison)
    }

    /// The flaw of a result that other bits in its operand might have made poison.
    pub(super) fn risking_poison(self) -> Flaw {
        match self {
            Flaw::Chosen => Flaw::Unsure,
            Flaw::Undef => Flaw::UndefOrPoison,
            other => other,
        }
    }
}

bitflags::bitflags! {
    /// What a pointer passes on to those that are derived from it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        /// It comes from a parameter that is `writeonly` or `readnone`.
        const NO_READ = 1;
        /// It comes from a parameter that is `readonly` or `readnone`.
        const NO_WRITE = 1 << 1;
        const FROM_INTEGER = 1 << 2;
    }
}

/// What undefined memory holds: a value that a correct program is unlikely to compute.
pub const UNDEF_BYTE: u8 = 0xCD;

impl Lane {
    #[inline]
    pub fn new(bits: Int) -> Lane {
        Lane { bits, object: None, marks: Marks::empty(), flaw: None }
    }

    /// The low `width` bits of `value`.
    #[inline]
    pub fn unsigned(width: u32, value: u64) -> Lane {
        Lane::new(Int::unsigned(width, value))
    }

    #[inline]
    pub fn pointer(width: u32, address: u64, object: Option<ObjectId>) -> Lane {
        Lane { object, ..Lane::unsigned(width, address) }
    }

    pub fn poison(width: u32) -> Lane {
        Lane::unsigned(width, 0).with_flaw(Flaw::Poison, Int::all_ones(width))
    }

    pub fn undef(width: u32) -> Lane {
        Lane::unsigned(width, u64::from_le_bytes([UNDEF_BYTE; 8]))
            .with_flaw(Flaw::Undef, Int::all_ones(width))
    }

    /// The lane with the bits of `mask` flawed as well.
    pub fn with_flaw(mut self, flaw: Flaw, mask: Int) -> Lane {
        if !mask.is_zero() {
            self.flaw = Some(Rc::new((self.flaw().map_or(flaw, |old| old.max(flaw)), mask.or(&self.mask()))));
        }
        self
    }

    /// The lane, with any undefined bits allowed to be poison as well.
    pub(super) fn or_poison(self) -> Lane {
        let mask = self.mask();
        if self.flaw() == Some(Flaw::Undef) { self.with_flaw(Flaw::UndefOrPoison, mask) } else { self }
    }

    pub fn without_flaw(&self) -> Lane {
        Lane { flaw: None, ..self.clone() }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.bits.width()
    }

    /// The bits as an address or a count. What does not fit is as large as can be.
    #[inline]
    pub fn address(&self) -> u64 {
        self.bits.to_u64().unwrap_or(u64::MAX)
    }

    #[inline]
    pub fn flaw(&self) -> Option<Flaw> {
        self.flaw.as_ref().map(|flaw| flaw.0)
    }

    /// The bits that are flawed.
    pub fn mask(&self) -> Int {
        self.flaw.as_ref().map_or_else(|| Int::zero(self.width()), |flaw| flaw.1.clone())
    }

    #[inline]
    pub fn is_poison(&self) -> bool {
        self.flaw() == Some(Flaw::Poison)
    }

    /// Whether it is nothing but its bits.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.flaw.is_none() && self.object.is_none()
    }

    /// Whether it holds the address of something that a compiler is free to move.
    #[inline]
    pub fn is_local_address(&self) -> bool {
        self.object.is_some_and(ObjectId::is_local)
    }

    /// One poison bit makes a whole lane poison.
    pub(super) fn spread_poison(self) -> Lane {
        if self.is_poison() { Lane::poison(self.width()) } else { self }
    }
}

impl From<Lane> for Val {
    #[inline]
    fn from(lane: Lane) -> Val {
        Val::One(lane)
    }
}

/// A vector or an aggregate.
impl FromIterator<Lane> for Val {
    fn from_iter<I: IntoIterator<Item = Lane>>(lanes: I) -> Val {
        Val::Many(lanes.into_iter().collect())
    }
}

impl Val {
    #[inline]
    pub fn lanes(&self) -> &[Lane] {
        match self {
            Val::None => &[],
            Val::One(lane) => std::slice::from_ref(lane),
            Val::Many(lanes) => lanes,
        }
    }

    /// A scalar stands for every lane.
    #[inline]
    pub fn lane(&self, index: usize) -> &Lane {
        if let Val::One(lane) = self { lane } else { &self.lanes()[index] }
    }

    #[inline]
    pub fn scalar(&self) -> &Lane {
        self.lane(0)
    }

    /// A value of the same form whose lanes are `make(0)`, `make(1)` and so on.
    #[inline(always)]
    pub fn rebuild<E>(&self, mut make: impl FnMut(usize) -> Result<Lane, E>) -> Result<Val, E> {
        // `make` is called in one place, so that it is compiled in place and only once.
        let (count, mut lanes) = (self.lanes().len(), Vec::new());
        for at in 0..count {
            let lane = make(at)?;
            if let Val::One(_) = self {
                return Ok(Val::One(lane));
            }
            lanes.reserve_exact(count - at);
            lanes.push(lane);
        }
        Ok(if count == 0 { Val::None } else { Val::Many(lanes.into()) })
    }

    #[inline(always)]
    pub fn map(&self, mut map: impl FnMut(&Lane) -> Lane) -> Val {
        let Ok(value) = self.rebuild(|index| Ok::<_, std::convert::Infallible>(map(self.lane(index))));
        value
    }
}

/// Cuts the bits of `lanes` into lanes of `width`, as `bitcast` does, with zeros to fill the most
/// significant one. Poison stays in the bits that it came from.
pub(super) fn regroup(lanes: &[Lane], width: u32, big_endian: bool) -> Vec<Lane> {
    let (old, new) = (u64::from(lanes[0].width()), u64::from(width));
    let count = lanes.len() as u64;
    let assemble = |index: u64| {
        let start = index * new;
        let piece = |at: u64| &lanes[(if big_endian { count - 1 - at } else { at }) as usize];
        let pieces = start / old..(start + new).div_ceil(old).min(count);
        let object = piece(pieces.start).object;
        let mut whole =
            Lane::pointer(width, 0, object.filter(|_| pieces.clone().all(|at| piece(at).object == object)));
        for at in pieces {
            let place = |bits: &Int| match (at * old).checked_sub(start) {
                Some(shift) => bits.zext_or_trunc(width).shl(shift as u32),
                None => bits.lshr((start - at * old) as u32).zext_or_trunc(width),
            };
            let piece = piece(at);
            whole.bits = whole.bits.or(&place(&piece.bits));
            if let Some(flaw) = piece.flaw() {
                whole = whole.with_flaw(flaw, place(&piece.mask()));
            }
            if piece.is_local_address() && whole.object.is_none() {
                whole = whole.with_flaw(Flaw::Chosen, place(&Int::all_ones(piece.width())));
            }
        }
        whole
    };
    let mut result: Vec<Lane> = (0..(count * old).div_ceil(new)).map(assemble).collect();
    if big_endian {
        result.reverse();
    }
    result
}
