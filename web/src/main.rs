//! The page. [`state`] holds what it knows, [`views`] draw that, and [`app`] connects both to the editor,
//! the workers and the browser. A worker runs this same program, and calls only [`responder`].

mod address;
mod app;
mod browser;
mod drafts;
mod engine;
mod glossary;
mod glue;
mod identity;
mod lessons;
mod pictures;
mod responder;
mod state;
mod views;
mod widgets;

use wasm_bindgen::prelude::*;

fn main() {
    oword_web::throw_panics();
}

#[wasm_bindgen(js_name = showPage)]
pub fn show_page() {
    yew::Renderer::<app::App>::new().render();
}
