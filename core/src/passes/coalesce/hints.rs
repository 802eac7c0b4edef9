//! What would get further: another pass, another knob, or a missing definition.

use super::access::Access;
use super::group;
use super::job::{Job, Packing, Reach, Settings};
use super::plan::{Plan, plan};
use crate::analysis::address::{Address, Root};
use crate::ir::{Inst, Op, Type, Value};
use crate::passes::toolbox::promote::Slot;
use crate::passes::{Offer, Remark};
use crate::wording::counted;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

pub struct Hints<'a> {
    job: &'a Job<'a>,
    missed: Vec<Missed>,
    /// For each load of a missed group, the index of that group.
    missed_by_member: FxHashMap<Inst, usize>,
    promotable: RefCell<FxHashMap<Inst, bool>>,
}

/// A group that `reach=extended` finds and `reach=ispc` does not.
struct Missed {
    members: Vec<Inst>,
    text: String,
    is_told: Cell<bool>,
}

impl<'a> Hints<'a> {
    pub fn new(job: &'a Job<'a>, plans: &[Plan]) -> Hints<'a> {
        let missed = if job.settings.reach == Reach::Ispc { missed_groups(job, plans) } else { Vec::new() };
        let missed_by_member = index_members(missed.iter().map(|group| group.members.iter().copied()));
        Hints { job, missed, missed_by_member, promotable: RefCell::default() }
    }

    /// The operations that `packing=tight` would save on a group that `span` refuses.
    pub fn better_packing(&self, refused: &Plan) -> Option<i64> {
        // Upstream's groups may hold what no safe packing can.
        let is_safe_span =
            self.job.settings.packing == Packing::Span && !self.job.settings.imitates_upstream();
        if !is_safe_span || refused.is_accepted() || refused.group.is_trivial() {
            return None;
        }
        let tight = plan(&with_tight_packing(self.job), refused.group.clone());
        tight.saving().filter(|&saving| tight.is_accepted() && saving > 0)
    }

    /// Adds the most useful hint to the `remark` about an access that stays.
    pub fn improve(&self, remark: Remark, inst: Inst, tight_saving: Option<i64>) -> Remark {
        let Job { module, f, settings, .. } = *self.job;
        let pointer = Access::of(module, f, inst, settings.direction).map(|access| access.pointer);
        let inputs = pointer.map(|pointer| self.inputs(pointer)).unwrap_or_default();
        let saying = |hint: &str| remark.clone().adding(hint);

        if let Some(ty) = inputs.iter().find_map(|&input| self.undefined_source(input)) {
            saying(&format!("The layout of `{ty}` is not defined here, so the offsets cannot be known."))
        } else if pointer.and_then(|pointer| self.slot(pointer)).is_some() {
            saying("`mem2reg` would keep this variable out of memory.").offering_pass("mem2reg")
        } else if let Some(slot) = inputs.iter().find_map(|&input| self.reloaded_from(input)) {
            let cause = format!("Its address is reloaded from the stack slot `{}`", f.name_of(slot));
            saying(&format!("{cause}, which hides its base; `mem2reg` would show it."))
                .offering_pass("mem2reg")
        } else if let Some(group) = self.missed_by_member.get(&inst).map(|&index| &self.missed[index]) {
            group.is_told.set(true);
            saying(&group.text).offering_knob("reach", "extended")
        } else if let Some(saving) = tight_saving {
            let hint = format!("`packing=tight` would save {}.", counted(saving, "operation"));
            saying(&hint).offering_knob("packing", "tight")
        } else {
            remark
        }
    }

    /// Notes for the missed groups whose members were all coalesced, but in smaller groups.
    pub fn larger_groups(&self) -> Vec<Remark> {
        let note =
            |group: &Missed| Remark::note(group.members[0], &group.text).offering_knob("reach", "extended");
        self.missed.iter().filter(|group| !group.is_told.get()).map(note).collect()
    }

    pub fn blames_stack_slots(remark: &Remark) -> bool {
        matches!(&remark.offer, Some(Offer::SwitchOn { pass }) if pass == "mem2reg")
    }

    /// The values that the address `pointer` is computed from.
    fn inputs(&self, pointer: Value) -> Vec<Value> {
        let address = self.job.f.type_of(pointer).is_pointer().then(|| self.job.addresses.of(pointer));
        let Some(Address { sum, .. }) = address.flatten() else { return Vec::new() };
        let root = if let Root::Local(root) = sum.root { Some(root) } else { None };
        root.into_iter().chain(sum.terms.iter().map(|term| term.value)).collect()
    }

    /// The struct without a layout that stopped the search for a base at `value`.
    fn undefined_source(&self, value: Value) -> Option<Type> {
        let &Op::Gep { source: mut ty, .. } = self.job.f.op_of(value)? else { return None };
        while let Type::Array(array) = ty {
            ty = array.element;
        }
        (ty.is_aggregate() && self.job.module.alloc_size(ty).is_none()).then_some(ty)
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

/// The groups that the extended reach finds and can improve, if need be with tight packing.
fn missed_groups(job: &Job, plans: &[Plan]) -> Vec<Missed> {
    let home_of = index_members(plans.iter().map(|plan| plan.group.members.iter().map(|member| member.inst)));
    let is_gain = |found: &Plan| {
        let homes = found.replaced().map(|member| home_of.get(&member.inst).copied()).collect_vec();
        let rewritten =
            homes.iter().flatten().map(|&home| (home, &plans[home])).filter(|(_, plan)| plan.is_accepted());
        let staying = homes.len() - rewritten.clone().count();
        let blocks: usize = rewritten.unique_by(|&(home, _)| home).map(|(_, plan)| plan.blocks().len()).sum();
        let is_new = homes[0].is_none() || !homes.iter().all_equal();
        // One block is as many operations as one gather, but a better one.
        let gathers =
            found.replaced().filter(|member| member.is_gather && !home_of.contains_key(&member.inst)).count();
        is_new && found.blocks().len() < blocks + staying + gathers
    };

    let extended = job.trying(Settings { reach: Reach::Extended, ..job.settings });
    let tight = (job.settings.packing == Packing::Span).then(|| with_tight_packing(&extended));
    let trials =
        [(Some(&extended), "`reach=extended`"), (tight.as_ref(), "`reach=extended` with `packing=tight`")];
    let groups = group::scan(&extended).groups.into_iter().filter(|group| !group.is_trivial());
    let missed = groups.filter_map(|group| {
        let mut attempts =
            trials.iter().filter_map(|&(trial, knobs)| Some((plan(trial?, group.clone()), knobs)));
        let (found, knobs) = attempts.find(|(found, _)| found.is_accepted() && is_gain(found))?;
        let members = found.replaced().map(|member| member.inst).collect_vec();
        let (loads, blocks) = (counted(members.len(), "load"), counted(found.blocks().len(), "block"));
        let base = group.base.describe(job.f);
        let text = format!("{knobs} would turn {loads} of `{base}`, this one among them, into {blocks}.");
        Some(Missed { members, text, is_told: Cell::new(false) })
    });
    missed.collect()
}

fn with_tight_packing<'a>(job: &Job<'a>) -> Job<'a> {
    job.trying(Settings { packing: Packing::Tight, ..job.settings })
}

/// For each member of `groups`, the index of its group.
fn index_members(groups: impl Iterator<Item = impl Iterator<Item = Inst>>) -> FxHashMap<Inst, usize> {
    groups.enumerate().flat_map(|(index, members)| members.map(move |inst| (inst, index))).collect()
}
