//! `packing=tight` and `packing=aligned`: the cover with the fewest operations, then the fewest bytes.
//!
//! Some best cover starts each block either at the first piece that is still uncovered, or where the
//! block before it cut a piece in two. That makes it a shortest path from left to right, through
//! at most 17 states for each piece.

use super::bytes::{ByteSet, Bytes, OWORD, length};
use super::job::{Job, Packing};
use super::layout::{Block, Declined, Layout, fit, pieces, safe_element};
use super::member::Member;
use super::plan::Plan;
use super::proof::Alignment;
use super::{Fit, span};
use crate::sort::sorted_by;
use itertools::Itertools;
use std::iter::successors;

/// A gather stays or goes with all its lanes at once, which a path cannot express. Up to this many
/// in a group, every choice of those that stay is tried.
const MAX_EXHAUSTIVE: usize = 6;

/// Compared in the order of the fields.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    operations: i64,
    bytes: i64,
    /// Among equals, a plain load is better than a block, and a block is better than a gather.
    awkwardness: i64,
}

impl std::ops::Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        Cost {
            operations: self.operations + other.operations,
            bytes: self.bytes + other.bytes,
            awkwardness: self.awkwardness + other.awkwardness,
        }
    }
}

/// At most an OWORD that must be covered, unless it can stay at a price.
struct Piece {
    bytes: Bytes,
    staying: Option<Cost>,
}

/// Where blocks may lie.
struct Ruler {
    proven: Bytes,
    max_block: i64,
    /// Present if blocks must start on an OWORD.
    alignment: Option<Alignment>,
}

type Cover = Vec<(Bytes, Fit)>;

pub fn lay_out(job: &Job, plan: &Plan, members: &[&Member]) -> Result<Layout, Declined> {
    let alignment = (job.settings.packing == Packing::Aligned).then_some(plan.alignment);
    if alignment.is_some_and(|alignment| alignment.modulus < OWORD) {
        return Err(Declined::NoBoundary);
    }
    let proven = plan.proven.clone().expect("members that take part are proven to exist");
    let ruler = Ruler { proven, max_block: job.settings.max_block, alignment };

    let (wide, narrow): (Vec<&Member>, Vec<&Member>) =
        members.iter().partition(|member| member.is_gather || length(&member.extent()) > OWORD);
    let covers = choices(&wide, ruler.max_block).into_iter().filter_map(|stays| {
        let mut fixed = Cost::default();
        let mut pieces = narrow
            .iter()
            .map(|member| Piece { bytes: member.extent(), staying: Some(staying(member)) })
            .collect_vec();
        for (member, stays) in wide.iter().zip(stays) {
            if stays {
                fixed = fixed + staying(member);
            } else {
                pieces.extend(member.pieces().map(|bytes| Piece { bytes, staying: None }));
            }
        }
        ruler.best_cover(pieces).map(|(cost, cover)| (cost + fixed, cover))
    });
    // Long gathers that overlap are few operations but many bytes, and must not lose to `span` on those.
    let most_bytes =
        if wide.is_empty() || alignment.is_some() { None } else { span::bytes_loaded(job, plan, members) };
    let affordable = covers.filter(|(cost, _)| most_bytes.is_none_or(|most| cost.bytes <= most));
    let best = affordable.min_by_key(|(cost, _)| *cost).map(|(_, cover)| cover);
    let cover = best.filter(|cover| !cover.is_empty()).ok_or(Declined::NoBetterCover)?;

    let ranges = cover.iter().map(|(bytes, _)| bytes.clone()).collect_vec();
    let covered: ByteSet = ranges.iter().cloned().collect();
    let supplied = members.iter().copied().filter(|member| member.is_within(&covered)).collect_vec();
    let element = safe_element(pieces(&supplied), &ranges);
    let blocks = cover.into_iter().map(|(bytes, fit)| Block::new(bytes, fit, element, plan.alignment));
    Ok(Layout::covering(blocks.collect(), members))
}

