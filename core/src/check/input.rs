//! An input: everything that the surroundings decide, fixed so that both sides meet the same.

use crate::exec::{Lane, Life, ObjectId, Place, Region, Result, State, Val};
use crate::ir::{Int, Symbol, Type};

/// Counts the events of a run: outside calls with effects, fences, and volatile and atomic
/// accesses. Moment 0 is the start.
pub type Moment = u32;

#[derive(Clone, Debug, Default, Hash)]
pub struct Input {
    pub args: Vec<Val>,
    /// In the order of their ids.
    pub buffers: Vec<Buffer>,
    /// In the order of their moments.
    pub writes: Vec<Write>,
    /// In the order in which "before" asked.
    pub answers: Vec<Answer>,
    /// The call that never returns.
    pub stop: Option<Moment>,
}

#[derive(Clone, Debug, Hash)]
pub struct Buffer {
    pub address: u64,
    pub size: u64,
    /// The address that its first pointer had.
    pub origin: u64,
    pub terms: Terms,
}

/// What the attributes of a buffer's pointer say about it.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Terms {
    /// `noalias`: nobody else knows its address until the function gives it away.
    pub is_private: bool,
    /// `noalias readonly`: nobody writes it.
    pub is_unchanging: bool,
    /// `dead_on_return`: nobody reads what the function leaves in it.
    pub is_scratch: bool,
}

/// A scalar that the surroundings put into memory.
#[derive(Clone, Debug, Hash)]
pub struct Write {
    pub moment: Moment,
    pub owner: Owner,
    pub offset: u64,
    pub ty: Type,
    pub lane: Lane,
}

/// An object, named in a way that holds on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    /// A global or a buffer.
    Fixed(ObjectId),
    /// The locals are numbered as the surroundings get to see them.
    Local(usize),
}

#[derive(Clone, Debug, Hash)]
pub struct Answer {
    pub question: Question,
    pub callee: Option<Symbol>,
    pub ty: Type,
    pub value: Val,
}

/// A call whose result the surroundings choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Event(Moment),
    /// A call that writes nothing may be moved, repeated or dropped, so it is known by a hash of
    /// its callee and arguments.
    Pure(u64),
}

impl Owner {
    /// Sorts as the owners compare.
    pub fn key(self) -> [i64; 2] {
        match self {
            Owner::Fixed(object) => [object.region() as i64, object.index() as i64],
            Owner::Local(number) => [Region::Local as i64, number as i64],
        }
    }
}

impl Write {
    /// Does nothing if `object` has no such bytes, as on a side that has already gone astray.
    pub fn apply(&self, state: &mut State, object: ObjectId) -> Result<()> {
        let shape = state.program.shape(self.ty)?;
        if state
            .memory
            .loaded(object)?
            .is_some_and(|found| found.life != Life::Dead && self.offset + shape.size <= found.size)
        {
            shape.encode(
                &self.lane.clone().into(),
                state.memory.cells(Place { object, offset: self.offset }, shape.size)?,
            );
        }
        Ok(())
    }
}

impl Input {
    /// Replaces every lane that it holds.
    pub fn update_lanes(&mut self, mut update: impl FnMut(&Lane) -> Lane) {
        self.args
            .iter_mut()
            .chain(self.answers.iter_mut().map(|answer| &mut answer.value))
            .for_each(|value| *value = value.map(&mut update));
        self.writes.iter_mut().for_each(|write| write.lane = update(&write.lane));
    }

    pub fn has_poison(&self) -> bool {
        self.args.iter().flat_map(Val::lanes).any(Lane::is_poison)
    }

    /// How hard it is to read.
    pub fn weight(&self) -> u64 {
        let values =
            self.args.iter().chain(self.answers.iter().map(|answer| &answer.value)).flat_map(Val::lanes);
        let lanes = values.chain(self.writes.iter().map(|write| &write.lane));
        // Small integers and round floats have few bits between the first and the last that is set.
        let span = |bits: &Int| bits.width().saturating_sub(bits.leading_zeros() + bits.trailing_zeros());
        let length = |lane: &Lane| {
            if lane.object.is_some() { 0 } else { span(&lane.bits).min(span(&lane.bits.neg())) / 16 }
        };
        lanes.map(|lane| if lane.is_poison() { 16 } else { 1 + u64::from(length(lane)) }).sum()
    }
}
