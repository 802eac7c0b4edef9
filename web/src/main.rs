//! The page. [`state`] holds what it knows, [`views`] draw that, and [`app`] connects both to the editor,
//! the workers and the browser. The engine is not linked in here: it runs in `bin/engine`.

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
mod state;
mod views;
mod widgets;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
