//! A remark for every access, with the cause and the numbers.

use super::barrier::{Barrier, Cause};
use super::bytes::{Bytes, OWORD, hull, length};
use super::group::MAX_OBSTACLES;
use super::hints::Hints;
use super::job::{Job, Packing};
use super::member::{Member, Refusal};
use super::plan::{Declined, Fate, Layout, Plan};
use super::runs::MIN_BYTES;
use super::{Direction, Fit};
use crate::analysis::alias::Object;
use crate::ir::{Inst, Op, Value};
use crate::passes::Remark;
use crate::wording::counted;
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub fn explain(job: &Job, plans: &[Plan], refusals: &[(Inst, Refusal)]) {
    let hints = Hints::new(job, plans);
    let mut remarks = Vec::new();
    for plan in plans {
        let reason = reason(job, plan);
        let barriers = [plan.group.began_at, plan.group.ended_at].into_iter().flatten();
        let packing = hints.better_packing(plan);
        for (member, fate) in plan.members() {
            let remark = member_remark(job, plan, member, fate, &reason)
                .related_to(barriers.clone().map(|barrier| barrier.inst));
            let is_replaced = plan.is_accepted() && matches!(fate, Fate::Replaced | Fate::Stale);
            remarks.push(if is_replaced { remark } else { hints.improve(remark, member.inst, packing) });
        }
    }
    remarks.extend(refusals.iter().map(|&(inst, refusal)| {
        hints.improve(Remark::declined(inst, refusal_text(job, refusal)), inst, None)
    }));
    remarks.extend(hints.larger_groups());
    remarks.sort_by_key(|remark| remark.inst.map(|inst| job.f.place(inst)));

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
    let noun = noun(job);
    if before > 0 {
        format!("{} → {after}", counted(before, noun))
    } else if remarks.is_empty() {
        format!("no {noun} here")
    } else if plans.iter().any(|plan| plan.layout.is_ok()) {
        "below the threshold".into()
    } else if remarks.iter().any(Hints::blames_stack_slots) {
        "values are in stack slots".into()
    } else {
        "nothing to coalesce".into()
    }
}

fn member_remark(job: &Job, plan: &Plan, member: &Member, fate: Fate, reason: &str) -> Remark {
    let bytes = show(&member.extent());
    let base = plan.group.base.describe(job.f);
    let text = match fate {
        Fate::Unproven => {
            let proven =
                plan.proven.as_ref().map_or("none is".into(), |proven| format!("only {} are", show(proven)));
            let cause = match plan
                .proven
                .as_ref()
                .is_some_and(|proven| super::bytes::encloses(proven, &member.extent()))
            {
                true => "its address may be poison while every lane is off".into(),
                false => format!("{proven} proven to exist; `dereferenceable` would vouch for more"),
            };
            format!("Stays: its mask may switch lanes off. It spans bytes {bytes} of `{base}`, and {cause}.")
        }
        Fate::OddSize => refusal_text(job, Refusal::OddType(member.ty.scalar())),
        _ if !plan.is_accepted() => format!("Stays. {reason}"),
        Fate::Alone => format!("Stays: no block is worth having for its bytes {bytes}. {reason}"),
        Fate::Replaced | Fate::Stale => {
            return Remark::applied(member.inst, format!("Coalesced, as bytes {bytes}. {reason}"));
        }
    };
    Remark::declined(member.inst, text)
}

/// The sum that decided a group, and what cut it short.
pub fn reason(job: &Job, plan: &Plan) -> String {
    let members = plan.members().filter(|(_, fate)| {
        plan.replaced().next().is_none() || !matches!(fate, Fate::Unproven | Fate::OddSize)
    });
    let used = hull(members.map(|(member, _)| member.extent())).expect("a group has a member");
    let opening = format!("Base `{}`, bytes {}", plan.group.base.describe(job.f), show(&used));
    let verdict = match &plan.layout {
        Ok(layout) => weighing(job, plan, layout, &used),
        Err(declined) => format!(": {}.", declined_text(job, plan, *declined)),
    };
    let (earlier, later) = match job.settings.direction {
        Direction::Load => (plan.group.began_at, plan.group.ended_at),
        Direction::Store => (plan.group.ended_at, plan.group.began_at),
    };
    let earlier = earlier.map(|barrier| barrier_text(job, barrier, "ends the group before this one"));
    let later = later.map(|barrier| barrier_text(job, barrier, "ends this group"));
    [opening + &verdict].into_iter().chain(earlier).chain(later).join(" ")
}

