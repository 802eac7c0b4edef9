//! The root component. It owns the state, the editor, the workers and the draft, and keeps them in step.

mod bug_report;
mod export;
mod listeners;
mod marks;
mod open;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use oword::wording::shorten;
use oword_web::{Edit, Job};
use web_sys::{Element, File};
use yew::html::Scope;
use yew::prelude::*;

use crate::address::{self, Address, Opened};
use crate::drafts::Keeper;
use crate::engine::{self, Engine, Outcome};
use crate::glue::{self, Editor, EditorEvent};
use crate::pictures::Pointing;
use crate::state::selection::Target;
use crate::state::{Action, Pane, State};
use crate::views::{self, Ui};
use crate::widgets::paragraph;
use crate::{browser, lessons};

pub use export::{CHAT_LIMIT, Export, embed_snippet, permalink};

const HINT: &str = "Paste LLVM IR here, or drop a .ll file.";
const LONGEST_NAME: usize = 100;

pub struct App {
    state: State,
    editor: Editor,
    editor_box: Element,
    marks: marks::Marks,
    /// By [`Lane`].
    engines: [Engine; 2],
    /// An embedded page keeps no draft.
    keeper: Option<Keeper>,
    /// Why the draft could not be saved the last time.
    unsaved: Option<String>,
    toast: Option<(String, Timeout)>,
    dropping: bool,
    /// Whether a text has been opened yet.
    started: bool,
    send: Callback<Msg>,
    pointing: Pointing,
    _listeners: Vec<EventListener>,
}

#[derive(Clone, Copy)]
pub enum Lane {
    Urgent,
    Later,
}

/// An action on the state, or something that needs the editor, the workers or the browser.
pub enum Msg {
    Act(Action),
    Editor(EditorEvent),
    /// Take the user to an offset of the input.
    GoTo(u32),
    Engine(Lane, engine::Event),
    Cancel,
    TryAgain,

    Visit(Address),
    /// The address has changed under the page.
    Navigated,
    Opened(Box<Opened>, Option<String>),
    OpenFile(File),
    /// Open a text as a new draft.
    OpenText(String),
    Dropping(bool),
    Save,
    Saved(Result<(), String>),

    Export(Export),
    Toast(Option<String>),
}

impl From<Action> for Msg {
    fn from(action: Action) -> Msg {
        Msg::Act(action)
    }
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<App>) -> App {
        let link = context.link();
        let send = link.callback(|message: Msg| message);
        let editor_box = browser::document().create_element("div").expect("div is an element");
        editor_box.set_class_name("code");
        let _ = editor_box.set_attribute("data-testid", "input");
        let tell = glue::listener(send.reform(Msg::Editor));
        let engine = |lane| Engine::new(send.reform(move |event| Msg::Engine(lane, event)));
        let keeper = || Keeper::new(send.reform(|()| Msg::Save), send.reform(Msg::Saved));
        link.send_message(Msg::Navigated);
        App {
            state: State::default(),
            editor: Editor::new(&editor_box, "Input", HINT, glue::glossary(), tell),
            editor_box,
            marks: Default::default(),
            engines: [Lane::Urgent, Lane::Later].map(engine),
            keeper: (!address::is_embedded()).then(keeper),
            unsaved: None,
            toast: None,
            dropping: false,
            started: false,
            _listeners: listeners::listen(link),
            pointing: Pointing {
                on_hover: send.reform(|insts| Action::Hover(Target::of(insts)).into()),
                on_select: send.reform(|insts| Action::Select(Target::of(insts)).into()),
            },
            send,
        }
    }

    fn update(&mut self, context: &Context<App>, message: Msg) -> bool {
        let redraw = self.handle(message, context.link());
        for lane in [Lane::Urgent, Lane::Later] {
            let (wanted, engine) = (self.wanted(lane), &mut self.engines[lane as usize]);
            engine.keep_to(&wanted);
            // What can wait starts after the drawing, from which it would take a core.
            if matches!(lane, Lane::Urgent) || !redraw {
                engine.work_on(&wanted, &self.editor);
            }
        }
        redraw
    }

    fn view(&self, _: &Context<App>) -> Html {
        if !self.started {
            return paragraph("loading", "Loading oword…");
        }
        views::page(&Ui {
            state: &self.state,
            lit: self.state.lit(),
            send: &self.send,
            pointing: &self.pointing,
            editor: &self.editor,
            editor_box: &self.editor_box,
            embedded: self.keeper.is_none(),
            draft: self.keeper.as_ref().and_then(Keeper::id),
            unsaved: self.unsaved.as_deref(),
            toast: self.toast.as_ref().map(|(text, _)| text.as_str()),
            slow: self.engines.iter().find_map(Engine::slow_job),
            dropping: self.dropping,
        })
    }

    fn rendered(&mut self, _: &Context<App>, _first: bool) {
        self.marks.update(&self.editor, &self.state);
        let title = self.name().map_or("oword".to_owned(), |name| name + " · oword");
        if browser::document().title() != title {
            browser::document().set_title(&title);
        }
        self.engines[Lane::Later as usize].work_on(&self.state.later_jobs(), &self.editor);
    }
}

