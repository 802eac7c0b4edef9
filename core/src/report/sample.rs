//! Fills in the lanes of MVE pictures that only a run can tell.

use super::history::Snapshot;
use crate::analysis::loops::Loops;
use crate::analysis::masked::MaskedAccess;
use crate::check;
use crate::exec::{Probes, Val};
use crate::ir::{Function, Module, Value};
use crate::passes::Picture;
use crate::passes::mve::{AccessPicture, Lane, Round, scalar_root};
use itertools::Itertools;

/// Runs the function as it was `before` the pass that made `pictures`, if any of them needs that.
pub fn complete(pictures: &mut [Picture], before: &Snapshot) {
    let is_open = |picture: &AccessPicture| {
        picture.rounds.is_empty()
            || picture.rounds.iter().flat_map(|round| &round.lanes).any(|lane| lane.is_on.is_none())
    };
    let open: Vec<_> = pictures
        .iter_mut()
        .filter_map(|picture| match picture {
            Picture::Lanes(picture) if is_open(picture) => Some(picture),
            _ => None,
        })
        .collect();
    if open.is_empty() {
        return;
    }
    let (module, f) = (before.module(), &before.function);
    let probes: Probes =
        open.iter().filter_map(|picture| Some((picture.access, watched(&module, f, picture)?))).collect();
    let rounds = if Loops::of(f).is_empty() { 1 } else { AccessPicture::MAX_ROUNDS };
    // A predicate is best shown with some lanes on and some off.
    let is_plain = !open.iter().any(|picture| picture.intrinsic.ends_with(".predicated"));
    let telling = |values: &[Val]| is_plain || !values[0].lanes().iter().map(|lane| &lane.bits).all_equal();
    let Some(sample) = check::sample(&module, f, probes, rounds, &telling) else { return };
    for picture in open {
        if let Some(seen) = sample.values.get(&picture.access) {
            picture.rounds = rounds_of(picture, seen);
            picture.sample = Some(sample.input.clone());
        }
    }
}

/// The mask, the addresses, and the base if the picture counts from one.
fn watched(module: &Module, f: &Function, picture: &AccessPicture) -> Option<Vec<Value>> {
    let access = MaskedAccess::of(module, f, picture.access)?;
    let base = picture.base.as_ref().and_then(|_| scalar_root(f, access.address));
    Some([access.mask, access.address].into_iter().chain(base).collect())
}

fn rounds_of(picture: &AccessPicture, seen: &[Vec<Val>]) -> Vec<Round> {
    let is_on = |values: &[Val], at: usize| values[0].lane(at).bits.is_one();
    let lanes = 0..picture.lanes as usize;
    let touched = seen.iter().flat_map(|values| {
        lanes.clone().filter(|&at| is_on(values, at)).map(|at| values[1].lane(at).address())
    });
    let lowest = touched.min().unwrap_or(seen[0][1].lane(0).address());
    let round = |(round, values): (usize, &Vec<Val>)| {
        let base = values.get(2).map_or(lowest, |base| base.scalar().address());
        let lane = |at: usize| {
            // What the pass could work out stands. It lists rounds that are all alike only once.
            let foreseen =
                picture.rounds.get(round).or(picture.rounds.last()).map(|round| round.lanes[at].offset);
            let address = values[1].lane(at);
            let distance = if address.is_poison() { 0 } else { address.address().wrapping_sub(base) as i32 };
            let offset = foreseen.unwrap_or_else(|| picture.offset_of(distance));
            Lane { offset, address: picture.address_of(offset), is_on: Some(is_on(values, at)) }
        };
        Round { lanes: lanes.clone().map(lane).collect() }
    };
    seen.iter().enumerate().map(round).collect()
}
