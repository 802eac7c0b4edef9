//! How each value of a kernel differs from one work-item to the next.
//!
//! The analysis starts by hoping that everything is uniform and gives that up as it must. Data
//! spreads differences through operands (`rules`), and control spreads them through the joins and
//! loops that follow a divergent branch (`divergence`).

mod divergence;
mod rules;

use super::cfg::Cfg;
use super::kernel::{Query, Request};
use super::loops::{Loop, Loops};
use crate::ir::{Block, Function, Inst, Module, Op, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use divergence::Paths;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub use divergence::dead_ends;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The same for all work-items.
    Uniform,
    /// It grows by this much from one work-item to the next along x, y and z, wrap-around aside.
    Strided([i64; 3]),
    Varying,
}

/// Why an instruction has its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is an id, a size or a count.
    Query,
    /// The rule for its opcode, applied to operands that are not varying.
    Operands,
    VaryingOperand(Value),
    /// This operand comes out of a loop that work-items leave in different rounds.
    LeftLoop(Inst),
    /// Its opcode keeps no stride, and this operand has one.
    LosesStride(Value),
    /// The strides of its operands add up to 0, or overflow.
    StridesCancel,
    /// It chooses among values of different shapes.
    MixedInputs,
    /// It is a phi where paths from this divergent branch meet.
    Join(Inst),
    /// In its loop, this divergent branch may bring work-items to a barrier in different rounds.
    RoundsDiffer(Inst),
    Alloca,
    /// It is atomic or volatile, or a call that may write memory.
    SideEffect,
    /// It reads memory in a kernel that may take a lock.
    MayBeLocked,
}

/// A kernel with no calls left that reach a barrier, and with one latch and one entry to each loop.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub module: &'a Module,
    pub f: &'a Function,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub requests: &'a [(Inst, Request)],
    /// Whether it, or anything that it calls, has an atomic or a fence that acquires.
    pub acquires: bool,
}

#[derive(Default)]
pub struct Shapes {
    known: SecondaryMap<Inst, Option<(Shape, Cause)>>,
    divergent_loops: EntitySet<Loop>,
    /// The terminators whose condition is not uniform.
    pub divergent_branches: Vec<Inst>,
    /// Each divergent branch that may keep some work-items from a barrier, with one such barrier's block.
    pub risky_branches: Vec<(Inst, Block)>,
    /// For the block of each barrier that may diverge, a branch to blame.
    pub risky_barriers: FxHashMap<Block, Inst>,
}

impl Shapes {
    pub fn new(subject: Subject) -> Shapes {
        let Subject { f, cfg, requests, .. } = subject;
        let query =
            |&(inst, request)| if let Request::Query(query) = request { Some((inst, query)) } else { None };
        let mut solver = Solver {
            subject,
            queries: requests.iter().filter_map(query).collect(),
            paths: Paths::new(subject),
            shapes: Shapes::default(),
            joins: FxHashMap::default(),
            unsteady_loops: EntitySet::new(),
            pending: VecDeque::new(),
            is_pending: EntitySet::new(),
        };
        solver.revisit(cfg.reverse_postorder().iter().flat_map(|&block| f.insts(block)));
        solver.solve()
    }

    pub fn of(&self, value: impl Into<Value>) -> Shape {
        self.so_far(value.into()).unwrap_or(Shape::Uniform)
    }

    pub fn cause(&self, inst: Inst) -> Cause {
        self.known[inst].map_or(Cause::Operands, |(_, cause)| cause)
    }

    /// Whether, on the way from `definition` to `block`, work-items leave a loop in different rounds.
    pub fn leaves_divergent_loop(&self, loops: &Loops, definition: Block, block: Block) -> bool {
        let mut left = loops.around(definition).take_while(|&id| !loops.contains(id, block));
        left.any(|id| self.divergent_loops.contains(id))
    }

    fn so_far(&self, value: Value) -> Option<Shape> {
        value.as_inst().map_or(Some(Shape::Uniform), |inst| Some(self.known[inst]?.0))
    }
}

struct Solver<'a> {
    subject: Subject<'a>,
    queries: FxHashMap<Inst, Query>,
    paths: Paths<'a>,
    shapes: Shapes,
    /// Each divergent join, with a branch that makes it one.
    joins: FxHashMap<Block, Inst>,
    /// The loops whose values have all been made varying.
    unsteady_loops: EntitySet<Loop>,
    pending: VecDeque<Inst>,
    is_pending: EntitySet<Inst>,
}

impl Solver<'_> {
    fn solve(mut self) -> Shapes {
        while let Some(inst) = self.pending.pop_front() {
            self.is_pending.remove(inst);
            if self.shapes.of(inst) != Shape::Varying
                && let Some((shape, cause)) = self.apply_rule(inst)
            {
                self.settle(inst, shape, cause);
            }
        }
        self.shapes
    }

    fn settle(&mut self, inst: Inst, shape: Shape, cause: Cause) {
        let f = self.subject.f;
        let old = self.shapes.so_far(inst.into());
        if old == Some(shape) || old == Some(Shape::Varying) {
            return;
        }
        // A shape only ever rises, which is why the iteration ends.
        let shape = if old.is_some() { Shape::Varying } else { shape };
        self.shapes.known[inst] = Some((shape, cause));
        self.revisit(f.users(inst));
        if shape == Shape::Varying && matches!(f[inst].op, Op::CondBr { .. } | Op::Switch { .. }) {
            self.diverge_at(inst);
        }
    }

    fn diverge_at(&mut self, branch: Inst) {
        let Subject { f, loops, .. } = self.subject;
        let insts_of = |id| loops.blocks(id).iter().flat_map(|&block| f.insts(block));
        let found = self.paths.from(f.block_of(branch));
        self.shapes.divergent_branches.push(branch);
        self.shapes.risky_branches.extend(found.barriers.first().map(|&barrier| (branch, barrier)));
        for barrier in found.barriers {
            self.shapes.risky_barriers.entry(barrier).or_insert(branch);
        }
        for join in found.joins {
            if *self.joins.entry(join).or_insert(branch) == branch {
                self.revisit(f.phis(join));
            }
        }
        // Revisiting the users of a loop's values sees to the loops inside it too.
        let mut covered = None;
        for id in found.loops.into_iter().rev() {
            if self.shapes.divergent_loops.insert(id)
                && covered.is_none_or(|outer| !loops.contains(outer, loops.header(id)))
            {
                covered = Some(id);
                self.revisit(insts_of(id).flat_map(|inst| f.users(inst)));
            }
        }
        for id in found.unsteady_loops {
            if self.unsteady_loops.insert(id) {
                // Branches follow from their conditions, and ids and sizes are the same in every round.
                let values = insts_of(id).filter(|inst| f.is_used(*inst) && !self.queries.contains_key(inst));
                for inst in values.collect::<Vec<_>>() {
                    self.settle(inst, Shape::Varying, Cause::RoundsDiffer(branch));
                }
            }
        }
    }

    fn revisit(&mut self, insts: impl Iterator<Item = Inst>) {
        self.pending.extend(insts.filter(|&inst| self.is_pending.insert(inst)));
    }
}
