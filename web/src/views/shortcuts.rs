//! The list of keyboard shortcuts.

use crate::widgets::paragraph;
use yew::prelude::*;

const SHORTCUTS: &[(&[&str], &str)] = &[
    (&["Ctrl S"], "Copy the link"),
    (&["Ctrl O"], "Open a file"),
    (&["Ctrl K"], "Find a function"),
    (&["Ctrl ,", "Ctrl ."], "Show the changes of the previous or the next pass"),
    (&["↑", "↓"], "On a pass's handle: move the pass"),
    (&["←", "→"], "On a tab, a slider or the line between two panes: move it"),
    (&["Ctrl F"], "Search the input or the changes"),
    (&["Ctrl Z", "Ctrl Y"], "Undo, redo"),
    (&["Ctrl /"], "Comment lines out or in"),
    (
        &["F1"],
        "Explain the words of the caret's line, or the terms in the remark, picture or guide that has the focus",
    ),
    (&["F8"], "Go to the next error"),
    (&["Enter"], "In the changes: show folded lines"),
    (&["?"], "This list"),
];

pub fn table() -> Html {
    html! {
        <div class="stack">
            <table class="table">
                <tbody>
                    for (keys, meaning) in SHORTCUTS {
                        <tr>
                            <th scope="row">for key in *keys { <kbd>{ *key }</kbd>{ " " } }</th>
                            <td>{ *meaning }</td>
                        </tr>
                    }
                </tbody>
            </table>
            { paragraph("muted", "On a Mac, use ⌘ for Ctrl. Tab always moves on, also from the editor.") }
        </div>
    }
}
