//! Sentences that say why a value has its shape, and why it is kept where it is.

use crate::analysis::kernel::AXES;
use crate::analysis::shapes::{Cause, Shape};
use crate::ir::{Inst, Op, Value};
use crate::passes::Context;
use crate::passes::subcfg::Facts;
use crate::passes::subcfg::allocas::Sharing;
use crate::passes::subcfg::storage::{MAX_RECIPE, Storage, WhyArray};
use crate::text::print::operand;
use crate::wording::counted;
use itertools::Itertools;

/// How far the explanation of a varying value looks for the first cause.
const MAX_TRACE: usize = 64;

pub fn shape(facts: &Facts, value: Value) -> String {
    match facts.shapes.of(value) {
        Shape::Uniform => "uniform".into(),
        Shape::Strided([stride, ..]) if facts.kernel.axes == 1 => format!("stride {stride}"),
        Shape::Strided(strides) => format!("strides {}", strides[..facts.kernel.axes].iter().format(", ")),
        Shape::Varying => "varying".into(),
    }
}

pub fn why_shape(facts: &Facts, inst: Inst, cx: &Context) -> String {
    let Facts { f, shapes, .. } = facts;
    let varying_operand = |&inst: &Inst| match shapes.cause(inst) {
        Cause::VaryingOperand(operand) => operand.as_inst(),
        _ => None,
    };
    match std::iter::successors(varying_operand(&inst), varying_operand).take(MAX_TRACE).last() {
        Some(source) => format!("It depends on `{}`, which {}.", f.name_of(source), cause(facts, source, cx)),
        None => format!("It {}.", cause(facts, inst, cx)),
    }
}

/// Finishes the sentence "It ...".
fn cause(facts: &Facts, inst: Inst, cx: &Context) -> String {
    let Facts { f, shapes, .. } = facts;
    let (op, opcode) = (&f[inst].op, f[inst].op.opcode());
    let described = |value: Value| match value.as_inst().and_then(|inst| facts.supplied.get(&inst)) {
        Some(query) if shapes.of(value) != Shape::Uniform => format!("the local id {}", AXES[query.axis]),
        _ => format!("`{}` ({})", operand(f, value), shape(facts, value)),
    };
    match shapes.cause(inst) {
        Cause::Query => "is part of the launch, which the whole group shares".into(),
        Cause::Operands if shapes.of(inst) == Shape::Uniform => match op {
            Op::Load { .. } => "is loaded from one address by all work-items".into(),
            _ => "is made only of what all work-items share".into(),
        },
        Cause::Operands => {
            let strided =
                op.operands().into_iter().filter(|&value| shapes.of(value) != Shape::Uniform).unique();
            format!(
                "gets its stride through `{opcode}` from {}",
                strided.take(3).map(described).format(" and ")
            )
        }
        Cause::VaryingOperand(value) => format!("uses {}", described(value)),
        Cause::LeftLoop(value) => {
            format!("uses `{}` after a loop that work-items leave in different rounds", f.name_of(value))
        }
        Cause::LosesStride(value) if op.as_access().is_some() => {
            format!("is loaded from {}, a different address for each work-item", described(value))
        }
        Cause::LosesStride(value) => {
            format!("takes {} through a `{opcode}` that keeps no stride", described(value))
        }
        Cause::StridesCancel => {
            "has strides that cancel or overflow, which proves nothing about its value".into()
        }
        Cause::MixedInputs => "chooses among values of different shapes".into(),
        Cause::Join(branch) => format!("joins the paths that work-items took at {}", cx.mention(f, branch)),
        Cause::RoundsDiffer(branch) => format!(
            "is in a loop where {} may bring work-items to a barrier in different rounds",
            cx.mention(f, branch)
        ),
        Cause::Alloca => "is the address of a work-item's private memory".into(),
        Cause::SideEffect => {
            "is atomic or volatile, or may write memory, so each work-item gets its own result".into()
        }
        Cause::MayBeLocked => {
            "reads memory in a kernel that acquires, where under a lock each work-item may see its own value"
                .into()
        }
    }
}

pub fn why_storage(Facts { f, .. }: &Facts, inst: Inst, storage: &Storage) -> String {
    let name = |inst: Inst| format!("`{}`", f.name_of(inst));
    let subject = |culprit: Inst| if culprit == inst { "it".into() } else { name(culprit) };
    let obstacle = match *storage {
        Storage::Reused(array) => {
            return format!("It is found again in {}, a per-item array of the input.", name(array));
        }
        Storage::Slot => return "One slot serves the whole group.".into(),
        Storage::Recomputed(ref recipe) => {
            let bases = recipe.bases.iter().map(|&base| format!(" and {}", name(base))).join("");
            let steps = counted(recipe.steps.len(), "instruction");
            return format!("It is recomputed from the local id{bases}, in {steps}.");
        }
        Storage::Array(WhyArray::Varying) => {
            return "It gets an array, with an element for each work-item.".into();
        }
        Storage::Array(WhyArray::LeavesDivergentLoop(barrier)) => {
            format!("work-items leave its loop in different rounds before barrier {barrier}")
        }
        Storage::Array(WhyArray::SwitchedOff(knob)) => format!("`{knob}` is off"),
        Storage::Array(WhyArray::NegativeStride(at)) => {
            format!("{} has a negative stride, which is not recomputed", subject(at))
        }
        Storage::Array(WhyArray::Phi(at)) => format!("{} is a phi, which cannot be recomputed", subject(at)),
        Storage::Array(WhyArray::MetTwice(at)) => {
            format!("the walk that would recompute it meets {} twice", name(at))
        }
        Storage::Array(WhyArray::TooLong) => {
            format!("recomputing it would take over {MAX_RECIPE} instructions")
        }
    };
    format!("It gets an array, because {obstacle}.")
}

pub fn why_sharing(Facts { f, .. }: &Facts, sharing: Sharing, cx: &Context) -> String {
    let widened = |because: String| format!("Each work-item gets its own copy, because {because}.");
    match sharing {
        Sharing::InTurn => "The work-items use it in turn, because nothing in it outlives a barrier.".into(),
        Sharing::StateArray => "It has an element for each work-item already.".into(),
        Sharing::Escapes(at) => widened(format!("its address escapes at {}", cx.mention(f, at))),
        Sharing::UsedInTwo(first, last) => widened(format!("sub-CFGs {first} and {last} both use it")),
        Sharing::RunsTwice(only) => widened(format!("sub-CFG {only}, which uses it, may run again")),
    }
}
