//! What a rewrite has changed, as far as can be seen without running anything.

use crate::ir::{Attributes, Flags, Function, Global, GlobalKind, Inst, Module, Op, Symbol};
use crate::text::print;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

pub type Sides<'a> = [(&'a Module, &'a Function); 2];

/// Whether the function reads the same on both sides, as do the variables and types that it uses.
pub fn is_unchanged([(old_module, old), (new_module, new)]: Sides) -> bool {
    let text = |module: &Module, f: &Function| {
        let meaning = |inst: Inst| {
            let attributes = f[inst].op.as_call().map(|call| words(module, &call.attributes));
            let metadata =
                f[inst].metadata.iter().filter(|attachment| PROMISING_METADATA.contains(&attachment.kind()));
            let metadata = metadata.map(|attachment| {
                (
                    attachment.kind().to_owned(),
                    attachment.node().and_then(|node| module.metadata(node)).cloned(),
                )
            });
            (
                f.block_name(f.block_of(inst)).clone(),
                print::instruction(f, inst),
                attributes,
                metadata.collect_vec(),
            )
        };
        f.all_insts().map(meaning).collect_vec()
    };
    let structs = &new_module.declarations().structs;
    old.all_insts().count() == new.all_insts().count()
        && has_same_signature([(old_module, old), (new_module, new)])
        && old.signature().params == new.signature().params
        && old_module.data_layout() == new_module.data_layout()
        && text(old_module, old) == text(new_module, new)
        && old_module
            .declarations()
            .structs
            .iter()
            .all(|(name, old)| structs.get(name).is_none_or(|new| old.body == new.body))
        && have_same_variables(old_module, new_module, named_globals(old))
}

const PROMISING_METADATA: [&str; 6] =
    ["range", "nonnull", "noundef", "align", "dereferenceable", "dereferenceable_or_null"];

fn have_same_variables(old: &Module, new: &Module, mut pending: Vec<Symbol>) -> bool {
    let mut seen: FxHashSet<Symbol> = pending.iter().cloned().collect();
    while let Some(name) = pending.pop() {
        let [before, after] = [old, new].map(|module| module.global(name.as_str()));
        let traits = |global: Option<&Global>| {
            global?.as_variable().map(|it| (it.is_constant, it.ty, it.attributes.number("align")))
        };
        let initializer = before.and_then(Global::constant);
        if initializer != after.and_then(Global::constant) || traits(before) != traits(after) {
            return false;
        }
        if let Some(constant) = initializer {
            constant.for_each_global(&mut |inner| {
                pending.extend(seen.insert(inner.clone()).then(|| inner.clone()))
            });
        }
    }
    true
}

fn words(module: &Module, attributes: &Attributes) -> FxHashSet<String> {
    module.expand(attributes).map(|attribute| attribute.as_str().to_owned()).collect()
}

/// Whether the two have the same attributes, wherever those stand.
pub fn has_same_signature(sides: Sides) -> bool {
    let attributes = sides.map(|(module, f)| {
        let signature = f.signature();
        let lists = [&signature.prefix, &signature.attributes]
            .into_iter()
            .chain(signature.params.iter().map(|param| &param.attributes));
        (signature.result, lists.map(|list| words(module, list)).collect_vec())
    });
    attributes[0].0.matches(attributes[1].0) && attributes[0].1 == attributes[1].1
}

pub fn is_internal(global: &Global) -> bool {
    let prefix = match &global.kind {
        GlobalKind::Function { signature, .. } => &signature.prefix,
        GlobalKind::Variable(variable) => &variable.prefix,
        GlobalKind::Alias { .. } => return false,
    };
    prefix.has("internal") || prefix.has("private")
}

/// The globals that `f` names, or once named.
pub fn named_globals(f: &Function) -> Vec<Symbol> {
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    for (_, constant) in f.constants() {
        constant.for_each_global(&mut |name| names.extend(seen.insert(name.clone()).then(|| name.clone())));
    }
    names
}

