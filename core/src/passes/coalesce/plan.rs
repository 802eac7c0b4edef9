//! The plan for one group: its blocks, the fate of each member, and the sum that decides it.

use super::base::Base;
use super::bytes::{ByteSet, Bytes, encloses};
use super::group::Group;
use super::job::{Job, Packing};
use super::layout::{Block, Declined, Layout};
use super::member::Member;
use super::proof::{Alignment, proven_range};
use super::{Direction, cover, defects, runs, span};
use crate::analysis::address::Root;
use crate::ir::{Inst, Value};
use rustc_hash::FxHashSet;

pub struct Plan {
    pub group: Group,
    pub proven: Option<Bytes>,
    pub alignment: Alignment,
    /// One for each member.
    pub fates: Vec<Fate>,
    pub layout: Result<Layout, Declined>,
    pub threshold: i64,
    /// For a base that is a sum: a pointer to reach the blocks from, and its offset from the base.
    pub anchor: Option<(Root, i64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Replaced,
    /// Replaced, but not deleted: upstream's `stale-base`.
    Stale,
    /// No block is worth having for it.
    Alone,
    /// A gather that may not touch all of its lanes, of which some are not proven to exist.
    Unproven,
    OddSize,
}

impl Fate {
    pub fn is_replaced(self) -> bool {
        matches!(self, Fate::Replaced | Fate::Stale)
    }

    /// Whether the member was set aside before the blocks were laid out.
    pub fn is_left_out(self) -> bool {
        matches!(self, Fate::Unproven | Fate::OddSize)
    }
}

pub fn plan(job: &Job, group: Group) -> Plan {
    let (proven, alignment) = (proven_range(job, &group.members), Alignment::of(job, &group.members));
    let mut plan = Plan {
        fates: vec![Fate::Replaced; group.members.len()],
        group,
        proven,
        alignment,
        layout: Err(Declined::NoMemberLeft),
        threshold: job.settings.threshold,
        anchor: None,
    };
    plan.leave_out_odd_sizes(job);
    plan.leave_out_unproven(job);
    plan.layout = plan.lay_out(job);
    if job.settings.packing != Packing::Span {
        plan.leave_uncovered_alone();
    }
    plan.anchor = plan.find_anchor(job);
    plan
}

impl Plan {
    pub fn saving(&self) -> Option<i64> {
        self.layout.as_ref().ok().map(Layout::saving)
    }

    pub fn is_accepted(&self) -> bool {
        self.saving().is_some_and(|saving| saving >= self.threshold)
    }

    pub fn blocks(&self) -> &[Block] {
        self.layout.as_ref().map_or(&[], |layout| &layout.blocks)
    }

    pub fn members(&self) -> impl Iterator<Item = (&Member, Fate)> {
        self.group.members.iter().zip(self.fates.iter().copied())
    }

    /// The members that the blocks stand in for.
    pub fn replaced(&self) -> impl Iterator<Item = &Member> {
        self.members().filter(|(_, fate)| fate.is_replaced()).map(|(member, _)| member)
    }

    /// Whether all of `member`'s bytes are proven to exist.
    pub fn proves(&self, member: &Member) -> bool {
        self.proven.as_ref().is_some_and(|proven| encloses(proven, &member.extent()))
    }

    /// The member before which the blocks go.
    pub fn leader(&self, direction: Direction) -> Option<&Member> {
        match direction {
            Direction::Load => self.members().find(|(_, fate)| !fate.is_left_out()).map(|(member, _)| member),
            Direction::Store => self.group.members.last(),
        }
    }

    fn lay_out(&self, job: &Job) -> Result<Layout, Declined> {
        let members: Vec<&Member> = self.replaced().collect();
        let is_span = job.settings.packing == Packing::Span;
        match members[..] {
            [] => Err(Declined::NoMemberLeft),
            // Upstream turns even a lone `i128` into a block, but it never meets a lone vector.
            [only] if !only.is_gather && (!is_span || only.ty.is_vector()) => Err(Declined::Lone),
            _ => match job.settings.packing {
                Packing::Span => span::lay_out(job, self, &members),
                Packing::Tight | Packing::Aligned => cover::lay_out(job, self, &members),
                Packing::Runs => runs::lay_out(job, self, &members),
            },
        }
    }

    /// Upstream gets through a group with an odd size only if that is its one type.
    fn leave_out_odd_sizes(&mut self, job: &Job) {
        let members = &self.group.members;
        if members.iter().any(Member::has_odd_size) && !span::survives_odd_size(job, members) {
            for (member, fate) in
                members.iter().zip(&mut self.fates).filter(|(member, _)| member.has_odd_size())
            {
                job.mention(&defects::ODD_SIZE_CRASH, member.inst);
                *fate = Fate::OddSize;
            }
        }
    }

    fn leave_out_unproven(&mut self, job: &Job) {
        let members = &self.group.members;
        let strip = |member: &Member| job.addresses.strip(member.pointer).map(|(pointer, _)| pointer);
        // The blocks are reached through the first member's address, which must not be poison.
        let mut needs_anchor = matches!(self.group.base, Base::Sum(_));
        let certain = members.iter().filter(|member| member.certain_lanes().next().is_some());
        let sound: FxHashSet<Option<Value>> = certain.filter(|_| needs_anchor).map(strip).collect();
        for (index, member) in members.iter().enumerate() {
            let is_direct = || job.addresses.of(member.pointer).is_some_and(|address| address.is_direct);
            let can_lead = !needs_anchor || sound.contains(&strip(member)) || is_direct();
            if !(self.proves(member) && can_lead) && job.avoids(&defects::MASK_IGNORED, member.inst) {
                self.fates[index] = Fate::Unproven;
            } else {
                needs_anchor = false;
            }
        }
    }

    fn leave_uncovered_alone(&mut self) {
        let covered: ByteSet = self.blocks().iter().map(|block| block.bytes.clone()).collect();
        for (member, fate) in self.group.members.iter().zip(&mut self.fates) {
            if *fate == Fate::Replaced && !member.is_within(&covered) {
                *fate = Fate::Alone;
            }
        }
    }

    fn find_anchor(&self, job: &Job) -> Option<(Root, i64)> {
        let Base::Sum(sum) = &self.group.base else { return None };
        let leader = self.leader(job.settings.direction)?;
        if job.addresses.of(leader.pointer)?.is_direct {
            return Some((sum.root.clone(), 0));
        }
        let (pointer, offset) = job.addresses.strip(leader.pointer)?;
        Some((Root::Local(pointer), leader.offset.wrapping_sub(offset)))
    }
}

/// Upstream holds on to a base that an earlier group has replaced.
pub fn keep_stale_bases(job: &Job, plans: &mut [Plan]) {
    let mut bases = FxHashSet::<Inst>::default();
    for plan in plans.iter_mut().rev().filter(|plan| plan.is_accepted()) {
        for (member, fate) in plan.group.members.iter().zip(&mut plan.fates) {
            if *fate == Fate::Replaced
                && bases.contains(&member.inst)
                && !job.avoids(&defects::STALE_BASE, member.inst)
            {
                *fate = Fate::Stale;
            }
        }
        bases.extend(plan.group.base.root().and_then(Value::as_inst));
    }
}
