//! `dce`: deletes instructions that have no effect and no use, such as the address computations
//! that other passes leave behind.

use super::toolbox::dead::delete_unused;
use super::{Context, Remark};
use crate::ir::{Function, Type};
use itertools::Itertools;

pub fn run(f: &mut Function, cx: &Context) {
    let insts = f.all_insts().collect_vec();
    let unused = insts.iter().copied().filter(|&inst| !f.is_used(inst)).collect_vec();
    let deleted = delete_unused(cx.module, f, unused);
    for inst in insts.into_iter().filter(|&inst| !f.contains(inst)) {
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
