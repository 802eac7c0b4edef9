//! `instsimplify`: folds constants and identities, and deletes what that leaves unused.

use super::toolbox::dead::delete_unused;
use super::toolbox::simplify::{Change, simplify};
use super::{Context, Remark};
use crate::ir::Function;
use crate::text::print::operand;
use itertools::Itertools;

pub fn run(f: &mut Function, cx: &Context) {
    let all = f.all_insts().collect_vec();
    let mut changes = simplify(cx.module, f, all);
    let released = changes.iter().flat_map(|change| change.released(f)).collect_vec();
    changes.extend(delete_unused(cx.module, f, released).into_iter().map(Change::Deleted));
    for change in &changes {
        cx.remark(|| match *change {
            Change::Replaced { inst, by, because } => {
                let text = format!("`{}` is just `{}`: {because}.", f.name_of(inst), operand(f, by));
                Remark::applied(inst, text).related_to(by.as_inst())
            }
            Change::Deleted(inst) => Remark::applied(inst, "Nothing uses this, and it has no effect."),
        });
    }
    cx.summarize(|| {
        let folded = changes.iter().filter(|change| matches!(change, Change::Replaced { .. })).count();
        match changes.len() - folded {
            0 if folded == 0 => "nothing to fold".into(),
            unused => format!("{folded} folded, {unused} unused"),
        }
    });
}
