//! From a plan to the data of its picture.

use super::bytes::{ByteSet, Bytes, hull, length};
use super::job::Job;
use super::member::Member;
use super::plan::{Fate, Plan};
use super::reason::reason;
use super::{BlockPicture, ByteCounts, Direction, GroupPicture, LanePicture, MemberPicture};
use crate::ir::{Function, Inst, Op};
use crate::text::print::operand;

/// What clang and LLVM call an address that is no field.
const STOCK_NAMES: [&str; 5] = ["arrayidx", "add.ptr", "incdec.ptr", "gep", "scevgep"];

pub fn picture(job: &Job, plan: &Plan) -> GroupPicture {
    let members = &plan.group.members;
    let supplied: ByteSet = plan.replaced().flat_map(Member::pieces).collect();
    let stays = |fate: Fate| plan.layout.is_err() || !fate.is_replaced();
    let staying: Vec<&Member> =
        plan.members().filter(|&(_, fate)| stays(fate)).map(|(member, _)| member).collect();
    let used = hull(members.iter().map(Member::extent)).expect("a group has a member");

    let member_picture = |(member, fate): (&Member, Fate)| MemberPicture {
        inst: member.inst,
        name: label(job, member),
        ty: member.ty.to_string(),
        lanes: (member.lanes.iter())
            .map(|lane| LanePicture {
                offset: lane.offset,
                bytes: member.lane_bytes as u32,
                is_certain: lane.is_certain,
            })
            .collect(),
        stays: stays(fate),
    };
    let blocks = plan.blocks().iter().enumerate().map(|(index, block)| BlockPicture {
        inst: None,
        name: format!("block {index}"),
        offset: block.bytes.start,
        bytes: length(&block.bytes) as u32,
        ty: block.ty(job.module).to_string(),
        align: block.align as u32,
        proven_align: plan.alignment.at(block.bytes.start) as u32,
        fit: block.fit,
        is_used: supplied.overlaps(&block.bytes),
    });
    GroupPicture {
        direction: job.settings.direction,
        base: plan.group.base.describe(job.f),
        base_align: plan.alignment.modulus as u32,
        base_residue: plan.alignment.residue as u32,
        rewritten: plan.is_accepted(),
        reason: reason(job, plan),
        members: plan.members().map(member_picture).collect(),
        blocks: blocks.collect(),
        used: (used.start, used.end),
        proven: plan.proven.as_ref().map(|proven| (proven.start, proven.end)),
        saving: plan.saving(),
        threshold: plan.threshold,
        planned_operations: (plan.blocks().len() + staying.len()) as u32,
        bytes: count_bytes(plan, &staying, &used),
    }
}

/// Compilers number their loads, but often name the address after the field: `*%mass`.
fn label(job: &Job, member: &Member) -> String {
    let is_named = |inst: &Inst| job.f.name_of(*inst).number().is_none();
    let value =
        member.data.filter(|_| job.settings.direction == Direction::Store).unwrap_or(member.inst.into());
    let says_something =
        |inst: &Inst| !STOCK_NAMES.iter().any(|stock| job.f.name_of(*inst).as_str().starts_with(stock));
    match member.pointer.as_inst().filter(is_named).filter(says_something) {
        Some(address) if value.as_inst().is_some_and(|inst| !is_named(&inst)) => {
            format!("*{}", job.f.name_of(address))
        }
        _ => operand(job.f, value),
    }
}

fn count_bytes(plan: &Plan, staying: &[&Member], used: &Bytes) -> ByteCounts {
    let members = &plan.group.members;
    let ranges = plan.blocks().iter().map(|block| block.bytes.clone());
    let in_blocks: ByteSet = ranges.clone().collect();
    let needed: ByteSet = members.iter().flat_map(Member::pieces).collect();
    let needed_in_blocks: i64 = in_blocks.runs().iter().map(|run| needed.count_within(run)).sum();
    let proven = plan.proven.as_ref().map_or(0, |proven| in_blocks.count_within(proven));
    ByteCounts {
        used: needed.count() as u32,
        gap: (in_blocks.count_within(used) - needed_in_blocks) as u32,
        over_read: (in_blocks.count() - in_blocks.count_within(used)) as u32,
        unproven: (in_blocks.count() - proven) as u32,
        moved_before: members.iter().map(Member::byte_count).sum::<i64>() as u32,
        moved_by_plan: ranges
            .map(|range| length(&range))
            .chain(staying.iter().map(|member| member.byte_count()))
            .sum::<i64>() as u32,
    }
}

/// Ties the blocks of `picture` to the instructions that were made for them.
pub fn link_blocks(f: &Function, picture: &mut GroupPicture, insts: &[Inst]) {
    for (block, &inst) in picture.blocks.iter_mut().zip(insts) {
        block.inst = Some(inst);
        let value = if let Op::Store { value, .. } = f[inst].op { value.as_inst() } else { Some(inst) };
        if let Some(value) = value {
            block.name = f.name_of(value).to_string();
        }
    }
}
