//! The sentences that say what decided a group. Its remarks and its picture share them.

use super::barrier::{Barrier, Cause};
use super::bytes::{Bytes, OWORD, hull, length, show};
use super::group::MAX_OBSTACLES;
use super::job::{Job, Packing, Reach};
use super::layout::{Declined, Layout};
use super::plan::Plan;
use super::runs::MIN_BYTES;
use super::{Direction, Fit};
use crate::analysis::address::Root;
use crate::ir::{Op, Value};
use crate::wording::counted;
use itertools::Itertools;

/// The sum that decided a group, and what cut it short.
pub fn reason(job: &Job, plan: &Plan) -> String {
    let extents = |with_left_out: bool| {
        let members = plan.members().filter(move |(_, fate)| with_left_out || !fate.is_left_out());
        hull(members.map(|(member, _)| member.extent()))
    };
    let used = extents(false).or_else(|| extents(true)).expect("a group has a member");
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
    [opening + &verdict].into_iter().chain(earlier).chain(later).chain(cure(job, plan, &used)).join(" ")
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
        counted(layout.members, job.settings.noun()),
        counted(blocks, "block"),
        layout.saving(),
        plan.threshold
    );
    let dropped = blocks as usize - layout.blocks.len();
    format!("{rounding}. {sum}.{}", fitting(plan, dropped).unwrap_or_default())
}

/// What was done to keep the blocks inside the proven range.
fn fitting(plan: &Plan, dropped: usize) -> Option<String> {
    let count = |fit| plan.blocks().iter().filter(|block| block.fit == fit).count();
    let changes = [(count(Fit::Slid), "slid back"), (count(Fit::Shrunk), "shrunk"), (dropped, "dropped")];
    let changes = changes.into_iter().filter(|&(count, _)| count > 0).map(|(count, verb)| {
        format!("{} {} {verb}", counted(count, "block"), if count == 1 { "is" } else { "are" })
    });
    let (changes, proven) = (Vec::from_iter(changes).join(" and "), show(plan.proven.as_ref()?));
    (plan.is_accepted() && !changes.is_empty())
        .then(|| format!(" Only bytes {proven} are proven to exist, so {changes}."))
}

fn declined_text(job: &Job, plan: &Plan, declined: Declined) -> String {
    let noun = job.settings.noun();
    let base = plan.group.base.describe(job.f);
    match declined {
        Declined::NoMemberLeft => "no member is safe to read with a block".into(),
        Declined::TooShort { span } if !plan.group.is_trivial() => {
            format!(
                "a block takes whole OWORDs of {OWORD} bytes, and {span} would not fill more than half of one"
            )
        }
        Declined::Lone | Declined::TooShort { .. } => format!("no other {noun} of this base can join it"),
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
            let (size, cause) = (job.settings.max_block, unproven_start(job, plan).unwrap_or_default());
            format!("no block of up to {size} bytes would save an operation or a byte{cause}")
        }
        Declined::NoRun => format!("no two of these stores fill {MIN_BYTES} bytes or more without a gap"),
    }
}

/// Why an aligned block cannot hold the first member.
fn unproven_start(job: &Job, plan: &Plan) -> Option<String> {
    let first = plan.proven.as_ref()?.start;
    let boundary = plan.alignment.oword_before(first)?;
    (job.settings.packing == Packing::Aligned && boundary < first).then(|| {
        format!(
            ". The first OWORD starts at {boundary}, and bytes {} are not proven to exist",
            show(&(boundary..first))
        )
    })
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
        Cause::Touches => {
            format!("it touches the bytes of a {} that would have to pass it", job.settings.noun())
        }
        Cause::MayNotReturn => "it may not return".into(),
        Cause::Distance => format!("at most {MAX_OBSTACLES} memory operations may lie between two members"),
    };
    let mut mention = job.cx.mention(job.f, inst);
    mention[..1].make_ascii_uppercase();
    format!("{mention} {effect}: {why}.")
}

/// The promise about an argument that would take away what cuts this group off from its neighbour.
fn cure(job: &Job, plan: &Plan, used: &Bytes) -> Option<String> {
    // A later group knows better which bytes would have to exist.
    let after = plan.group.ended_at.filter(|barrier| !matches!(barrier.cause, Cause::MayNotReturn));
    let (Barrier { inst, cause }, first) = (plan.group.began_at.or(after)?, &plan.group.members[0]);
    let address = job.addresses.of(first.pointer)?;
    let Root::Local(Value::Param(param)) = address.sum.root else { return None };
    let (name, attributes) = (&job.f.param(param).name, &job.f.param(param).attributes);
    let is_derived = |operand: Value| {
        job.f.type_of(operand).is_pointer()
            && job.addresses.of(operand).is_some_and(|other| other.sum.root == address.sum.root)
    };
    match cause {
        Cause::External | Cause::MayTouch
            if !attributes.has("noalias") && !job.f[inst].op.operands().into_iter().any(is_derived) =>
        {
            let knob = if job.settings.reach == Reach::Ispc && matches!(cause, Cause::External) {
                " and `reach=extended`"
            } else {
                ""
            };
            Some(format!(
                "With `noalias` on `{name}` (`restrict` in C){knob}, other pointers would not count."
            ))
        }
        Cause::MayNotReturn
            if job.settings.direction == Direction::Load && address.is_direct && used.start >= 0 =>
        {
            Some(format!(
                "With `dereferenceable({})` on `{name}` (`[static N]` in C), these bytes could be read before it.",
                used.end
            ))
        }
        _ => None,
    }
}
