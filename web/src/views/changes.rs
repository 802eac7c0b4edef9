//! The pane that shows what the passes changed.

use std::rc::Rc;

use oword::report::{Change, FunctionReport};
use strum::IntoEnumIterator;
use yew::prelude::*;

use super::listing::{Column, Listings};
use super::rows::Side;
use super::{Ui, compare};
use crate::identity::Identity;
use crate::state::{Action, Layout, State};
use crate::widgets::{Menu, item, paragraph, segments, sign};

pub fn pane(ui: &Ui) -> Html {
    let state = ui.state;
    let comparing = state.setup.pinned.is_some();
    let listings = compare::outputs(ui).or_else(|| {
        let columns = columns(state, state.function()?);
        Some(html! { <Listings {columns} lit={ui.lit.clone()} pointing={ui.pointing.clone()} /> })
    });
    html! {
        <>
            <header>
                <h2>{ if comparing { "Outputs" } else { "Changes" } }</h2>
                if !comparing { { stage_picker(ui) } }
                <span class="grow" />
                if state.function().is_some_and(|function| function.has_debug_info) { { debug_toggle(ui) } }
                if !comparing { { layout_picker(ui) } }
            </header>
            <div class={classes!("pane", "grow", ui.staleness())} data-testid="diff">
                { listings.unwrap_or_else(|| paragraph("empty", why_empty(state))) }
            </div>
        </>
    }
}

/// Why no function is on view.
pub fn why_empty(state: &State) -> &'static str {
    let results = &state.results;
    if results.failure.is_some() {
        "There is no result."
    } else if !results.places_hold {
        "Reading…"
    } else if results.diagnostics().any(|diagnostic| diagnostic.is_error()) {
        "Results appear once the error in the input is mended."
    } else {
        "The input defines no function yet."
    }
}

fn columns(state: &State, function: &Rc<FunctionReport>) -> Vec<Column> {
    let column = |side, heading| Column {
        heading,
        function: Identity(function.clone()),
        side,
        rival: None,
        linked: true,
    };
    let (before, after) = match state.row_on_view().map(|row| &state.setup.passes[row].name) {
        Some(pass) => (format!("Before {pass}"), format!("After {pass}")),
        None => ("Input".to_owned(), "Output".to_owned()),
    };
    let lines = |change| function.diff.iter().filter(|row| row.change == change).count();
    let (removed, added) = (lines(Change::Removed), lines(Change::Added));
    match state.layout() {
        Layout::Unified if removed + added == 0 => vec![column(Side::Unified, format!("{after}: no change"))],
        Layout::Unified => {
            let heading = format!("− {before} ({removed} removed)\u{2003}+ {after} ({added} added)");
            vec![column(Side::Unified, heading)]
        }
        Layout::Split => vec![column(Side::Before, before), column(Side::After, after)],
        Layout::Output => vec![column(Side::Output, after)],
    }
}

fn stage_picker(ui: &Ui) -> Html {
    let state = ui.state;
    let on_view = state.row_on_view();
    let label =
        on_view.map_or("by all passes".to_owned(), |row| format!("by {}", state.setup.passes[row].name));
    html! {
        <div class="stepper">
            { sign("‹", "Previous pass", Some(ui.on(Action::StepStage(-1)))) }
            <Menu id="stages" class="quiet" name="Stage" {label}>
                { item("All passes", "", on_view.is_none(), ui.on(Action::ShowStage(None))) }
                for (row, pass) in state.setup.passes.iter().enumerate().filter(|(_, pass)| pass.on) {
                    { item(
                        &pass.name,
                        if state.stage(row).is_some_and(|stage| stage.changed) { "● changed" } else { "" },
                        on_view == Some(row),
                        ui.on(Action::ShowStage(Some(row))),
                    ) }
                }
            </Menu>
            { sign("›", "Next pass", Some(ui.on(Action::StepStage(1)))) }
        </div>
    }
}

fn debug_toggle(ui: &Ui) -> Html {
    let hidden = ui.state.setup.hide_debug;
    html! {
        <button class="quiet" aria-pressed={hidden.to_string()} onclick={ui.on(Action::HideDebug(!hidden))}>
            { "Hide debug info" }
        </button>
    }
}

fn layout_picker(ui: &Ui) -> Html {
    let choice = |layout| {
        let text = match layout {
            Layout::Unified => "unified",
            Layout::Split => "side by side",
            Layout::Output => "output",
        };
        (text.to_owned(), layout == ui.state.layout(), ui.on(Action::ShowLayout(layout)))
    };
    segments("Layout", Layout::iter().map(choice).collect())
}
