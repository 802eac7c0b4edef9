//! Carrying out a plan.

use super::Direction;
use super::assemble::{self, Pick, reinterpret};
use super::base::Base;
use super::bytes::length;
use super::job::Settings;
use super::layout::Block;
use super::member::Member;
use super::plan::{Fate, Plan};
use crate::analysis::address::Root;
use crate::ir::{BinOp, CastOp, Cursor, Function, Inst, Module, Position, Type, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub struct Rewriter<'a> {
    module: &'a Module,
    settings: Settings,
    /// Blocks are numbered through the function.
    next_block: usize,
}

/// A pointer that is `offset` bytes from the base.
#[derive(Clone, Copy)]
struct Anchor {
    pointer: Value,
    offset: i64,
}

/// Values as vectors of some element, so that each is cast only once.
#[derive(Default)]
struct Views(FxHashMap<(Value, Type), Value>);

impl<'a> Rewriter<'a> {
    pub fn new(module: &'a Module, settings: Settings) -> Rewriter<'a> {
        Rewriter { module, settings, next_block: 0 }
    }

    /// Returns the load or store of each block.
    pub fn rewrite(&mut self, f: &mut Function, plan: &Plan) -> Vec<Inst> {
        let leader = plan.leader(self.settings.direction).expect("an accepted plan has members");
        let mut cursor = Cursor::before(f, leader.inst);
        let anchor = self.anchor(&mut cursor, plan);
        match self.settings.direction {
            Direction::Load => self.rewrite_loads(&mut cursor, plan, anchor, leader.inst),
            Direction::Store => self.rewrite_stores(&mut cursor, plan, anchor),
        }
    }

    fn rewrite_loads(&mut self, cursor: &mut Cursor, plan: &Plan, anchor: Anchor, leader: Inst) -> Vec<Inst> {
        let mut loads = Vec::new();
        for (block, members) in plan.blocks().iter().zip(members_by_block(plan)) {
            cursor.stand_for(if members.is_empty() { std::slice::from_ref(&leader) } else { &members });
            let name = self.name_block();
            let pointer = self.address(cursor, anchor, block, &name);
            let load = cursor.load(block.ty(self.module), pointer, block.align as u64);
            loads.push(cursor.named(load, name));
        }

        let mut views = Views::default();
        let mut values = Vec::new();
        for member in plan.replaced() {
            cursor.stand_for(&[member.inst]);
            values.push(self.extract(cursor, plan.blocks(), &loads, &mut views, member));
        }
        let replaced = plan.members().filter(|(_, fate)| fate.is_replaced());
        for ((member, fate), mut value) in replaced.zip(values) {
            if let Some((mask, other)) =
                member.mask.zip(member.data).filter(|_| !member.lanes.iter().all(|lane| lane.is_certain))
            {
                // These two may be computed after the first member.
                cursor.go_to(Position::Before(member.inst));
                cursor.stand_for(&[member.inst]);
                value = cursor.select(current(cursor.f, mask), value, current(cursor.f, other));
            }
            match fate {
                Fate::Stale => cursor.f.replace_uses(member.inst, value),
                _ => cursor.f.replace(member.inst, value),
            }
        }
        loads.into_iter().filter_map(Value::as_inst).collect()
    }

    /// The value of `member`, from the `loads` of `blocks`.
    fn extract(
        &self,
        cursor: &mut Cursor,
        blocks: &[Block],
        loads: &[Value],
        views: &mut Views,
        member: &Member,
    ) -> Value {
        let size = self.size(blocks[0].element);
        let is_whole = member
            .pieces()
            .all(|piece| (piece.start - blocks[0].believed_start) % size == 0 && length(&piece) % size == 0);
        // Only upstream's choice of element leaves a member inside one.
        let (element, size) = if is_whole { (blocks[0].element, size) } else { (Type::I8, 1) };

        let last_from = |offset: i64| blocks.partition_point(|block| block.believed_start <= offset) - 1;
        let home = last_from(member.extent().start);
        let home_end = blocks[home].believed_start + length(&blocks[home].bytes);
        let offsets = member.pieces().flat_map(|piece| piece.step_by(size as usize));
        let picks = offsets.map(|offset| {
            let index = if offset < home_end { home } else { last_from(offset) };
            let source = views.of(cursor, self.module, loads[index], element);
            Pick { source, lane: ((offset - blocks[index].believed_start) / size) as u32 }
        });
        let picks = picks.collect_vec();
        let value = match self.size(member.ty) / size {
            1 => assemble::scalar(cursor, picks[0]),
            count => assemble::vector(cursor, element, count as u32, &picks),
        };
        if cursor.f.type_of(value) != member.ty {
            cursor.named(value, cursor.f.name_of(member.inst).with_suffix(".raw"));
        }
        reinterpret(cursor, self.module, value, member.ty)
    }

    fn rewrite_stores(&mut self, cursor: &mut Cursor, plan: &Plan, anchor: Anchor) -> Vec<Inst> {
        // For each byte, the value that is written there last, and which byte of that value it gets.
        // Members that stay count too, so a block never undoes what one of them wrote.
        let mut latest = FxHashMap::default();
        for member in &plan.group.members {
            let value = current(cursor.f, member.data.expect("a store has a value"));
            for lane in &member.lanes {
                let within = i64::from(lane.index) * member.lane_bytes..;
                latest.extend(member.bytes_of(lane).zip(within.map(|byte| (value, byte))));
            }
        }

        let (mut views, mut stores) = (Views::default(), Vec::new());
        for (block, members) in plan.blocks().iter().zip(members_by_block(plan)) {
            cursor.stand_for(&members);
            let size = self.size(block.element);
            let picks = block.bytes.clone().step_by(size as usize).map(|offset| {
                let (value, byte) = latest[&offset];
                Pick {
                    source: views.of(cursor, self.module, value, block.element),
                    lane: (byte / size) as u32,
                }
            });
            let picks = picks.collect_vec();
            let name = self.name_block();
            let value = assemble::vector(cursor, block.element, picks.len() as u32, &picks);
            cursor.named(value, name.as_str());
            let pointer = self.address(cursor, anchor, block, &name);
            stores.push(cursor.store(value, pointer, block.align as u64));
        }
        plan.replaced().for_each(|member| cursor.f.remove(member.inst));
        stores
    }

    fn anchor(&self, cursor: &mut Cursor, plan: &Plan) -> Anchor {
        let (pointer, offset) = match (&plan.group.base, &plan.anchor) {
            (Base::Pointer(pointer), _) => (current(cursor.f, *pointer), 0),
            (Base::Shortened { source, pointer, indices }, _) => {
                let indices = indices.iter().map(|&index| current(cursor.f, index)).collect_vec();
                let base = cursor.gep(self.module, *source, current(cursor.f, *pointer), &indices);
                (cursor.named(base, "base"), 0)
            }
            (_, Some((Root::Local(pointer), offset))) => (current(cursor.f, *pointer), *offset),
            (_, Some((Root::Constant(global), offset))) => (cursor.f.constant(global.clone()), *offset),
            (Base::Sum(_), None) => unreachable!("the plan for a sum has an anchor"),
        };
        if !self.settings.imitates_upstream() {
            return Anchor { pointer, offset };
        }
        let integer =
            cursor.cast(CastOp::PtrToInt, pointer, Type::Int(self.module.data_layout().pointer_bits(0)));
        Anchor { pointer: cursor.named(integer, "base.int"), offset }
    }

    /// Upstream computes addresses as integers, which loses their address space.
    fn address(&self, cursor: &mut Cursor, anchor: Anchor, block: &Block, name: &str) -> Value {
        let (offset, ty) = (block.bytes.start.wrapping_sub(anchor.offset), cursor.f.type_of(anchor.pointer));
        let pointer = if ty.is_int() {
            let distance = cursor.f.int(ty, offset);
            let sum = cursor.binary(BinOp::Add, anchor.pointer, distance);
            cursor.named(sum, format!("{name}.int"));
            cursor.cast(CastOp::IntToPtr, sum, cursor.f.dialect().pointer_to(block.ty(self.module), 0))
        } else {
            let address = cursor.byte_offset(self.module, anchor.pointer, offset);
            cursor.pointer_cast(address, block.ty(self.module))
        };
        if pointer == anchor.pointer { pointer } else { cursor.named(pointer, format!("{name}.p")) }
    }

    fn name_block(&mut self) -> String {
        self.next_block += 1;
        let stem = if self.settings.direction == Direction::Load { "block" } else { "run" };
        format!("{stem}{}", self.next_block - 1)
    }

    fn size(&self, ty: Type) -> i64 {
        self.module.store_size(ty).expect("members and elements have sizes") as i64
    }
}

impl Views {
    /// `value` as a vector of `element`, or as one `element` if that is its size.
    fn of(&mut self, cursor: &mut Cursor, module: &Module, value: Value, element: Type) -> Value {
        let own = cursor.f.type_of(value);
        if own.scalar() == element {
            return value;
        }
        *self.0.entry((value, element)).or_insert_with(|| {
            let size = |ty| module.store_size(ty).expect("members and elements have sizes");
            let count = (size(own) / size(element)) as u32;
            reinterpret(
                cursor,
                module,
                value,
                if count == 1 { element } else { Type::vector(element, count) },
            )
        })
    }
}

/// What `value` has become. All groups are planned first, so an earlier one may have replaced it.
fn current(f: &Function, value: Value) -> Value {
    f.surviving(value).expect("a member that goes has a successor")
}

/// For each block, the replaced members that have bytes in it.
fn members_by_block(plan: &Plan) -> Vec<Vec<Inst>> {
    let blocks = plan.blocks();
    let mut lists = vec![Vec::new(); blocks.len()];
    for member in plan.replaced() {
        for piece in member.pieces() {
            let first = blocks.partition_point(|block| block.bytes.end <= piece.start);
            for index in (first..blocks.len()).take_while(|&index| blocks[index].bytes.start < piece.end) {
                if lists[index].last() != Some(&member.inst) {
                    lists[index].push(member.inst);
                }
            }
        }
    }
    lists
}
