//! Answers the page's commands inside a worker.

use js_sys::Date;
use oword::report::{Request, Session};
use oword_web::{Command, Edit, Job, Reply, Task};
use wasm_bindgen::prelude::*;

/// How long a sweep may keep the worker from a newer job.
const SLICE_MS: f64 = 20.0;

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder {
    session: Session,
}

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Responder {
        Responder::default()
    }

    pub fn answer(&mut self, command: JsValue) -> Result<Vec<u8>, JsError> {
        let Command { edits, job } = serde_wasm_bindgen::from_value(command)?;
        for edit in edits {
            match edit {
                Edit::Whole(text) => self.session.set_text(text.into()),
                Edit::Splice { from, to, insert } => self.session.splice(from, to, &String::from(insert)),
            }
        }
        Ok(postcard::to_allocvec(&self.work(job).unwrap_or_else(Reply::Refused))?)
    }
}

impl Responder {
    fn work(&mut self, Job { task, request }: Job) -> Result<Reply, String> {
        let session = &mut self.session;
        Ok(match task {
            Task::Passes => Reply::Passes(oword::report::passes()),
            Task::Report | Task::PinnedReport => Reply::Report(session.report(&request)?),
            Task::Sweep => self.sweep(&request)?,
            Task::Overview => Reply::Overview(session.overview(&request)?),
            Task::Flow => Reply::Flow(session.flow(&request)?),
            Task::Check => Reply::Comparison(session.check(&request)?),
            Task::CheckOwn(after) => Reply::Comparison(session.check_against(&request, &after)?),
            Task::Run(arguments) => Reply::Runs(session.run(&request, &arguments)?.into()),
            Task::Output => Reply::Text(session.output(&request)?),
            Task::Patch => Reply::Text(session.patch(&request, "input.ll")?),
            Task::Excerpt => Reply::Text(session.excerpt(&request)?),
        })
    }

    fn sweep(&mut self, request: &Request) -> Result<Reply, String> {
        let end = Date::now() + SLICE_MS;
        loop {
            let progress = self.session.sweep(request, 16)?;
            if progress.done == progress.total {
                return Ok(Reply::Overview(self.session.overview(request)?));
            } else if Date::now() >= end {
                return Ok(Reply::Progress(progress));
            }
        }
    }
}
