//! A worker that runs the engine, and is replaced when it hangs or dies.
//!
//! The page never sends jobs. It says which answers it wants, most urgent first, and the engine works on the
//! first that it has not given. An answer that is no longer wanted when it arrives is dropped.

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use js_sys::Uint8Array;
use oword_web::{Command, Edit, Job, Reply};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

use crate::glue::{self, Editor};

/// A job that has run this long is shown as slow, and gives way to a newer one.
const SLOW_SECONDS: u32 = 1;
/// A job that has run this long is taken to hang.
const DEADLINE_SECONDS: u32 = 30;

pub enum Event {
    Ready,
    Replied(Box<Reply>),
    Died(String),
    SecondPassed,
}

/// How a job that is still wanted ended: with a reply, or with the reason why there will be none.
pub type Outcome = (Job, Result<Reply, String>);

pub struct Engine {
    on_event: Callback<Event>,
    thread: Option<Thread>,
    /// The edits that the worker has not seen; none if it needs the whole text.
    unsent: Option<Vec<Edit>>,
    running: Option<Running>,
    /// The wanted jobs that have ended since the last edit.
    ended: Vec<Job>,
}

struct Thread {
    worker: Worker,
    ready: bool,
    _listeners: [EventListener; 2],
}

struct Running {
    job: Job,
    wanted: bool,
    seconds: u32,
    _clock: Interval,
}

impl Engine {
    pub fn new(on_event: Callback<Event>) -> Engine {
        Engine { on_event, thread: None, unsent: None, running: None, ended: Vec::new() }
    }

    /// Notes that the text has changed: by `edits`, or altogether.
    pub fn text_changed(&mut self, edits: Option<&[Edit]>) {
        match (&mut self.unsent, edits) {
            (Some(unsent), Some(edits)) => unsent.extend_from_slice(edits),
            _ => self.unsent = None,
        }
        self.running.iter_mut().for_each(|running| running.wanted = false);
        self.ended.clear();
    }

    /// Forgets the jobs that are no longer wanted, so that they run again once they are.
    pub fn keep_to(&mut self, wanted: &[Job]) {
        self.ended.retain(|job| wanted.contains(job));
        if let Some(running) = &mut self.running {
            running.wanted &= wanted.contains(&running.job);
            if !running.wanted && running.seconds >= SLOW_SECONDS {
                self.discard_worker();
            }
        }
    }

    /// Starts the first of `wanted` that has not ended, if the worker is free.
    pub fn work_on(&mut self, wanted: &[Job], editor: &Editor) {
        let Some(job) = wanted.iter().find(|job| !self.ended.contains(job)) else { return };
        let thread = self.thread.get_or_insert_with(|| Thread::spawn(&self.on_event));
        if !thread.ready || self.running.is_some() {
            return;
        }
        let edits = self.unsent.replace(Vec::new()).unwrap_or_else(|| vec![Edit::Whole(editor.text())]);
        let command = Command { edits, job: job.clone() };
        thread.worker.post_message(&glue::to_js(&command)).expect("a command can be cloned");
        let on_event = self.on_event.clone();
        let clock = Interval::new(1000, move || on_event.emit(Event::SecondPassed));
        self.running = Some(Running { job: command.job, wanted: true, seconds: 0, _clock: clock });
    }

    /// Takes in what the worker did. `wanted` is what the last call of [`Engine::keep_to`] was given.
    pub fn handle(&mut self, event: Event, wanted: &[Job]) -> Option<Outcome> {
        match event {
            Event::Ready => {
                self.thread.as_mut()?.ready = true;
                None
            }
            // A sweep that reports progress goes on.
            Event::Replied(reply) if matches!(*reply, Reply::Progress(_)) => {
                self.running.take().filter(|running| running.wanted).map(|running| (running.job, Ok(*reply)))
            }
            Event::Replied(reply) => self.end_job().map(|job| (job, Ok(*reply))),
            Event::Died(why) if self.running.is_none() => {
                // Starting it again at once could go on for ever.
                self.discard_worker();
                let first = wanted.iter().find(|job| !self.ended.contains(job)).cloned();
                self.ended = wanted.to_vec();
                first.map(|job| (job, Err(format!("the engine failed: {why}"))))
            }
            Event::Died(why) => self.abandon(format!("the engine failed: {why}")),
            Event::SecondPassed => {
                let running = self.running.as_mut()?;
                running.seconds += 1;
                let hangs = running.seconds >= DEADLINE_SECONDS;
                hangs.then(|| {
                    self.abandon(format!("the engine was stopped after {DEADLINE_SECONDS} seconds"))
                })?
            }
        }
    }

    /// The job that is taking long, and its seconds so far.
    pub fn slow_job(&self) -> Option<(&Job, u32)> {
        let running = self.running.as_ref().filter(|running| running.seconds >= SLOW_SECONDS)?;
        Some((&running.job, running.seconds))
    }

    /// Ends the running job and its worker. The job is not tried again until something changes.
    pub fn abandon(&mut self, why: String) -> Option<Outcome> {
        let job = self.end_job();
        self.discard_worker();
        job.map(|job| (job, Err(why)))
    }

    pub fn try_again(&mut self) {
        self.ended.clear();
    }

    fn end_job(&mut self) -> Option<Job> {
        let job = self.running.take().filter(|running| running.wanted)?.job;
        self.ended.push(job.clone());
        Some(job)
    }

    fn discard_worker(&mut self) {
        if let Some(thread) = self.thread.take() {
            thread.worker.terminate();
        }
        self.running = None;
        self.unsent = None;
    }
}

impl Thread {
    fn spawn(on_event: &Callback<Event>) -> Thread {
        let worker = glue::spawn_worker();
        let tell = on_event.clone();
        let messages = EventListener::new(&worker, "message", move |event| {
            let data = event.unchecked_ref::<MessageEvent>().data();
            tell.emit(
                match data.dyn_ref::<Uint8Array>().map(|bytes| postcard::from_bytes(&bytes.to_vec())) {
                    None => Event::Ready,
                    Some(Ok(reply)) => Event::Replied(reply),
                    Some(Err(error)) => Event::Died(error.to_string()),
                },
            );
        });
        let tell = on_event.clone();
        let errors = EventListener::new(&worker, "error", move |event| {
            let why = event.dyn_ref().map_or_else(|| "it did not load".to_owned(), ErrorEvent::message);
            tell.emit(Event::Died(
                why.trim_start_matches("Uncaught ").trim_start_matches("Error: ").to_owned(),
            ));
        });
        Thread { worker, ready: false, _listeners: [messages, errors] }
    }
}
