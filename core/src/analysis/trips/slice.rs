//! The part of a loop that an exit test depends on, and running that part alone.

use super::Unknown;
use crate::analysis::arithmetic;
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::{Loop, Loops};
use crate::ir::{CastOp, Constant, Flags, Function, Inst, Int, Op, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub const MAX_SLICE: usize = 256;

#[derive(Default)]
pub struct Slice {
    pub counters: Vec<Counter>,
    /// Everything else, each instruction after its operands.
    pub insts: Vec<Inst>,
}

/// A header phi.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: Inst,
    pub start: Value,
    pub next: Value,
}

/// What the slice computes on one trip. Poison has no entry.
#[derive(Default)]
pub struct Values(FxHashMap<Inst, Int>);

impl Slice {
    pub fn of(f: &Function, cfg: &Cfg, loops: &Loops, id: Loop, condition: Value) -> Result<Slice, Unknown> {
        let mut search = Search { f, cfg, loops, id, slice: Slice::default(), seen: FxHashSet::default() };
        search.add(condition)?;
        let mut done = 0;
        while let Some(&Counter { start, next, .. }) = search.slice.counters.get(done) {
            search.add(next)?;
            search.add(start)?;
            done += 1;
        }
        Ok(search.slice)
    }

    /// The values on each trip, without end.
    pub fn run(&self, f: &Function) -> impl Iterator<Item = Values> {
        let trip = |previous: &Values, input: fn(&Counter) -> Value| {
            let known = |counter: &Counter| Some((counter.phi, previous.get(f, input(counter))?.clone()));
            self.complete(f, Values(self.counters.iter().filter_map(known).collect()))
        };
        let first = trip(&self.complete(f, Values::default()), |counter| counter.start);
        std::iter::successors(Some(first), move |previous| Some(trip(previous, |counter| counter.next)))
    }

    fn complete(&self, f: &Function, mut values: Values) -> Values {
        for &inst in &self.insts {
            let result = values.evaluate(f, inst);
            values.0.extend(result.map(|result| (inst, result)));
        }
        values
    }
}

impl Values {
    pub fn get<'a>(&'a self, f: &'a Function, value: Value) -> Option<&'a Int> {
        value.as_inst().map_or_else(|| f.as_constant(value)?.bits(), |inst| self.0.get(&inst))
    }

    /// Flags are ignored. Where one is broken the test is poison, and then any count will do.
    fn evaluate(&self, f: &Function, inst: Inst) -> Option<Int> {
        match f.incoming(inst) {
            [only] => self.get(f, only.value).cloned(),
            _ => arithmetic::evaluate(f, inst, Flags::empty(), &mut |value| self.get(f, value).cloned()),
        }
    }
}

struct Search<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    id: Loop,
    slice: Slice,
    seen: FxHashSet<Inst>,
}

impl Search<'_> {
    fn add(&mut self, value: Value) -> Result<(), Unknown> {
        let f = self.f;
        let Some(inst) = value.as_inst() else {
            return f.as_constant(value).and_then(Constant::bits).map(drop).ok_or(Unknown::Value(value));
        };
        if !self.seen.insert(inst) {
            return Ok(());
        } else if self.seen.len() > MAX_SLICE {
            return Err(Unknown::TooComplex);
        }
        match f[inst].op {
            Op::ExtractElement { .. } => return Err(Unknown::Vector(inst)),
            // Arithmetic on millions of bits would take too long.
            _ if f[inst].ty.primitive_bits().is_none_or(|bits| bits > 128) => {
                return Err(Unknown::Value(value));
            }
            Op::Phi(_) if f.block_of(inst) == self.loops.header(self.id) => return self.add_counter(inst),
            Op::Phi(ref inputs) if inputs.len() == 1 => {}
            // The bits of a NaN are not fixed.
            Op::Cast { op: CastOp::Bitcast, .. } => return Err(Unknown::Value(value)),
            Op::Binary { .. }
            | Op::Cast { .. }
            | Op::FNeg(_)
            | Op::ICmp { .. }
            | Op::FCmp { .. }
            | Op::Select { .. } => {}
            _ => return Err(Unknown::Value(value)),
        }
        f[inst].op.operands().into_iter().try_for_each(|operand| self.add(operand))?;
        self.slice.insts.push(inst);
        Ok(())
    }

    fn add_counter(&mut self, phi: Inst) -> Result<(), Unknown> {
        let shared = |from_inside: bool| {
            let inputs = self.f.incoming(phi).iter().filter(|input| self.cfg.is_reachable(input.block));
            let inputs = inputs.filter(|input| self.loops.contains(self.id, input.block) == from_inside);
            inputs.map(|input| input.value).all_equal_value().map_err(|_| Unknown::Disagreement(phi))
        };
        let counter = Counter { phi, start: shared(false)?, next: shared(true)? };
        self.slice.counters.push(counter);
        Ok(())
    }
}
