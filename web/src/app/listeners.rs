//! The events of the whole window: history, leaving, dropped files, terms and shortcuts.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, KeyboardEvent};
use yew::html::Scope;

use super::{App, Export, Msg};
use crate::drafts::Keeper;
use crate::state::{Action, DialogKind};
use crate::{browser, glue};

pub fn listen(link: &Scope<App>) -> Vec<EventListener> {
    let on = |name: &'static str, react: fn(&Event, &Scope<App>) -> Option<Msg>| {
        let link = link.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&browser::window(), name, options, move |event| {
            link.send_message_batch(Vec::from_iter(react(event, &link)));
        })
    };
    vec![
        on("popstate", |_, _| Some(Msg::Navigated)),
        on("visibilitychange", |_, _| Some(Msg::Save)),
        on("beforeunload", hold_on),
        on("dragover", |event, _| claim_files(event).map(|_| Msg::Dropping(true))),
        on("dragleave", |_, _| Some(Msg::Dropping(false))),
        on("drop", |event, _| {
            Some(claim_files(event)?.files()?.get(0).map_or(Msg::Dropping(false), Msg::OpenFile))
        }),
        // A finger cannot rest on a term.
        on("click", |event, _| {
            Some(
                Action::Explain(Some(vec![browser::closest(event, "abbr")?.get_attribute("data-term")?]))
                    .into(),
            )
        }),
        on("keydown", |event, _| shortcut(event.dyn_ref()?)),
    ]
}

/// Has the browser ask before it closes a page whose last change is not stored.
fn hold_on(event: &Event, link: &Scope<App>) -> Option<Msg> {
    let app = link.get_component()?;
    if app.unsaved.is_some() || app.keeper.as_ref().is_some_and(Keeper::is_behind) {
        event.prevent_default();
    }
    Some(Msg::Save)
}

/// What is being dragged, if that is files. The browser is kept from leaving the page for them.
fn claim_files(event: &Event) -> Option<web_sys::DataTransfer> {
    let dragged = event.dyn_ref::<DragEvent>()?.data_transfer()?;
    dragged.types().includes(&"Files".into(), 0).then(|| {
        event.prevent_default();
        dragged
    })
}

/// `views/shortcuts.rs` lists these for the user.
fn shortcut(event: &KeyboardEvent) -> Option<Msg> {
    let with_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key() && !event.shift_key();
    let typing = browser::closest(event, "input, textarea, [contenteditable]").is_some();
    let press = |selector| {
        browser::find(selector)?.click();
        None
    };
    let message = match (with_command, event.key().as_str()) {
        (true, "s") => Some(Msg::Export(Export::Link)),
        (true, "o") => press("#file"),
        (true, "k") => press("#functions"),
        (true, ".") => Some(Action::StepStage(1).into()),
        (true, ",") => Some(Action::StepStage(-1).into()),
        (false, "F1") => Some(Action::Explain(Some(glue::words_in_focus())).into()),
        (false, "?") if !typing => Some(Action::ShowDialog(Some(DialogKind::Shortcuts)).into()),
        _ => return None,
    };
    event.prevent_default();
    message
}