impl App {
    /// Gives whether the page must be drawn again.
    fn handle(&mut self, message: Msg, link: &Scope<App>) -> bool {
        match message {
            Msg::Act(action) => self.act(action),
            Msg::Editor(EditorEvent::Change { edits, at, line }) => {
                self.edited(&edits, at, line);
                // After an edit, the report is about to change everything anyway.
                return edits.is_empty();
            }
            Msg::Editor(EditorEvent::Hover(line)) => {
                self.state
                    .apply(Action::Hover(line.map_or(Target::Nothing, |(from, to)| Target::Line(from, to))));
            }
            Msg::GoTo(at) => self.go_to(at),
            Msg::Engine(lane, event) => {
                let wanted = self.wanted(lane);
                let outcome = self.engines[lane as usize].handle(event, &wanted);
                self.receive(outcome);
            }
            Msg::Cancel => {
                if let Some(slow) = self.engines.iter_mut().find(|engine| engine.slow_job().is_some()) {
                    let outcome = slow.abandon("you cancelled the run".to_owned());
                    self.receive(outcome);
                }
            }
            Msg::TryAgain => {
                self.state.results.failure = None;
                self.engines.iter_mut().for_each(Engine::try_again);
            }

            Msg::Visit(address) => {
                self.save();
                address::push(&address);
                link.send_future(open::fetch(address, self.started));
            }
            Msg::Navigated => link.send_future(open::fetch(address::current(), self.started)),
            Msg::Opened(opened, notice) => {
                self.open(*opened);
                self.state.notice = notice;
            }
            Msg::OpenFile(file) => {
                self.dropping = false;
                link.send_future(open::read(file));
            }
            Msg::OpenText(text) => self.open_text(text),
            Msg::Dropping(dropping) => return std::mem::replace(&mut self.dropping, dropping) != dropping,
            Msg::Save => {
                let was_new = self.keeper.as_ref().is_some_and(|keeper| keeper.id().is_none());
                self.save();
                return was_new;
            }
            Msg::Saved(outcome) => {
                return std::mem::replace(&mut self.unsaved, outcome.err()) != self.unsaved;
            }

            Msg::Export(what) => self.export(what),
            Msg::Toast(text) => {
                let send = self.send.clone();
                self.toast = text.map(|text| (text, Timeout::new(2500, move || send.emit(Msg::Toast(None)))));
            }
        }
        true
    }

    fn act(&mut self, action: Action) {
        let (is_work, before) = (action.is_work(), self.state.setup.clone());
        self.state.apply(action);
        if self.state.setup != before {
            self.setup_changed(is_work);
        }
    }

    fn setup_changed(&mut self, is_work: bool) {
        if let Some(keeper) = self.keeper.as_mut().filter(|keeper| is_work || keeper.id().is_some()) {
            keeper.save_soon();
        }
    }

    fn edited(&mut self, edits: &[Edit], at: u32, line: glue::Line) {
        let replaced =
            matches!(edits, [Edit::Splice { insert, .. }] if insert.length() == self.editor.size());
        if !edits.is_empty() {
            self.state.text_changed();
            self.engines.iter_mut().for_each(|engine| engine.text_changed((!replaced).then_some(edits)));
            self.keeper.iter_mut().for_each(|keeper| keeper.text_changed(&self.editor));
        }
        if replaced {
            self.state.text_replaced();
            self.marks.seek_function();
        } else {
            self.state.apply(Action::Caret { at, line });
        }
    }

    fn go_to(&mut self, at: u32) {
        let line = self.editor.line(at);
        self.state.apply(Action::Caret { at, line: (line[0], line[1]) });
        self.state.apply(Action::ShowPane(Pane::Input));
        self.marks.go_to(at);
    }

    fn wanted(&self, lane: Lane) -> Vec<Job> {
        match lane {
            Lane::Urgent => self.state.urgent_jobs(),
            Lane::Later => self.state.later_jobs(),
        }
    }

    fn receive(&mut self, outcome: Option<Outcome>) {
        let Some((job, outcome)) = outcome else { return };
        let function = self.state.setup.function.clone();
        if let Some((errand, text)) = self.state.receive(job, outcome) {
            self.finish_errand(errand, text);
        }
        if self.state.setup.function != function {
            self.setup_changed(false);
        }
    }

    fn save(&mut self) {
        let label = self.name().unwrap_or("Untitled".to_owned());
        if let Some(keeper) = &mut self.keeper {
            keeper.save(&self.editor, &self.state.setup, label);
        }
    }

    /// What the draft, the browser's tab and an exported picture are called.
    fn name(&self) -> Option<String> {
        let setup = &self.state.setup;
        let lesson = lessons::list().into_iter().find(|(name, _)| setup.lesson.as_deref() == Some(name));
        let function = setup.function.as_ref().map(|name| format!("@{name}"));
        let title =
            Some(setup.title.as_str()).filter(|title| !title.is_empty()).or(lesson.map(|(_, title)| title));
        let parts =
            [function.as_deref(), title].into_iter().flatten().map(|part| shorten(part, LONGEST_NAME));
        parts.reduce(|function, title| function + " · " + &title)
    }
}
