//! ISPC's guess at whether a value comes from outside the function, and so from device memory.
//!
//! It decides which loads are candidates and what counts as a barrier. It is no alias analysis, and
//! the safe rules never rely on it for one.

use crate::ir::{Constant, ConstantKind, Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;

/// A value with more ancestors than this is taken for external.
const MAX_ANCESTORS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    External,
    /// From the function's own memory, or a global.
    Internal,
    /// No pointer has a part in it, so later walks need not look again.
    Arithmetic,
}

pub struct Origins<'a> {
    f: &'a Function,
    known: RefCell<FxHashMap<Inst, Origin>>,
}

impl<'a> Origins<'a> {
    pub fn new(f: &'a Function) -> Origins<'a> {
        Origins { f, known: RefCell::default() }
    }

    pub fn is_external(&self, value: Value) -> bool {
        match value {
            Value::Param(param) => self.f.param(param).ty.is_pointer(),
            Value::Const(id) => is_external_constant(&self.f[id]),
            Value::Inst(inst) if matches!(self.f[inst].op, Op::Alloca { .. }) => false,
            Value::Inst(inst) => {
                let origin = self.walk(inst);
                self.known.borrow_mut().insert(inst, origin);
                origin == Origin::External
            }
        }
    }

    fn walk(&self, start: Inst) -> Origin {
        let (known, mut seen) = (self.known.borrow(), FxHashSet::default());
        let mut pending: SmallVec<[Value; 8]> = smallvec![start.into()];
        let mut origin = Origin::Arithmetic;
        while let Some(value) = pending.pop() {
            let Value::Inst(inst) = value else {
                if self.is_external(value) {
                    return Origin::External;
                }
                continue;
            };
            let is_pointer = self.f[inst].ty.is_pointer();
            match known.get(&inst) {
                Some(&answer) if answer == Origin::External || seen.is_empty() => return answer,
                Some(Origin::Arithmetic) => continue,
                _ if is_pointer => origin = Origin::Internal,
                _ => {}
            }
            match seen.insert(inst) {
                // This is how upstream gets out of a loop's pointer phi.
                false if is_pointer => return Origin::External,
                false => continue,
                true if seen.len() > MAX_ANCESTORS => return Origin::External,
                true => {}
            }
            match &self.f[inst].op {
                Op::Gep { base, .. } => pending.push(*base),
                Op::Alloca { .. } => {}
                Op::Call(_) if is_pointer || self.reads_device_memory(inst) => return Origin::External,
                Op::Call(_) => {}
                Op::Invoke { .. } | Op::CallBr { .. } if is_pointer => return Origin::External,
                op => pending.extend(op.operands()),
            }
        }
        origin
    }

    fn reads_device_memory(&self, call: Inst) -> bool {
        let operation = self.f.direct_call(call).and_then(|(name, _)| name.strip_prefix("llvm.genx.svm."));
        operation.is_some_and(|name| name.starts_with("block.ld") || name.starts_with("gather"))
    }
}

fn is_external_constant(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Expr(expr) => expr.operands.iter().any(is_external_constant),
        ConstantKind::Global(_) | ConstantKind::InlineAsm(_) => false,
        _ => constant.ty.is_pointer(),
    }
}
