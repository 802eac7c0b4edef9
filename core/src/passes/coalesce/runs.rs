//! Blocks for stores: runs of bytes that are all written, since a store may not touch a gap.

use super::Fit;
use super::bytes::{ByteSet, Bytes, OWORD, length};
use super::job::Job;
use super::layout::{Block, Declined, Layout, pieces, safe_element};
use super::member::Member;
use super::plan::Plan;
use crate::sort::sorted_by;
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub const MIN_BYTES: i64 = 8;
/// Dropping a block can leave a scatter uncovered, and so cost other blocks a member. This bounds
/// the chain reaction; a block that outlasts it is only wasteful.
const MAX_ROUNDS: usize = 16;

pub fn lay_out(job: &Job, plan: &Plan, members: &[&Member]) -> Result<Layout, Declined> {
    let lanes = sorted_by(pieces(members), |(_, bytes)| [bytes.start]);
    let lanes_in = |block: &Bytes| {
        let from = |offset: i64| lanes.partition_point(|(_, bytes)| bytes.start < offset);
        let start = block.start;
        lanes[from(start - OWORD)..from(block.end)]
            .iter()
            .filter(move |(_, bytes)| bytes.end > start)
            .cloned()
    };

    let written: ByteSet = lanes.iter().map(|(_, bytes)| bytes.clone()).collect();
    let wholes = members
        .iter()
        .flat_map(|member| if member.is_gather { member.pieces().collect() } else { vec![member.extent()] });
    let inside: ByteSet = wholes.map(|bytes| bytes.start + 1..bytes.end).collect();
    let mut ranges =
        written.runs().iter().flat_map(|run| cut(run, &inside, job.settings.max_block)).collect_vec();
    ranges.retain(|range| length(range) >= MIN_BYTES);
    for _ in 0..MAX_ROUNDS {
        let (covered, count): (ByteSet, _) = (ranges.iter().cloned().collect(), ranges.len());
        let replaced: FxHashSet<_> =
            members.iter().filter(|member| member.is_within(&covered)).map(|member| member.inst).collect();
        ranges.retain(|range| {
            !lanes_in(range).map(|(member, _)| member.inst).filter(|inst| replaced.contains(inst)).all_equal()
        });
        if ranges.len() == count {
            break;
        }
    }

    let blocks = ranges.into_iter().map(|range| {
        let element = safe_element(lanes_in(&range), std::slice::from_ref(&range));
        // Pointers of one type can be stored as they are.
        let own = lanes_in(&range).map(|(member, _)| member.ty.scalar()).all_equal_value().ok();
        let own = own.filter(|&ty| job.module.store_size(ty) == job.module.store_size(element));
        Block::new(range, Fit::Whole, own.unwrap_or(element), plan.alignment)
    });
    let blocks = blocks.collect_vec();
    if blocks.is_empty() { Err(Declined::NoRun) } else { Ok(Layout::covering(blocks, members)) }
}

/// Cuts `run` into parts of at most `max_block` bytes, if possible not before a byte `inside` a value.
fn cut(run: &Bytes, inside: &ByteSet, max_block: i64) -> Vec<Bytes> {
    let is_edge = |&offset: &i64| !inside.overlaps(&(offset..offset + 1));
    let (mut parts, mut start) = (Vec::new(), run.start);
    while run.end - start > max_block {
        let last_edge = |limit: i64| (start + 1..=limit).rev().find(is_edge);
        let mut end = last_edge(start + max_block).unwrap_or(start + max_block);
        // Several values that are too short for a block of their own borrow from this one.
        if run.end - end < MIN_BYTES && (end + 1..run.end).any(|offset| is_edge(&offset)) {
            end = last_edge(run.end - MIN_BYTES).filter(|&end| end - start >= MIN_BYTES).unwrap_or(end);
        }
        parts.push(start..end);
        start = end;
    }
    parts.push(start..run.end);
    parts
}
