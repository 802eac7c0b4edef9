//! Building SSA form for a variable that is written in several places.
//!
//! Two writes can first meet only in the iterated dominance frontier of their blocks, so only there
//! can a phi be needed (Cytron and others, 1991). A read sees the nearest write or phi that dominates
//! it. A phi is made only once a read has asked for it, and the work for a variable depends on its
//! own reads and writes, not on the size of the function.

mod frontiers;
mod replace;

pub use replace::{Replacements, remove_trivial_phis};

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::ir::{Block, Constant, Cursor, Function, Incoming, Inst, Op, Position, Type, Value};
use crate::sort::sorted_by;
use frontiers::Frontiers;
use itertools::Itertools;
use replace::remove_dead_phis;
use rustc_hash::{FxHashMap, FxHashSet};

/// Serves any number of variables, as long as no edge changes.
pub struct Ssa {
    cfg: Cfg,
    dominators: Dominators,
    frontiers: Frontiers,
    phis: Vec<Phi>,
    joins_considered: usize,
}

/// A phi that was made, and the origin of its variable.
#[derive(Clone, Copy)]
pub struct Phi {
    pub inst: Inst,
    pub origin: Inst,
}

pub struct Variable {
    /// What its phis stand for, and are named after.
    pub origin: Inst,
    pub ty: Type,
    /// From just after each instruction, the variable holds the value. Before any, it holds `undef`.
    pub writes: Vec<(Inst, Value)>,
}

impl Ssa {
    pub fn new(f: &Function) -> Ssa {
        let cfg = Cfg::new(f);
        let dominators = Dominators::new(&cfg);
        Ssa {
            frontiers: Frontiers::new(&cfg, &dominators),
            cfg,
            dominators,
            phis: Vec::new(),
            joins_considered: 0,
        }
    }

    /// For each value and its definitions, among which it may be, makes its uses take the one that
    /// ran last. A phi that takes many of the values is edited only once.
    pub fn rebuild(&mut self, f: &mut Function, values: &[(Inst, Vec<Inst>)]) {
        let users = values.iter().flat_map(|&(old, _)| f.users(old)).unique().collect_vec();
        let uses = users.iter().flat_map(|&user| {
            let inputs = f.incoming(user);
            let place = move |index| {
                inputs
                    .get(index)
                    .map_or(Position::Before(user), |input: &Incoming| Position::End(input.block))
            };
            f[user].op.operands().into_iter().zip((0..).map(place))
        });
        let reads = uses.into_group_map();

        let mut answers = FxHashMap::default();
        for &(old, ref definitions) in values {
            let Some(reads) = reads.get(&old.into()) else { continue };
            let writes = definitions.iter().map(|&inst| (inst, inst.into())).collect();
            let variable = Variable { origin: old, ty: f[old].ty, writes };
            answers.insert(Value::Inst(old), self.read(f, &variable, reads).into_iter());
        }
        for user in users {
            let answer = |value| answers.get_mut(&value).and_then(Iterator::next).unwrap_or(value);
            f.edit(user, |data| data.op.map_operands(answer));
        }
    }

    /// The value of `variable` at each of `reads`. Makes the phis that this needs.
    pub fn read(&mut self, f: &mut Function, variable: &Variable, reads: &[Position]) -> Vec<Value> {
        let mut search = Search::new(self, f, variable, reads);
        let values = reads.iter().map(|&read| search.value_at(f, read)).collect();
        let mut made = Vec::new();
        while let Some(phi) = search.unfinished.pop() {
            let home = f.block_of(phi);
            // On an edge that never runs the phi takes itself, so that edge cannot keep it alive.
            let input = |&block: &Block| match self.cfg.is_reachable(block) {
                true => Incoming { value: search.value_at(f, Position::End(block)), block },
                false => Incoming { value: phi.into(), block },
            };
            let inputs = self.cfg.predecessors(home).iter().map(input).collect();
            f.edit(phi, |data| data.op = Op::Phi(inputs));
            made.push(Phi { inst: phi, origin: variable.origin });
        }
        self.joins_considered += search.joins.len();
        self.phis.extend(made);
        values
    }

    /// How many blocks could have needed a phi, summed over the variables so far. The work grows with this.
    pub fn joins_considered(&self) -> usize {
        self.joins_considered
    }

    /// Removes the new phis that turned out to be dead or trivial, and names and returns the rest.
    pub fn finish(mut self, f: &mut Function) -> Vec<Phi> {
        self.phis = sorted_by(self.phis, |phi| [self.cfg.rank(f.block_of(phi.inst)).map_or(0, i64::from)]);
        let insts = self.phis.iter().map(|phi| phi.inst).collect_vec();
        remove_trivial_phis(f, &insts);
        remove_dead_phis(f, &insts);
        self.phis.retain(|phi| f.contains(phi.inst));
        self.phis.iter().for_each(|phi| f.set_name(phi.inst, f.name_of(phi.origin).clone()));
        self.phis
    }
}

