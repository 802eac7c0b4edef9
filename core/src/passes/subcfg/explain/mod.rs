//! The remarks, the summary and the picture, all made from the plan.

mod reasons;
mod rows;

use super::picture::{BarrierPicture, KeptValue, KernelPicture, Place, SubCfgPicture};
use super::prepare::Prepared;
use super::refusal::Refusal;
use super::split::Next;
use super::storage::{Storage, WhyArray};
use super::{Facts, Plan};
use crate::analysis::kernel::{Request, requests};
use crate::graph::Graph;
use crate::ir::Function;
use crate::passes::{Context, Picture, Remark};
use crate::wording::counted;
use cranelift_entity::EntityRef;
use itertools::Itertools;

pub fn not_a_kernel(f: &Function, cx: &Context) {
    cx.summarize(|| "no kernel here".into());
    if cx.is_explaining()
        && let Some(&(inst, _)) =
            requests(cx.module, f).iter().find(|(_, request)| *request != Request::Collective)
    {
        let text = format!(
            "`{}` uses a barrier or a work-item query but is not marked as a kernel, so it is left as it is. \
             A kernel that calls it gets an inlined copy; `spir_kernel` after `define` would make it one.",
            f.name()
        );
        cx.remark(|| Remark::note(inst, text));
    }
}

pub fn refusal(Refusal { reason, inst, text }: Refusal, f: &Function, prepared: &Function, cx: &Context) {
    let code: &str = reason.into();
    // The prepared copy is thrown away, and with it the instructions that only it has.
    let inst = inst.and_then(|inst| match inst.index() < f.inst_bound() {
        true => Some(inst),
        false => prepared.origins(inst).first().copied(),
    });
    cx.remark(|| Remark::declined(inst, format!("The kernel is left unchanged: {text}.")).with_code(code));
    cx.summarize(|| format!("refused: {}", code.replace('-', " ").replace(" ir", " IR")));
}

pub fn plan(plan: &Plan, prepared: &Prepared, cx: &Context) {
    if !cx.is_explaining() {
        return;
    }
    let Facts { f, split, kernel, .. } = &plan.facts;
    let pieces = counted(split.sub_cfgs.len(), "sub-CFG");
    cx.remark(|| {
        let (convention, axes) = (kernel.marking.convention, kernel.axes);
        let barriers = counted(split.barriers().count(), "barrier");
        let text = format!(
            "This {convention} kernel now runs a whole {axes}-dimensional work-group in one call: \
             {barriers} to cut at, so {pieces} to loop over the work-items."
        );
        Remark::applied(None, text)
    });
    for (call, callee) in prepared.inlined.iter().rev() {
        cx.remark(|| {
            Remark::note(*call, format!("`{callee}` is inlined, because it reaches a barrier or a query."))
        });
    }
    for &(barrier, twin) in &prepared.merged {
        cx.remark(|| Remark::note(barrier, format!("This barrier cuts nothing: it merges with {twin}.")));
    }
    explain_barriers(&plan.facts, cx);

    let table = rows::Table::new(plan, cx);
    let switched_off = plan.values.iter().map(|kept| match kept.storage {
        Storage::Array(WhyArray::SwitchedOff(knob)) => Some(knob),
        _ => None,
    });
    for (row, knob) in table.rows.iter().zip(switched_off.chain(std::iter::repeat(None))) {
        let remark = Remark::applied(row.inst, sentence(row));
        cx.remark(|| knob.into_iter().fold(remark, |remark, knob| remark.offering_knob(knob, "on")));
    }
    let crossing = plan.values.iter().filter(|kept| !kept.crosses.is_empty()).count();
    cx.summarize(|| match crossing {
        0 => pieces.clone(),
        _ => format!("{pieces}, {} kept", counted(crossing, "value")),
    });
    cx.picture(|| Picture::Kernel(picture(&plan.facts, f, table)));
}

fn explain_barriers(Facts { f, split, shapes, .. }: &Facts, cx: &Context) {
    for (number, barrier) in split.barriers() {
        let sub_cfg = &split.sub_cfgs[number];
        let describe = |next| match next {
            Next::Barrier(number) => format!("barrier {number}"),
            Next::Return => "the return".into(),
        };
        let end = match sub_cfg.next().map(describe).join(" or ") {
            nowhere if nowhere.is_empty() => "never ends".into(),
            somewhere => format!("ends at {somewhere}"),
        };
        let blocks = counted(sub_cfg.blocks.len(), "block");
        cx.remark(|| {
            Remark::applied(
                barrier,
                format!("Barrier {number} starts sub-CFG {number}, which has {blocks} and {end}."),
            )
        });
        if let Some(&branch) = shapes.risky_barriers.get(&f.block_of(barrier)) {
            let text = format!(
                "Barrier {number} may diverge: whether a work-item gets here depends on {}, whose condition is not \
                 uniform. The output is right only if all work-items of a group stop at the same barriers.",
                cx.mention(f, branch)
            );
            cx.remark(|| {
                Remark::warning(barrier, text).related_to([branch]).with_code("barrier-may-diverge")
            });
        }
    }
}

fn sentence(KeptValue { name, shape, why_shape, why_storage, crosses, storage, .. }: &KeptValue) -> String {
    let role = match crosses[..] {
        _ if matches!(storage, Place::Single | Place::Widened) => {
            return format!("`{name}` is an alloca. {why_storage}");
        }
        [] => "is needed to recompute another value".into(),
        [only] => format!("outlives barrier {only}"),
        [first, .., last] if crosses.len() > 4 => {
            format!("outlives {} barriers from {first} to {last}", crosses.len())
        }
        _ => format!("outlives barriers {}", crosses.iter().format(", ")),
    };
    let verb = if shape.starts_with("stride") { "has" } else { "is" };
    format!("`{name}` {role} and {verb} {shape}. {why_shape} {why_storage}")
}

fn picture(
    Facts { split, shapes, group_size, .. }: &Facts,
    f: &Function,
    table: rows::Table,
) -> KernelPicture {
    let barrier = |(number, inst)| {
        let block = f.block_of(inst);
        BarrierPicture {
            number: number as u32,
            block,
            inst,
            may_diverge: shapes.risky_barriers.contains_key(&block),
        }
    };
    let sub_cfgs = split.sub_cfgs.iter().map(|sub_cfg| SubCfgPicture {
        blocks: sub_cfg.blocks.clone(),
        next: sub_cfg.next().map(Next::number).collect(),
    });
    KernelPicture {
        graph: Graph::of(f),
        barriers: split.barriers().map(barrier).collect(),
        sub_cfgs: sub_cfgs.collect(),
        divergent_branches: shapes.divergent_branches.iter().map(|&branch| f.block_of(branch)).collect(),
        values: table.rows,
        group_size: *group_size,
        items: table.items,
        bytes: table.bytes.to_string(),
        bytes_in_arrays: table.bytes_in_arrays.to_string(),
    }
}
