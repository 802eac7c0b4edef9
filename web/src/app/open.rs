//! Putting another text in the editor.

use js_sys::Uint8Array;
use oword::link::Setup;
use oword::report::{self, MAX_TEXT};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{App, Msg};
use crate::address::{self, Address, Opened};
use crate::browser;
use crate::state::Action;

/// If the address leads nowhere, a page that has `started` keeps its text, and one that has not opens at home.
pub async fn fetch(address: Address, started: bool) -> Msg {
    match address::fetch(address).await {
        Ok(opened) => Msg::Opened(Box::new(opened), None),
        Err(why) if started => Action::Notify(Some(why)).into(),
        Err(why) => Msg::Opened(Box::new(address::home().await), Some(why)),
    }
}

pub async fn read(file: File) -> Msg {
    match text_of(&file).await {
        Ok(text) => Msg::OpenText(text),
        Err(why) => Action::Notify(Some(format!("{} did not open: {why}.", file.name()))).into(),
    }
}

async fn text_of(file: &File) -> Result<String, String> {
    // One byte past the limit is enough for a refusal.
    let start = file.slice_with_i32_and_i32(0, MAX_TEXT as i32 + 1).map_err(browser::message)?;
    let bytes = JsFuture::from(start.array_buffer()).await.map_err(browser::message)?;
    report::decode(Uint8Array::new(&bytes).to_vec())
}

impl App {
    pub(super) fn open(&mut self, opened: Opened) {
        self.save();
        if self.would_lose_work() {
            return;
        }
        let Opened { text, setup, draft, sparse } = opened;
        self.editor.open(&text);
        self.marks = Default::default();
        self.state.open(setup, sparse);
        self.engines.iter_mut().for_each(|engine| engine.text_changed(None));
        self.keeper.iter_mut().for_each(|keeper| keeper.switch_to(draft.clone()));
        (self.started, self.unsaved) = (true, None);
    }

    /// The pipeline stays as it is, since people try the same passes on one file after another.
    pub(super) fn open_text(&mut self, text: String) {
        self.save();
        if self.would_lose_work() {
            return;
        }
        self.unsaved = None;
        let setup = Setup { passes: self.state.setup.passes.clone(), ..Setup::default() };
        let sparse = self.state.table.is_empty();
        self.open(Opened { text: text.into(), setup, draft: None, sparse });
        if let Some(keeper) = &mut self.keeper {
            address::push(&Address::Home);
            keeper.text_changed(&self.editor);
        }
    }

    fn would_lose_work(&self) -> bool {
        let question = "Your text could not be saved as a draft. Replace it all the same?";
        self.unsaved.is_some() && !browser::window().confirm_with_message(question).unwrap_or(false)
    }
}
