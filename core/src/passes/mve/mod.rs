//! `mve-gather-scatter`: lowers masked gathers and scatters to the addressing forms of Arm's MVE,
//! as LLVM's MVEGatherScatterLowering does.
//!
//! First each address is prepared: `merge` joins a chain of `getelementptr`s, and `push` folds
//! offset arithmetic into the loop's counter. Then `plan` picks the best form for each access,
//! `explain` says why, and `rewrite` calls the intrinsic. Several decisions count uses, so the
//! order of these steps, with the simplifying between them, is part of the pass's meaning.

mod address;
mod counter;
mod defects;
mod depict;
mod explain;
mod merge;
mod picture;
mod plan;
mod push;
mod refusal;
mod rewrite;
mod sweeper;

pub(crate) use address::scalar_root;
pub use picture::{AccessPicture, Form, Lane, Moved, Refused, Round};

use super::toolbox::dead::delete_unused;
use super::toolbox::simplify::simplify;
use super::{Context, Remark};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::Loops;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{Function, Inst, Module};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use sweeper::Sweeper;

/// The width of an MVE register.
const REGISTER_BITS: u32 = 128;

/// The pass never changes the control flow, so this holds throughout.
struct Flow {
    dominators: Dominators,
    loops: Loops,
}

/// An access whose address has been prepared, with what that moved out of its loop.
struct Prepared {
    inst: Inst,
    is_scatter: bool,
    moved: Vec<Moved>,
}

pub(super) fn run(f: &mut Function, cx: &Context) {
    let accesses = accesses(cx.module, f);
    if accesses.is_empty() {
        return cx.summarize(|| "no gather or scatter".into());
    }
    if let Some(problem) = target_problem(cx.module, f, &accesses)
        && cx.avoids(&defects::FOREIGN_TARGET, accesses[0].inst)
    {
        accesses.iter().for_each(|access| cx.remark(|| Remark::declined(access.inst, &problem)));
        return cx.summarize(|| "not an MVE target".into());
    }
    let cfg = Cfg::new(f);
    let dominators = Dominators::new(&cfg);
    let flow = Flow { loops: Loops::new(&cfg, &dominators), dominators };

    let (prepared, superseded) = prepare(f, cx, &flow);
    let (scatters, gathers): (Vec<_>, Vec<_>) = prepared.into_iter().partition(|access| access.is_scatter);
    let lowered = lower(f, cx, &flow, gathers.into_iter().chain(scatters).collect());
    delete_unused(cx.module, f, superseded);

    for access in accesses.iter().filter(|access| !f.contains(access.inst) && !lowered.contains(&access.inst))
    {
        cx.remark(|| {
            Remark::applied(access.inst, "This gather was simplified away: no lane that it reads is used.")
        });
    }
    cx.summarize(|| format!("{} of {} lowered", lowered.len(), accesses.len()));
}

/// A gather or scatter on a vector of fixed length.
fn access_at(module: &Module, f: &Function, inst: Inst) -> Option<MaskedAccess> {
    MaskedAccess::of(module, f, inst).filter(|access| access.is_scattered(f))
}

fn accesses(module: &Module, f: &Function) -> Vec<MaskedAccess> {
    // Few functions have any, and their constants are quicker to read than their instructions.
    let mut callees = f.constants().filter_map(|(_, constant)| constant.as_global());
    if !callees.any(|callee| callee.as_str().starts_with("llvm.masked.")) {
        return Vec::new();
    }
    f.all_insts().filter_map(|inst| access_at(module, f, inst)).collect()
}

/// Why MVE code would mean nothing in this module.
fn target_problem(module: &Module, f: &Function, accesses: &[MaskedAccess]) -> Option<String> {
    const ADVICE: &str = "Its lines are `target datalayout = \"e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64\"` \
                          and `target triple = \"thumbv8.1m.main-none-none-eabi\"`.";
    let layout = module.data_layout();
    let is_arm = |triple: &str| {
        triple.starts_with("thumb") || triple.starts_with("arm") && !triple.starts_with("arm64")
    };
    let spaces = accesses.iter().filter_map(|access| f.type_of(access.address).address_space());
    let mut widths = spaces.flat_map(|space| [layout.pointer_bits(space), layout.index_bits(space)]);
    let problem = match module.triple().filter(|triple| !triple.is_empty()) {
        Some(triple) if !is_arm(triple) => format!("This module is for `{triple}`"),
        _ if !layout.is_known => "This module names no target, so its pointers have 64 bits".into(),
        _ => format!("Addresses here have {} bits", widths.find(|&bits| bits != 32)?),
    };
    Some(format!("{problem}, and MVE needs a 32-bit Arm target. {ADVICE}"))
}

/// Returns the accesses in text order, and the addresses that merged ones have replaced.
fn prepare(f: &mut Function, cx: &Context, flow: &Flow) -> (Vec<Prepared>, Vec<Inst>) {
    let (mut prepared, mut superseded) = (Vec::new(), Vec::new());
    for block in f.blocks().collect_vec() {
        let insts = f.insts(block).collect_vec();
        simplify(cx.module, f, insts);
        for access in f.insts(block).filter_map(|inst| access_at(cx.module, f, inst)).collect_vec() {
            superseded.extend(merge::merge_geps(f, cx, access.inst));
            let moved = push::push_out(f, cx, flow, access.inst);
            prepared.push(Prepared { inst: access.inst, is_scatter: access.is_write(), moved });
        }
    }
    (prepared, superseded)
}

/// Returns the accesses that became intrinsics.
fn lower(f: &mut Function, cx: &Context, flow: &Flow, prepared: Vec<Prepared>) -> FxHashSet<Inst> {
    let (mut lowered, mut sweeper) = (FxHashSet::default(), Sweeper::default());
    for Prepared { inst, moved, .. } in prepared {
        if !f.contains(inst) {
            cx.avoids(&defects::DEAD_GATHER, inst);
            continue;
        }
        let Some(access) = access_at(cx.module, f, inst) else { continue };
        explain::stack_slot(f, cx, &access);
        let plan = match plan::plan(f, cx, flow, access) {
            Ok(plan) => plan,
            Err(stays) => {
                cx.remark(|| explain::declined(f, &access, &stays));
                continue;
            }
        };
        let block = f.block_of(inst);
        cx.remark(|| explain::applied(f, &plan));
        let picture = cx.is_explaining().then(|| depict::picture(f, flow, &plan, moved));
        let (call, touched) = rewrite::apply(f, cx, &plan);
        if let Some(picture) = picture {
            cx.picture(|| super::Picture::Lanes(AccessPicture { lowered: call, ..picture }));
        }
        lowered.insert(inst);
        sweeper.note(f, touched);
        sweeper.sweep(cx.module, f, block);
    }
    lowered
}
