//! A remark for every access, with the cause and the numbers.

use super::Direction;
use super::bytes::show;
use super::hints::Hints;
use super::job::Job;
use super::lone::Loners;
use super::member::{Member, Refusal};
use super::plan::{Fate, Plan};
use super::reason::reason;
use crate::analysis::alias::Object;
use crate::ir::{Inst, Value};
use crate::passes::Remark;
use crate::sort::sorted_by;
use crate::wording::counted;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

pub fn explain(job: &Job, plans: &[Plan], refusals: &[(Inst, Refusal)]) {
    let hints = Hints::new(job, plans);
    let loners = LazyCell::new(|| Loners::new(job, plans));
    let mut remarks = Vec::new();
    for plan in plans {
        let reason = reason(job, plan);
        let barriers = [plan.group.began_at, plan.group.ended_at].into_iter().flatten();
        let is_lone = plan.group.members.len() == 1 && barriers.clone().next().is_none();
        let packing = hints.better_packing(plan);
        for (member, fate) in plan.members() {
            let mut remark = member_remark(job, plan, member, fate, &reason)
                .related_to(barriers.clone().map(|barrier| barrier.inst));
            if !(plan.is_accepted() && fate.is_replaced()) {
                remark = hints.improve(remark, member.inst, packing);
                if is_lone && remark.offer.is_none() {
                    remark = loners.explain(remark, plan);
                }
            }
            remarks.push(remark);
        }
    }
    remarks.extend(refusals.iter().map(|&(inst, refusal)| {
        hints.improve(Remark::declined(inst, refusal_text(job, refusal)), inst, None)
    }));
    remarks.extend(hints.larger_groups());
    let place = |remark: &Remark| remark.inst.and_then(|inst| job.f.place(inst));
    let remarks = sorted_by(remarks, |remark| [place(remark).map_or(0, |span| span.start.into())]);

    job.cx.summarize(|| summary(job, plans, &remarks));
    if job.settings.wants_upstream && !job.settings.is_published() {
        let text = "The published pass has only `packing=span` and `reach=ispc`, so the safe rules apply.";
        job.cx.remark(|| Remark::warning(None, text));
    }
    remarks.into_iter().for_each(|remark| job.cx.remark(|| remark));

    let accepted = plans.iter().filter(|plan| plan.is_accepted());
    let replaced: FxHashSet<Inst> = accepted.flat_map(Plan::replaced).map(|member| member.inst).collect();
    for &(defect, member) in job.imitated.borrow().iter().filter(|(_, member)| replaced.contains(member)) {
        job.mention(defect, member);
    }
}

fn summary(job: &Job, plans: &[Plan], remarks: &[Remark]) -> String {
    let accepted = plans.iter().filter(|plan| plan.is_accepted());
    let before = accepted.clone().flat_map(Plan::replaced).count();
    let after: usize = accepted.map(|plan| plan.blocks().len()).sum();
    let noun = job.settings.noun();
    let members: usize = plans.iter().map(|plan| plan.group.members.len()).sum();
    if before > 0 {
        let others = if members > before { format!(", {} left", members - before) } else { String::new() };
        format!("{} → {after}{others}", counted(before, noun))
    } else if remarks.is_empty() {
        format!("no {noun} here")
    } else if plans.iter().any(|plan| plan.layout.is_ok()) {
        "below the threshold".into()
    } else if remarks.iter().any(Hints::blames_stack_slots) {
        "values are in stack slots".into()
    } else if members > 1 {
        format!("{members} {noun}s stay apart")
    } else {
        "nothing to coalesce".into()
    }
}

fn member_remark(job: &Job, plan: &Plan, member: &Member, fate: Fate, reason: &str) -> Remark {
    let bytes = show(&member.extent());
    let text = match fate {
        Fate::Unproven => {
            let cause = match &plan.proven {
                _ if plan.proves(member) => "its address may be poison while no lane is read".into(),
                Some(proven) => format!("only {} are proven to exist", show(proven)),
                None => "nothing proves that they exist; `dereferenceable` would".into(),
            };
            let base = plan.group.base.describe(job.f);
            format!("Stays: its mask may switch lanes off. It spans bytes {bytes} of `{base}`, and {cause}.")
        }
        Fate::OddSize => refusal_text(job, Refusal::OddType(member.ty.scalar())),
        _ if !plan.is_accepted() => format!("Stays. {reason}"),
        Fate::Alone => format!("Stays: no block is worth having for its bytes {bytes}. {reason}"),
        Fate::Replaced | Fate::Stale => {
            // The sum is the same for all of them, so the first gives it.
            let text = match plan.replaced().next().filter(|first| first.inst != member.inst) {
                Some(first) => {
                    format!("Coalesced, as bytes {bytes}, with {}.", job.cx.mention(job.f, first.inst))
                }
                None => format!("Coalesced, as bytes {bytes}. {reason}"),
            };
            return Remark::applied(member.inst, text);
        }
    };
    Remark::declined(member.inst, text)
}

fn refusal_text(job: &Job, refusal: Refusal) -> String {
    let verb = if job.settings.direction == Direction::Load { "Reads" } else { "Writes" };
    match refusal {
        Refusal::Internal(pointer) => {
            format!("Reads {}, which this pass leaves alone.", internal_memory(job, pointer))
        }
        Refusal::StackSlot(slot) => {
            format!("{verb} the stack slot `{}`, which holds one value.", job.f.name_of(slot))
        }
        Refusal::Ordered => "Is volatile or atomic, so it must happen exactly as written.".into(),
        Refusal::Vector => "Loads a vector, and only scalar loads and pseudo gathers are candidates.".into(),
        Refusal::LongVector => format!("{verb} a vector that is scalable, or too long to share a block."),
        Refusal::MaskedIntrinsic => {
            "Is an `llvm.masked.gather`, and only scalar loads and pseudo gathers are candidates.".into()
        }
        Refusal::Factored => "Is not of the `base_offsets` form, the only one with constant offsets.".into(),
        Refusal::VariableOffsets => "Its lanes are not at constant offsets from one pointer.".into(),
        Refusal::VariableScale => "Its scale is only known at run time.".into(),
        Refusal::UndefinedLane => "One of its offsets is undefined.".into(),
        Refusal::VariableMask => {
            "Its mask is only known at run time, and a block would write every lane.".into()
        }
        Refusal::NoActiveLane => "Its mask switches every lane off.".into(),
        Refusal::OddType(ty) if ty.is_pointer() => {
            format!("{verb} a `{ty}`, which has no plain integer value.")
        }
        Refusal::OddType(ty) => format!(
            "{verb} `{ty}`, and a member is a plain number or pointer of 1, 2, 4, 8 or 16 whole bytes."
        ),
        Refusal::SpecialPointer => {
            "Goes through a special pointer, whose accesses cannot be combined.".into()
        }
        Refusal::Cycle => "Its address is defined by itself, as only unreachable code can be.".into(),
        Refusal::TooFar => "Lies so far from its base that offsets could wrap around.".into(),
    }
}

fn internal_memory(job: &Job, pointer: Value) -> &'static str {
    match job.aliases.object(pointer) {
        Object::Global(_) => "a global",
        Object::Local(_) => "stack memory",
        _ => "through a pointer that does not come from an argument or a call",
    }
}
