//! Finding data races: two work-items touch one byte between the same two barriers, at least one
//! of them writes, at least one is not atomic, and no release and acquire put them in order.

use super::{DATA_RACE, Grid};
use crate::exec::{Fault, Place, Purpose, Result, Touch};
use crate::ir::{Function, Inst, Ordering};
use crate::text::print;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Which races are faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Races {
    All,
    /// In LLVM a read that races only gives `undef`, which a widened load may go on to discard.
    BetweenWrites,
    Ignored,
}

pub struct Detector<'a> {
    grid: &'a Grid,
    races: Races,
    /// Every access since the last barrier. A position in it is a moment.
    log: Vec<Entry>,
    /// For each byte, the latest access of each kind by a work-item that has had its turn.
    latest: FxHashMap<Place, [Option<u32>; 4]>,
    /// For each atomic and work-item, the moment before which that item's accesses were released through it.
    released: FxHashMap<(Place, [u32; 3]), usize>,
    turn: Turn,
}

struct Entry {
    id: [u32; 3],
    place: Place,
    size: u64,
    writes: bool,
    is_atomic: bool,
    site: (Arc<Function>, Inst),
}

/// What the running work-item has done since it was resumed.
#[derive(Default)]
struct Turn {
    id: [u32; 3],
    start: usize,
    last_release: usize,
    /// The atomics that it has read, and those of them that an acquire has followed.
    observed: Vec<Place>,
    acquired: FxHashSet<Place>,
}

impl Entry {
    fn bytes(&self) -> impl Iterator<Item = Place> + use<> {
        let Place { object, offset } = self.place;
        (offset..offset + self.size).map(move |offset| Place { object, offset })
    }
}

impl<'a> Detector<'a> {
    pub fn new(grid: &'a Grid, races: Races) -> Detector<'a> {
        let (log, latest, released, turn) = Default::default();
        Detector { grid, races, log, latest, released, turn }
    }

    pub fn pass_barrier(&mut self) {
        *self = Detector::new(self.grid, self.races);
    }

    pub fn switch_to(&mut self, id: [u32; 3]) {
        for (moment, entry) in self.log.iter().enumerate().skip(self.turn.start) {
            let kind = 2 * usize::from(entry.writes) + usize::from(entry.is_atomic);
            entry.bytes().for_each(|byte| self.latest.entry(byte).or_default()[kind] = Some(moment as u32));
        }
        self.turn = Turn { id, start: self.log.len(), ..Turn::default() };
    }

    pub fn fence(&mut self, ordering: Ordering) {
        if ordering.acquires() {
            self.turn.acquired.extend(self.turn.observed.drain(..));
        }
        if ordering.releases() {
            self.turn.last_release = self.log.len();
        }
    }

    pub fn access(&mut self, &Touch { site, place, request }: &Touch) -> Result<()> {
        let writes = request.purpose.writes();
        let is_watched = match self.races {
            Races::All => request.purpose != Purpose::Promise,
            Races::BetweenWrites => writes || request.manner.is_some(),
            Races::Ignored => false,
        };
        if !is_watched {
            return Ok(());
        }
        let ordering = request.manner.and_then(|manner| Some(manner.atomic.as_ref()?.ordering));
        if let Some(ordering) = ordering {
            self.turn.observed.extend(request.purpose.reads().then_some(place));
            self.fence(ordering);
            if writes {
                self.released.insert((place, self.turn.id), self.turn.last_release);
            }
        }
        let site = (site.function.clone(), site.inst);
        let entry = Entry {
            id: self.turn.id,
            place,
            size: request.size,
            writes,
            is_atomic: ordering.is_some(),
            site,
        };
        let earlier = entry.bytes().filter_map(|byte| self.latest.get(&byte)).flatten().flatten();
        if let Some(moment) =
            earlier.map(|&moment| moment as usize).find(|&moment| self.conflicts(moment, &entry))
        {
            return Err(self.race(&self.log[moment], &entry));
        }
        self.log.push(entry);
        Ok(())
    }

    fn conflicts(&self, moment: usize, now: &Entry) -> bool {
        let then = &self.log[moment];
        let orders =
            |&atomic: &Place| self.released.get(&(atomic, then.id)).is_some_and(|&until| moment < until);
        (then.writes || now.writes)
            && !(then.is_atomic && now.is_atomic)
            && !self.turn.acquired.iter().any(orders)
    }

    fn race(&self, then: &Entry, now: &Entry) -> Box<Fault> {
        let [first, second] = [then, now].map(|entry| self.grid.name_of(entry.id));
        let (did, does) =
            (if then.writes { "wrote" } else { "read" }, if now.writes { "writes" } else { "reads" });
        let text = print::instruction(&then.site.0, then.site.1);
        Fault::undefined(format!(
            "{DATA_RACE}: with no barrier in between, {second} {does} what {first} {did} with `{text}`"
        ))
    }
}
