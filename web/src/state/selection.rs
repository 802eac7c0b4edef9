//! The one selection that links source, changes, remarks and pictures.

use oword::ir::Inst;
use oword::report::{FunctionReport, Origin, Place};

/// Something that the user points at or has chosen.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Target {
    #[default]
    Nothing,
    /// A line of the input, by its first and last offset. This outlasts edits, which renumber instructions.
    Line(u32, u32),
    Insts(Vec<Inst>),
}

impl Target {
    pub fn of(insts: Vec<Inst>) -> Target {
        if insts.is_empty() { Target::Nothing } else { Target::Insts(insts) }
    }
}

/// The instructions that light up for `target`, in order: its own, the typed ones that those stand for,
/// and whatever a pass made from these.
pub fn lit(function: &FunctionReport, target: &Target) -> Vec<Inst> {
    let origins = || function.origins.iter().zip((0..).map(Inst::from_u32));
    let mut chosen = vec![false; function.origins.len()];
    match target {
        Target::Nothing => return Vec::new(),
        Target::Line(from, to) => {
            for (origin, chosen) in function.origins.iter().zip(&mut chosen) {
                *chosen = matches!(origin, Origin::Typed(place) if place.from <= *to && place.to > *from);
            }
        }
        Target::Insts(insts) => {
            for inst in insts.iter().chain(insts.iter().flat_map(|&inst| sources(function, inst))) {
                if let Some(chosen) = chosen.get_mut(inst.as_u32() as usize) {
                    *chosen = true;
                }
            }
        }
    }
    let is_chosen = |inst: &Inst| chosen.get(inst.as_u32() as usize) == Some(&true);
    origins()
        .filter(|(origin, inst)| {
            is_chosen(inst) || matches!(origin, Origin::Made(from) if from.iter().any(is_chosen))
        })
        .map(|(_, inst)| inst)
        .collect()
}

/// Where `inst` was typed, if it was.
pub fn typed_at(function: &FunctionReport, inst: Inst) -> Option<Place> {
    match function.origins.get(inst.as_u32() as usize)? {
        Origin::Typed(place) => Some(*place),
        Origin::Made(_) => None,
    }
}

/// Where `inst`, or the first instruction that it stands for, was typed.
pub fn place(function: &FunctionReport, inst: Inst) -> Option<Place> {
    typed_at(function, inst).or_else(|| typed_at(function, *sources(function, inst).first()?))
}

fn sources(function: &FunctionReport, inst: Inst) -> &[Inst] {
    match function.origins.get(inst.as_u32() as usize) {
        Some(Origin::Made(sources)) => sources,
        _ => &[],
    }
}

/// The typed instructions that `inst` is or stands for. They have the same ids under every pipeline.
pub fn typed(function: &FunctionReport, inst: Inst) -> Vec<Inst> {
    if typed_at(function, inst).is_some() { vec![inst] } else { sources(function, inst).to_vec() }
}

/// What lights up in `twin`, the same function under another pipeline, when `insts` do in the one on view.
pub fn lit_in_twin(twin: &FunctionReport, insts: &[Inst]) -> std::rc::Rc<[Inst]> {
    let typed = insts.iter().copied().filter(|&inst| typed_at(twin, inst).is_some());
    lit(twin, &Target::Insts(typed.collect())).into()
}
