//! The strip above the code that leads through a lesson: predict, click, notice.

use yew::prelude::*;

use super::{LESSONS, Lesson, Scene, rendered};
use crate::address::Address;
use crate::app::Msg;
use crate::glue::Editor;
use crate::state::Action;
use crate::state::selection::Target;
use crate::views::Ui;
use crate::widgets::{Dialog, button};

pub fn panel(ui: &Ui) -> Html {
    let open = ui.state.setup.lesson.as_deref();
    let Some(index) = LESSONS.iter().position(|lesson| open == Some(lesson.name)) else {
        return Html::default();
    };
    html! { <Panel {index} editor={ui.editor.clone()} send={ui.send.clone()} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    index: usize,
    editor: Editor,
    send: Callback<Msg>,
}

#[derive(Default)]
struct Panel {
    step: usize,
    is_answered: bool,
    is_folded: bool,
    shows_source: bool,
}

#[derive(Clone, Copy)]
enum Move {
    Ask(usize),
    Answer,
    NextLesson,
    Fold(bool),
    ShowSource(bool),
}

impl Component for Panel {
    type Message = Move;
    type Properties = Props;

    fn create(_: &Context<Panel>) -> Panel {
        Panel::default()
    }

    fn changed(&mut self, _: &Context<Panel>, _: &Props) -> bool {
        *self = Panel::default();
        true
    }

    fn update(&mut self, context: &Context<Panel>, message: Move) -> bool {
        let props = context.props();
        let lesson = &LESSONS[props.index];
        match message {
            Move::Ask(step) => {
                // A question is about what the step before it left on view.
                if !(self.is_answered && step == self.step + 1) {
                    show(step.checked_sub(1).map_or(&lesson.scene, |last| &lesson.steps[last].scene), props);
                }
                (self.step, self.is_answered) = (step, false);
            }
            Move::Answer => {
                show(&lesson.steps[self.step].scene, props);
                self.is_answered = true;
            }
            Move::NextLesson => {
                props.send.emit(Msg::Visit(Address::Lesson(LESSONS[props.index + 1].name.to_owned())));
            }
            Move::Fold(fold) => self.is_folded = fold,
            Move::ShowSource(shown) => self.shows_source = shown,
        }
        true
    }

    fn view(&self, context: &Context<Panel>) -> Html {
        let index = context.props().index;
        let lesson = &LESSONS[index];
        let step = &lesson.steps[self.step];
        let on = |message: Move| context.link().callback(move |_: MouseEvent| message);
        // One button does it all, so that the focus stays put and Enter leads through the lesson.
        let (label, onward) = match self.is_answered {
            false => (step.button, Move::Answer),
            true if self.step + 1 < lesson.steps.len() => ("Next question", Move::Ask(self.step + 1)),
            true if index + 1 < LESSONS.len() => ("Next lesson", Move::NextLesson),
            true => ("Start again", Move::Ask(0)),
        };
        let has_begun = self.is_answered || self.step > 0;
        let class = classes!("lesson", self.is_folded.then_some("folded"), has_begun.then_some("begun"));
        html! {
            <aside {class} data-testid="lesson" aria-label="Guide">
                <div class="introduction">{ rendered(lesson.introduction) }</div>
                <div class="step" aria-live="polite">
                    <div class="question">{ rendered(step.question) }</div>
                    <div class="answer">{ rendered(if self.is_answered { step.answer } else { PROMPT }) }</div>
                </div>
                <div class="controls">
                    <button class="button primary" data-testid="onward" onclick={on(onward)}>{ label }</button>
                    <div class="steps" role="group" aria-label="Questions">
                        for number in 0..lesson.steps.len() {
                            <button
                                class="quiet"
                                aria-label={format!("Question {}", number + 1)}
                                aria-pressed={(number == self.step).to_string()}
                                onclick={on(Move::Ask(number))}
                            >
                                { number + 1 }
                            </button>
                        }
                    </div>
                    <div class="extras">
                        if lesson.source.is_some() {
                            { button("quiet link", "Source", on(Move::ShowSource(true))) }
                        }
                        { button("quiet", if self.is_folded { "Unfold the guide" } else { "Fold" }, on(Move::Fold(!self.is_folded))) }
                    </div>
                </div>
                if self.shows_source {
                    { source(lesson, context.link().callback(|()| Move::ShowSource(false))) }
                }
            </aside>
        }
    }
}

const PROMPT: &str = "<p class=muted>Make your prediction, then press the button.</p>";

fn source(lesson: &Lesson, on_close: Callback<()>) -> Html {
    let [program, command] = lesson.source.unwrap_or_default();
    html! {
        <Dialog title="The source of this input" {on_close}>
            <div class="manual"><pre>{ program }</pre><h3>{ "Compiled with" }</h3><pre>{ command }</pre></div>
        </Dialog>
    }
}

fn show(scene: &Scene, Props { editor, send, .. }: &Props) {
    // The reader may have edited the input, so the text is sought where it is now.
    let found = (!scene.select.is_empty()).then(|| editor.text().index_of(scene.select, 0));
    let line = found.and_then(|at| u32::try_from(at).ok()).map(|at| editor.line(at));
    // The page takes a selected line for one that was clicked, and so would not scroll to it.
    if let Some(line) = &line {
        editor.light(&line[..1], true);
    }
    let actions = [
        Some(Action::Arrange { passes: scene.passes(), stage: scene.stage() }),
        scene.function().map(Action::ShowFunction),
        Some(Action::ShowTab(scene.tab.parse().unwrap_or_default())),
        Some(Action::Select(line.map_or(Target::Nothing, |line| Target::Line(line[0], line[1])))),
    ];
    actions.into_iter().flatten().for_each(|action| send.emit(action.into()));
}
