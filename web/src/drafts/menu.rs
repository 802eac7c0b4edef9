//! The list from which any draft can be got back.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::store::{self, Draft};
use crate::widgets::{Menu, item};

#[derive(Properties, PartialEq)]
pub struct DraftsMenuProps {
    pub current: Option<String>,
    pub on_choose: Callback<String>,
}

#[component]
pub fn DraftsMenu(props: &DraftsMenuProps) -> Html {
    let drafts = use_state(|| Ok(Vec::new()));
    // A deleted draft cannot be got back, so deleting takes a second press.
    let doomed = use_state(|| None::<String>);
    let refresh = {
        let (drafts, doomed) = (drafts.clone(), doomed.clone());
        Callback::from(move |delete: Option<String>| {
            let drafts = drafts.clone();
            doomed.set(None);
            spawn_local(async move {
                drafts.set(delete_and_list(delete).await);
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
                Ok(drafts) if drafts.is_empty() => html! { <p class="muted">{ "Whatever you change is kept here." }</p> },
                Ok(drafts) => drafts.iter().map(row).collect(),
                Err(error) => html! { <p class="bad">{ format!("The browser's storage cannot be used: {error}") }</p> },
            }}
        </Menu>
    }
}

async fn delete_and_list(delete: Option<String>) -> Result<Vec<Draft>, String> {
    if let Some(id) = delete {
        store::delete(&id).await?;
    }
    store::list().await
}

fn details(draft: &Draft) -> String {
    let when = String::from(Date::new(&draft.saved.into()).to_locale_string("default", &JsValue::UNDEFINED));
    format!("{} kB · {when}", draft.size.div_ceil(1000))
}
