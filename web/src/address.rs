//! What the address bar and the tab's history point at, and fetching it.

use js_sys::JsString;
use oword::link::{LESSON, Link, Setup};
use wasm_bindgen::JsValue;

use crate::browser::window;
use crate::{drafts, lessons};

#[derive(Clone, PartialEq)]
pub enum Address {
    /// A permalink's fragment.
    Link(String),
    Lesson(String),
    /// Kept in the entry of the tab's history, since it means nothing in another browser.
    Draft(String),
    /// The latest draft, or the first lesson.
    Home,
}

/// A text that is ready to be put in the editor.
pub struct Opened {
    pub text: JsString,
    pub setup: Setup,
    /// The draft to which changes may be written.
    pub draft: Option<String>,
    /// Whether `setup` names only the passes that matter.
    pub sparse: bool,
}

pub fn current() -> Address {
    let fragment = window().location().hash().unwrap_or_default();
    let draft =
        window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
    match fragment.strip_prefix(LESSON) {
        Some(name) => Address::Lesson(name.to_owned()),
        None if !fragment.is_empty() => Address::Link(fragment),
        None => draft.map_or(Address::Home, Address::Draft),
    }
}

/// Whether the page is shown inside another, where it leaves the visitor's drafts alone.
pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&', '=']).any(|word| word == "embed")
}

/// The page's address, with neither query nor fragment.
pub fn site() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// Adds an entry to the history, so that Back returns to what is open now.
pub fn push(address: &Address) {
    let (state, url) = entry(address);
    let _ = window().history().and_then(|history| history.push_state_with_url(&state, "", Some(&url)));
}

pub fn replace(address: &Address) {
    let (state, url) = entry(address);
    let _ = window().history().and_then(|history| history.replace_state_with_url(&state, "", Some(&url)));
}

fn entry(address: &Address) -> (JsValue, String) {
    match address {
        Address::Link(fragment) => (JsValue::NULL, fragment.clone()),
        Address::Lesson(name) => (JsValue::NULL, format!("{LESSON}{name}")),
        Address::Draft(id) => (id.into(), site()),
        Address::Home => (JsValue::NULL, site()),
    }
}

/// Fetches what an address points at, or gives a sentence on why it cannot.
pub async fn fetch(address: Address) -> Result<Opened, String> {
    match address {
        Address::Link(fragment) => Link::decode(&fragment)
            .map(Opened::from)
            .map_err(|error| format!("The link did not open: {error}.")),
        Address::Lesson(name) => lesson(&name).ok_or_else(|| format!("There is no lesson called “{name}”.")),
        Address::Draft(id) => draft(id).await,
        Address::Home => Ok(home().await),
    }
}

pub async fn home() -> Opened {
    if !is_embedded()
        && let Some(latest) = drafts::store::list().await.unwrap_or_default().into_iter().next()
        && let Ok(opened) = draft(latest.id.clone()).await
    {
        if current() == Address::Home {
            replace(&Address::Draft(latest.id));
        }
        return opened;
    }
    lesson(lessons::list()[0].0).expect("a listed lesson opens")
}

fn lesson(name: &str) -> Option<Opened> {
    lessons::open(name).map(|link| Opened { sparse: true, ..link.into() })
}

async fn draft(id: String) -> Result<Opened, String> {
    // Claimed before it is read, so that no other tab writes in between.
    let mine = drafts::claim(&id).await;
    let (text, setup) =
        drafts::store::read(&id).await.map_err(|why| format!("The draft did not open: {why}."))?;
    Ok(Opened { text, setup, draft: mine.then_some(id), sparse: false })
}

impl From<Link> for Opened {
    fn from(link: Link) -> Opened {
        Opened { text: link.text.into(), setup: link.setup, draft: None, sparse: false }
    }
}
