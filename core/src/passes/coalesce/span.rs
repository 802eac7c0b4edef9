//! `packing=span`, as ISPC has it: round the span up to a power of two, and load all of that.

use super::bytes::{ByteSet, Bytes, OWORD, hull, length};
use super::job::{Job, Reach, Settings};
use super::layout::{Block, Declined, Layout, fit, pieces, safe_element};
use super::member::Member;
use super::plan::Plan;
use super::{Fit, defects};
use crate::ir::Type;
use crate::passes::Defect;
use itertools::Itertools;

const MAX_SPAN: i64 = 1 << 31;
/// However low the threshold, a group gets at most this many blocks more than twice its lanes.
const SPARE_BLOCKS: i64 = 1024;

/// Says whether to take the safe way around a defect.
type Avoids<'a> = &'a dyn Fn(&'static Defect) -> bool;

/// `count` blocks of `size` bytes, end to end from `start`.
struct Grid {
    start: i64,
    span: i64,
    size: i64,
    count: i64,
}

impl Grid {
    fn new(members: &[&Member], max_block: i64) -> Grid {
        let offsets = pieces(members).map(|(_, bytes)| bytes.start);
        let (start, highest) = offsets.minmax().into_option().expect("a group has a member");
        let span = highest - start + widest(members).lane_bytes;
        let total = (span as u64).next_power_of_two() as i64;
        Grid { start, span, size: total.min(max_block), count: (total / max_block).max(1) }
    }

    fn blocks(&self) -> impl Iterator<Item = Bytes> {
        (0..self.count).map(|index| self.start + index * self.size).map(|start| start..start + self.size)
    }
}

pub fn lay_out(job: &Job, plan: &Plan, members: &[&Member]) -> Result<Layout, Declined> {
    let first = members[0].inst;
    let grid @ Grid { span, size, count, .. } = Grid::new(members, job.settings.max_block);
    if size < OWORD {
        return Err(Declined::TooShort { span });
    } else if span > MAX_SPAN {
        job.mention(&defects::SPAN_OVERFLOW, first);
        return Err(Declined::TooWide { span });
    } else if count > SPARE_BLOCKS + 2 * pieces(members).count() as i64 {
        return Err(Declined::TooManyBlocks { span, blocks: count });
    }
    let mut layout = Layout {
        blocks: Vec::new(),
        members: members.len() as i64,
        operations: count,
        rounded: Some(size * count),
    };
    // A plan that the threshold refuses is still drawn, but its defects harm nobody.
    let is_accepted = layout.saving() >= job.settings.threshold;
    let avoids = |defect: &'static Defect| {
        if is_accepted { job.avoids(defect, first) } else { !job.settings.imitates_upstream() }
    };

    let fitted = fit_grid(job, plan, members, &grid, &avoids);
    let element = choose_element(members, &fitted, &avoids);
    let widest = widest(members);
    let needs_bad_cast =
        |member: &Member| member.ty.scalar().is_pointer() && member.element() != widest.element();
    if let Some(member) = members.iter().find(|member| is_accepted && needs_bad_cast(member)) {
        job.mention(&defects::POINTER_CAST, member.inst);
    }
    if job.f.type_of(widest.pointer).address_space() != Some(0) {
        avoids(&defects::ADDRSPACE_DROPPED);
    }

    // An odd element leaves the end of each block unused, which upstream then forgets.
    let slack = if widest.has_odd_size() { size % widest.lane_bytes } else { 0 };
    for (index, (bytes, fit)) in (0..).zip(fitted) {
        let mut block = Block::new(bytes.start..bytes.end - slack, fit, element, plan.alignment);
        block.believed_start -= index * slack;
        let claimed = claimed_align(job, block.ty(job.module), bytes.start);
        let proven = plan.alignment.at(bytes.start);
        block.align = if claimed > proven && avoids(&defects::ALIGN_OVERCLAIM) { proven } else { claimed };
        layout.blocks.push(block);
    }
    Ok(layout)
}

/// Drops, slides or shrinks the blocks that pass the end of the proven range.
fn fit_grid(job: &Job, plan: &Plan, members: &[&Member], grid: &Grid, avoids: Avoids) -> Vec<(Bytes, Fit)> {
    let needed: ByteSet = pieces(members).map(|(_, bytes)| bytes).collect();
    let proven = hull(plan.proven.iter().chain(needed.runs()).cloned()).expect("a group has a member");
    let mut fitted = Vec::new();
    for bytes in grid.blocks() {
        let is_needed = needed.overlaps(&bytes);
        if bytes.end > proven.end && avoids(&defects::OVER_READ) {
            fitted.extend(is_needed.then(|| fit(bytes, &proven, |_| true)));
            continue;
        }
        // Such a block is harmless, so the safe rules load it too.
        if !is_needed && job.settings.imitates_upstream() {
            avoids(&defects::USELESS_BLOCKS);
        }
        fitted.push((bytes, Fit::Whole));
    }
    fitted
}

/// Upstream takes the widest member's type, wherever the others lie in it.
fn choose_element(members: &[&Member], fitted: &[(Bytes, Fit)], avoids: Avoids) -> Type {
    let (widest, blocks) = (widest(members), fitted.iter().map(|(bytes, _)| bytes.clone()).collect_vec());
    let is_element = |bytes: Bytes| {
        length(&bytes) == widest.lane_bytes && (bytes.start - blocks[0].start) % widest.lane_bytes == 0
    };
    let spreads_poison = !pieces(members).all(|(_, bytes)| is_element(bytes));
    if widest.has_odd_size() || spreads_poison && !avoids(&defects::POISON_SPREAD) {
        widest.element()
    } else {
        safe_element(pieces(members), &blocks)
    }
}

/// The bytes that this packing would load, if it would rewrite `members` at all.
pub fn bytes_loaded(job: &Job, plan: &Plan, members: &[&Member]) -> Option<i64> {
    // Beyond the published reach, no defect is imitated or remarked on.
    let settings = Settings { reach: Reach::Extended, ..job.settings };
    let layout = lay_out(&job.trying(settings), plan, members).ok()?;
    (layout.saving() >= settings.threshold)
        .then(|| layout.blocks.iter().map(|block| length(&block.bytes)).sum())
}

/// Whether upstream writes valid IR for `members`, among which is one of an odd size.
pub fn survives_odd_size(job: &Job, members: &[Member]) -> bool {
    let members = members.iter().collect_vec();
    let (grid, bytes) = (Grid::new(&members, job.settings.max_block), members[0].lane_bytes);
    members.iter().map(|member| member.ty.scalar()).all_equal()
        && (grid.size < OWORD || grid.span <= grid.count * (grid.size - grid.size % bytes))
}

/// The first of the members with the widest lanes.
fn widest<'a>(members: &[&'a Member]) -> &'a Member {
    members.iter().rev().max_by_key(|member| member.lane_bytes).expect("a group has a member")
}

/// Upstream trusts the base to suit the whole vector, or at any rate to start on an OWORD.
fn claimed_align(job: &Job, ty: Type, offset: i64) -> i64 {
    match offset {
        0 => job.module.abi_align(ty).map_or(1, |align| align as i64),
        _ => 1 << (offset | OWORD).trailing_zeros(),
    }
}
