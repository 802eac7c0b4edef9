//! What running before and after showed: a verdict in a few words, and the Check tab.

use oword::check::{Binding, Comparison, Counterexample, Culprit, Verdict};
use oword::exec::Traffic;
use oword::report::FunctionReport;
use yew::prelude::*;

use super::{Ui, counted, prose};
use crate::state::{Action, Dated, Tab};
use crate::widgets::{button, paragraph, typed, when};

/// The verdict in a word or three, with the class that colours it.
fn in_brief(verdict: &Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Unchanged => ("muted", "unchanged"),
        Verdict::Agreed { .. } => ("good", "✓ agreed"),
        Verdict::Differs(_) => ("bad", "✕ differs"),
        Verdict::CouldNotTell { .. } => ("warn", "? could not tell"),
    }
}

/// What follows a pass's summary on its card.
pub fn tag(ui: &Ui, row: usize) -> Option<Html> {
    let check = ui.state.check(Some(row))?;
    let (tone, words) = in_brief(&check.value.as_ref()?.verdict);
    Some(html! { <>{ " · " }<span class={classes!(tone, check.class())}>{ words }</span></> })
}

/// The verdict in the top bar: on the user's own version while that is on view, and else on the pipeline.
pub fn headline(ui: &Ui) -> Option<Html> {
    let state = ui.state;
    let row = state.judged_row();
    let (comparison, staleness, action) = match state.own_check() {
        Some(own) => (own.value.as_ref()?.as_ref().ok()?, own.class(), Action::ShowTab(Tab::Own)),
        None => (state.check(row)?.value.as_ref()?, state.check(row)?.class(), Action::ShowCheck(row)),
    };
    let is_own = state.own_check().is_some();
    let text = match (&comparison.verdict, row) {
        (Verdict::Unchanged, _) => return None,
        (Verdict::Agreed { inputs }, _) => {
            let sides = if is_own { "Your version" } else { "Before and after" };
            format!("✓ {sides} agreed on {}", counted(inputs, "input"))
        }
        (Verdict::Differs(_), _) if is_own => "✕ Your version differs".to_owned(),
        (Verdict::Differs(_), Some(row)) => {
            format!("✕ The result differs after {}", state.setup.passes[row].name)
        }
        (Verdict::Differs(_), None) => "✕ The result differs".to_owned(),
        (Verdict::CouldNotTell { .. }, _) => "? The check could not tell".to_owned(),
    };
    let (tone, brief) = in_brief(&comparison.verdict);
    let class = classes!("verdict", tone, staleness);
    Some(
        html! { <button {class} data-brief={brief} data-testid="verdict" onclick={ui.on(action)}>{ text }</button> },
    )
}

/// Stands above the picture of a rewrite that the check has found wrong.
pub fn warning(ui: &Ui, row: usize) -> Option<Html> {
    let text = "✕ This is what the pass made, and it is wrong. See the input that shows it.";
    ui.state.differs(row).then(|| button("link wrong-rewrite", text, ui.on(Action::ShowCheck(Some(row)))))
}

pub fn tab(ui: &Ui) -> Html {
    let state = ui.state;
    let on_view = state.row_on_view();
    let subject = on_view.map_or("the whole pipeline", |row| &state.setup.passes[row].name);
    let check = state.check(on_view);
    let comparison = check.and_then(|check| check.value.as_ref());
    html! {
        <div class="padded columns">
            <div class={classes!("stack", check.and_then(Dated::class))}>
                {match comparison {
                    Some(comparison) => findings(ui, comparison, &format!("Before and after {subject}"), true),
                    None if state.stages_on_view().any(|(_, stage)| stage.changed) => paragraph("muted", "Checking…"),
                    None => paragraph("muted", &format!("Nothing to check: {subject} left this function as it was.")),
                }}
            </div>
            <div class="stack">
                { comparison.and_then(cost) }
                { by_pass(ui) }
                { group_size(ui) }
            </div>
        </div>
    }
}

/// `linked` says whether the instructions named are those of the changes on view.
pub fn findings(ui: &Ui, comparison: &Comparison, sides: &str, linked: bool) -> Html {
    let (tone, words) = in_brief(&comparison.verdict);
    let lead = |text: String| html! { <p><span class={classes!("badge", tone)}>{ words }</span>{ " " }{ prose(&text) }</p> };
    match &comparison.verdict {
        Verdict::Unchanged => lead(format!("{sides} are the same text, so nothing was run.")),
        Verdict::Agreed { inputs } => html! {
            <>
                { lead(format!("{sides} agreed on {}.", counted(inputs, "input"))) }
                if let Some(caveat) = &comparison.caveat { <p class="warn">{ prose(caveat) }</p> }
                <p class="muted">
                    { "Both were run on inputs made to find bugs, and gave the same results, memory and effects. \
                       That is evidence, not a proof: another input could still differ." }
                </p>
                { unreached(ui, comparison, ui.state.function().filter(|_| linked).map(|function| &**function)) }
            </>
        },
        Verdict::Differs(example) => html! {
            <>
                <div class="row wrap">
                    { lead(format!("{sides} do not do the same on this input:")) }
                    if let Some(arguments) = example.replay.clone().filter(|_| linked) {
                        { button("button small", "Run this input", ui.on(Action::Replay(arguments))) }
                    }
                </div>
                { counterexample(ui, example, linked) }
            </>
        },
        Verdict::CouldNotTell { reason } => html! {
            <>
                { lead(format!("There is no verdict: {reason}.")) }
                { paragraph("muted", "This says nothing for or against the change.") }
            </>
        },
    }
}

