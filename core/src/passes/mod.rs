//! The passes, and the one table that describes them.
//!
//! A pass plans, then rewrites. Its plan, or the reason why it has none, is plain data, from which
//! the rewrite, the remark and the picture all come. To add a pass, write a module and give it a
//! row in [`PASSES`]: its toggle, knobs, command-line syntax and link fields follow from that row.

mod context;
mod driver;
mod knob;
mod pipeline;
mod remark;

pub mod coalesce;
mod dce;
mod instsimplify;
mod loop_unroll;
mod mem2reg;
pub mod mve;
pub mod scalarize_iv;
mod simplifycfg;
pub mod subcfg;
pub mod switch;
mod toolbox;

pub use context::{Findings, Surroundings};
pub use knob::{Knob, Values};
pub use pipeline::{Pipeline, Step};
pub use remark::{Offer, Picture, Remark, RemarkKind};

use crate::ir::Function;
use context::{Context, Defect};

pub struct Pass {
    pub name: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    pub on_by_default: bool,
    pub knobs: &'static [Knob],
    run: fn(&mut Function, &Context),
}

const RULES: Knob = Knob::choice(
    "rules",
    &["safe", "upstream"],
    "safe never changes what a program means; upstream imitates the published pass, defects included",
);
const SAVINGS: Knob = Knob::number(
    "threshold",
    0,
    i32::MIN as i64..=i32::MAX as i64,
    -4..=16,
    "the fewest memory operations that a group must save",
);
const MAX_BLOCK: Knob =
    Knob::choice("max-block", &["4", "1", "2", "8"], "the largest block, in OWORDs of 16 bytes");

/// Every pass, in the default order.
pub static PASSES: &[Pass] = &[
    Pass {
        name: "mem2reg",
        help: "Keeps local variables in SSA values instead of stack slots",
        on_by_default: false,
        knobs: &[],
        run: mem2reg::run,
    },
    Pass {
        name: "scalarize-vector-iv",
        help: "Turns a loop counter that detours through a vector back into scalar arithmetic",
        on_by_default: true,
        knobs: &[RULES],
        run: scalarize_iv::run,
    },
    Pass {
        name: "loop-unroll",
        help: "Replaces a small loop whose trips can be counted with copies of its body",
        on_by_default: false,
        knobs: &[Knob::number(
            "threshold",
            150,
            0..=u32::MAX as i64,
            0..=600,
            "the unrolled size, in instructions, that a loop must stay below",
        )],
        run: loop_unroll::run,
    },
    Pass {
        name: "instsimplify",
        help: "Folds constants and identities without adding instructions",
        on_by_default: false,
        knobs: &[],
        run: instsimplify::run,
    },
    Pass {
        name: "simplifycfg",
        help: "Folds constant branches, drops unreachable blocks and merges straight lines",
        on_by_default: false,
        knobs: &[],
        run: simplifycfg::run,
    },
    Pass {
        name: "subcfg-formation",
        help: "Cuts a GPU kernel at its barriers and loops each piece over the work-items",
        on_by_default: true,
        knobs: &[
            Knob::switch("uniform-slots", "keep a value that all work-items share in one slot"),
            Knob::switch("recompute", "compute a strided value again instead of storing it"),
        ],
        run: subcfg::run,
    },
    Pass {
        name: "xe-gather-coalesce",
        help: "Replaces loads and gathers that share a base with a few wide block loads",
        on_by_default: true,
        knobs: &[
            SAVINGS,
            MAX_BLOCK,
            RULES,
            Knob::choice(
                "packing",
                &["span", "tight", "aligned"],
                "span rounds a group up to a power of two; tight finds the best cover; aligned also starts each block on an OWORD",
            ),
            Knob::choice(
                "reach",
                &["ispc", "extended"],
                "extended also follows index arithmetic, globals, stack memory and vector loads",
            ),
        ],
        run: coalesce::run_loads,
    },
    Pass {
        name: "xe-store-coalesce",
        help: "Replaces stores and scatters to neighbouring bytes with block stores",
        on_by_default: false,
        knobs: &[SAVINGS, MAX_BLOCK],
        run: coalesce::run_stores,
    },
    Pass {
        name: "mve-gather-scatter",
        help: "Lowers masked gathers and scatters to Arm MVE's addressing forms",
        on_by_default: true,
        knobs: &[
            RULES,
            Knob::switch("merge-geps", "merge a chain of constant getelementptrs into one"),
            Knob::switch("push-out", "move offset arithmetic out of loops"),
            Knob::switch("write-back", "let an access advance its own addresses"),
        ],
        run: mve::run,
    },
    Pass {
        name: "shrink-switch",
        help: "Narrows a switch to the bits that matter, as InstCombine does",
        on_by_default: false,
        knobs: &[Knob::choice(
            "policy",
            &["llvm7", "llvm15", "llvm22"],
            "which LLVM decides whether a width is worth having",
        )],
        run: switch::shrink,
    },
    Pass {
        name: "widen-switch",
        help: "Widens a switch on an odd integer type to a power of two",
        on_by_default: true,
        knobs: &[RULES],
        run: switch::widen,
    },
    Pass {
        name: "dce",
        help: "Deletes instructions that have no effect and no use",
        on_by_default: true,
        knobs: &[],
        run: dce::run,
    },
];
