//! The dialog for giving a link a title and a note, and for embedding it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Ui;
use crate::app::{CHAT_LIMIT, Export, Msg, embed_snippet, permalink};
use crate::state::{Action, Errand};
use crate::widgets::{button, typed};

/// The link to a longer text is made only on request, not on each keystroke of the note.
const LONGEST_PREVIEWED: u32 = 200_000;

pub fn form(ui: &Ui) -> Html {
    let setup = &ui.state.setup;
    let link = (ui.editor.size() <= LONGEST_PREVIEWED).then(|| permalink(ui.editor.text().into(), setup));
    let length = match &link {
        Some(link) => (link.len() > CHAT_LIMIT).then(|| link.len().to_string()),
        None => Some("thousands of".to_owned()),
    };
    let is_long = length.is_some();
    let set_title = ui.send.reform(|event: InputEvent| Action::SetTitle(typed(&event)).into());
    let set_note = ui.send.reform(|event: InputEvent| Action::SetNote(typed(&event)).into());
    let snippet = link.as_deref().map(|link| embed_snippet(link, setup));
    html! {
        <div class="stack">
            <label>{ "Title" }<input class="field" value={setup.title.clone()} oninput={set_title} /></label>
            <label>
                { "Note, shown above the code as plain text" }
                <textarea class="field" rows="3" value={setup.note.clone()} oninput={set_note} />
            </label>
            { copyable(ui, "Link", link, "Copy the link", Export::Link) }
            if let Some(length) = length { <p class="warn">{ too_long(ui, &length) }</p> }
            { copyable(ui, "Snippet to embed", snippet, "Copy the snippet", Export::EmbedSnippet) }
            if is_long && ui.state.function().is_some() {
                <p>{ button("button small", "Copy a snippet with only this function", ui.on(Action::Ask(Errand::CopyFunctionSnippet))) }</p>
            }
            <p class="muted" role="status">{ ui.toast.unwrap_or("The link holds the text itself. No server sees it.") }</p>
        </div>
    }
}

/// Flags a link of `length` characters, and offers a shorter one.
pub fn too_long(ui: &Ui, length: &str) -> Html {
    html! {
        <>
            { format!("This link has {length} characters. Some chat tools cut one off after {CHAT_LIMIT}. ") }
            if ui.state.function().is_some() {
                { button("button small", "Copy a link to only this function", ui.on(Action::Ask(Errand::CopyFunctionLink))) }
            }
        </>
    }
}

fn copyable(
    ui: &Ui,
    label: &'static str,
    text: Option<String>,
    command: &'static str,
    export: Export,
) -> Html {
    let select_all = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="row bottom">
            if let Some(value) = text {
                <label class="grow">{ label }<input class="field mono" readonly=true {value} onfocus={select_all} /></label>
            }
            { button("button", command, ui.sends(move || Msg::Export(export))) }
        </div>
    }
}
