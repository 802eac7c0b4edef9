//! The Run tab: the function on view, before and after, on arguments that the user types.

use oword::check::Run;
use yew::prelude::*;

use super::{Ui, check, prose};
use crate::state::Action;
use crate::widgets::{paragraph, typed};

pub fn tab(ui: &Ui) -> Html {
    let runs = &ui.state.results.runs;
    let outcomes = match &runs.value {
        Some(Ok(runs)) => table(ui, &runs.before, &runs.after),
        Some(Err(why)) => html! { <p class="bad" role="alert">{ prose(why) }</p> },
        None => paragraph("muted", "Running…"),
    };
    let chosen = runs.value.iter().flatten().map(|runs| &runs.before).next();
    html! {
        <div class="padded run">
            <div class="stack">
                { arguments(ui, chosen) }
                { check::group_size(ui) }
                if let Some(run) = chosen { <table class="table facts"><tbody>
                    { check::bindings("Memory", &run.memory) }
                    { check::sentences("Also", &run.surroundings) }
                </tbody></table> }
            </div>
            <div class={classes!("outcomes", runs.class())}>{ outcomes }</div>
        </div>
    }
}

fn arguments(ui: &Ui, last_run: Option<&Run>) -> Html {
    let params = ui.state.function().map_or(&[][..], |function| &function.params);
    if params.is_empty() {
        return paragraph("muted", "This function takes no arguments.");
    }
    html! {
        <>
            for (index, param) in params.iter().enumerate() {
                <label class="mono">
                    { param }
                    <input
                        class="field"
                        spellcheck="false"
                        autocapitalize="off"
                        placeholder={last_run.and_then(|run| run.arguments.get(index)).map(|chosen| chosen.value.clone())}
                        value={ui.state.arguments.get(index).cloned().unwrap_or_default()}
                        oninput={ui.send.reform(move |event: InputEvent| Action::SetArgument(index, typed(&event)).into())}
                    />
                </label>
            }
            <p class="muted">{ prose("Type `7`, `1.5`, `<1, 2, 3, 4>`, or for a pointer what it points at: `[1.0, 2.0]`. What you leave empty is chosen for you.") }</p>
        </>
    }
}

fn table(ui: &Ui, before: &Run, after: &Run) -> Html {
    let line = |name: &'static str, wanted: bool, cell: &dyn Fn(&Run) -> Html| {
        html! { if wanted { <tr><th scope="row">{ name }</th><td>{ cell(before) }</td><td>{ cell(after) }</td></tr> } }
    };
    let either = |has: fn(&Run) -> bool| has(before) || has(after);
    let outcome = |run: &Run| html! { <strong class={run.culprit.is_some().then_some("bad")}>{ prose(&run.outcome) }</strong> };
    let fault = |run: &Run| run.culprit.iter().map(|it| check::culprit(ui, it, true)).collect();
    html! {
        <table class="table facts">
            <thead><tr><td /><th>{ "Input" }</th><th>{ "Output of the pipeline" }</th></tr></thead>
            <tbody>
                { line("Outcome", true, &outcome) }
                { line("At fault", either(|run| run.culprit.is_some()), &fault) }
                { line("Prints", either(|run| !run.output.is_empty()), &|run| html! { <pre>{ &run.output }</pre> }) }
                { line("Leaves", either(|run| !run.written.is_empty()), &|run| check::listed(&run.written)) }
                { line("Steps", true, &|run| html! { { run.steps } }) }
                for (index, (name, _)) in check::measures(&before.traffic).into_iter().enumerate() {
                    { line(name, true, &|run| html! { { check::measures(&run.traffic)[index].1 } }) }
                }
            </tbody>
        </table>
    }
}
