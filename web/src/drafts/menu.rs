//! The list from which any draft can be got back.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::store::{self, Draft};
use crate::widgets::{Menu, item, paragraph};

#[derive(Properties, PartialEq)]
pub struct DraftsMenuProps {
    pub current: Option<String>,
    pub on_choose: Callback<String>,
    pub on_refusal: Callback<String>,
}

#[component]
pub fn DraftsMenu(props: &DraftsMenuProps) -> Html {
    let drafts = use_state(|| Ok(Vec::new()));
    // A deleted draft cannot be got back, so deleting takes a second press.
    let doomed = use_state(|| None::<String>);
    let refresh = {
        let (drafts, doomed, on_refusal) = (drafts.clone(), doomed.clone(), props.on_refusal.clone());
        Callback::from(move |delete: Option<String>| {
            let (drafts, on_refusal) = (drafts.clone(), on_refusal.clone());
            doomed.set(None);
            spawn_local(async move {
                if let Some(id) = delete
                    && let Err(why) = delete_unless_open(&id).await
                {
                    on_refusal.emit(format!("The draft was not deleted: {why}."));
                }
                drafts.set(store::list().await);
            });
        })
    };
    let row = |draft: &Draft| {
        let current = props.current.as_ref() == Some(&draft.id);
        let choose = props.on_choose.reform({
            let id = draft.id.clone();
            move |_| id.clone()
        });
        let confirming = doomed.as_ref() == Some(&draft.id);
        let delete = {
            let (id, doomed, refresh) = (draft.id.clone(), doomed.clone(), refresh.clone());
            move |_| if confirming { refresh.emit(Some(id.clone())) } else { doomed.set(Some(id.clone())) }
        };
        let (text, name) = if confirming { ("Delete", "Delete for good") } else { ("✕", "Delete") };
        html! {
            <div class="row">
                { item(&draft.label, &details(draft), current, choose) }
                <button class="quiet" aria-label={format!("{name}: {}", draft.label)} disabled={current} onclick={delete}>
                    { text }
                </button>
            </div>
        }
    };
    html! {
        <Menu id="drafts" label="Drafts" on_open={refresh.reform(|()| None)}>
            {match &*drafts {
                Ok(drafts) if drafts.is_empty() => paragraph("muted", "Whatever you change is kept here."),
                Ok(drafts) => drafts.iter().map(row).collect(),
                Err(error) => paragraph("bad", &format!("The browser's storage cannot be used: {error}")),
            }}
        </Menu>
    }
}

/// A tab that has a draft open takes its text to be stored, and would close without a word.
async fn delete_unless_open(id: &str) -> Result<(), String> {
    match super::try_claim(id).await {
        Some(false) => Err("another tab has opened it, so close that tab first".to_owned()),
        _ => store::delete(id).await,
    }
}

fn details(draft: &Draft) -> String {
    let when = String::from(Date::new(&draft.saved.into()).to_locale_string("default", &JsValue::UNDEFINED));
    format!("{} kB · {when}", draft.size.div_ceil(1000))
}
