//! The list of the passes' decisions.

use oword::passes::{Offer, Remark, RemarkKind};
use yew::prelude::*;

use super::{Ui, input, prose};
use crate::state::{Action, selection};
use crate::widgets::{button, paragraph};

/// More than this would slow the page, and nobody scrolls that far.
const MOST_LISTED: usize = 200;

/// Each remark on view, with the row of its pass.
pub fn on_view<'a>(ui: &Ui<'a>) -> impl Iterator<Item = (usize, &'a Remark)> + use<'a> {
    ui.state.stages_on_view().flat_map(|(row, stage)| stage.remarks.iter().map(move |remark| (row, remark)))
}

pub fn list(ui: &Ui) -> Html {
    let all: Vec<_> = on_view(ui).collect();
    if all.is_empty() {
        return paragraph("empty", "No pass on view found anything to decide in this function.");
    }
    // A long list shows the stretch around the selection.
    let chosen =
        ui.state.function().map(|function| selection::lit(function, ui.state.selected())).unwrap_or_default();
    let first_chosen = all.iter().position(|(_, remark)| is_among(remark, &chosen)).unwrap_or(0);
    let start = first_chosen - first_chosen % MOST_LISTED;
    let shown = &all[start..all.len().min(start + MOST_LISTED)];
    html! {
        <>
            if shown.len() < all.len() {
                <p class="strip">{ format!(
                    "Remarks {} to {} of {}. Put the caret on a line with a dot to see those around it.",
                    start + 1, start + shown.len(), all.len()
                ) }</p>
            }
            { items(ui, shown) }
        </>
    }
}

pub fn items(ui: &Ui, remarks: &[(usize, &Remark)]) -> Html {
    html! { <ul class="remarks">{ for remarks.iter().map(|&(row, remark)| item(ui, row, remark)) }</ul> }
}

fn is_among(remark: &Remark, insts: &[oword::ir::Inst]) -> bool {
    remark.inst.is_some_and(|inst| insts.binary_search(&inst).is_ok())
}

fn item(ui: &Ui, row: usize, remark: &Remark) -> Html {
    let tone = match remark.kind {
        RemarkKind::Applied => "good",
        RemarkKind::Declined | RemarkKind::Note => "muted",
        RemarkKind::Warning => "warn",
        RemarkKind::Defect => "bad",
    };
    let place =
        ui.state.function().zip(remark.inst).and_then(|(function, inst)| selection::place(function, inst));
    let insts: Vec<_> = remark.inst.iter().chain(&remark.related).copied().collect();
    let point = ui.pointing.on_hover.reform(move |()| insts.clone());
    html! {
        <li
            class={is_among(remark, &ui.lit).then_some("lit")}
            onmouseenter={point.reform(drop)}
            onfocusin={point.reform(drop)}
            onmouseleave={ui.pointing.on_hover.reform(|_| Vec::new())}
        >
            <span class={classes!("badge", tone)}>{ remark.kind.to_string() }</span>
            <span class="where">{ place.map(|place| input::line_link(ui, place)) }</span>
            <span class="grow">
                { prose(&remark.text) }
                if let Some(code) = &remark.code { { " " }<code class="muted">{ format!("[{code}]") }</code> }
                { " " }{ offer(ui, row, remark) }
            </span>
            <code class="muted">{ &ui.state.setup.passes[row].name }</code>
        </li>
    }
}

fn offer(ui: &Ui, row: usize, remark: &Remark) -> Option<Html> {
    let offer = remark.offer.clone()?;
    let text = match &offer {
        Offer::SwitchOn { pass } => format!("Switch {pass} on"),
        Offer::SetKnob { knob, value } => format!("Set {knob}={value}"),
    };
    Some(button("button small", &text, ui.on(Action::Accept { row, offer })))
}

/// The first remark with each different offer, for showing outside the list.
pub fn with_offers<'a>(ui: &Ui<'a>) -> Vec<(usize, &'a Remark)> {
    let mut found: Vec<(usize, &Remark)> = Vec::new();
    for (row, remark) in on_view(ui).filter(|(_, remark)| remark.offer.is_some()) {
        if found.iter().all(|(_, other)| other.offer != remark.offer) {
            found.push((row, remark));
        }
    }
    found
}
