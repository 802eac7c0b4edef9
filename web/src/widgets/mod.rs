//! Controls that know nothing of oword.

mod dialog;
mod menu;
mod splitter;

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

pub use dialog::Dialog;
pub use menu::{Menu, item};
pub use splitter::Splitter;

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{ text }</p> }
}

pub fn button(class: &'static str, text: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{ text }</button> }
}

/// A button that shows a sign, and has `label` for its name. With nothing to do, it is disabled.
pub fn sign(sign: &'static str, label: &'static str, onclick: Option<Callback<MouseEvent>>) -> Html {
    let disabled = onclick.is_none();
    html! { <button class="quiet" aria-label={label} title={label} {disabled} {onclick}>{ sign }</button> }
}

/// A row of buttons of which one is pressed. Each choice is a label, whether it is the one, and its action.
pub fn segments(label: &str, choices: Vec<(String, bool, Callback<MouseEvent>)>) -> Html {
    html! {
        <div class="segments" role="group" aria-label={label.to_owned()}>
            for (text, pressed, onclick) in choices {
                <button aria-pressed={pressed.to_string()} {onclick}>{ text }</button>
            }
        </div>
    }
}

/// A handler that passes on what `make` gives, if it gives anything.
pub fn when<E: 'static, M: 'static>(
    send: &Callback<M>,
    make: impl Fn(E) -> Option<M> + 'static,
) -> Callback<E> {
    let send = send.clone();
    Callback::from(move |event| make(event).into_iter().for_each(|message| send.emit(message)))
}

/// What the field that an event came from now holds.
pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Moves the focus `step` places among the elements inside `parent` that match `selector`, wrapping around.
pub fn move_focus(parent: &web_sys::Element, selector: &str, step: i32) -> Option<HtmlElement> {
    let all = parent.query_selector_all(selector).ok()?;
    let focused = crate::browser::document().active_element().map(web_sys::Node::from);
    let index = (0..all.length()).find(|&index| all.get(index) == focused).map_or(-1, |index| index as i32);
    let next = (index + step).checked_rem_euclid(all.length() as i32)?;
    let next: HtmlElement = all.get(next as u32)?.unchecked_into();
    next.focus().ok()?;
    Some(next)
}