fn unreached(ui: &Ui, comparison: &Comparison, function: Option<&FunctionReport>) -> Html {
    const MOST_LISTED: usize = 8;
    let line = |&inst| {
        let row = function?.diff.iter().rfind(|row| row.inst == Some(inst))?;
        let onclick = ui.pointing.on_select.reform(move |_| vec![inst]);
        Some(html! { <div>{ button("link mono", row.text.trim(), onclick) }</div> })
    };
    html! {
        if !comparison.unreached.is_empty() {
            <div>
                { paragraph("warn", &format!("No input reached {}.", counted(comparison.unreached.len(), "changed instruction"))) }
                { for comparison.unreached.iter().take(MOST_LISTED).filter_map(line) }
            </div>
        }
    }
}

fn counterexample(ui: &Ui, example: &Counterexample, linked: bool) -> Html {
    html! {
        <table class="table facts" data-testid="counterexample">
            <tbody>
                { bindings("Arguments", &example.arguments) }
                { bindings("Memory", &example.memory) }
                { sentences("Also", &example.surroundings) }
                { fact("Before", prose(&example.before)) }
                { fact("After", html! { <strong class="bad">{ prose(&example.after) }</strong> }) }
                { example.culprit.as_ref().map(|it| fact("At fault", culprit(ui, it, linked))) }
            </tbody>
        </table>
    }
}

pub fn culprit(ui: &Ui, culprit: &Culprit, linked: bool) -> Html {
    let (inst, here) = (culprit.inst, ui.state.setup.function.as_ref() == Some(&culprit.function));
    html! {
        if linked && here {
            { button("link mono", &culprit.text, ui.pointing.on_select.reform(move |_| vec![inst])) }
        } else {
            <code>{ &culprit.text }</code>
            if !here { { " in " }<code>{ format!("@{}", culprit.function) }</code> }
        }
    }
}

fn fact(name: &'static str, value: Html) -> Html {
    html! { <tr><th scope="row">{ name }</th><td>{ value }</td></tr> }
}

pub fn bindings(name: &'static str, bindings: &[Binding]) -> Option<Html> {
    (!bindings.is_empty()).then(|| fact(name, listed(bindings)))
}

pub fn listed(bindings: &[Binding]) -> Html {
    bindings.iter().map(|binding| html! { <pre>{ binding.to_string() }</pre> }).collect()
}

pub fn sentences(name: &'static str, sentences: &[String]) -> Option<Html> {
    let lines = sentences.iter().map(|sentence| html! { <div>{ prose(sentence) }</div> });
    (!sentences.is_empty()).then(|| fact(name, lines.collect()))
}

/// The measures of memory traffic, each with its name.
pub fn measures(traffic: &Traffic) -> [(&'static str, u64); 4] {
    [
        ("Loads", traffic.loads),
        ("Bytes read", traffic.bytes_loaded),
        ("Stores", traffic.stores),
        ("Bytes written", traffic.bytes_stored),
    ]
}

pub fn cost(comparison: &Comparison) -> Option<Html> {
    let cost = comparison.cost.as_ref()?;
    Some(html! {
        <div>
            <table class="table" data-testid="traffic">
                <thead><tr><th>{ "Memory traffic" }</th><th>{ "Before" }</th><th>{ "After" }</th></tr></thead>
                <tbody>
                    for ((name, before), (_, after)) in measures(&cost.before).into_iter().zip(measures(&cost.after)) {
                        <tr><th scope="row">{ name }</th><td>{ before }</td><td>{ after }</td></tr>
                    }
                </tbody>
            </table>
            if !cost.input.is_empty() { <p class="muted caption">{ "With " }<code>{ &cost.input }</code></p> }
        </div>
    })
}

fn by_pass(ui: &Ui) -> Html {
    let state = ui.state;
    let line = |row: Option<usize>| {
        let check = state.check(row)?;
        let (tone, words) = in_brief(&check.value.as_ref()?.verdict);
        let name = row.map_or("all passes", |row| &state.setup.passes[row].name);
        Some(html! {
            <tr>
                <th scope="row">{ button("link mono", name, ui.on(Action::ShowCheck(row))) }</th>
                <td class={classes!(tone, check.class())}>{ words }</td>
            </tr>
        })
    };
    let lines: Vec<_> = (0..state.setup.passes.len()).map(Some).chain([None]).filter_map(line).collect();
    html! { if lines.len() > 2 { <table class="table" aria-label="Verdicts by pass"><tbody>{ for lines }</tbody></table> } }
}

/// The size of the work-group in which a kernel is run and checked.
pub fn group_size(ui: &Ui) -> Html {
    let size = ui.state.setup.group_size;
    let field = |axis: usize| {
        let oninput = when(ui.send, move |event: InputEvent| {
            let mut size = size.unwrap_or([1; 3]);
            size[axis] = typed(&event).parse().ok().filter(|&items| items > 0)?;
            Some(Action::SetGroupSize(Some(size)).into())
        });
        let label = format!("Work-group size along {}", ["x", "y", "z"][axis]);
        let value = size.map_or(String::new(), |size| size[axis].to_string());
        html! { <input class="field" type="number" min="1" placeholder="any" aria-label={label} {value} {oninput} /> }
    };
    html! {
        if size.is_some() || ui.state.function().is_some_and(|function| function.is_kernel) {
            <div class="row wrap group-size">
                <span class="muted">{ "Work-group size" }</span>
                { field(0) }{ "×" }{ field(1) }{ "×" }{ field(2) }
                if size.is_some() { { button("quiet", "Any size", ui.on(Action::SetGroupSize(None))) } }
            </div>
        }
    }
}
