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
                match declared_slot(record).filter(|alloca| allocas.contains(alloca)) {
                    Some(alloca) => {
                        uses_calls |= mentions(record, "@llvm.dbg.declare(");
                        found.entry(alloca).or_default().push(respelled(record));
                    }
                    None => kept.push(record.clone()),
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

/// Where `record` declares a variable to be. With an expression, it would be somewhere near there.
fn declared_slot(record: &DebugRecord) -> Option<Inst> {
    let address =
        record.0.iter().find_map(|part| if let DebugPart::Value(value) = part { Some(value) } else { None });
    address?.as_inst().filter(|_| mentions(record, "declare(") && mentions(record, "!DIExpression()"))
}

fn mentions(record: &DebugRecord, words: &str) -> bool {
    record.0.iter().any(|part| matches!(part, DebugPart::Text(text) if text.contains(words)))
}

fn respelled(declaration: &DebugRecord) -> DebugRecord {
    let respell = |part: &DebugPart| match part {
        DebugPart::Text(text) => DebugPart::Text(text.replace("declare(", "value(").into()),
        DebugPart::Value(_) => part.clone(),
    };
    DebugRecord(declaration.0.iter().map(respell).collect())
}
