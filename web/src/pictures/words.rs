//! What stands around a drawing: its heading, and the same facts as a table.

use yew::prelude::*;

use crate::glossary::prose;

/// `[0, 64)`
pub fn range((from, to): (i64, i64)) -> String {
    format!("[{from}, {to})")
}

/// The verdict as a badge, whose `tone` is `good`, `warn`, `bad` or `muted`, and a sentence.
pub fn heading(tone: &'static str, verdict: &str, sentence: &str) -> Html {
    html! { <p class="decision"><span class={classes!("badge", tone)}>{ verdict }</span>{ " " }{ prose(sentence) }</p> }
}

fn table(columns: &[&'static str], rows: &[Vec<String>]) -> Html {
    html! {
        <table class="table">
            <thead><tr>for column in columns { <th scope="col">{ *column }</th> }</tr></thead>
            <tbody>for row in rows { <tr>for cell in row { <td>{ prose(cell) }</td> }</tr> }</tbody>
        </table>
    }
}

#[derive(Properties, PartialEq)]
pub struct AsTextProps {
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

/// The text equivalent of a drawing. It enters the page only when it is opened.
#[component]
pub fn AsText(props: &AsTextProps) -> Html {
    let is_open = use_state(|| false);
    let onclick = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <div class="as-text">
            <button class="quiet" aria-expanded={is_open.to_string()} {onclick}>{ "As text" }</button>
            if *is_open {
                <div class="scroller" tabindex="0">{ table(props.columns, &props.rows) }</div>
            }
        </div>
    }
}
