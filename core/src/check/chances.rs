//! When the surroundings could write each object, and which bytes have had a value since.
//!
//! A write of theirs is made up only when "before" comes to read it.

use super::input::Moment;
use crate::exec::{ObjectId, Place};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Chances {
    /// The moments at which they could write all that is always open to them.
    general: Vec<Moment>,
    particular: FxHashMap<ObjectId, Vec<Moment>>,
    /// For each byte, one more than the moment at which it last got a value.
    settled: FxHashMap<ObjectId, Vec<Moment>>,
    now: Moment,
}

impl Chances {
    pub fn add(&mut self, moment: Moment, objects: &[ObjectId], is_general: bool) {
        self.now = moment;
        self.general.extend(is_general.then_some(moment));
        objects.iter().for_each(|&object| self.particular.entry(object).or_default().push(moment));
    }

    /// The last of the recent chances to write `object` that was taken.
    pub fn last(&self, object: ObjectId, is_open: bool, is_taken: impl Fn(Moment) -> bool) -> Option<Moment> {
        let lists = self.particular.get(&object).into_iter().chain(is_open.then_some(&self.general));
        lists
            .filter_map(|moments| moments.iter().copied().rev().take(16).find(|&moment| is_taken(moment)))
            .max()
    }

    /// The offsets of those of `size` bytes that have had no value since `moment`.
    pub fn stale(&self, Place { object, offset }: Place, size: u64, moment: Moment) -> Vec<u64> {
        let settled = self.settled.get(&object).map_or(&[][..], Vec::as_slice);
        (offset..offset + size)
            .filter(|&at| settled.get(at as usize).is_none_or(|&since| since <= moment))
            .collect()
    }

    pub fn settle(&mut self, Place { object, offset }: Place, size: u64) {
        let (settled, end) = (self.settled.entry(object).or_default(), (offset + size) as usize);
        settled.resize(end.max(settled.len()), 0);
        settled[offset as usize..end].fill(self.now + 1);
    }
}
