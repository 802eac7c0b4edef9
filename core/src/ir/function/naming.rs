//! Unique names for new values and blocks.
//!
//! Whatever a pass makes gets a real name, and numbered values keep the numbers that they were
//! typed with. So a name means one thing in the input, the diff, the remarks and the pictures.
//! Only the final output is renumbered.

use super::{Block, Function, Inst};
use crate::ir::{Name, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Each name ever used, with the last suffix given to a namesake. Filled when first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Option<FxHashMap<Name, u32>>);

impl Function {
    pub fn name_of(&self, inst: Inst) -> &Name {
        &self.labels[inst].name
    }

    pub fn block_name(&self, block: Block) -> &Name {
        &self.blocks[block].name
    }

    /// Names `inst` after `hint`, adding a number if that is taken.
    pub fn set_name(&mut self, inst: Inst, hint: impl Into<Name>) {
        self.labels[inst].name = self.fresh_name(hint.into());
    }

    pub fn name_block(&mut self, block: Block, hint: impl Into<Name>) {
        self.blocks[block].name = self.fresh_name(hint.into());
    }

    /// Gives `heir` the name and comments of `old`, which must be deleted or renamed.
    pub fn take_name(&mut self, heir: Inst, old: Inst) {
        self.labels[heir].name = self.labels[old].name.clone();
        self.namesakes.insert(heir, *self.namesakes.get(&old).unwrap_or(&old));
    }

    /// Names each nameless result after its opcode. The pipeline calls this after every pass.
    pub fn name_new_values(&mut self) {
        let nameless = |&inst: &Inst| self.name_of(inst).is_empty() && self[inst].ty != Type::Void;
        for inst in self.all_insts().filter(nameless).collect_vec() {
            let hint = match self[inst].op.opcode() {
                "getelementptr" => "addr",
                "extractelement" => "lane",
                "insertelement" | "shufflevector" => "vec",
                "extractvalue" => "field",
                opcode => opcode,
            };
            self.set_name(inst, hint);
        }
    }

    fn fresh_name(&mut self, hint: Name) -> Name {
        let taken = self.names.0.get_or_insert_with(|| {
            let locals = self.labels.values().chain(self.blocks.values()).map(|label| &label.name);
            let params = self.signature.params.iter().map(|param| &param.name);
            locals.chain(params).map(|name| (name.clone(), 0)).collect()
        });
        // An empty suffix turns a number into a name.
        let stem = hint.with_suffix("");
        let mut name = stem.clone();
        while taken.contains_key(&name) {
            let suffix = taken.entry(stem.clone()).or_default();
            *suffix += 1;
            name = stem.with_suffix(&format!(".{suffix}"));
        }
        taken.insert(name.clone(), 0);
        name
    }
}