fn staying(member: &Member) -> Cost {
    Cost { operations: 1, bytes: member.byte_count(), awkwardness: if member.is_gather { 2 } else { 0 } }
}

/// The choices to try of which `wide` members stay.
fn choices(wide: &[&Member], max_block: i64) -> Vec<Vec<bool>> {
    if wide.len() <= MAX_EXHAUSTIVE {
        return (0..1 << wide.len())
            .map(|set| (0..wide.len()).map(|bit| set >> bit & 1 == 1).collect())
            .collect();
    }
    let wider_than = |bytes| wide.iter().map(|member| length(&member.extent()) > bytes).collect();
    [i64::MAX, 4 * max_block, max_block, 0].map(wider_than).into()
}

/// How far a partial cover has got. States are visited in this order, from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    offset: i64,
    /// The piece that starts at `offset` and is next to be decided. Without one, a block ends there.
    piece: Option<usize>,
}

/// The cheapest known way to a state.
#[derive(Clone, Copy, Default)]
struct Path {
    cost: Cost,
    /// Its last block, among all that were tried.
    last: Option<usize>,
}

impl Ruler {
    fn best_cover(&self, pieces: Vec<Piece>) -> Option<(Cost, Cover)> {
        let pieces = sorted_by(pieces, |piece| [piece.bytes.start]);
        let first_from = |offset: i64| pieces.partition_point(|piece| piece.bytes.start < offset);
        let before = |index: usize| State {
            offset: pieces.get(index).map_or(i64::MAX, |piece| piece.bytes.start),
            piece: Some(index),
        };

        let mut tried: Vec<((Bytes, Fit), Option<usize>)> = Vec::new();
        // From right to left. It reaches only one block ahead, so it stays short.
        let mut frontier = vec![(before(0), Path::default())];
        while let Some((state, path)) = frontier.pop() {
            let mut reach = |next: State, cost: Cost, last| {
                let path = Path { cost: path.cost + cost, last };
                match frontier.binary_search_by(|(known, _)| next.cmp(known)) {
                    Ok(at) if path.cost < frontier[at].1.cost => frontier[at].1 = path,
                    Ok(_) => {}
                    Err(at) => frontier.insert(at, (next, path)),
                }
            };
            let (undecided, next) = match state.piece {
                Some(index) if index == pieces.len() => {
                    let chain = successors(path.last, |&index| tried[index].1).collect_vec();
                    return Some((
                        path.cost,
                        chain.iter().rev().map(|&index| tried[index].0.clone()).collect(),
                    ));
                }
                Some(index) => (index..index + 1, index + 1),
                None => {
                    (first_from(state.offset - OWORD)..first_from(state.offset), first_from(state.offset))
                }
            };
            let undecided = pieces[undecided].iter().filter(|piece| piece.bytes.end > state.offset);

            // Either the undecided pieces stay as they are,
            if let Some(cost) =
                undecided.clone().try_fold(Cost::default(), |sum, piece| Some(sum + piece.staying?))
            {
                reach(before(next), cost, path.last);
            }
            // or a block goes on from here.
            for (bytes, fit) in self.blocks_from(state.offset).filter(|_| undecided.clone().next().is_some())
            {
                let cost = Cost { operations: 1, bytes: length(&bytes), awkwardness: 1 };
                reach(State { offset: bytes.end, piece: None }, cost, Some(tried.len()));
                tried.push(((bytes, fit), path.last));
            }
        }
        None
    }

    /// For each size, the block that holds the byte at `offset` and reaches furthest.
    fn blocks_from(&self, offset: i64) -> impl Iterator<Item = (Bytes, Fit)> {
        let boundary =
            |offset| self.alignment.map_or(Some(offset), |alignment| alignment.oword_before(offset));
        let start = boundary(offset).filter(|&start| start >= self.proven.start);
        let sizes = successors(Some(OWORD), |size| Some(size * 2)).take_while(|&size| size <= self.max_block);
        sizes.filter_map(move |size| {
            Some(fit(start?..start? + size, &self.proven, |slid| boundary(slid) == Some(slid)))
        })
    }
}
