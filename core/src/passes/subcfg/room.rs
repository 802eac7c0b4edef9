//! How large inlining and the copying of shared blocks may make a kernel, in instructions.

use crate::analysis::kernel::{Kernel, Marking};
use crate::ir::{Function, Module};
use std::cell::OnceCell;

const FOR_ONE_KERNEL: usize = 1_000_000;
/// The kernels of a module get equal shares of this.
const FOR_THE_MODULE: usize = 4_000_000;

pub struct Room<'m> {
    module: &'m Module,
    /// What the kernel gets however small its share. Few need more, so the kernels are seldom counted.
    assured: usize,
    share: OnceCell<usize>,
}

impl<'m> Room<'m> {
    pub fn new(module: &'m Module, f: &Function, kernel: &Kernel) -> Room<'m> {
        let reached = f.inst_bound() + kernel.callees.iter().map(|callee| callee.inst_bound()).sum::<usize>();
        Room { module, assured: (2000 + 4 * reached).min(FOR_ONE_KERNEL), share: OnceCell::new() }
    }

    /// The limit, if `size` is past it.
    pub fn passed_by(&self, size: usize) -> Option<usize> {
        if size <= self.assured {
            return None;
        }
        let share = self.share.get_or_init(|| {
            let signatures = self.module.globals().filter_map(|global| global.as_signature());
            let kernels =
                signatures.filter(|signature| Marking::of(self.module, signature).is_some()).count();
            FOR_THE_MODULE / kernels.max(1)
        });
        Some((*share).clamp(self.assured, FOR_ONE_KERNEL)).filter(|&limit| size > limit)
    }
}
