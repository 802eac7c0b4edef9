//! The tabs below the code.

use std::rc::Rc;

use oword::ir::Inst;
use oword::report::FunctionReport;
use strum::IntoEnumIterator;
use yew::prelude::*;

use super::{Pointing, Ui, changes, check, compare, own_version, remarks, run};
use crate::browser;
use crate::identity::Identity;
use crate::pictures::{self, Pictures};
use crate::state::{Action, Tab, pipeline, selection};
use crate::widgets::{move_focus, paragraph};

pub fn pane(ui: &Ui) -> Html {
    let current = ui.state.tab();
    let contents = match current {
        _ if ui.state.function().is_none() && current != Tab::Own => {
            paragraph("empty", changes::why_empty(ui.state))
        }
        Tab::Picture => compare::pictures(ui).unwrap_or_else(|| picture(ui)),
        Tab::Remarks => remarks::list(ui),
        Tab::Flow => flow(ui),
        Tab::Check => check::tab(ui),
        Tab::Run => run::tab(ui),
        Tab::Own => own_version::tab(ui),
    };
    html! {
        <>
            <div class="tabs" role="tablist" aria-label="Details" onkeydown={step_through_tabs}>
                for tab in Tab::iter() {
                    <button
                        id={tab_id(tab)}
                        role="tab"
                        aria-selected={(tab == current).to_string()}
                        aria-controls="panel"
                        tabindex={if tab == current { "0" } else { "-1" }}
                        onclick={ui.on(Action::ShowTab(tab))}
                    >
                        { title(ui, tab) }
                    </button>
                }
            </div>
            <div
                id="panel"
                class={classes!("panel", ui.staleness())}
                role="tabpanel"
                tabindex="0"
                aria-labelledby={tab_id(current)}
                data-testid={<&str>::from(current)}
            >
                { contents }
            </div>
        </>
    }
}

fn tab_id(tab: Tab) -> String {
    format!("tab-{}", <&str>::from(tab))
}

fn step_through_tabs(event: KeyboardEvent) {
    let step = match event.key().as_str() {
        "ArrowLeft" => -1,
        "ArrowRight" => 1,
        _ => return,
    };
    let next = browser::closest(&event, ".tabs").and_then(|tabs| move_focus(&tabs, "button", step));
    next.iter().for_each(|tab| tab.click());
}

fn title(ui: &Ui, tab: Tab) -> String {
    let state = ui.state;
    let first_picture = || state.stage(state.pictured_row()?)?.pictures.first();
    match tab {
        Tab::Picture => first_picture().map_or("Picture", pictures::title).to_owned(),
        Tab::Flow => "Control flow".to_owned(),
        Tab::Remarks => format!("Remarks {}", remarks::on_view(ui).count()),
        Tab::Check => "Check".to_owned(),
        Tab::Run => "Run".to_owned(),
        Tab::Own => "Your version".to_owned(),
    }
}

fn flow(ui: &Ui) -> Html {
    match &ui.state.results.flow.value {
        Some(Ok(graphs)) => pictures::flow(graphs, &ui.lit, ui.pointing),
        Some(Err(why)) => html! { <p class="empty">{ super::prose(why) }</p> },
        None => paragraph("empty", "Laying out the graph…"),
    }
}

fn picture(ui: &Ui) -> Html {
    let state = ui.state;
    let stage = state.pictured_row().and_then(|row| pipeline::stage_of(&state.setup.passes, row));
    let offers = remarks::with_offers(ui);
    let Some((function, stage)) = state.function().zip(stage) else {
        let reasons: Vec<_> = if offers.is_empty() { remarks::on_view(ui).take(5).collect() } else { offers };
        let why = match (state.stages_on_view().next(), reasons.is_empty()) {
            (None, _) => "No pass is switched on.",
            (_, true) => "The passes on view found nothing to draw in this function.",
            (_, false) => "The passes on view have nothing to draw. They say:",
        };
        return html! { <>{ paragraph("empty", why) }{ remarks::items(ui, &reasons) }</> };
    };
    html! {
        <>
            <div>
                { state.pictured_row().and_then(|row| check::warning(ui, row)) }
                if !offers.is_empty() { { remarks::items(ui, &offers) } }
            </div>
            <div class="kernel-size">{ check::group_size(ui) }</div>
            { stage_pictures(ui, function, stage, true) }
        </>
    }
}

/// `linked` says whether the selection's ids are those of `function`.
pub fn stage_pictures(ui: &Ui, function: &Rc<FunctionReport>, stage: usize, linked: bool) -> Html {
    let through = |callback: &Callback<Vec<Inst>>| {
        let twin = function.clone();
        callback.reform(move |insts: Vec<Inst>| {
            insts.iter().flat_map(|&inst| selection::typed(&twin, inst)).collect()
        })
    };
    let (culprit, lit, pointing) = if linked {
        (ui.state.culprit(ui.state.pictured_row()).cloned(), ui.lit.clone(), ui.pointing.clone())
    } else {
        let Pointing { on_hover, on_select } = ui.pointing;
        let pointing = Pointing { on_hover: through(on_hover), on_select: through(on_select) };
        (None, selection::lit_in_twin(function, &ui.lit), pointing)
    };
    html! { <div class="padded"><Pictures report={Identity(function.clone())} {stage} {culprit} {lit} {pointing} /></div> }
}
