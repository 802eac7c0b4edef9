//! `dce`: deletes instructions that have no effect and no use, such as the address computations
//! that other passes leave behind.

use super::toolbox::dead::delete_unused;
use super::{Context, Remark};
use crate::ir::{Function, Type};
use itertools::Itertools;

pub fn run(f: &mut Function, cx: &Context) {
    let unused = f.all_insts().filter(|&inst| !f.is_used(inst)).collect_vec();
    let mut deleted = delete_unused(cx.module, f, unused);
    deleted.sort_by_key(|&inst| (f.place(inst), inst));
    for &inst in &deleted {
        cx.remark(|| {
            let text = match f[inst].ty {
                Type::Void => "This call has no effect.".into(),
                _ => format!("Nothing uses `{}`, and it has no effect.", f.name_of(inst)),
            };
            Remark::applied(inst, text)
        });
    }
    cx.summarize(|| match deleted.len() {
        0 => "nothing unused".into(),
        count => format!("{count} removed"),
    });
}
