//! Carrying values into and out of one sub-CFG.

use super::Piece;
use super::frame::{Frame, Home};
use super::item_loops::ItemLoops;
use super::redefined::Redefined;
use crate::analysis::kernel::{Quantity, Query};
use crate::ir::{CastOp, Cursor, Function, Inst, Op, Position, Value};
use crate::passes::subcfg::Plan;
use crate::passes::subcfg::storage::Storage;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// Gives the piece the values that it needs from before its barrier, and stores those that it
/// defines. Returns those that it both gets and defines.
pub fn connect(
    plan: &Plan,
    f: &mut Function,
    frame: &Frame,
    piece: &Piece,
    loops: &ItemLoops,
) -> Vec<Redefined> {
    let insts = piece.blocks().flat_map(|block| f.insts(block)).collect_vec();
    let local: FxHashSet<Inst> = insts.iter().copied().collect();
    let is_at_hand = |f: &Function, inst: Inst| {
        local.contains(&inst) || f.contains(inst) && f.block_of(inst) == frame.block
    };
    let mut reader =
        Reader { plan, frame, piece, loops, values: FxHashMap::default(), addresses: FxHashMap::default() };
    for &user in &insts {
        let mut op = f[user].op.clone();
        op.map_operands(|operand| match operand {
            Value::Inst(inst) if !is_at_hand(f, inst) => reader.read(f, inst),
            _ => operand,
        });
        f.edit(user, |data| data.op = op);
    }

    // Debug information must not cause reads, so it makes do with those that there are.
    for &inst in &insts {
        let mut records = f.debug_records(inst).to_vec();
        for record in &mut records {
            record.map_values(|value| match piece.copies.value(f.surviving(value).unwrap_or(value)) {
                Value::Inst(inst) if !is_at_hand(f, inst) => {
                    reader.known(inst).unwrap_or_else(|| f.poison(f[inst].ty))
                }
                at_hand => at_hand,
            });
        }
        f.set_debug_records(inst, records);
    }

    let (mut redefined, mut past_phis) = (Vec::new(), FxHashMap::default());
    let defined = piece.sub_cfg.blocks.iter().flat_map(|&block| plan.facts.f.insts(block));
    for kept in defined.filter_map(|inst| frame.kept.get(&inst)) {
        let definition = piece.inst(kept.inst);
        if kept.crosses.binary_search(&piece.number).is_ok() {
            redefined.push(Redefined { definition, read: reader.read(f, kept.inst), header: loops.header });
        }
        if let Some(&home) = frame.homes.get(&kept.inst) {
            let address = reader.address(f, kept.inst, home);
            let block = f.block_of(definition);
            let after = match f[definition].op {
                Op::Phi(_) => *past_phis.entry(block).or_insert_with(|| f.first_insertion_point(block)),
                _ => f.next(definition),
            };
            let position = Position::Before(after.expect("a block ends in a terminator"));
            Cursor::at(f, position).standing_for(&[kept.inst]).store(definition.into(), address, home.align);
        }
    }
    redefined
}

/// Makes, at the start of a piece, what a work-item had when it reached the piece's barrier.
struct Reader<'a> {
    plan: &'a Plan<'a>,
    frame: &'a Frame<'a>,
    piece: &'a Piece<'a>,
    loops: &'a ItemLoops,
    values: FxHashMap<Inst, Value>,
    addresses: FxHashMap<Inst, Value>,
}

impl Reader<'_> {
    fn known(&self, inst: Inst) -> Option<Value> {
        match self.plan.facts.supplied.get(&inst) {
            Some(&Query { quantity: Quantity::LocalId, axis }) => Some(self.loops.ids[axis].into()),
            Some(size) => Some(self.frame.sizes[size.axis]),
            None => self.values.get(&inst).copied(),
        }
    }

    fn read(&mut self, f: &mut Function, inst: Inst) -> Value {
        if let Some(value) = self.known(inst) {
            return value;
        }
        let (module, original) = (self.plan.facts.module, &self.plan.facts.f[inst]);
        let value = match self.frame.kept.get(&inst).map(|kept| &kept.storage) {
            Some(Storage::Slot | Storage::Array(_)) => {
                let home = self.frame.homes[&inst];
                let address = self.address(f, inst, home);
                // A slot is read before the loops: the first work-item may write the next round's value.
                let block = if home.is_per_item { self.loops.header } else { self.loops.start };
                Cursor::before_terminator(f, block).standing_for(&[inst]).load(
                    original.ty,
                    address,
                    home.align,
                )
            }
            Some(Storage::Recomputed(recipe)) => {
                recipe.steps.iter().for_each(|&step| self.recompute(f, step));
                return self.values[&inst];
            }
            Some(&Storage::Reused(array)) => {
                let Op::Alloca { ty, .. } = f[array].op else { unreachable!("a state array is an alloca") };
                let mut cursor = self.cursor(f, inst);
                let element = cursor.gep(module, ty, array.into(), &[self.loops.item]);
                match &original.op {
                    Op::Load { access, .. } => {
                        cursor.insert(Op::Load { ptr: element, access: access.clone() }, original.ty).into()
                    }
                    _ => element,
                }
            }
            // A widened alloca.
            None => {
                let copy = self.address(f, inst, self.frame.homes[&inst]);
                let same_space = f.type_of(copy).address_space() == original.ty.address_space();
                self.cursor(f, inst).cast(
                    if same_space { CastOp::Bitcast } else { CastOp::AddrSpaceCast },
                    copy,
                    original.ty,
                )
            }
        };
        self.remember(f, inst, value);
        value
    }

    /// The steps that `step` uses have been recomputed already.
    fn recompute(&mut self, f: &mut Function, step: Inst) {
        if self.known(step).is_none() {
            let mut data = self.plan.facts.f[step].clone();
            data.op.map_operands(|operand| operand.as_inst().map_or(operand, |inst| self.read(f, inst)));
            let copy = self.cursor(f, step).insert_data(data);
            self.remember(f, step, copy.into());
        }
    }

    /// Where this work-item keeps `inst`.
    fn address(&mut self, f: &mut Function, inst: Inst, home: Home) -> Value {
        if home.is_per_item && !self.addresses.contains_key(&inst) {
            let name = f.name_of(inst).with_suffix(&format!(".at.s{}", self.piece.number));
            let mut cursor = self.cursor(f, inst);
            let element = cursor.gep(self.plan.facts.module, home.element, home.address, &[self.loops.item]);
            self.addresses.insert(inst, cursor.named(element, name));
        }
        self.addresses.get(&inst).copied().unwrap_or(home.address)
    }

    fn remember(&mut self, f: &mut Function, inst: Inst, value: Value) {
        let name = f.name_of(inst).with_suffix(&format!(".in.s{}", self.piece.number));
        self.values.insert(inst, self.cursor(f, inst).named(value, name));
    }

    /// Where each work-item starts.
    fn cursor<'f>(&self, f: &'f mut Function, origin: Inst) -> Cursor<'f> {
        Cursor::before_terminator(f, self.loops.header).standing_for(&[origin])
    }
}
