//! Drafts in the browser's storage. `docs/links.md` describes the format.

use js_sys::{Array, JsString};
use oword::link::{self, Setup};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::browser::message;
use crate::glue;

/// All of a draft but its text, which is stored apart so that listing drafts and moving a slider stay cheap.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: String,
    pub label: String,
    /// Milliseconds since 1970.
    pub saved: f64,
    /// The length of the text.
    pub size: u32,
    version: u32,
    setup: String,
}

const ABOUT: &str = "about:";
const TEXT: &str = "text:";

impl Draft {
    pub fn new(id: String, label: String, size: u32, setup: &Setup) -> Draft {
        Draft { id, label, saved: js_sys::Date::now(), size, version: link::VERSION, setup: setup.to_json() }
    }

    /// Begins to write the draft, with its text if that has changed.
    pub fn write(&self, text: Option<JsString>) -> impl Future<Output = Result<(), String>> + use<> {
        let entry = |kind: &str, value: &JsValue| Array::of2(&format!("{kind}{}", self.id).into(), value);
        let entries = Array::of1(&entry(ABOUT, &glue::to_js(self)));
        if let Some(text) = text {
            entries.push(&entry(TEXT, &text));
        }
        let written = JsFuture::from(glue::store_set(entries));
        async { written.await.map(drop).map_err(message) }
    }
}

/// The drafts, latest first.
pub async fn list() -> Result<Vec<Draft>, String> {
    let keys: Array = glue::store_keys().await.map_err(message)?.unchecked_into();
    let mut drafts: Vec<Draft> = Vec::new();
    for key in keys.iter().filter_map(|key| key.as_string()) {
        if let Some(id) = key.strip_prefix(ABOUT)
            && let Ok(draft) = about(id).await
        {
            drafts.insert(drafts.partition_point(|other| other.saved > draft.saved), draft);
        }
    }
    Ok(drafts)
}

pub async fn read(id: &str) -> Result<(JsString, Setup), String> {
    let draft = about(id).await?;
    let setup = Setup::from_json(draft.version, &draft.setup).map_err(|_| "it needs a newer oword")?;
    let text = glue::store_get(&format!("{TEXT}{id}")).await.map_err(message)?;
    Ok((text.dyn_into().map_err(|_| "its text is gone")?, setup))
}

pub async fn delete(id: &str) -> Result<(), String> {
    glue::store_delete(vec![format!("{ABOUT}{id}"), format!("{TEXT}{id}")]).await.map_err(message)
}

async fn about(id: &str) -> Result<Draft, String> {
    let value = glue::store_get(&format!("{ABOUT}{id}")).await.map_err(message)?;
    serde_wasm_bindgen::from_value(value).map_err(|_| "it has been deleted".to_owned())
}
