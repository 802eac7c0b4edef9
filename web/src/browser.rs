//! Short ways to the parts of the browser that the page uses.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Document, Element, Event, HtmlElement, Window};

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// The width and height of the window.
pub fn viewport() -> (f64, f64) {
    let pixels =
        |length: Result<JsValue, JsValue>| length.ok().and_then(|length| length.as_f64()).unwrap_or(0.0);
    (pixels(window().inner_width()), pixels(window().inner_height()))
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

/// The element that matches `selector` at or around the target of an event.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub async fn copy(text: &str) -> Result<(), String> {
    if !window().is_secure_context() {
        return Err("this page is not served over HTTPS".to_owned());
    }
    JsFuture::from(window().navigator().clipboard().write_text(text)).await.map(drop).map_err(message)
}

/// The words of a JavaScript exception.
pub fn message(error: JsValue) -> String {
    match error.dyn_into::<js_sys::Error>() {
        Ok(error) if error.message() == "" => error.name().into(),
        Ok(error) => error.message().into(),
        Err(other) => other.as_string().unwrap_or_else(|| "the browser gave no reason".to_owned()),
    }
}
