//! `simplifycfg`: folds branches that have one outcome, deletes unreachable blocks, merges straight
//! lines and bypasses empty blocks, until none of that is left to do.

mod bypass;

use super::toolbox::dead::delete_unused;
use super::toolbox::edges::{Merge, branch_always, merge_straight_lines, remove_unreachable};
use super::toolbox::ssa::remove_trivial_phis;
use super::{Context, Remark};
use crate::ir::{Block, Function, Int, Op, Value};
use crate::text::print::typed_operand;
use itertools::Itertools;

/// Each round sweeps the whole function, and one folded branch can make the next one constant.
const MAX_ROUNDS: usize = 16;

pub fn run(f: &mut Function, cx: &Context) {
    let (revision, blocks) = (f.revision(), f.blocks().count());
    if (0..MAX_ROUNDS).all(|_| simplify(f, cx)) {
        cx.remark(|| {
            Remark::note(None, format!("Stopped after {MAX_ROUNDS} rounds. Another run may find more."))
        });
    }
    cx.summarize(|| match f.blocks().count() {
        _ if f.revision() == revision => "nothing to simplify".into(),
        left if left == blocks => "same blocks, simpler edges".into(),
        left => format!("{blocks} blocks → {left}"),
    });
}

/// One round. Says whether it changed anything.
fn simplify(f: &mut Function, cx: &Context) -> bool {
    let revision = f.revision();
    let conditions = fold_branches(f, cx);
    for (block, first) in remove_unreachable(f) {
        cx.remark(|| Remark::applied(first, format!("No path leads to `{}`.", f.block_name(block))));
    }
    delete_unused(cx.module, f, conditions);

    let phis = f.blocks().flat_map(|block| f.phis(block)).collect_vec();
    remove_trivial_phis(f, &phis);
    for phi in phis.into_iter().filter(|&phi| !f.contains(phi)) {
        cx.remark(|| {
            Remark::applied(phi, format!("`{}` has only one value to choose from.", f.name_of(phi)))
        });
    }

    for Merge { block, into, branch } in merge_straight_lines(f, |_| true) {
        cx.remark(|| {
            let (block, into) = (f.block_name(block), f.block_name(into));
            Remark::applied(
                branch,
                format!("`{block}` always follows `{into}` and nothing else, so they merge."),
            )
        });
    }
    bypass::empty_blocks(f, cx);
    f.revision() != revision
}

/// Returns the conditions that are no longer tested.
fn fold_branches(f: &mut Function, cx: &Context) -> Vec<Value> {
    let mut conditions = Vec::new();
    for block in f.blocks().collect_vec() {
        let Some((condition, target)) = only_outcome(f, block) else { continue };
        cx.remark(|| {
            let cause = match f.as_int(condition) {
                Some(_) => format!("The condition is `{}`, so this", typed_operand(f, condition)),
                None => "Whatever the condition is, this".into(),
            };
            Remark::applied(
                f.terminator(block),
                format!("{cause} always goes to `{}`.", f.block_name(target)),
            )
        });
        branch_always(f, block, target);
        conditions.push(condition);
    }
    conditions
}

/// The condition that `block` tests, and where it goes regardless.
fn only_outcome(f: &Function, block: Block) -> Option<(Value, Block)> {
    let (condition, chosen) = match &f[f.terminator(block)].op {
        &Op::CondBr { condition, if_true, if_false } => {
            (condition, f.as_int(condition).map(|flag| if flag.is_one() { if_true } else { if_false }))
        }
        Op::Switch { value, default, cases } => {
            let case =
                |key: &Int| cases.iter().find(|case| case.value == *key).map_or(*default, |case| case.target);
            (*value, f.as_int(*value).map(case))
        }
        _ => return None,
    };
    Some((condition, chosen.or_else(|| f.successors(block).into_iter().all_equal_value().ok())?))
}