/// The instructions of `new` that `old` lacks, in text order.
pub fn changed_insts(old: &Function, new: &Function, shares_ids: bool) -> Vec<Inst> {
    let runs = |inst: &Inst| !new.direct_call(*inst).is_some_and(|(name, _)| name.starts_with("llvm.dbg."));
    let insts = new.all_insts().filter(|&inst| new[inst].op != Op::Unreachable).filter(runs);
    if shares_ids {
        return insts.filter(|&inst| !(old.contains(inst) && old[inst] == new[inst])).collect();
    }
    let known: FxHashSet<String> = old.all_insts().map(|inst| print::instruction(old, inst)).collect();
    insts.filter(|&inst| !known.contains(&print::instruction(new, inst))).collect()
}

/// The changed instruction nearest to `start` among those that its operands are computed from.
pub fn nearest_change(f: &Function, start: Inst, changed: &[Inst]) -> Option<Inst> {
    let changed: FxHashSet<Inst> = changed.iter().copied().collect();
    let (mut seen, mut pending) = (FxHashSet::from_iter([start]), VecDeque::from([start]));
    let mut fallback = None;
    while let Some(inst) = pending.pop_front() {
        let sources = f[inst].op.operands().into_iter().filter_map(|operand| operand.as_inst()).collect_vec();
        // An instruction that only uses a changed one is itself changed, but is not the origin.
        if changed.contains(&inst) && !sources.iter().any(|source| changed.contains(source)) {
            return Some(inst);
        }
        fallback = fallback.or(Some(inst).filter(|inst| changed.contains(inst)));
        pending.extend(sources.into_iter().filter(|&source| seen.insert(source)));
    }
    fallback
}

/// Whether the rewrite of this one function cannot have used fast-math: it has no such arithmetic,
/// and has neither inlined nor folded a call that may have.
pub fn is_exact(old: &Function, new: &Function) -> bool {
    let relaxed = Flags::REASSOC | Flags::ARCP | Flags::AFN | Flags::CONTRACT;
    [old, new].iter().all(|f| f.all_insts().all(|inst| !f[inst].flags.intersects(relaxed)))
        && callees(old) == callees(new)
}

/// What `f` calls that may do floating-point arithmetic.
fn callees(f: &Function) -> Vec<&str> {
    let calls = f.all_insts().filter_map(|inst| Some((f.direct_call(inst)?.0, f[inst].ty)));
    calls
        .filter(|(name, ty)| !name.starts_with("llvm.") || ty.scalar().is_float())
        .map(|(name, _)| name)
        .collect()
}

/// The fast-math flags that the rewrite may have used to change a result.
///
/// Our own passes never regroup floating-point arithmetic. And multiplications and additions have
/// been fused, or taken apart, only if a fused operation, or a call that may hold one, has come or gone.
pub fn leeway(sides: Sides, shares_ids: bool) -> Flags {
    let mut leeway = Flags::NSZ;
    leeway.set(Flags::REASSOC | Flags::ARCP | Flags::AFN, !shares_ids);
    leeway.set(Flags::CONTRACT, !shares_ids && has_other_calls(sides));
    leeway
}

/// Whether the function, or one that it reaches, may call something else than it did.
fn has_other_calls([(old_module, old), (new_module, _)]: Sides) -> bool {
    const MAX_VISITED: usize = 32;
    let (mut reached, mut next) = (vec![old.name().clone()], 0);
    while let Some(name) = reached.get(next).cloned() {
        next += 1;
        let Some(old) = old_module.body(name.as_str()) else { continue };
        let calls = callees(&old);
        if new_module.body(name.as_str()).is_none_or(|new| callees(&new) != calls) {
            return true;
        }
        for callee in calls.into_iter().map(Symbol::new) {
            reached.extend((!reached.contains(&callee)).then_some(callee));
            if reached.len() > MAX_VISITED {
                return true;
            }
        }
    }
    false
}
