//! What would get further: another pass, another knob, or a missing definition.

use super::access::Access;
use super::group;
use super::job::{Job, Packing, Reach, Settings};
use super::plan::{Plan, plan};
use crate::analysis::address::Root;
use crate::ir::{Inst, Op, Type, Value};
use crate::passes::toolbox::promote::Slot;
use crate::passes::{Offer, Remark};
use crate::wording::counted;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub struct Hints<'a> {
    job: &'a Job<'a>,
    /// The groups that `reach=extended` would rewrite and `reach=ispc` misses.
    missed: Vec<Plan>,
    /// For each load that these replace, the index of its group.
    missed_by_member: FxHashMap<Inst, usize>,
    /// Which of them have a member that nothing else says so about.
    is_told: RefCell<Vec<bool>>,
    promotable: RefCell<FxHashMap<Inst, bool>>,
}

impl<'a> Hints<'a> {
    pub fn new(job: &'a Job<'a>, plans: &[Plan]) -> Hints<'a> {
        let missed = if job.settings.reach == Reach::Ispc { missed_groups(job, plans) } else { Vec::new() };
        let missed_by_member =
            group_of_each(&missed, |plan| plan.replaced().map(|member| member.inst).collect());
        let is_told = RefCell::new(vec![false; missed.len()]);
        Hints { job, missed, missed_by_member, is_told, promotable: RefCell::default() }
    }

    /// The operations that `packing=tight` would save, where `span` saves none.
    pub fn better_packing(&self, refused: &Plan) -> Option<i64> {
        if self.job.settings.packing != Packing::Span || refused.is_accepted() || refused.group.is_trivial() {
            return None;
        }
        // Upstream's groups may hold what no safe packing can.
        let is_safe = !self.job.settings.imitates_upstream();
        let trial = self.job.trying(Settings { packing: Packing::Tight, ..self.job.settings });
        is_safe
            .then(|| plan(&trial, refused.group.clone()))
            .filter(Plan::is_accepted)?
            .saving()
            .filter(|&saving| saving > 0)
    }

    /// Adds the most useful hint to the `remark` about an access that stays.
    pub fn improve(&self, mut remark: Remark, inst: Inst, tight_saving: Option<i64>) -> Remark {
        let Job { module, f, settings, .. } = *self.job;
        let pointer = Access::of(module, f, inst, settings.direction).map(|access| access.pointer);
        let address = pointer
            .filter(|&pointer| f.type_of(pointer).is_pointer())
            .and_then(|pointer| self.job.addresses.of(pointer));
        let root = address
            .as_ref()
            .and_then(|address| if let Root::Local(root) = address.sum.root { Some(root) } else { None });
        let inputs = root
            .into_iter()
            .chain(address.iter().flat_map(|address| &address.sum.terms).map(|term| term.value));

        if let Some(ty) = root.and_then(|root| self.unsized_source(root)) {
            remark.text +=
                &format!(" The layout of `{ty}` is not defined here, so the offsets cannot be known.");
            remark
        } else if pointer.and_then(|pointer| self.slot(pointer)).is_some() {
            remark.text += " `mem2reg` would keep this variable out of memory.";
            remark.offering_pass("mem2reg")
        } else if let Some(slot) = inputs.into_iter().find_map(|input| self.reloaded_from(input)) {
            let slot = f.name_of(slot);
            remark.text += &format!(
                " Its address is reloaded from the stack slot `{slot}`, which hides its base; `mem2reg` would show it."
            );
            remark.offering_pass("mem2reg")
        } else if let Some(&index) = self.missed_by_member.get(&inst) {
            self.is_told.borrow_mut()[index] = true;
            remark.text += &format!(" {}", self.missed_text(&self.missed[index]));
            remark.offering_knob("reach", "extended")
        } else if let Some(saving) = tight_saving {
            remark.text += &format!(" `packing=tight` would save {}.", counted(saving, "operation"));
            remark.offering_knob("packing", "tight")
        } else {
            remark
        }
    }

    /// Notes for the missed groups whose members were all coalesced, but in smaller groups.
    pub fn larger_groups(&self) -> Vec<Remark> {
        let untold = self.missed.iter().zip(self.is_told.take()).filter(|(_, is_told)| !is_told);
        let note = |plan: &Plan| {
            Remark::note(plan.replaced().next().map(|first| first.inst), self.missed_text(plan))
        };
        untold.map(|(plan, _)| note(plan).offering_knob("reach", "extended")).collect()
    }

    pub fn blames_stack_slots(remark: &Remark) -> bool {
        matches!(remark.offer, Some(Offer::SwitchOn { .. }))
    }

    fn missed_text(&self, plan: &Plan) -> String {
        format!(
            "`reach=extended` would turn {} of `{}`, this one among them, into {}.",
            counted(plan.replaced().count(), "load"),
            plan.group.base.describe(self.job.f),
            counted(plan.blocks().len(), "block")
        )
    }

    /// The struct without a layout that stopped the search for a base at `root`.
    fn unsized_source(&self, root: Value) -> Option<Type> {
        let Op::Gep { source, .. } = self.job.f.op_of(root)? else { return None };
        let innermost = std::iter::successors(Some(*source), |ty| {
            if let Type::Array(array) = ty { Some(array.element) } else { None }
        });
        innermost.last().filter(|&ty| ty.is_aggregate() && self.job.module.alloc_size(ty).is_none())
    }

    fn reloaded_from(&self, value: Value) -> Option<Inst> {
        let Op::Load { ptr, .. } = self.job.f.op_of(value)? else { return None };
        self.slot(*ptr)
    }

    /// `pointer`, if it is a stack slot that `mem2reg` would remove.
    fn slot(&self, pointer: Value) -> Option<Inst> {
        let slot = pointer.as_inst().filter(|&inst| matches!(self.job.f[inst].op, Op::Alloca { .. }))?;
        self.promotable
            .borrow_mut()
            .entry(slot)
            .or_insert_with(|| Slot::of(self.job.module, self.job.f, slot).is_ok())
            .then_some(slot)
    }
}

/// The groups that the extended reach rewrites into fewer operations than their members have now.
fn missed_groups(job: &Job, plans: &[Plan]) -> Vec<Plan> {
    let present = group_of_each(plans, |plan| plan.group.members.iter().map(|member| member.inst).collect());
    let trial = job.trying(Settings { reach: Reach::Extended, ..job.settings });
    let groups = group::scan(&trial).groups.into_iter().filter(|group| !group.is_trivial());
    let is_better = |found: &Plan| {
        let homes = found.replaced().map(|member| present.get(&member.inst).copied()).collect_vec();
        let (rewritten, staying): (Vec<_>, Vec<_>) =
            homes.iter().copied().partition(|home| home.is_some_and(|index| plans[index].is_accepted()));
        let blocks: usize =
            rewritten.into_iter().flatten().unique().map(|index| plans[index].blocks().len()).sum();
        let is_new = !matches!(homes.into_iter().all_equal_value(), Ok(Some(_)));
        let gains_gather =
            staying.len() == found.blocks().len() && found.replaced().any(|member| member.is_gather);
        is_new && (found.blocks().len() < blocks + staying.len() || gains_gather)
    };
    groups.map(|group| plan(&trial, group)).filter(|found| found.is_accepted() && is_better(found)).collect()
}

fn group_of_each(plans: &[Plan], members: impl Fn(&Plan) -> Vec<Inst>) -> FxHashMap<Inst, usize> {
    plans
        .iter()
        .enumerate()
        .flat_map(|(index, plan)| members(plan).into_iter().map(move |inst| (inst, index)))
        .collect()
}
