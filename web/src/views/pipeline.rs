//! The list of passes, each with its switch, what it did and its knobs.

use oword::link::Pass;
use oword::report::{KnobInfo, PassInfo};
use yew::prelude::*;

use super::{Ui, check, compare, prose};
use crate::browser;
use crate::state::{Action, DialogKind};
use crate::widgets::{Menu, button, item, paragraph, segments, sign, typed, when};

/// Marks a drag as that of a row, so that the editor does not take it for text.
const DRAGGED_ROW: &str = "application/x-oword-row";

pub fn list(ui: &Ui) -> Html {
    let state = ui.state;
    let open = state.open_row();
    html! {
        <>
            <div class="row">
                <h2 class="grow">{ "Pipeline" }</h2>
                { compare::toggle(ui) }
            </div>
            { compare::hint(ui) }
            <ol>
                for (row, pass) in state.setup.passes.iter().enumerate() {
                    { card(ui, row, pass, open == Some(row)) }
                }
            </ol>
            if !ui.embedded {
                <Menu id="add-pass" class="link" label="Add a pass">
                    for info in &state.table {
                        <button class="item tall" onclick={ui.on(Action::Add(info.name.clone()))}>
                            <span class="mono">{ &info.name }</span>
                            <small>{ &info.help }</small>
                        </button>
                    }
                    { item("Go back to the default pipeline", "", false, ui.on(Action::ResetPipeline)) }
                </Menu>
            }
        </>
    }
}

fn card(ui: &Ui, row: usize, pass: &Pass, open: bool) -> Html {
    let info = info(ui, &pass.name);
    let on_view = ui.state.setup.stage == Some(row);
    let ondrop = when(ui.send, move |event: DragEvent| {
        event.prevent_default();
        let from = event.data_transfer()?.get_data(DRAGGED_ROW).ok()?.parse().ok()?;
        Some(Action::Move { from, to: row }.into())
    });
    html! {
        <li
            class={classes!("pass", (!pass.on).then_some("off"), open.then_some("open"))}
            hidden={ui.embedded && !pass.on && !ui.state.switched.contains(&pass.name)}
            data-pass={pass.name.clone()}
            ondragover={|event: DragEvent| event.prevent_default()}
            {ondrop}
        >
            <div class="row">
                { grip(ui, row, pass) }
                <button
                    class="name mono"
                    title={info.map(|info| info.help.clone())}
                    aria-pressed={on_view.to_string()}
                    onclick={ui.on(Action::ShowStage((!on_view).then_some(row)))}
                >
                    { &pass.name }
                </button>
                <button
                    class="switch"
                    role="switch"
                    aria-label={pass.name.clone()}
                    aria-checked={pass.on.to_string()}
                    onclick={ui.on(Action::Switch { row, on: !pass.on })}
                />
            </div>
            if pass.on {
                <p class={classes!("outcome", ui.staleness())}>
                    { prose(ui.state.stage(row).map_or("\u{a0}", |stage| &stage.summary)) }
                    { check::tag(ui, row) }
                </p>
            }
            if ui.state.shows_knobs(row) {
                <div class="knobs">
                    for knob in info.iter().flat_map(|info| &info.knobs) {
                        { control(ui, row, knob, pass.knobs.get(&knob.name).unwrap_or(&knob.default)) }
                    }
                    { tools(ui, row, pass) }
                </div>
            }
        </li>
    }
}

fn grip(ui: &Ui, row: usize, pass: &Pass) -> Html {
    let onkeydown = when(ui.send, move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowUp" => row.checked_sub(1)?,
            "ArrowDown" => row + 1,
            _ => return None,
        };
        event.prevent_default();
        // The cards stay where they are and swap their contents, so the focus has to move.
        browser::find(&format!(".pass:nth-child({}) .grip", to + 1))?.focus().ok()?;
        Some(Action::Move { from: row, to }.into())
    });
    let ondragstart = move |event: DragEvent| {
        if let (Some(dragged), Some(card)) = (event.data_transfer(), browser::closest(&event, ".pass")) {
            let _ = dragged.set_data(DRAGGED_ROW, &row.to_string());
            dragged.set_drag_image(&card, 14, 14);
        }
    };
    html! {
        <span
            class="grip"
            role="button"
            tabindex="0"
            draggable="true"
            aria-label={format!("Move {} with the up and down keys", pass.name)}
            title="Drag, or press ↑ or ↓"
            {onkeydown}
            {ondragstart}
        />
    }
}

fn tools(ui: &Ui, row: usize, pass: &Pass) -> Html {
    let last = ui.state.setup.passes.len() - 1;
    let mover =
        |text, label, to| sign(text, label, (to != row).then(|| ui.on(Action::Move { from: row, to })));
    html! {
        <div class="row tools">
            { button("quiet", "Help", ui.on(Action::ShowDialog(Some(DialogKind::PassHelp(pass.name.clone()))))) }
            <span class="grow" />
            if !ui.embedded {
                { mover("↑", "Run earlier", row.saturating_sub(1)) }
                { mover("↓", "Run later", last.min(row + 1)) }
                { button("quiet", "Remove", ui.on(Action::Remove(row))) }
            }
        </div>
    }
}

/// A slider for a number, and a row of buttons for a choice.
fn control(ui: &Ui, row: usize, knob: &KnobInfo, value: &str) -> Html {
    let name = knob.name.clone();
    let set = move |value: String| Action::SetKnob { row, knob: name.clone(), value };
    let control = match knob.range {
        Some((least, most)) => {
            let oninput = when(ui.send, move |event: InputEvent| {
                Some(set(typed(&event).parse::<i64>().ok()?.to_string()).into())
            });
            let (min, max) = (least.to_string(), most.to_string());
            html! {
                <>
                    <input class="field" type="number" aria-label="Exact value" value={value.to_owned()} oninput={oninput.clone()} />
                    <input type="range" aria-label={knob.name.clone()} {min} {max} value={value.to_owned()} {oninput} />
                </>
            }
        }
        None => {
            // The table lists the default first, but numbers read better in their own order.
            let mut choices: Vec<&String> = Vec::new();
            for choice in &knob.choices {
                let size = |text: &str| text.parse::<u32>().ok();
                choices.insert(choices.partition_point(|other| size(other) <= size(choice)), choice);
            }
            let button = |choice: &String| (choice.clone(), choice == value, ui.on(set(choice.clone())));
            segments(&knob.name, choices.into_iter().map(button).collect())
        }
    };
    html! { <div class="knob" title={knob.help.clone()}><span>{ &knob.name }</span>{ control }</div> }
}

pub fn help(ui: &Ui, name: &str) -> Html {
    let Some(info) = info(ui, name) else { return paragraph("muted", "This release has no such pass.") };
    html! {
        <div class="manual">
            { crate::lessons::help(name) }
            if !info.knobs.is_empty() { <h3>{ "Knobs" }</h3> }
            for knob in &info.knobs {
                <p><code>{ &knob.name }</code>{ ": " }{ &knob.help }{ "." }</p>
            }
            { paragraph("muted", &format!("The whole manual page is docs/passes/{name}.md in oword's source.")) }
        </div>
    }
}

fn info<'a>(ui: &Ui<'a>, name: &str) -> Option<&'a PassInfo> {
    ui.state.table.iter().find(|info| info.name == name)
}
