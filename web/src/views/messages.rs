//! What the page has to say about itself: trouble, progress and confirmations.

use oword_web::Task;
use yew::prelude::*;

use super::{Ui, prose, share};
use crate::app::Msg;
use crate::state::Action;
use crate::widgets::{button, sign};

pub fn all(ui: &Ui) -> Html {
    let state = ui.state;
    let dismiss = sign("✕", "Dismiss", Some(ui.on(Action::Notify(None))));
    html! {
        <>
            if let Some(why) = ui.unsaved {
                { notice(format!(
                    "Your changes are not being saved: the browser's storage is full or blocked ({why}). \
                     Delete some drafts, or keep your work with Copy link."
                ).into(), Html::default()) }
            }
            if let Some(why) = &state.results.failure {
                { notice(
                    prose(&format!("There is no result: {}. Your text is unchanged.", why.trim_end_matches('.'))),
                    button("button small", "Try again", ui.sends(|| Msg::TryAgain)),
                ) }
            }
            if let Some(text) = &state.notice {
                { notice(prose(text), dismiss) }
            } else if let Some(length) = state.long_link {
                { notice(share::too_long(ui, &length.to_string()), dismiss) }
            }
            <div role="status">
                if let Some(text) = ui.toast { <div class="toast">{ text }</div> }
            </div>
            if let Some((job, seconds)) = ui.slow {
                <div class="progress" role="status">
                    <progress aria-label="Working" />
                    { format!("{} {seconds} s", doing(&job.task)) }
                    { button("button small", "Cancel", ui.sends(|| Msg::Cancel)) }
                </div>
            }
        </>
    }
}

fn notice(text: Html, control: Html) -> Html {
    html! { <div class="notice" role="alert"><span class="grow">{ text }</span>{ control }</div> }
}

fn doing(task: &Task) -> &'static str {
    match task {
        Task::Passes | Task::Report | Task::PinnedReport => "Running the passes…",
        Task::Sweep | Task::Overview => "Reading the other functions…",
        Task::Flow => "Laying out the graph…",
        Task::Check | Task::CheckOwn(_) => "Checking…",
        Task::Run(_) => "Running…",
        Task::Output | Task::Patch | Task::Excerpt => "Exporting…",
    }
}
