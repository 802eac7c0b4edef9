//! Which objects the surroundings can see, and what those hold at each event.

use super::bench::{Bench, Visibility};
use super::input::{Buffer, Owner};
use super::trace::{Held, Snapshot};
use crate::exec::{Contents, Lane, Life, ObjectId, ObjectKind, Region, Result, State};
use crate::sort::sorted_by;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

#[derive(Default)]
pub struct Exposure {
    pub locals: Locals,
    /// Private objects whose address the surroundings have kept, in the order in which they did.
    captured: Vec<ObjectId>,
    is_captured: FxHashSet<ObjectId>,
    /// The globals and buffers that have been written, in the order of their ids.
    written: Vec<ObjectId>,
    /// What each of those held at the start.
    starts: FxHashMap<ObjectId, Rc<Contents>>,
    /// The contents at the last snapshot, of the objects that have not changed since.
    unchanged: FxHashMap<ObjectId, Rc<Contents>>,
    /// How many cells the snapshots hold.
    pub cells_copied: u64,
}

/// Whether the surroundings know `object` without being told of it.
pub fn is_open(bench: &Bench, buffers: &[Buffer], object: ObjectId) -> bool {
    match object.region() {
        Region::Global => bench.visibility(object) == Visibility::Public,
        Region::Buffer => !buffers[object.index()].terms.is_private,
        Region::Local => false,
    }
}

/// The locals that the surroundings have seen, numbered in that order.
#[derive(Default)]
pub struct Locals {
    /// Each with its addresses.
    list: Vec<(ObjectId, Range<u64>)>,
    numbers: FxHashMap<ObjectId, usize>,
}

impl Locals {
    /// `None` for a local that the surroundings have never seen.
    #[inline]
    pub fn owner(&self, object: ObjectId) -> Option<Owner> {
        if object.is_local() {
            self.numbers.get(&object).map(|&number| Owner::Local(number))
        } else {
            Some(Owner::Fixed(object))
        }
    }

    pub fn object(&self, owner: Owner) -> Option<ObjectId> {
        match owner {
            Owner::Fixed(object) => Some(object),
            Owner::Local(number) => self.list.get(number).map(|(object, _)| *object),
        }
    }

    pub fn size(&self, number: usize) -> u64 {
        let (_, range) = &self.list[number];
        range.end - range.start
    }

    /// The number of the local that `address` points into, and the offset.
    pub fn locate(&self, address: &Lane) -> Option<(usize, i64)> {
        let number = match address.object {
            Some(object) => self.numbers.get(&object).copied(),
            None => self
                .list
                .iter()
                .rposition(|(_, range)| (range.start..=range.end).contains(&address.address())),
        }?;
        Some((number, address.address().wrapping_sub(self.list[number].1.start) as i64))
    }
}

impl Exposure {
    pub fn is_captured(&self, object: ObjectId) -> bool {
        self.is_captured.contains(&object)
    }

    pub fn written(&self) -> impl Iterator<Item = ObjectId> {
        self.written.iter().copied()
    }

    /// To be called before `object` is written.
    pub fn note_write(&mut self, state: &mut State, object: ObjectId) -> Result<()> {
        self.unchanged.remove(&object);
        if !object.is_local()
            && let Err(position) = self.written.binary_search(&object)
            && let Some(found) = state.memory.loaded(object)?
        {
            let size = found.contents.cells.len();
            self.written.insert(position, object);
            self.starts.insert(object, Rc::new(found.contents.clone()));
            state.spend_on_bytes(size as u64)?;
        }
        Ok(())
    }

    /// Notes that the surroundings are shown the address of `object`, and whether they may keep it.
    pub fn show(&mut self, state: &mut State, object: ObjectId, is_kept: bool) {
        if self.locals.owner(object).is_none()
            && let Some(found) = state.memory.object(object)
        {
            self.locals.numbers.insert(object, self.locals.list.len());
            self.locals.list.push((object, found.address..found.address + found.size));
        }
        if is_kept && self.is_captured.insert(object) {
            self.captured.push(object);
        }
    }

    /// `roots`, all that was captured earlier, and whatever the pointers in those lead to.
    pub fn reach(&mut self, state: &mut State, roots: Vec<ObjectId>) -> Result<Vec<ObjectId>> {
        self.captured
            .retain(|&object| state.memory.object(object).is_some_and(|found| found.life != Life::Dead));
        let mut seen = FxHashSet::default();
        let mut reached: Vec<_> =
            roots.into_iter().chain(self.captured.clone()).filter(|&object| seen.insert(object)).collect();
        let mut next = 0;
        while let Some(&object) = reached.get(next) {
            next += 1;
            let Some(found) = state.memory.object(object) else { continue };
            let size = found.contents.cells.len() as u64;
            let mut targets: Vec<_> = found.contents.cells.iter().filter_map(|cell| cell.object).collect();
            targets.dedup();
            for target in targets {
                self.show(state, target, true);
                reached.extend(seen.insert(target).then_some(target));
            }
            state.spend_on_bytes(16 + size)?;
        }
        Ok(reached)
    }

    /// What `objects` hold now.
    pub fn snapshot(&mut self, state: &mut State, objects: &[ObjectId]) -> Result<Snapshot> {
        let owned = objects.iter().filter_map(|&object| Some((self.locals.owner(object)?, object)));
        self.snapshot_as(state, owned.collect())
    }

    /// The same, with the name that each is to have.
    pub fn snapshot_as(&mut self, state: &mut State, objects: Vec<(Owner, ObjectId)>) -> Result<Snapshot> {
        let mut snapshot = Snapshot::new();
        for (owner, object) in objects {
            let Some(found) = state.memory.loaded(object)? else { continue };
            if found.kind == ObjectKind::Code {
                continue;
            }
            // A local's lifetime may start afresh with no write, so it is always copied.
            let now = match self.unchanged.get(&object).filter(|_| !object.is_local()) {
                Some(known) => known.clone(),
                None => {
                    self.cells_copied += found.contents.cells.len() as u64;
                    Rc::new(found.contents.clone())
                }
            };
            self.unchanged.insert(object, now.clone());
            let start = self.starts.get(&object).unwrap_or(&now).clone();
            let (size, is_alive, is_heap) =
                (found.size, found.life == Life::Alive, found.kind == ObjectKind::Heap);
            state.spend_on_bytes(now.cells.len() as u64)?;
            snapshot.push(Held { owner, now: is_alive.then_some(now), start, size, is_heap });
        }
        Ok(sorted_by(snapshot, |held| held.owner.key()))
    }
}
