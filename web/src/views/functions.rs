//! The searchable list of a module's functions.

use oword::report::{FunctionEntry, Status};
use yew::prelude::*;

use crate::app::Msg;
use crate::browser;
use crate::identity::Identity;
use crate::state::Action;
use crate::widgets::{Menu, item, paragraph, typed};

const MOST_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub struct FunctionPickerProps {
    pub functions: Identity<Vec<FunctionEntry>>,
    pub current: Option<String>,
    pub send: Callback<Msg>,
}

#[component]
pub fn FunctionPicker(FunctionPickerProps { functions, current, send }: &FunctionPickerProps) -> Html {
    // Nothing is listed until the menu is first opened.
    let query = use_state(|| None::<String>);
    let words = query.as_ref().map(|query| query.trim().trim_start_matches('@').to_ascii_lowercase());
    let matches = |entry: &&FunctionEntry| {
        words.as_ref().is_some_and(|words| entry.name.to_ascii_lowercase().contains(words))
    };
    let found: Vec<_> = functions.iter().filter(matches).collect();
    // In a long list, what has something to show comes first.
    let comes_first = |entry: &&&FunctionEntry| {
        found.len() <= MOST_LISTED || matches!(entry.status, Status::Changed | Status::Broken)
    };
    let ordered = found.iter().filter(comes_first).chain(found.iter().filter(|entry| !comes_first(entry)));
    let row = |entry: &&FunctionEntry| {
        let name = entry.name.clone();
        let choose = send.reform(move |_| Action::ShowFunction(name.clone()).into());
        item(&format!("@{}", entry.name), mark(entry.status), current.as_ref() == Some(&entry.name), choose)
    };
    let search = Callback::from({
        let query = query.clone();
        move |words| query.set(Some(words))
    });
    let choose_first = |event: KeyboardEvent| {
        if event.key() == "Enter" {
            event.prevent_default();
            browser::find("#functions-menu .item").iter().for_each(|item| item.click());
        }
    };
    let label = current.as_ref().map_or("Functions".to_owned(), |name| format!("@{name}"));
    html! {
        <Menu id="functions" class="quiet mono" name="Function" {label} on_open={search.reform(|()| String::new())}>
            <input
                class="field"
                type="search"
                aria-label="Find a function"
                placeholder={format!("Find among {}", super::counted(functions.len(), "function"))}
                autofocus=true
                value={query.as_ref().cloned().unwrap_or_default()}
                oninput={search.reform(|event: InputEvent| typed(&event))}
                onkeydown={choose_first}
            />
            <div>{ for ordered.take(MOST_LISTED).map(row) }</div>
            if found.is_empty() {
                { paragraph("muted", "No function matches.") }
            } else if found.len() > MOST_LISTED {
                { paragraph("muted", &format!("{} more. Type to narrow the list.", found.len() - MOST_LISTED)) }
            }
        </Menu>
    }
}

fn mark(status: Status) -> &'static str {
    match status {
        Status::Waiting => "…",
        Status::Unchanged => "",
        Status::Changed => "● changed",
        Status::Broken => "✕ error",
    }
}
