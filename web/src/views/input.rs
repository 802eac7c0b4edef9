//! The pane with the editor, and what the engine says about its text.

use oword::diagnostic::Diagnostic;
use oword::report::Place;
use yew::prelude::*;

use super::functions::FunctionPicker;
use super::{Ui, counted, prose};
use crate::app::Msg;
use crate::identity::Identity;
use crate::state::Action;
use crate::widgets::{button, sign, typed, when};

const MOST_LISTED: usize = 50;

pub fn pane(ui: &Ui) -> Html {
    let results = &ui.state.results;
    let errors = results.diagnostics().filter(|diagnostic| diagnostic.is_error());
    let notes = results.diagnostics().filter(|diagnostic| !diagnostic.is_error());
    let listed: Vec<_> = errors.clone().chain(notes).take(MOST_LISTED).map(|it| problem(ui, it)).collect();
    let status = match (errors.count(), results.swept) {
        (0, Some(percent)) => html! { <span class="muted">{ format!("reading, {percent}%") }</span> },
        (0, None) if results.elsewhere.value.is_none() => Html::default(),
        (0, None) => html! { <span class="muted">{ "no errors" }</span> },
        (errors, _) => html! { <span class="bad">{ "✕ " }{ counted(errors, "error") }</span> },
    };
    html! {
        <>
            <header>
                <h2>{ "Input" }</h2>
                if ui.state.function().is_some() || !results.functions.is_empty() {
                    <FunctionPicker
                        functions={Identity(results.functions.clone())}
                        current={ui.state.function().and(ui.state.setup.function.clone())}
                        send={ui.send.clone()}
                    />
                }
                <span class="grow" />
                <span data-testid="status">{ status }</span>
            </header>
            <div>{ dumps(ui) }</div>
            { Html::VRef(ui.editor_box.clone().into()) }
            if !listed.is_empty() {
                <ul class="problems" aria-label="Errors and notes">{ for listed }</ul>
            }
        </>
    }
}

fn problem(ui: &Ui, diagnostic: &Diagnostic<Place>) -> Html {
    let (class, kind) = if diagnostic.is_error() { ("bad", "Error") } else { ("muted", "Note") };
    html! {
        <li>
            <strong {class}>{ kind }</strong>{ " on " }{ line_link(ui, diagnostic.place) }{ ": " }
            { prose(&diagnostic.message) }
            for (place, words) in &diagnostic.related {
                { " (" }{ line_link(ui, *place) }{ ": " }{ prose(words) }{ ")" }
            }
        </li>
    }
}

pub fn line_link(ui: &Ui, place: Place) -> Html {
    let onclick = ui.sends(move || Msg::GoTo(place.from));
    button("link", &format!("line {}", place.line), onclick)
}

/// Steps through the snapshots of a `-print-after-all` log.
fn dumps(ui: &Ui) -> Html {
    let (titles, current) = (&ui.state.results.dumps, ui.state.results.dump);
    if titles.len() < 2 {
        return Html::default();
    }
    let step = |text, label, to| sign(text, label, (to != current).then(|| ui.on(Action::ShowDump(to))));
    let onchange = when(ui.send, |event: Event| Some(Action::ShowDump(typed(&event).parse().ok()?).into()));
    html! {
        <div class="strip row">
            { format!("Dump {} of {}", current + 1, titles.len()) }
            { step("‹", "Previous dump", current.saturating_sub(1)) }
            { step("›", "Next dump", (current + 1).min(titles.len() - 1)) }
            <select class="field grow" aria-label="Dump on view" {onchange}>
                for (index, title) in titles.iter().enumerate() {
                    <option key={format!("{index} {}", index == current)} value={index.to_string()} selected={index == current}>{ title }</option>
                }
            </select>
        </div>
    }
}
