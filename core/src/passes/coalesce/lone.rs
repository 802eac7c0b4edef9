//! Why an access has no neighbour in its group, where the function suggests that it should.

use super::base::Base;
use super::job::Job;
use super::plan::Plan;
use crate::analysis::address::{Extension, Root, Sum};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::trips::trips;
use crate::ir::{BinOp, Inst, Op, Value};
use crate::passes::Remark;
use crate::wording::counted;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub struct Loners<'a> {
    job: &'a Job<'a>,
    plans: &'a [Plan],
    /// For each base, the index of its first plan and of its last.
    ends: [FxHashMap<Base, usize>; 2],
    loops: Loops,
    /// "8 trips", for each loop that `loop-unroll` can count.
    trips: SecondaryMap<Loop, Option<String>>,
}

impl<'a> Loners<'a> {
    pub fn new(job: &'a Job<'a>, plans: &'a [Plan]) -> Loners<'a> {
        let mut ends = [FxHashMap::default(), FxHashMap::default()];
        for (index, plan) in plans.iter().enumerate() {
            ends[0].entry(plan.group.base.clone()).or_insert(index);
            ends[1].insert(plan.group.base.clone(), index);
        }
        let cfg = Cfg::new(job.f);
        let dominators = Dominators::new(&cfg);
        let (loops, mut counts) = (Loops::new(&cfg, &dominators), SecondaryMap::new());
        for id in loops.outermost_first() {
            counts[id] =
                trips(job.f, &cfg, &dominators, &loops, id).ok().map(|trips| counted(&trips.count, "trip"));
        }
        Loners { job, plans, ends, loops, trips: counts }
    }

    /// Adds the cause to the `remark` about the only member of `plan`.
    pub fn explain(&self, remark: Remark, plan: &Plan) -> Remark {
        let (Job { f, cx, .. }, member) = (self.job, &plan.group.members[0]);
        let Some(address) = self.job.addresses.of(member.pointer) else { return remark };
        if let Some(index) = self.wrapping_index(&address.sum) {
            let name = f.name_of(index);
            let hint = format!(
                "Its index `{name}` may wrap around before it is extended, and then lies far from its neighbours. \
                 An index as wide as a pointer (`size_t` in C) would not."
            );
            remark.adding(&hint).related_to([index])
        } else if let Some(other) = self.in_another_block(plan) {
            let other_text = cx.mention(f, other);
            let hint = format!(
                "It shares its base with {other_text}, but that is in another basic block, and no group crosses a branch. \
                 Both would have to come before it, as with `&` for `&&` in C."
            );
            remark.adding(&hint).related_to([other])
        } else if let Some(id) = self.stepping_loop(member.inst, &address.sum) {
            let cause =
                format!("It runs once on each trip of the loop at `{}`", f.block_name(self.loops.header(id)));
            match &self.trips[id] {
                Some(trips) => remark
                    .adding(&format!("{cause}; `loop-unroll` would put its {trips} side by side."))
                    .offering_pass("loop-unroll"),
                None => remark.adding(&format!("{cause}, and no group spans two trips.")),
            }
        } else {
            remark
        }
    }

    /// An `i + 1` in `sum` that could not be taken apart.
    fn wrapping_index(&self, sum: &Sum) -> Option<Inst> {
        let f = self.job.f;
        let extended = sum.terms.iter().filter(|term| term.extension != Extension::None);
        extended.filter_map(|term| term.value.as_inst()).find(
            |&index| matches!(f[index].op, Op::Binary { op: BinOp::Add | BinOp::Sub, rhs, .. } if f.as_int(rhs).is_some()),
        )
    }

    fn in_another_block(&self, plan: &Plan) -> Option<Inst> {
        let (f, first) = (self.job.f, |plan: &Plan| plan.group.members[0].inst);
        let mut others = self.ends.iter().map(|end| first(&self.plans[end[&plan.group.base]]));
        others.find(|&other| f.block_of(other) != f.block_of(first(plan)))
    }

    /// The loop around `access`, if one of its counters is part of `sum`.
    fn stepping_loop(&self, access: Inst, sum: &Sum) -> Option<Loop> {
        let f = self.job.f;
        let id = self.loops.innermost(f.block_of(access))?;
        let is_counter = |value: Value| {
            value.as_inst().is_some_and(|phi| f[phi].op.is_phi() && f.block_of(phi) == self.loops.header(id))
        };
        let moves = matches!(sum.root, Root::Local(root) if is_counter(root));
        (moves || sum.terms.iter().any(|term| is_counter(term.value))).then_some(id)
    }
}
