//! The tab where a student writes their own "after" and has it checked against the input.

use oword::check::Verdict;
use oword::report::Change;
use oword_web::Edit;
use yew::prelude::*;

use super::{Ui, check, prose};
use crate::app::Msg;
use crate::glue::{self, Editor, EditorEvent};
use crate::state::Action;
use crate::widgets::{button, paragraph};

pub fn tab(ui: &Ui) -> Html {
    let (text, result) = (&ui.state.setup.after, &ui.state.results.own);
    let verdict = match &result.value {
        _ if text.trim().is_empty() => invitation(ui),
        None => paragraph("muted", "Checking…"),
        Some(Err(why)) => html! { <p class="bad">{ prose(why) }</p> },
        Some(Ok(comparison)) => html! {
            <>
                { check::findings(ui, comparison, "The input and your version", false) }
                { check::cost(comparison) }
                { check::group_size(ui) }
            </>
        },
    };
    let at_fault = match result.value.iter().flatten().next().map(|comparison| &comparison.verdict) {
        Some(Verdict::Differs(example)) if result.fresh => example.culprit.as_ref().map(|it| it.text.clone()),
        _ => None,
    };
    html! {
        <div class="own-version">
            <OwnEditor text={text.clone()} {at_fault} send={ui.send.clone()} />
            <div class={classes!("stack", "padded", result.class())} tabindex="0">{ verdict }</div>
        </div>
    }
}

fn invitation(ui: &Ui) -> Html {
    let start = |label: &'static str, left_out: Change| {
        let function = ui.state.function().cloned();
        let onclick = ui.sends(move || {
            let rows =
                function.iter().flat_map(|function| &function.diff).filter(|row| row.change != left_out);
            Action::SetAfter(rows.flat_map(|row| [row.text.as_str(), "\n"]).collect()).into()
        });
        button("button", label, onclick)
    };
    html! {
        <>
            <p>{ "Rewrite the function by hand. As you type, it is run against the input, as a pass's result is." }</p>
            <div class="row wrap">
                { start("Start from before", Change::Added) }
                { start("Start from after", Change::Removed) }
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct OwnEditorProps {
    text: String,
    /// The instruction that the check blames.
    at_fault: Option<String>,
    send: Callback<Msg>,
}

#[component]
fn OwnEditor(OwnEditorProps { text, at_fault, send }: &OwnEditorProps) -> Html {
    let node = use_node_ref();
    let editor = use_mut_ref(|| None::<Editor>);
    // Scrolling to the fault helps after a paste, and would disturb typing.
    let is_typing = use_mut_ref(|| false);
    use_effect_with((), {
        let (node, editor, send, is_typing) = (node.clone(), editor.clone(), send.clone(), is_typing.clone());
        move |()| {
            let source = editor.clone();
            let tell = glue::listener(Callback::from(move |event| {
                if let EditorEvent::Change { edits, .. } = event
                    && let Some(Edit::Splice { insert, .. }) = edits.first()
                {
                    is_typing.replace(!insert.includes("define", 0));
                    let text = source.borrow().as_ref().map(Editor::text);
                    send.emit(Action::SetAfter(text.map(String::from).unwrap_or_default()).into());
                }
            }));
            let parent = node.cast().expect("the box has been drawn");
            editor.replace(Some(Editor::new(&parent, "Your version", "define …", glue::glossary(), tell)));
            move || editor.take().iter().for_each(Editor::destroy)
        }
    });
    use_effect_with((text.clone(), at_fault.clone()), move |(text, at_fault)| {
        if let Some(editor) = &*editor.borrow() {
            if editor.text() != *text {
                editor.open(&text.as_str().into());
            }
            let at = at_fault.as_ref().and_then(|it| u32::try_from(editor.text().index_of(it, 0)).ok());
            editor.light(at.as_slice(), !*is_typing.borrow());
        }
    });
    html! { <div class="code" ref={node} /> }
}
