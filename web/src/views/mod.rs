//! Draws the state. A view is a function of a [`Ui`], and sends messages back through it.

mod changes;
mod check;
mod compare;
mod details;
mod functions;
mod input;
mod listing;
mod messages;
mod own_version;
mod pipeline;
mod remarks;
mod rows;
mod run;
mod share;
mod shortcuts;
mod top;

use std::rc::Rc;

use oword::ir::Inst;
use oword::wording::{counted, shorten};
use oword_web::Job;
use strum::IntoEnumIterator;
use web_sys::Element;
use yew::prelude::*;

use crate::app::Msg;
use crate::glossary::{self, prose};
use crate::glue::Editor;
use crate::pictures::Pointing;
use crate::state::{Action, DialogKind, Layout, Pane, State};
use crate::widgets::{Dialog, Splitter};

pub use rows::sign_of;

const LONGEST_NOTE: usize = 20_000;

pub struct Ui<'a> {
    pub state: &'a State,
    /// The instructions to light up, in order.
    pub lit: Rc<[Inst]>,
    pub send: &'a Callback<Msg>,
    /// Callbacks that stay the same from one drawing to the next, so that components can skip theirs.
    pub pointing: &'a Pointing,
    pub editor: &'a Editor,
    pub editor_box: &'a Element,
    pub embedded: bool,
    pub draft: Option<&'a str>,
    /// Why the draft could not be saved.
    pub unsaved: Option<&'a str>,
    pub toast: Option<&'a str>,
    /// A job that is taking long, and its seconds so far.
    pub slow: Option<(&'a Job, u32)>,
    pub dropping: bool,
}

impl Ui<'_> {
    /// A handler that does `action`.
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.send.reform(move |_| action.clone().into())
    }

    /// A handler that sends what `message` makes.
    pub fn sends(&self, message: impl Fn() -> Msg + 'static) -> Callback<MouseEvent> {
        let message: Box<dyn Fn() -> Msg> = Box::new(message);
        self.send.reform(move |_| message())
    }

    /// A pane, which on a narrow screen shows only while it is the current one.
    fn pane(&self, pane: Pane, class: &'static str, contents: Html) -> Html {
        let name: &str = pane.into();
        let current = (self.state.pane == pane).then_some("current");
        html! { <section class={classes!("pane", class, current)} data-pane={name} aria-label={name}>{ contents }</section> }
    }

    /// The class that dims results while they are out of date.
    fn staleness(&self) -> Option<&'static str> {
        self.state.results.function.class()
    }
}

pub fn page(ui: &Ui) -> Html {
    let state = ui.state;
    let two_listings = state.setup.pinned.is_some() || state.layout() == Layout::Split;
    html! {
        <div class={classes!("app", ui.embedded.then_some("embedded"), ui.dropping.then_some("dropping"))}>
            { top::bar(ui) }
            <div>{ messages::all(ui) }</div>
            <main class="workspace">
                { ui.pane(Pane::Passes, "pipeline", pipeline::list(ui)) }
                <Splitter label="Width of the pipeline" variable="--side" upright=true />
                <div class="main">
                    <div class="above">{ note(state) }{ crate::lessons::panel(ui) }</div>
                    <div class="stage">
                        <div class={classes!("texts", two_listings.then_some("two-listings"))}>
                            { ui.pane(Pane::Input, "input", input::pane(ui)) }
                            <Splitter label="Width of the input" variable="--left" upright=true />
                            { ui.pane(Pane::Changes, "changes", changes::pane(ui)) }
                        </div>
                        <Splitter label="Height of the code" variable="--upper" upright=false />
                        { ui.pane(Pane::Details, "details", details::pane(ui)) }
                    </div>
                </div>
            </main>
            <nav class="pane-tabs" aria-label="Panes">
                for pane in Pane::iter() {
                    <button aria-pressed={(pane == state.pane).to_string()} onclick={ui.on(Action::ShowPane(pane))}>
                        { <&str>::from(pane) }
                    </button>
                }
            </nav>
            { dialog(ui) }
            if let Some(words) = &state.explained {
                <Dialog title="Glossary" on_close={ui.on(Action::Explain(None))}>{ glossary::list(words) }</Dialog>
            }
        </div>
    }
}

/// What the author of a link wrote for its readers.
fn note(state: &State) -> Html {
    // A short link can inflate to megabytes, and laying those out would freeze the page.
    let [title, note] = [&state.setup.title, &state.setup.note].map(|text| shorten(text, LONGEST_NOTE));
    html! {
        if !title.is_empty() || !note.is_empty() {
            <aside class="note" data-testid="note" aria-label="Note" tabindex="0">
                <details open=true>
                    <summary><h2>{ if title.is_empty() { "Note" } else { &title } }</h2></summary>
                    <p>{ note }</p>
                </details>
            </aside>
        }
    }
}

fn dialog(ui: &Ui) -> Html {
    let (title, contents) = match &ui.state.dialog {
        None => return Html::default(),
        Some(DialogKind::Share) => ("Share or embed", share::form(ui)),
        Some(DialogKind::Shortcuts) => ("Keyboard shortcuts", shortcuts::table()),
        Some(DialogKind::PassHelp(pass)) => (pass.as_str(), pipeline::help(ui, pass)),
    };
    html! { <Dialog title={title.to_owned()} on_close={ui.on(Action::ShowDialog(None))}>{ contents }</Dialog> }
}