/// Finds the values of one variable.
struct Search<'a> {
    dominators: &'a Dominators,
    variable: &'a Variable,
    /// In the order in which they run.
    writes: FxHashMap<Block, Vec<(Inst, Value)>>,
    joins: FxHashSet<Block>,
    /// From each place in the dominator tree's preorder up to the next one listed, the nearest
    /// dominator that is a join or has a write.
    sources: Vec<(usize, Option<Block>)>,
    phis: FxHashMap<Block, Inst>,
    /// The phis that have no inputs yet.
    unfinished: Vec<Inst>,
}

impl<'a> Search<'a> {
    fn new(ssa: &'a Ssa, f: &Function, variable: &'a Variable, reads: &[Position]) -> Search<'a> {
        let dominators = &ssa.dominators;
        let mut writes = FxHashMap::<Block, Vec<_>>::default();
        let reachable = variable.writes.iter().filter(|write| dominators.contains(f.block_of(write.0)));
        for &write in sorted_by(reachable, |write| [f.rank(write.0)]) {
            writes.entry(f.block_of(write.0)).or_default().push(write);
        }

        // If one write comes before every read, nothing from outside its subtree is ever seen. That
        // keeps the counter of an inner loop away from the headers of all the loops around it.
        let top = writes.keys().copied().min_by_key(|&block| dominators.subtree(block).start);
        let covers = |top: Block, read: Position| match read {
            Position::Before(inst) => dominators.is_defined_before(f, writes[&top][0].0.into(), inst),
            Position::End(block) => dominators.dominates(top, block),
        };
        let top = top.filter(|&top| reads.iter().all(|&read| covers(top, read)));
        let floor = top.map_or(0, |top| dominators.depth(top));
        let joins = ssa.frontiers.iterated(writes.keys().copied().collect(), floor);

        let sources = nearest_dominators(dominators, writes.keys().chain(&joins).copied());
        Search {
            dominators,
            variable,
            writes,
            joins,
            sources,
            phis: FxHashMap::default(),
            unfinished: Vec::new(),
        }
    }

    fn value_at(&mut self, f: &mut Function, read: Position) -> Value {
        let found = match read {
            Position::End(block) => self.at_end(f, block),
            Position::Before(inst) => self.before(f, inst),
        };
        found.unwrap_or_else(|| f.constant(Constant::undef(self.variable.ty)))
    }

    fn before(&mut self, f: &mut Function, inst: Inst) -> Option<Value> {
        let block = f.block_of(inst);
        let writes = self.writes.get(&block).map_or(&[][..], Vec::as_slice);
        match writes[..writes.partition_point(|write| f.precedes(write.0, inst))].last() {
            Some(write) => Some(write.1),
            None if self.joins.contains(&block) => Some(self.phi(f, block)),
            None => self.at_end(f, self.dominators.immediate(block)?),
        }
    }

    fn at_end(&mut self, f: &mut Function, block: Block) -> Option<Value> {
        let place = self.dominators.subtree(block).next()?;
        let source = self.sources[..self.sources.partition_point(|source| source.0 <= place)].last()?.1?;
        Some(match self.writes.get(&source).and_then(|writes| writes.last()) {
            Some(write) => write.1,
            None => self.phi(f, source),
        })
    }

    fn phi(&mut self, f: &mut Function, block: Block) -> Value {
        let phi = self.phis.entry(block).or_insert_with(|| {
            let first = f.insts(block).next().expect("a block has a terminator");
            let mut cursor = Cursor::at(f, Position::Before(first)).standing_for(&[self.variable.origin]);
            let phi = cursor.phi(self.variable.ty, Vec::new());
            self.unfinished.push(phi);
            phi
        });
        (*phi).into()
    }
}

/// Cuts the preorder where the nearest dominator among `blocks` changes.
fn nearest_dominators(
    dominators: &Dominators,
    blocks: impl Iterator<Item = Block>,
) -> Vec<(usize, Option<Block>)> {
    let sorted = sorted_by(blocks, |&block| [dominators.subtree(block).start as i64]).into_iter().dedup();
    let (mut cuts, mut open) = (Vec::new(), Vec::new());
    for next in sorted.map(Some).chain([None]) {
        while let Some(closed) =
            open.pop_if(|&mut last| next.is_none_or(|next| !dominators.dominates(last, next)))
        {
            cuts.push((dominators.subtree(closed).end, open.last().copied()));
        }
        cuts.extend(next.map(|next| (dominators.subtree(next).start, Some(next))));
        open.extend(next);
    }
    cuts
}
