//! Simplifying a block again after each access in it is lowered, without reading all of it each time.

use crate::ir::{Block, Function, Inst, Module};
use crate::passes::toolbox::simplify::simplify;
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Sweeper {
    /// For each block swept so far, what has changed in it since. Nothing else can get simpler.
    touched: FxHashMap<Block, Vec<Inst>>,
}

impl Sweeper {
    pub fn note(&mut self, f: &Function, insts: impl IntoIterator<Item = Inst>) {
        for inst in insts.into_iter().filter(|&inst| f.contains(inst)) {
            self.touched.entry(f.block_of(inst)).and_modify(|touched| touched.push(inst));
        }
    }

    pub fn sweep(&mut self, module: &Module, f: &mut Function, block: Block) {
        let insts = self.touched.insert(block, Vec::new()).unwrap_or_else(|| f.insts(block).collect_vec());
        for change in simplify(module, f, insts) {
            self.note(f, change.released(f));
        }
    }
}
