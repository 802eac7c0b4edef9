//! `xe-gather-coalesce` and `xe-store-coalesce`: accesses that share a base become a few wide ones.
//!
//! Both directions take the same steps, one forwards and one backwards:
//!
//! 1. `member` recognises an access, and `base` splits its address into a base and an offset.
//! 2. `group` collects the members of one base, as far as `barrier` lets them move.
//! 3. `plan` lays out blocks (`span`, `cover` or `runs`) within what `proof` has established.
//! 4. `explain` and `draw` describe each plan, with advice from `hints` and `lone`, and
//!    `rewrite` carries out those that pay.

mod access;
mod assemble;
mod barrier;
mod base;
mod bytes;
mod cover;
mod defects;
mod draw;
mod explain;
mod group;
mod hints;
mod job;
mod layout;
mod lone;
mod member;
mod origin;
mod picture;
mod plan;
mod proof;
mod reason;
mod rewrite;
mod runs;
mod span;

pub use picture::{BlockPicture, ByteCounts, Direction, Fit, GroupPicture, LanePicture, MemberPicture};

use super::{Context, Picture};
use crate::analysis::address::Addresses;
use crate::analysis::alias::Aliases;
use crate::ir::Function;
use job::{Job, Settings};

pub(super) fn run_loads(f: &mut Function, cx: &Context) {
    run(f, cx, Settings::for_loads(cx));
}

pub(super) fn run_stores(f: &mut Function, cx: &Context) {
    run(f, cx, Settings::for_stores(cx));
}

fn run(f: &mut Function, cx: &Context, settings: Settings) {
    let addresses = Addresses::new(cx.module, f);
    let aliases = Aliases::new(cx.module, f, &addresses);
    let job = Job::new(cx, f, settings, &addresses, &aliases);

    let scan = group::scan(&job);
    // Most groups are one small load, which is only worth planning to say why it stays.
    let groups = scan.groups.into_iter().filter(|group| cx.is_explaining() || !group.is_trivial());
    let mut plans: Vec<_> = groups.map(|group| plan::plan(&job, group)).collect();
    plan::keep_stale_bases(&job, &mut plans);

    let mut pictures = Vec::new();
    if cx.is_explaining() {
        explain::explain(&job, &plans, &scan.refusals);
        pictures.extend(plans.iter().map(|plan| draw::picture(&job, plan)));
    }

    let mut rewriter = rewrite::Rewriter::new(cx.module, settings);
    for (index, plan) in plans.iter().enumerate().filter(|(_, plan)| plan.is_accepted()) {
        let blocks = rewriter.rewrite(f, plan);
        if let Some(picture) = pictures.get_mut(index) {
            draw::link_blocks(f, picture, &blocks);
        }
    }
    pictures.into_iter().for_each(|picture| cx.picture(|| Picture::Blocks(picture)));
}
