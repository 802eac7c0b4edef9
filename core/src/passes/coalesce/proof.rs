//! What is certain about a group's base: which bytes exist, and how it is aligned.

use super::bytes::{Bytes, OWORD, hull};
use super::job::Job;
use super::member::Member;
use crate::analysis::address::Root;
use crate::analysis::effects::{Effects, Memory, only_accesses_operands};
use crate::ir::{Inst, Op};

/// No block can use more.
const MAX_ALIGN: u64 = 8 * OWORD as u64;

/// The base's address is `residue` modulo `modulus`, a power of two.
#[derive(Clone, Copy)]
pub struct Alignment {
    pub modulus: i64,
    pub residue: i64,
}

impl Alignment {
    pub fn of(job: &Job, members: &[Member]) -> Alignment {
        let first = &members[0];
        let declared = job.addresses.of(first.pointer).map(|address| {
            (job.addresses.alignment(&address.sum), first.offset.wrapping_sub(address.offset))
        });
        let promised =
            members.iter().filter_map(|member| Some((member.align, member.certain_lanes().next()?.offset)));
        let (align, offset) =
            declared.into_iter().chain(promised).max_by_key(|&(align, _)| align).unwrap_or((1, 0));
        let modulus = align.min(MAX_ALIGN) as i64;
        Alignment { modulus, residue: offset.wrapping_neg().rem_euclid(modulus) }
    }

    /// The alignment of the byte at `offset`.
    pub fn at(self, offset: i64) -> i64 {
        1 << ((self.residue + offset) | self.modulus).trailing_zeros()
    }

    /// The last OWORD boundary at or before `offset`, if boundaries are known at all.
    pub fn oword_before(self, offset: i64) -> Option<i64> {
        (self.modulus >= OWORD).then(|| offset - (self.residue + offset).rem_euclid(OWORD))
    }
}

/// The bytes that exist when the first of `members` runs. An object has no holes, so these are all
/// from the first to the last that is certainly accessed or declared.
pub fn proven_range(job: &Job, members: &[Member]) -> Option<Bytes> {
    let accessed =
        hull(members.iter().flat_map(|member| member.certain_lanes().map(|lane| member.bytes_of(lane))));
    let first = &members[0];
    let declared = job.addresses.of(first.pointer).filter(|address| address.is_direct).and_then(|address| {
        let root = &address.sum.root;
        let size = job.addresses.size(root).filter(|&size| size > 0)?.min(1 << 47) as i64;
        let start =
            first.offset.checked_sub(address.offset).filter(|start| start.unsigned_abs() < 1 << 47)?;
        (accessed.is_some() || is_alive(job, root, members)).then_some(start..start + size)
    });
    hull(accessed.into_iter().chain(declared))
}

/// Whether the object at `root` certainly lives while `members` run, though no access shows it.
fn is_alive(job: &Job, root: &Root, members: &[Member]) -> bool {
    let (f, last) = (job.f, members[members.len() - 1].inst);
    let Root::Local(root) = *root else { return true };
    let Some(free) = *job.first_free.get_or_init(|| f.all_insts().find(|&inst| may_free(job, inst))) else {
        return true;
    };
    // A stack object may also be waiting for its lifetime to start.
    let is_on_stack = matches!(f.op_of(root), Some(Op::Alloca { .. }));
    !is_on_stack && f.block_of(last) == f.entry() && (f.block_of(free) != f.entry() || f.precedes(last, free))
}

/// Whether `inst` may end the life of an object, or let another thread do so.
fn may_free(job: &Job, inst: Inst) -> bool {
    let writes = Effects::of(job.module, job.f, inst).writes;
    match job.f.direct_call(inst) {
        Some((name, _)) if name.starts_with("llvm.lifetime.") => true,
        Some((_, call)) if only_accesses_operands(job.f, call) => false,
        _ if job.f[inst].op.as_call().is_some() => writes.intersects(Memory::OPERANDS | Memory::OTHER),
        _ => writes.contains(Memory::OTHER),
    }
}
