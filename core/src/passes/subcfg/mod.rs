//! Sub-CFG formation: turns a kernel, written for one work-item, into a function that runs a whole
//! work-group on one thread.
//!
//! The kernel is cut at its barriers, and each piece, a *sub-CFG*, is looped over the work-items.
//! A value that outlives a barrier then needs a home, and its shape says how cheap that can be.
//!
//! 1. `prepare` gives a copy of the kernel a plain form (with `calls` and `respell`).
//! 2. `split` finds the sub-CFGs, and `divergent` refuses barriers that surely diverge.
//! 3. `liveness` finds the values that need a home, and `storage` and `allocas` choose it.
//! 4. `build` writes the loops, and `explain` the remarks and the picture.

mod allocas;
mod build;
mod calls;
mod divergent;
mod evaluate;
mod explain;
mod liveness;
mod picture;
mod pointers;
mod prepare;
mod refusal;
mod respell;
mod room;
mod split;
mod state_arrays;
mod storage;

pub use picture::{BarrierPicture, KeptValue, KernelPicture, Place, SubCfgPicture};

use super::Context;
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::kernel::{GroupSize, Kernel, Quantity, Query, Request, requests};
use crate::analysis::loops::Loops;
use crate::analysis::shapes::{Shapes, Subject};
use crate::ir::{Function, Inst, Module};
use allocas::Private;
use prepare::Prepared;
use refusal::{Reason, Refusal};
use room::Room;
use rustc_hash::FxHashMap;
use split::Split;
use storage::Kept;

pub(super) fn run(f: &mut Function, cx: &Context) {
    let Some(kernel) = Kernel::of(cx.module, f) else { return explain::not_a_kernel(f, cx) };
    let mut prepared = Prepared::new(f.clone());
    let room = Room::new(cx.module, f, &kernel);
    match prepared.prepare(&kernel, &room, cx).and_then(|()| plan(&kernel, &prepared, &room, cx)) {
        Ok(plan) => {
            explain::plan(&plan, &prepared, cx);
            *f = build::work_group_function(&plan, cx);
            prepared.declarations.iter().for_each(|global| cx.declare(global.clone()));
            kernel.marking.removal.iter().for_each(|edit| cx.edit_module(edit.clone()));
        }
        Err(refusal) => explain::refusal(refusal, f, &prepared.f, cx),
    }
}

/// A prepared kernel, with what the analyses say of it.
struct Facts<'a> {
    module: &'a Module,
    kernel: &'a Kernel,
    f: &'a Function,
    cfg: Cfg,
    loops: Loops,
    shapes: Shapes,
    split: Split,
    /// The loads of local ids and sizes. They are never stored: the output has them at hand.
    supplied: FxHashMap<Inst, Query>,
    /// What branches are tried on, and the picture is drawn for. The output works for any size.
    group_size: GroupSize,
}

struct Plan<'a> {
    facts: Facts<'a>,
    values: Vec<Kept>,
    allocas: Vec<Private>,
}

fn plan<'a>(
    kernel: &'a Kernel,
    prepared: &'a Prepared,
    room: &Room,
    cx: &Context<'a>,
) -> Result<Plan<'a>, Refusal> {
    let (module, f) = (cx.module, &prepared.f);
    let cfg = Cfg::new(f);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    if let Some(&(from, to)) = loops.irreducible_edges().first() {
        let text = format!("the cycle through `{}` has more than one entry", f.block_name(to));
        return Err(Refusal::new(Reason::UnsupportedIr, f.terminator(from), text));
    }
    let requests = requests(module, f);
    let split = Split::new(f, &requests, room)?;
    let acquires = calls::may_take_a_lock(module, f, &kernel.callees);
    let shapes = Shapes::new(Subject { module, f, cfg: &cfg, loops: &loops, requests: &requests, acquires });
    let supplied = requests.iter().filter_map(|&(inst, request)| match request {
        Request::Query(query @ Query { quantity: Quantity::LocalId | Quantity::LocalSize, .. }) => {
            Some((inst, query))
        }
        _ => None,
    });
    let (supplied, group_size) = (supplied.collect(), kernel.group_size(cx.group_size()));
    let facts = Facts { module, kernel, f, cfg, loops, shapes, split, supplied, group_size };

    divergent::refuse_divergent_barrier(&facts)?;
    let state_arrays = state_arrays::StateArrays::find(&facts);
    let rules = storage::Rules { uniform_slots: cx.is_on("uniform-slots"), recompute: cx.is_on("recompute") };
    let values = storage::choose(&facts, &state_arrays, rules)?;
    let allocas = allocas::choose(&facts, &state_arrays)?;
    Ok(Plan { facts, values, allocas })
}
