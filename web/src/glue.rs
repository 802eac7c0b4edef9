//! What `www/src/glue.ts` exports. All offsets here count UTF-16 units, as CodeMirror does.

use js_sys::{Array, JsString};
use oword_web::Edit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Worker};
use yew::Callback;

// A global, since an import would load CodeMirror into every worker.
#[wasm_bindgen(js_namespace = glue)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, label: &str, hint: &str, glossary: JsValue, tell: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &JsString);
    /// A JavaScript string, so that a large text can go to a worker or to storage without being copied here.
    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> JsString;
    #[wasm_bindgen(method)]
    pub fn line(this: &Editor, at: u32) -> Vec<u32>;
    #[wasm_bindgen(method)]
    pub fn size(this: &Editor) -> u32;
    #[wasm_bindgen(method)]
    pub fn underline(this: &Editor, underlines: JsValue);
    #[wasm_bindgen(method, js_name = showDots)]
    pub fn show_dots(this: &Editor, dots: JsValue);
    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, offsets: &[u32], reveal: bool);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, at: u32, focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type Listing;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, label: &str, glossary: JsValue, tell: JsValue) -> Listing;
    #[wasm_bindgen(method)]
    pub fn show(this: &Listing, text: &str, signs: &str, numbers: &[u32], words: &[u32]);
    #[wasm_bindgen(method)]
    pub fn light(this: &Listing, rows: &[u32], reveal: bool);
    #[wasm_bindgen(method)]
    pub fn follow(this: &Listing, other: &Listing);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Listing);

    #[wasm_bindgen(js_name = spawnWorker)]
    pub fn spawn_worker() -> Worker;

    #[wasm_bindgen(js_name = wordsInFocus)]
    pub fn words_in_focus() -> Vec<String>;

    #[wasm_bindgen(js_name = switchTheme)]
    pub fn switch_theme();

    pub async fn claim(name: &str) -> JsValue;
    #[wasm_bindgen(catch, js_name = storeKeys)]
    pub async fn store_keys() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = storeGet)]
    pub async fn store_get(key: &str) -> Result<JsValue, JsValue>;
    /// Not `async`: the write must begin at once, since the page may be closing.
    #[wasm_bindgen(js_name = storeSet)]
    pub fn store_set(entries: Array) -> js_sys::Promise;
    #[wasm_bindgen(catch, js_name = storeDelete)]
    pub async fn store_delete(keys: Vec<String>) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = pictureAsSvg)]
    pub async fn picture_as_svg(panel: &Element) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = pictureAsPng)]
    pub async fn picture_as_png(panel: &Element) -> Result<JsValue, JsValue>;
    /// `contents` is a blob or a string.
    pub fn download(name: &str, contents: &JsValue);
}

/// A line, by its first and last offset.
pub type Line = (u32, u32);

#[derive(Deserialize)]
pub enum EditorEvent {
    /// The caret has moved, and the text may have changed.
    Change {
        edits: Vec<Edit>,
        at: u32,
        line: Line,
    },
    Hover(Option<Line>),
}

/// What happens to a listing's rows.
#[derive(Deserialize)]
pub enum ListingEvent {
    Hover(Option<usize>),
    Caret(usize),
    Press(usize),
}

#[derive(Serialize)]
pub struct Underline<'a> {
    pub from: u32,
    pub to: u32,
    pub severity: &'static str,
    pub message: &'a str,
}

/// The mark beside a line that has a remark.
#[derive(Serialize)]
pub struct Dot<'a> {
    pub at: u32,
    pub applied: bool,
    pub text: &'a str,
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data has a JavaScript form")
}

/// A JavaScript function that passes its argument to `callback`.
pub fn listener<T: DeserializeOwned + 'static>(callback: Callback<T>) -> JsValue {
    let listen = move |event| {
        callback.emit(serde_wasm_bindgen::from_value(event).expect("the glue mirrors this type"))
    };
    Closure::<dyn Fn(JsValue)>::new(listen).into_js_value()
}

/// A JavaScript function that explains a word of IR.
pub fn glossary() -> JsValue {
    Closure::<dyn Fn(String) -> Option<String>>::new(|word: String| crate::glossary::explain(&word))
        .into_js_value()
}
