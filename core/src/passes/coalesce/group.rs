//! Collecting groups: the members of one base that can all move to one place.
//!
//! Loads are scanned forwards and meet at the first; stores are scanned backwards and meet at the
//! last. Obstacles are only noted in passing, and examined when a member wants to get past them.

use super::access::Access;
use super::barrier::{Barrier, Cause, Obstacle, Passage};
use super::base::{Base, Bases};
use super::bytes::{OWORD, encloses};
use super::job::Job;
use super::member::{Member, Refusal};
use super::proof::proven_range;
use super::{Direction, defects};
use crate::ir::Inst;
use crate::sort::sorted_by;
use rustc_hash::FxHashMap;
use std::iter::successors;

/// How many obstacles may lie between two neighbouring members.
pub const MAX_OBSTACLES: usize = 512;

#[derive(Clone)]
pub struct Group {
    pub base: Base,
    /// In program order.
    pub members: Vec<Member>,
    /// What cuts it off from the group of the same base that was scanned before it, and after it.
    pub began_at: Option<Barrier>,
    pub ended_at: Option<Barrier>,
}

#[derive(Default)]
pub struct Scan {
    /// In the order of their first members.
    pub groups: Vec<Group>,
    /// Only kept when somebody will read them.
    pub refusals: Vec<(Inst, Refusal)>,
}

/// A group that may still grow.
struct Open {
    group: Group,
    /// How many of the block's obstacles its last member was after.
    passed: usize,
    /// Bytes of the base that an obstacle touches, which no further member may.
    touched: FxHashMap<i64, Inst>,
    /// Calls that may not return, each with the number of members before it.
    exits: Vec<(usize, Inst)>,
}

pub fn scan(job: &Job) -> Scan {
    let (f, mut scan) = (job.f, Scan::default());
    for block in f.blocks() {
        let start = scan.groups.len();
        match job.settings.direction {
            Direction::Load => scan.scan_block(job, f.insts(block)),
            Direction::Store => {
                scan.scan_block(job, successors(f.last_inst(block), |&inst| f.previous(inst)));
                scan.groups[start..].iter_mut().for_each(|group| group.members.reverse());
            }
        }
        let in_order = sorted_by(scan.groups.drain(start..), |group| [f.rank(group.members[0].inst)]);
        scan.groups.extend(in_order);
    }
    scan
}

impl Scan {
    fn scan_block(&mut self, job: &Job, insts: impl Iterator<Item = Inst>) {
        let mut bases = Bases::new(job);
        let (mut open, mut index_of) = (Vec::new(), FxHashMap::<Base, usize>::default());
        let mut obstacles = Vec::new();
        for inst in insts {
            let access = Access::of(job.module, job.f, inst, job.settings.direction);
            let member = match access.map(|access| Member::recognise(job, &mut bases, inst, &access)) {
                Some(Err(refusal)) if job.cx.is_explaining() => {
                    self.refusals.push((inst, refusal));
                    None
                }
                outcome => outcome.and_then(Result::ok),
            };
            // A store that is a member is still in the way of other bases.
            let is_harmless =
                open.is_empty() || member.is_some() && job.settings.direction == Direction::Load;
            let before = obstacles.len();
            if !is_harmless {
                obstacles.extend(Obstacle::of(job, inst));
            }
            let Some((base, member)) = member else { continue };
            let index = *index_of.entry(base).or_insert_with_key(|base| {
                open.push(Open::new(base.clone(), None, before));
                open.len() - 1
            });
            let current = &mut open[index];
            if let Err(barrier) = current.admit(job, &member, &obstacles[current.passed..before]) {
                let next = Open::new(current.group.base.clone(), Some(barrier), before);
                current.group.ended_at = Some(barrier);
                std::mem::replace(current, next).close(job, &mut self.groups);
            }
            current.group.members.push(member);
            current.passed = obstacles.len();
        }
        open.into_iter().for_each(|open| open.close(job, &mut self.groups));
    }
}

impl Open {
    fn new(base: Base, began_at: Option<Barrier>, passed: usize) -> Open {
        let group = Group { base, members: Vec::new(), began_at, ended_at: None };
        Open { group, passed, touched: FxHashMap::default(), exits: Vec::new() }
    }

    /// Whether `member` can get past the `obstacles` since the last member, and those before it.
    fn admit(&mut self, job: &Job, member: &Member, obstacles: &[Obstacle]) -> Result<(), Barrier> {
        let mut exit = None;
        for (count, obstacle) in obstacles.iter().enumerate() {
            let inst = obstacle.inst;
            match obstacle.passage(job, &self.group.base, member) {
                Passage::Barred(cause) => return Err(Barrier { inst, cause }),
                _ if count == MAX_OBSTACLES => return Err(Barrier { inst, cause: Cause::Distance }),
                Passage::Around(bytes) => self.touched.extend(bytes.map(|byte| (byte, inst))),
                Passage::Speculative => exit = exit.or(Some(inst)),
                Passage::Free => {}
            }
        }
        if let Some(&inst) = member.pieces().flatten().find_map(|byte| self.touched.get(&byte)) {
            return Err(Barrier { inst, cause: Cause::Touches });
        }
        self.exits.extend(exit.map(|call| (self.group.members.len(), call)));
        Ok(())
    }

    /// Cuts the group at each call that may not return, unless the bytes read after it are proven
    /// to exist by what comes before it.
    fn close(self, job: &Job, groups: &mut Vec<Group>) {
        let mut group = self.group;
        let tails = self.exits.iter().rev().map(|&(count, call)| (call, group.members.split_off(count)));
        let tails: Vec<_> = tails.collect();
        let mut proven = None;
        for (call, mut members) in tails.into_iter().rev() {
            let range = proven.get_or_insert_with(|| proven_range(job, &group.members));
            if members
                .iter()
                .all(|member| range.as_ref().is_some_and(|range| encloses(range, &member.extent())))
            {
                members.iter_mut().for_each(|member| member.is_reached = false);
            } else if job.avoids(&defects::HOIST_OVER_EXIT, members[0].inst) {
                let barrier = Some(Barrier { inst: call, cause: Cause::MayNotReturn });
                let ended_at = std::mem::replace(&mut group.ended_at, barrier);
                let next = Group { base: group.base.clone(), members, began_at: barrier, ended_at };
                groups.push(std::mem::replace(&mut group, next));
                proven = None;
                continue;
            }
            group.members.extend(members);
        }
        groups.push(group);
    }
}

impl Group {
    /// Whether it is one scalar that no packing would touch.
    pub fn is_trivial(&self) -> bool {
        matches!(&self.members[..], [only] if !only.is_gather && only.lane_bytes <= OWORD / 2)
    }
}
