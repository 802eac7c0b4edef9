//! `scalarize-vector-iv`: turns a loop counter that detours through a vector back into scalar
//! arithmetic, so that the loop's trips can be counted.
//!
//! `lanes` follows a lane backwards. `plan` holds the safe rules, which trace every lane read in a
//! loop, and `pattern` holds the one shape that the published pass matches.

mod lanes;
mod pattern;
mod picture;
mod plan;
mod rewrite;

pub use picture::{LaneCell, RowKind, ScalarLine, TracePicture, TraceRow};

use super::toolbox::dead::delete_unused;
use super::{Context, Picture, Remark};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::Loops;
use crate::ir::{Function, Inst, Op};
use crate::text::print::{instruction, operand};
use crate::wording::counted;
use itertools::Itertools;
use pattern::Pattern;
use plan::{Plan, plan};
use rewrite::Builder;

/// The most instructions that one function may gain.
const MAX_GROWTH: usize = 100_000;
const MAX_PICTURES: usize = 100;

pub(super) fn run(f: &mut Function, cx: &Context) {
    if !f.all_insts().any(|inst| is_extract(f, inst)) {
        return cx.summarize(|| "no lane is read".into());
    }
    let cfg = Cfg::new(f);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    // In this order, what is built for one extract is there for all that it dominates.
    let in_loops = dominators.preorder().iter().filter(|&&block| loops.innermost(block).is_some());
    let extracts = in_loops
        .flat_map(|&block| f.insts(block))
        .filter(|&inst| is_extract(f, inst) && f.is_used(inst))
        .collect_vec();
    if extracts.is_empty() {
        return cx.summarize(|| "no lane is read in a loop".into());
    }

    let mut rewriter = Rewriter { cx, builder: Builder::new(&dominators), done: Vec::new() };
    rewriter.match_patterns(f, &loops);
    let mut is_in_slots = false;
    for &extract in &extracts {
        if !f.is_used(extract) {
            continue;
        }
        match plan(f, &loops, extract) {
            Ok(plan) if cx.follows_upstream() => cx.remark(|| missed(f, &plan)),
            Ok(plan) => rewriter.apply(f, plan),
            Err(declined) => cx.remark(|| {
                let remark = declined.explain(f, cx, extract);
                is_in_slots |= remark.offer.is_some();
                remark
            }),
        }
    }
    if !cx.follows_upstream() {
        delete_unused(cx.module, f, rewriter.done.iter().map(|plan| plan.lane.vector));
    }
    cx.summarize(|| match rewriter.done.len() {
        0 if is_in_slots => "values are in stack slots".into(),
        0 if cx.follows_upstream() => "the pattern does not match".into(),
        0 => "no counter in a vector".into(),
        done => format!("{done} of {} made scalar", counted(extracts.len(), "lane")),
    });
}

struct Rewriter<'a> {
    cx: &'a Context<'a>,
    builder: Builder<'a>,
    done: Vec<Plan>,
}

impl Rewriter<'_> {
    /// The safe rules look for the pattern too, to name its defects and to follow it on poison.
    fn match_patterns(&mut self, f: &mut Function, loops: &Loops) {
        let cx = self.cx;
        let text_order = f.blocks().zip(0..).collect();
        for id in loops.innermost_first() {
            match Pattern::find(f, loops, id, &text_order) {
                Ok(pattern) => pattern.plan(f, cx).into_iter().for_each(|plan| self.apply(f, plan)),
                Err(mismatch) => {
                    let mut insts = loops.own_blocks(id).flat_map(|block| f.insts(block));
                    if cx.follows_upstream() && insts.any(|inst| is_extract(f, inst)) {
                        cx.remark(|| mismatch.explain());
                    }
                }
            }
        }
    }

    fn apply(&mut self, f: &mut Function, plan: Plan) {
        let cx = self.cx;
        if self.builder.size() > MAX_GROWTH {
            let text = || {
                format!("The pass has added {MAX_GROWTH} instructions to this function, which is its limit.")
            };
            return cx.remark(|| Remark::declined(plan.extract, text()));
        }
        let picture =
            (cx.is_explaining() && self.done.len() < MAX_PICTURES).then(|| TracePicture::new(f, &plan));
        let made = self.builder.apply(f, &plan, cx.follows_upstream());
        if let Some(picture) = picture {
            let scalar = made.iter().map(|&inst| ScalarLine { inst, text: instruction(f, inst) }).collect();
            cx.picture(|| Picture::Counter(TracePicture { scalar, ..picture }));
        }
        cx.remark(|| {
            let (index, vector) = (plan.lane.index, operand(f, plan.lane.vector));
            let text = format!("Lane {index} of `{vector}` becomes the scalar `{}`.", plan.scalar.formula(f));
            Remark::applied(plan.extract, text).related_to([plan.counter]).related_to(made)
        });
        self.done.push(plan);
    }
}

fn is_extract(f: &Function, inst: Inst) -> bool {
    matches!(f[inst].op, Op::ExtractElement { .. })
}

fn missed(f: &Function, plan: &Plan) -> Remark {
    let formula = plan.scalar.formula(f);
    let text = format!(
        "This lane holds `{formula}`, but the published pass rewrites at most one lane in a loop, and only in its pattern."
    );
    Remark::declined(plan.extract, text).with_code("one-extract-only").offering_knob("rules", "safe")
}
