//! Unrolling by peeling: every trip but the last is a copy put in front of the loop, and the loop
//! itself is left as the last trip. So the code after it goes on using the values that it knows.

use super::plan::{Plan, Round};
use crate::ir::{Block, Function, Incoming, Inst, Module, Op};
use crate::passes::toolbox::clone::{Mapping, Template};
use crate::passes::toolbox::dead::delete_unused;
use crate::passes::toolbox::edges::{
    branch_always, ensure_preheader, merge_straight_lines, redirect, remove_unreachable,
};
use crate::passes::toolbox::ssa::{Ssa, remove_trivial_phis};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// A loop with its trips laid out in a row.
struct Unrolled<'a> {
    plan: &'a Plan,
    blocks: &'a [Block],
    /// What stands for the loop's values and blocks on each trip. The last is the loop itself.
    trips: Vec<Mapping>,
    /// The values that are used outside the loop.
    escaping: Vec<Inst>,
}

pub fn unroll(f: &mut Function, module: &Module, round: &Round) {
    // All preheaders come first, because one loop may exit straight to the header of the next.
    let preheader = |plan: &Plan| {
        ensure_preheader(f, &round.cfg, &round.loops, plan.id).expect("the plan checked the edges")
    };
    let preheaders = round.plans.iter().map(preheader).collect_vec();
    let loops = round
        .plans
        .iter()
        .zip(preheaders)
        .map(|(plan, preheader)| peel(f, round, plan, preheader))
        .collect_vec();
    feed_exit_phis(f, &loops);
    remove_unreachable(f);
    repair_uses_outside(f, &loops);

    let headers =
        loops.iter().flat_map(|unrolled| unrolled.trips.iter().map(|trip| trip.block(unrolled.blocks[0])));
    remove_trivial_phis(f, &headers.flat_map(|header| f.phis(header)).collect_vec());
    let conditions = loops
        .iter()
        .flat_map(|unrolled| unrolled.trips.iter().map(|trip| trip.value(unrolled.plan.test.condition)));
    delete_unused(module, f, conditions);
    let blocks: FxHashSet<Block> = loops.iter().flat_map(Unrolled::all_blocks).collect();
    merge_straight_lines(f, |block| blocks.contains(&block));
}

impl Unrolled<'_> {
    fn all_blocks(&self) -> impl Iterator<Item = Block> {
        self.trips.iter().flat_map(|trip| self.blocks.iter().map(|&block| trip.block(block)))
    }
}

fn peel<'a>(f: &mut Function, round: &'a Round, plan: &'a Plan, preheader: Block) -> Unrolled<'a> {
    let (Round { loops, .. }, Plan { id, test, .. }) = (round, plan);
    let (header, latches, blocks) = (loops.header(*id), loops.latches(*id), loops.blocks(*id));
    let escapes = |&inst: &Inst| f.users(inst).any(|user| !loops.contains(*id, f.block_of(user)));
    let escaping = blocks.iter().flat_map(|&block| f.insts(block)).filter(escapes).collect();
    let phis = f.phis(header).map(|phi| (phi, f.incoming(phi).to_vec())).collect_vec();
    for &latch in latches {
        f.edit(f.terminator(latch), |data| data.metadata.remove("llvm.loop"));
    }

    let template = Template::of(f, blocks);
    let copy = |trip| template.paste(f, Mapping::default(), &format!(".{trip}"), Some(header));
    let trips = (1..plan.trips).map(copy).chain([Mapping::default()]).collect_vec();

    // Each trip is entered from the latches of the one before, and the first from the preheader.
    let before_all = Mapping::default();
    for (number, (before, trip)) in [&before_all].into_iter().chain(&trips).tuple_windows().enumerate() {
        let sources = if number == 0 { std::slice::from_ref(&preheader) } else { latches };
        sources
            .iter()
            .for_each(|&source| redirect(f, before.block(source), before.block(header), trip.block(header)));
        for (phi, inputs) in &phis {
            let taken = inputs.iter().filter(|input| (input.block == preheader) == (number == 0));
            let inputs = taken.map(|input| carried(before, input)).collect();
            f.edit(trip.value(*phi).as_inst().expect("a copy is an instruction"), |data| {
                data.op = Op::Phi(inputs)
            });
        }
    }
    for (trip, number) in trips.iter().zip(1..) {
        let (block, leaves) = (trip.block(test.block), number == plan.trips);
        let side = if leaves == test.leaves_if { 0 } else { 1 };
        branch_always(f, block, f.successors(block)[side]);
    }
    Unrolled { plan, blocks, trips, escaping }
}

fn carried(trip: &Mapping, input: &Incoming) -> Incoming {
    Incoming { value: trip.value(input.value), block: trip.block(input.block) }
}

/// A phi outside a loop that takes a value from it must take one from each copy too.
fn feed_exit_phis(f: &mut Function, loops: &[Unrolled]) {
    let owned = loops
        .iter()
        .enumerate()
        .flat_map(|(index, unrolled)| unrolled.blocks.iter().map(move |&block| (block, index)));
    let owners: FxHashMap<Block, usize> = owned.collect();
    for phi in
        f.blocks().filter(|block| !owners.contains_key(block)).flat_map(|block| f.phis(block)).collect_vec()
    {
        if f.incoming(phi).iter().any(|input| owners.contains_key(&input.block)) {
            let mut inputs = Vec::new();
            for input in f.incoming(phi) {
                match owners.get(&input.block) {
                    Some(&owner) => inputs.extend(loops[owner].trips.iter().map(|trip| carried(trip, input))),
                    None => inputs.push(*input),
                }
            }
            f.edit(phi, |data| data.op = Op::Phi(inputs));
        }
    }
}

/// Past an exit other than the counted one, a value may come from any trip.
fn repair_uses_outside(f: &mut Function, loops: &[Unrolled]) {
    let mut values = Vec::new();
    for Unrolled { trips, escaping, .. } in loops {
        for &value in escaping {
            let copies = trips.iter().filter_map(|trip| trip.value(value).as_inst());
            values.push((value, copies.filter(|&copy| f.contains(copy)).collect()));
        }
    }
    let mut ssa = Ssa::new(f);
    ssa.rebuild(f, &values);
    ssa.finish(f);
}
