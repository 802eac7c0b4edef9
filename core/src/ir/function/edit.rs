//! Changing a function. Every edit goes through here, which keeps use lists and the revision right.

use super::{Block, Function, Inst, InstData, Label, Value};
use crate::ir::{Constant, ConstantKind, DebugRecord, Name, Op, Signature, Span, Symbol, Type};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Inst),
    /// After everything in the block, even a terminator.
    End(Block),
}

impl Function {
    // Constants. Adding one to the pool is not a change.

    pub fn constant(&mut self, constant: Constant) -> Value {
        let entry = self.constant_ids.entry(constant);
        Value::Const(*entry.or_insert_with_key(|constant| self.constants.push(constant.clone())))
    }

    /// `value` in an integer type, or in every lane of a vector of integers.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(Constant::of(ty, value))
    }

    /// A value that nothing may rely on: `poison`, or `undef` for an LLVM that may lack it.
    pub fn poison(&mut self, ty: Type) -> Value {
        self.constant(self.dialect.poison(ty))
    }

    /// The address of a global that holds a `value_type`.
    pub fn global(&mut self, name: Symbol, value_type: Type, space: u32) -> Value {
        let ty = self.dialect.pointer_to(value_type, space);
        self.constant(Constant { ty, kind: ConstantKind::Global(name) })
    }

    // Instructions

    /// Makes an instruction that is in no block yet. Passes build through a `Cursor`.
    pub fn create(&mut self, data: InstData) -> Inst {
        self.uses.update(self.insts.next_key(), &[], &data.op.operands());
        self.insts.push(data)
    }

    /// Puts a new instruction at `position`, or moves a placed one there.
    pub fn move_to(&mut self, inst: Inst, position: Position) {
        if position == Position::Before(inst) {
            return;
        }
        self.revision += 1;
        if self.contains(inst) {
            self.unplace(inst);
        }
        match position {
            Position::Before(next) => self.layout.insert(inst, self.block_of(next), Some(next)),
            Position::End(block) => self.layout.insert(inst, block, None),
        }
    }

    /// Moves `first` and everything after it in its block, with their debug records.
    pub fn move_tail(&mut self, first: Inst, position: Position) {
        let tail = std::iter::successors(Some(first), |&inst| self.next(inst)).collect_vec();
        for inst in tail {
            let records = self.debug.remove(&inst);
            self.move_to(inst, position);
            self.debug.extend(records.map(|records| (inst, records)));
        }
    }

    /// Changes an instruction in place. It keeps its identity.
    pub fn edit<R>(&mut self, inst: Inst, change: impl FnOnce(&mut InstData) -> R) -> R {
        self.revision += 1;
        let old = self.insts[inst].op.operands();
        let result = change(&mut self.insts[inst]);
        self.uses.update(inst, &old, &self.insts[inst].op.operands());
        result
    }

    pub fn replace_operand(&mut self, user: Inst, old: Value, new: Value) {
        self.edit(user, |data| data.op.map_operands(|value| if value == old { new } else { value }));
    }

    /// Makes every user of `old` use `new`, which must not itself use `old`.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: Value) {
        let (old, mut last_user) = (old.into(), None);
        for (user, position) in self.uses.of(old).collect_vec() {
            // A phi may have thousands of inputs, which are then replaced one after another.
            if let Op::Phi(inputs) = &mut self.insts[user].op {
                inputs[position].value = new;
                self.uses.update_one(user, position, old, new);
                self.revision += 1;
            } else if last_user.replace(user) != Some(user) {
                self.replace_operand(user, old, new);
            }
        }
        self.successors.extend(old.as_inst().map(|inst| (inst, new)));
    }

    /// Hands the uses of `old` to `new` and deletes it. A nameless `new` inherits its name and comments.
    pub fn replace(&mut self, old: Inst, new: Value) {
        self.replace_uses(old, new);
        self.remove(old);
        if let Some(heir) = new.as_inst().filter(|&heir| self.name_of(heir).is_empty()) {
            self.take_name(heir, old);
        }
    }

    /// Deletes an instruction. Any users that it still has must be deleted or changed too.
    pub fn remove(&mut self, inst: Inst) {
        self.revision += 1;
        self.unplace(inst);
        self.uses.update(inst, &self.insts[inst].op.operands(), &[]);
    }

    /// Debug records describe a point in the program, so they stay when their instruction goes.
    fn unplace(&mut self, inst: Inst) {
        if let Some(next) = self.next(inst)
            && let Some(mut records) = self.debug.remove(&inst)
        {
            records.extend(self.debug.remove(&next).unwrap_or_default());
            self.debug.insert(next, records);
        }
        self.layout.remove(inst);
    }

    // Blocks

    /// Makes a nameless block that is not in the function yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(Label::default())
    }

    /// Puts a new block, or moves a placed one, before `next` or else last.
    pub fn move_block(&mut self, block: Block, next: Option<Block>) {
        self.revision += 1;
        if self.contains_block(block) {
            self.layout.remove_block(block);
        }
        self.layout.insert_block(block, next);
    }

    /// Adds an empty block before `next` or else last, named after `hint`.
    pub fn add_block(&mut self, hint: impl Into<Name>, next: Option<Block>) -> Block {
        let block = self.create_block();
        self.name_block(block, hint);
        self.move_block(block, next);
        block
    }

    /// Deletes a block with its instructions. Phis and branches that name it are the caller's job.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(last) = self.last_inst(block) {
            self.remove(last);
        }
        self.revision += 1;
        self.layout.remove_block(block);
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for phi in self.phis(block).collect_vec() {
            self.edit(phi, |data| data.op.map_blocks(|from| if from == old { new } else { from }));
        }
    }

    // Everything else

    pub fn edit_signature(&mut self, change: impl FnOnce(&mut Signature)) {
        self.revision += 1;
        change(Arc::make_mut(&mut self.signature));
    }

    pub fn set_debug_records(&mut self, inst: Inst, records: Vec<DebugRecord>) {
        if records.is_empty() {
            self.debug.remove(&inst);
        } else {
            self.debug.insert(inst, records);
        }
    }

    /// The instructions of the input that `insts` are, or stand for.
    pub fn input_behind(&self, insts: &[Inst]) -> Arc<[Inst]> {
        let behind = |inst| if self.span(inst).is_some() { vec![inst] } else { self.origins(inst).to_vec() };
        insts.iter().copied().flat_map(behind).unique().collect()
    }

    /// Records what a new instruction stands for. `origins` comes from [`Function::input_behind`].
    pub fn set_origins(&mut self, inst: Inst, origins: Arc<[Inst]>) {
        self.origins.insert(inst, origins);
    }

    /// For the reader: the name and place of an instruction as typed.
    pub(crate) fn set_label(&mut self, inst: Inst, name: Name, span: Span) {
        self.labels[inst] = Label { name, span: Some(span) };
    }

    pub(crate) fn set_block_label(&mut self, block: Block, name: Name, span: Option<Span>) {
        self.blocks[block] = Label { name, span };
    }

    pub(crate) fn mark_address_taken(&mut self, block: Block) {
        self.address_taken.insert(block);
    }
}
