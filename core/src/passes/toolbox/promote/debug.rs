//! Keeping promoted variables visible to a debugger. A `dbg_declare` says that a variable lives at
//! an address. Once it does not, a `dbg_value` must say what it holds wherever that changes.

use super::{Phi, Slot};
use crate::ir::{DebugPart, DebugRecord, Function, Global, Inst, Signature, Type, Value};
use crate::passes::Context;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// For each slot, its declarations respelled as `dbg_value`.
pub struct Declarations(FxHashMap<Inst, Vec<DebugRecord>>);

impl Declarations {
    /// Takes the declarations of `slots` out of `f`.
    pub fn take(f: &mut Function, cx: &Context, slots: &[Slot]) -> Declarations {
        let allocas: FxHashSet<Inst> = slots.iter().map(|slot| slot.alloca).collect();
        let (mut found, mut uses_calls) = (FxHashMap::<Inst, Vec<_>>::default(), false);
        for inst in f.all_insts().filter(|&inst| !f.debug_records(inst).is_empty()).collect_vec() {
            let mut kept = Vec::new();
            for record in f.debug_records(inst) {
                match &record.0[..] {
                    // An expression that is not empty computes on the address.
                    [
                        DebugPart::Text(head),
                        slot @ DebugPart::Value(Value::Inst(alloca)),
                        DebugPart::Text(tail),
                    ] if allocas.contains(alloca)
                        && head.contains("declare(")
                        && tail.contains("!DIExpression()") =>
                    {
                        uses_calls |= head.contains("@llvm.dbg.declare(");
                        let head = DebugPart::Text(head.replace("declare(", "value(").into());
                        let parts = vec![head, slot.clone(), DebugPart::Text(tail.clone())];
                        found.entry(*alloca).or_default().push(DebugRecord(parts));
                    }
                    _ => kept.push(record.clone()),
                }
            }
            f.set_debug_records(inst, kept);
        }
        if uses_calls {
            cx.declare(Global::declaration(Signature::new(
                "llvm.dbg.value",
                Type::Void,
                &[Type::Metadata; 3],
            )));
        }
        Declarations(found)
    }

    /// Describes what `store` puts into `alloca`.
    pub fn describe_store(&self, f: &mut Function, alloca: Inst, store: Inst) {
        let added = self.records(alloca, super::stored_value(f, store));
        f.set_debug_records(store, f.debug_records(store).iter().cloned().chain(added).collect());
    }

    /// `phis` are grouped by their blocks.
    pub fn describe_phis(&self, f: &mut Function, phis: &[Phi]) {
        for phis in phis.chunk_by(|a, b| f.block_of(a.inst) == f.block_of(b.inst)).collect_vec() {
            if let Some(first) = f.first_insertion_point(f.block_of(phis[0].inst)) {
                let added = phis.iter().flat_map(|phi| self.records(phi.origin, phi.inst.into()));
                f.set_debug_records(first, added.chain(f.debug_records(first).iter().cloned()).collect());
            }
        }
    }

    fn records(&self, alloca: Inst, value: Value) -> impl Iterator<Item = DebugRecord> {
        self.0.get(&alloca).into_iter().flatten().cloned().update(move |record| record.map_values(|_| value))
    }
}
