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

/// A sentence of the engine's, in which code stands between backticks.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{ part }</code> }
        } else {
            part.into()
        }
    };
    text.split('`').enumerate().map(part).collect()
}
