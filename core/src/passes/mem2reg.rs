//! `mem2reg`: keeps local variables in SSA values instead of stack slots.

use super::toolbox::promote::{Obstacle, Slot, promote};
use super::{Context, Remark};
use crate::ir::{Function, Inst, Op};
use crate::wording::counted;
use itertools::Itertools;

pub fn run(f: &mut Function, cx: &Context) {
    let allocas = f.all_insts().filter(|&inst| matches!(f[inst].op, Op::Alloca { .. })).collect_vec();
    let mut slots = Vec::new();
    for &alloca in &allocas {
        match Slot::of(cx.module, f, alloca) {
            Ok(slot) => slots.push(slot),
            Err(obstacle) => cx.remark(|| refusal(f, cx, alloca, obstacle)),
        }
    }

    let phis = promote(f, cx, &slots).into_iter().map(|phi| (phi.origin, phi.inst)).into_group_map();
    for slot in &slots {
        cx.remark(|| {
            let phis = phis.get(&slot.alloca).map_or(&[][..], Vec::as_slice);
            let text = format!(
                "`{}` needs no memory: {} and {} give way to {}.",
                f.name_of(slot.alloca),
                counted(slot.loads.len(), "load"),
                counted(slot.stores.len(), "store"),
                if phis.is_empty() { "the values stored".into() } else { counted(phis.len(), "phi") },
            );
            Remark::applied(slot.alloca, text)
                .related_to(slot.loads.iter().chain(&slot.stores).chain(phis).copied())
        });
    }
    cx.summarize(|| match allocas.len() {
        0 => "no stack slots".into(),
        all => format!("{} of {} promoted", slots.len(), counted(all, "slot")),
    });
}

fn refusal(f: &Function, cx: &Context, alloca: Inst, obstacle: Obstacle) -> Remark {
    let (cause, culprit) = match obstacle {
        Obstacle::NotOneValue => {
            ("it has an element count, or a calling convention needs it there".into(), None)
        }
        Obstacle::Volatile(access) => (format!("{} is volatile", cx.mention(f, access)), Some(access)),
        Obstacle::OtherType { access, ty, expected } => {
            (format!("{} takes its `{expected}` for `{ty}`", cx.mention(f, access)), Some(access))
        }
        Obstacle::AddressUsed(user) => {
            let user_text = cx.mention(f, user);
            (format!("{user_text} uses its address, other than to load or store it whole"), Some(user))
        }
    };
    Remark::declined(alloca, format!("`{}` stays in memory: {cause}.", f.name_of(alloca))).related_to(culprit)
}
