//! Trip counts: how often a loop's header runs.
//!
//! The count comes from an exit test that runs on every trip and depends only on constants and on
//! header phis with constant starts. A counter with a constant step is solved for; anything else
//! is simulated. As in LLVM, vector instructions are not looked through.

mod slice;
mod solve;

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::loops::{Loop, Loops};
use crate::ir::{Block, Function, Inst, Op, Value};
use itertools::Itertools;
use num_bigint::BigInt;
use slice::Slice;

pub use slice::MAX_SLICE;
pub const MAX_SIMULATED: u32 = 100;

pub struct Trips {
    /// `test` leaves the loop on this trip, and on none before. Another exit may come first.
    pub count: BigInt,
    pub test: ExitTest,
    pub is_simulated: bool,
}

/// A conditional branch with one way out of the loop.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub block: Block,
    pub condition: Value,
    pub leaves_if: bool,
}

/// Why a test gives no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// It depends on this instruction, which works on vectors.
    Vector(Inst),
    /// It depends on this argument, load, call or the like.
    Value(Value),
    /// It depends on this header phi, whose entries, or whose latches, disagree.
    Disagreement(Inst),
    /// It depends on more than [`MAX_SLICE`] instructions.
    TooComplex,
    /// It stays in the loop for all of [`MAX_SIMULATED`] trips.
    TooLong,
    Endless,
    /// It meets poison, a denormal or a division by zero.
    Undefined,
}

/// The lowest count that an exit test gives, or else each test with the reason why it gives none.
pub fn trips(
    f: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    loops: &Loops,
    id: Loop,
) -> Result<Trips, Vec<(ExitTest, Unknown)>> {
    let count = |test: ExitTest| {
        let slice = Slice::of(f, cfg, loops, id, test.condition)?;
        let solved = solve::directly(f, &slice, test);
        let is_simulated = solved.is_none();
        Ok(Trips { count: solved.unwrap_or_else(|| simulate(f, &slice, test))?, test, is_simulated })
    };
    let outcomes =
        exit_tests(f, dominators, loops, id).map(|test| count(test).map_err(|cause| (test, cause)));
    let (counted, unknown): (Vec<Trips>, _) = outcomes.partition_result();
    counted.into_iter().min_by(|a, b| a.count.cmp(&b.count)).ok_or(unknown)
}

/// The tests that run on every trip, in the order in which they do.
fn exit_tests(
    f: &Function,
    dominators: &Dominators,
    loops: &Loops,
    id: Loop,
) -> impl Iterator<Item = ExitTest> {
    // A block that dominates the first and the last latch in preorder dominates those between.
    let latches =
        loops.latches(id).iter().minmax_by_key(|&&latch| dominators.subtree(latch).start).into_option();
    let always_runs = move |&block: &Block| {
        latches.is_some_and(|(&a, &b)| dominators.dominates(block, a) && dominators.dominates(block, b))
    };
    loops.own_blocks(id).filter(always_runs).filter_map(move |block| {
        let Op::CondBr { condition, if_true, if_false } = f[f.terminator(block)].op else { return None };
        let leaves_if = !loops.contains(id, if_true);
        (leaves_if || !loops.contains(id, if_false)).then_some(ExitTest { block, condition, leaves_if })
    })
}

fn simulate(f: &Function, slice: &Slice, test: ExitTest) -> Result<BigInt, Unknown> {
    for (trip, values) in (1..=MAX_SIMULATED).zip(slice.run(f)) {
        if values.get(f, test.condition).ok_or(Unknown::Undefined)?.is_one() == test.leaves_if {
            return Ok(trip.into());
        }
    }
    Err(Unknown::TooLong)
}
