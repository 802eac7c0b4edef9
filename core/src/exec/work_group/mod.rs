//! Running a kernel as a work-group.
//!
//! Each work-item is a thread. They run one after another, each up to its next barrier, and none
//! goes on before all are there. That is only one of the orders that a GPU may choose, but in a
//! kernel without data races every order gives the same result, so races are watched for.

mod grid;
mod group;
mod races;

pub use grid::Grid;
pub use races::Races;

use super::{Ending, Fault, Pause, Result, State, Thread, Val, World, call};
use crate::analysis::kernel::work_items;
use crate::ir::{Function, Inst, Symbol};
use group::Group;
use std::sync::Arc;

const MAX_ITEMS: usize = 1 << 14;
const DATA_RACE: &str = "has a data race";
const DIVERGENT_BARRIER: &str = "has a divergent barrier";

/// Runs `kernel` once for each work-item of `grid`. A data race or a divergent barrier is a fault.
pub fn run_work_group(
    state: &mut State,
    outside: &mut dyn World,
    (kernel, args): (&Symbol, &[Val]),
    grid: &Grid,
    races: Races,
) -> Result<Ending> {
    let ids: Vec<_> = work_items(grid.size).take(MAX_ITEMS + 1).collect();
    if ids.len() > MAX_ITEMS {
        return Err(Fault::limit(format!("has more than {MAX_ITEMS} work-items in a group")));
    }
    let mut group = Group::new(state, outside, grid, races)?;
    let mut threads =
        ids.iter().map(|_| Thread::new(state, kernel, args, ids.len())).collect::<Result<Vec<_>>>()?;
    loop {
        let mut first_stop = None;
        for (item, thread) in threads.iter_mut().enumerate() {
            group.switch_to(state, ids[item])?;
            let stop = match thread.resume(state, &mut group)? {
                Pause::Yielded => thread.call_stack(),
                Pause::Ended(Ending::Returned(_)) => Vec::new(),
                Pause::Ended(ending) => return Ok(ending),
            };
            state.spend(stop.len() as u64)?;
            // A barrier in a helper is a different one for each call of the helper.
            let place = |(function, inst): &(Arc<Function>, Inst)| (function.name().clone(), *inst);
            let first = first_stop.get_or_insert_with(|| stop.clone());
            if !first.iter().map(place).eq(stop.iter().map(place)) {
                return Err(divergence(grid, ids[item], first, &stop));
            }
        }
        if first_stop.is_none_or(|stop| stop.is_empty()) {
            return Ok(Ending::Returned(Val::None));
        }
        group.detector.pass_barrier();
    }
}

/// Calls a function that runs a whole work-group itself, with the launch globals set.
pub fn call_for_work_group(
    state: &mut State,
    outside: &mut dyn World,
    (function, args): (&Symbol, &[Val]),
    grid: &Grid,
) -> Result<Ending> {
    let mut group = Group::new(state, outside, grid, Races::Ignored)?;
    group.switch_to(state, [0; 3])?;
    call(state, &mut group, function, args)
}

/// The first words of `fault`, if it is a data race or a divergent barrier.
pub(crate) fn hazard(fault: &Fault) -> Option<&'static str> {
    [DATA_RACE, DIVERGENT_BARRIER].into_iter().find(|cause| fault.cause.starts_with(cause))
}

type CallStack = [(Arc<Function>, Inst)];

fn divergence(grid: &Grid, id: [u32; 3], first: &CallStack, other: &CallStack) -> Box<Fault> {
    let (zero, item) = (grid.name_of([0; 3]), grid.name_of(id));
    let (cause, barrier) = match (first.last(), other.last()) {
        (Some(_), Some(barrier)) => (format!("{zero} and {item} wait at different barriers"), Some(barrier)),
        (None, barrier) => (format!("{item} waits at a barrier after {zero} has returned"), barrier),
        (barrier, None) => (format!("{item} returns while {zero} waits at a barrier"), barrier),
    };
    Box::new(Fault { site: barrier.cloned(), ..*Fault::undefined(format!("{DIVERGENT_BARRIER}: {cause}")) })
}
