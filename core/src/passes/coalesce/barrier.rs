//! Whether a member may move past an instruction: a load upwards, or a store downwards.

use super::base::Base;
use super::bytes::Bytes;
use super::job::{Job, Reach};
use super::member::Member;
use super::{Direction, defects};
use crate::analysis::effects::{Effects, Memory};
use crate::ir::{Call, Inst, Op};

/// Larger accesses are not followed byte by byte.
const MAX_TRACKED_BYTES: u64 = 256;

/// An instruction that may stand in a member's way.
pub struct Obstacle {
    pub inst: Inst,
    effects: Effects,
}

/// What keeps two members of one base apart.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub inst: Inst,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub enum Cause {
    /// One of upstream's two barriers.
    External,
    Ordered,
    MayTouch,
    Touches,
    MayNotReturn,
    /// There were too many obstacles to examine.
    Distance,
}

pub enum Passage {
    Free,
    /// Only members that keep clear of these bytes of the base may pass.
    Around(Bytes),
    /// A load may pass if it is safe to run although the original would not have.
    Speculative,
    Barred(Cause),
}

impl Obstacle {
    pub fn of(job: &Job, inst: Inst) -> Option<Obstacle> {
        let effects = Effects::of(job.module, job.f, inst);
        let obstacle = Obstacle { inst, effects };
        let matters = !obstacle.conflicts(job).is_empty() || !effects.returns() || obstacle.orders(job);
        matters.then_some(obstacle)
    }

    pub fn passage(&self, job: &Job, base: &Base, member: &Member) -> Passage {
        let op = &job.f[self.inst].op;
        let is_load = job.settings.direction == Direction::Load;
        if job.settings.reach == Reach::Ispc && self.is_upstream_barrier(job) {
            return Passage::Barred(Cause::External);
        }
        let defect = match op {
            Op::Store { access, .. } if access.is_simple() => &defects::STORE_NO_BARRIER,
            Op::Call(_) | Op::VaArg(_) => &defects::CALL_NO_BARRIER,
            _ => &defects::ATOMIC_NO_BARRIER,
        };
        if self.orders(job) && job.avoids(defect, member.inst) {
            return Passage::Barred(Cause::Ordered);
        }
        if let Some(bytes) = self.bytes_from(job, base) {
            return Passage::Around(bytes);
        }
        let object = job.aliases.object(member.pointer);
        if job.aliases.may_touch(self.inst, self.conflicts(job), is_load, &object)
            && job.avoids(defect, member.inst)
        {
            return Passage::Barred(Cause::MayTouch);
        }
        match self.effects.returns() {
            true => Passage::Free,
            false if is_load => Passage::Speculative,
            false => Passage::Barred(Cause::MayNotReturn),
        }
    }

    fn is_upstream_barrier(&self, job: &Job) -> bool {
        match &job.f[self.inst].op {
            Op::Store { ptr, .. } => job.origins.is_external(*ptr),
            op @ Op::Call(_) if !self.effects.writes.is_empty() => {
                op.operands().into_iter().any(|operand| job.origins.is_external(operand))
            }
            _ => false,
        }
    }

    /// The memory in which it cannot trade places with a member.
    fn conflicts(&self, job: &Job) -> Memory {
        let Effects { reads, writes, is_ordered, .. } = self.effects;
        // A callee that writes only its arguments may still be taking or releasing a lock.
        let shared =
            if is_ordered && writes.contains(Memory::OPERANDS) { Memory::OTHER } else { Memory::empty() };
        shared | if job.settings.direction == Direction::Load { writes } else { reads | writes }
    }

    /// Whether nothing may pass it, whatever memory that touches.
    fn orders(&self, job: &Job) -> bool {
        match &job.f[self.inst].op {
            Op::Call(call) => !self.effects.writes.is_empty() && self.lets_others_run(job, call),
            _ => self.effects.is_ordered,
        }
    }

    /// During such a call, other work-items or other runs of this very code may use a local pointer.
    fn lets_others_run(&self, job: &Job, call: &Call) -> bool {
        let name = job.f.callee(call).map_or("", |callee| callee.as_str());
        self.effects.is_ordered
            && (self.effects.is_convergent
                || name.contains("barrier")
                || name.starts_with("llvm.coro.")
                || job
                    .module
                    .call_attributes(job.f, call)
                    .any(|attribute| attribute.as_str() == "returns_twice"))
    }

    /// The bytes that a load or store touches, if it has the same `base`.
    fn bytes_from(&self, job: &Job, base: &Base) -> Option<Bytes> {
        let Base::Sum(sum) = base else { return None };
        let (pointer, ty) = match job.f[self.inst].op {
            Op::Load { ptr, .. } => (ptr, job.f[self.inst].ty),
            Op::Store { ptr, value, .. } => (ptr, job.f.type_of(value)),
            _ => return None,
        };
        let size = job.module.store_size(ty).filter(|&size| size <= MAX_TRACKED_BYTES)?;
        let address = job.addresses.of(pointer).filter(|address| address.sum == *sum)?;
        Some(address.offset..address.offset.checked_add(size as i64)?)
    }
}