fn weighing(job: &Job, plan: &Plan, layout: &Layout, used: &Bytes) -> String {
    let blocks = if layout.rounded.is_some() { layout.operations } else { layout.blocks.len() as i64 };
    let rounding = match layout.rounded {
        Some(total) if total > length(used) => format!(" round up to {total}"),
        _ => String::new(),
    };
    let alone = match layout.operations - blocks {
        0 => String::new(),
        alone => format!(" - {alone} left alone"),
    };
    let sum = format!(
        "{} - {}{alone} saves {}; the threshold asks for {}",
        counted(layout.members, noun(job)),
        counted(blocks, "block"),
        layout.saving(),
        plan.threshold
    );
    let fitted = |fit| layout.blocks.iter().filter(|block| block.fit == fit).count() as i64;
    let changes = [
        (fitted(Fit::Slid), "slid back"),
        (fitted(Fit::Shrunk), "shrunk"),
        (blocks - layout.blocks.len() as i64, "dropped"),
    ];
    let changes = changes.iter().filter(|(number, _)| *number > 0).map(|(number, verb)| {
        format!("{} {} {verb}", counted(*number, "block"), if *number == 1 { "is" } else { "are" })
    });
    let fitting = match (changes.into_iter().join(" and "), &plan.proven) {
        (changes, Some(proven)) if !changes.is_empty() && plan.is_accepted() => {
            format!(" Only bytes {} are proven to exist, so {changes}.", show(proven))
        }
        _ => String::new(),
    };
    format!("{rounding}. {sum}.{fitting}")
}

fn declined_text(job: &Job, plan: &Plan, declined: Declined) -> String {
    let noun = noun(job);
    let base = plan.group.base.describe(job.f);
    match declined {
        Declined::NoMemberLeft => "no member is safe to read with a block".into(),
        Declined::Lone => format!("no other {noun} of this base can join it"),
        Declined::TooShort { span } if plan.group.members.len() == 1 => {
            format!(
                "no other {noun} of this base can join it, and a block needs a span of 9 bytes, not {span}"
            )
        }
        Declined::TooShort { span } => {
            format!("a span of {span} does not round up to an OWORD; 9 is the least that does")
        }
        Declined::TooWide { span } => format!("a span of {span} bytes is more than 2 GiB"),
        Declined::TooManyBlocks { span, blocks } => {
            format!(
                "a span of {span} bytes would take {blocks} blocks for {}",
                counted(plan.replaced().count(), noun)
            )
        }
        Declined::NoBoundary => format!(
            "only `align {}` is proven, so no OWORD boundary is known. `align {OWORD}` on `{base}`, or on a load \
             that lies on a boundary, would allow blocks",
            plan.alignment.modulus
        ),
        Declined::NoBetterCover => {
            let unproven = plan
                .proven
                .as_ref()
                .filter(|_| job.settings.packing == Packing::Aligned)
                .and_then(|proven| {
                    Some((
                        plan.alignment.oword_before(proven.start).filter(|&start| start < proven.start)?,
                        proven.start,
                    ))
                });
            let cause = unproven.map(|(start, end)| {
                format!(
                    ". The first OWORD starts at {start}, and bytes {} are not proven to exist",
                    show(&(start..end))
                )
            });
            format!(
                "no block of up to {} bytes would save an operation or a byte{}",
                job.settings.max_block,
                cause.unwrap_or_default()
            )
        }
        Declined::NoRun => format!("no two of these stores fill {MIN_BYTES} bytes or more without a gap"),
    }
}

fn barrier_text(job: &Job, Barrier { inst, cause }: Barrier, effect: &str) -> String {
    let op = &job.f[inst].op;
    let verb = if job.settings.direction == Direction::Load { "write" } else { "read or write" };
    let why = match cause {
        Cause::External if op.as_call().is_some() => {
            "it may write memory, and has an operand from outside the function".into()
        }
        Cause::External => "it writes through a pointer from outside the function".into(),
        Cause::Ordered if op.as_call().is_some() => "other code may run while it waits".into(),
        Cause::Ordered if matches!(op, Op::Fence(_)) => "nothing may cross it".into(),
        Cause::Ordered => "it is volatile or atomic".into(),
        Cause::MayTouch => format!("it may {verb} the same memory"),
        Cause::Touches => format!("it touches the bytes of a {} that would have to pass it", noun(job)),
        Cause::MayNotReturn => "it may not return".into(),
        Cause::Distance => format!("at most {MAX_OBSTACLES} memory operations may lie between two members"),
    };
    let mut mention = job.cx.mention(job.f, inst);
    mention[..1].make_ascii_uppercase();
    format!("{mention} {effect}: {why}.")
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
        Refusal::LongVector => format!("{verb} a vector that is too long to share a block."),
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

fn noun(job: &Job) -> &'static str {
    if job.settings.direction == Direction::Load { "load" } else { "store" }
}

fn show(bytes: &Bytes) -> String {
    format!("[{}, {})", bytes.start, bytes.end)
}
