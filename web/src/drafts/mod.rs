//! Keeps what the user is working on.
//!
//! A tab writes only to a draft that no other tab has open, and whatever it opens (a link, a lesson, a file)
//! becomes a new draft when it is first changed. So nothing but the user's own typing overwrites a draft.

mod menu;
pub mod store;

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use oword::link::Setup;
use yew::Callback;

use crate::address::{self, Address};
use crate::glue::{self, Editor};

pub use menu::DraftsMenu;

/// A text longer than this is saved in a pause, since saving it takes longer than a keystroke may.
const LONG_TEXT: u32 = 200_000;
const PAUSE_MS: u32 = 500;
/// Any other change is saved this soon, which lets its result be drawn first.
const SOON_MS: u32 = 80;

/// The draft of the text that is open.
pub struct Keeper {
    /// The draft that this tab may write to. There is none until the first change.
    id: Option<String>,
    text_is_stored: Rc<Cell<bool>>,
    due: Option<Timeout>,
    /// Writes that have begun and not ended.
    writing: Rc<Cell<u32>>,
    /// Asks for a call of [`Keeper::save`].
    on_due: Callback<()>,
    on_saved: Callback<Result<(), String>>,
}

impl Keeper {
    pub fn new(on_due: Callback<()>, on_saved: Callback<Result<(), String>>) -> Keeper {
        Keeper {
            id: None,
            text_is_stored: Rc::default(),
            due: None,
            writing: Rc::default(),
            on_due,
            on_saved,
        }
    }

    /// Turns to another text: that of the draft `id`, or one that is not stored yet.
    pub fn switch_to(&mut self, id: Option<String>) {
        self.text_is_stored = Rc::new(Cell::new(id.is_some()));
        self.id = id;
        self.due = None;
    }

    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub fn text_changed(&mut self, editor: &Editor) {
        self.text_is_stored.set(false);
        if editor.size() > LONG_TEXT { self.save_in(PAUSE_MS) } else { self.save_soon() }
    }

    pub fn save_soon(&mut self) {
        if self.due.is_none() {
            self.save_in(SOON_MS);
        }
    }

    fn save_in(&mut self, milliseconds: u32) {
        let on_due = self.on_due.clone();
        self.due = Some(Timeout::new(milliseconds, move || on_due.emit(())));
    }

    /// Whether closing the page now would lose a change.
    pub fn is_behind(&self) -> bool {
        self.due.is_some() || self.writing.get() > 0 || (self.id.is_some() && !self.text_is_stored.get())
    }

    /// Writes whatever has changed since the last time.
    pub fn save(&mut self, editor: &Editor, setup: &Setup, label: String) {
        if self.due.take().is_none() {
            return;
        }
        let id = self.id.get_or_insert_with(new_draft).clone();
        let text = (!self.text_is_stored.replace(true)).then(|| editor.text());
        let written = store::Draft::new(id, label, editor.size(), setup).write(text);
        let (stored, writing, on_saved) =
            (self.text_is_stored.clone(), self.writing.clone(), self.on_saved.clone());
        writing.update(|count| count + 1);
        yew::platform::spawn_local(async move {
            let outcome = written.await;
            writing.update(|count| count - 1);
            stored.update(|stored| stored && outcome.is_ok());
            on_saved.emit(outcome);
        });
    }
}

/// Whether this tab may write to a draft. If so, no other tab may from now on.
pub async fn claim(id: &str) -> bool {
    try_claim(id).await == Some(true)
}

/// Gives none if the browser cannot tell what other tabs have open.
async fn try_claim(id: &str) -> Option<bool> {
    glue::claim(&format!("oword draft {id}")).await.as_bool()
}

/// Names a new draft, and makes it what a reload opens.
fn new_draft() -> String {
    let id = format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 4e9) as u32);
    address::replace(&Address::Draft(id.clone()));
    let mine = id.clone();
    yew::platform::spawn_local(async move {
        claim(&mine).await;
    });
    id
}
