//! The JavaScript API. `www/npm/index.d.ts` gives its types and `docs/javascript.md` describes it.

use oword::report::{self, Request};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsError>;

fn main() {
    oword_web::throw_panics();
}

#[wasm_bindgen]
pub fn passes() -> Answer {
    to_js(&report::passes())
}

#[wasm_bindgen]
pub struct Session(report::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(text: JsValue) -> Result<Session, JsError> {
        let text = text.as_string().ok_or_else(|| JsError::new("the text must be a string"))?;
        Ok(Session(report::Session::new(text)))
    }

    pub fn splice(&mut self, from: u32, to: u32, insert: &str) {
        self.0.splice(from, to, insert);
    }

    pub fn output(&mut self, request: JsValue) -> Answer {
        answer(request, |request| self.valid(request)?.output(request))
    }

    pub fn patch(&mut self, request: JsValue) -> Answer {
        answer(request, |request| self.valid(request)?.patch(request, "input.ll"))
    }

    pub fn overview(&mut self, request: JsValue) -> Answer {
        answer(request, |request| self.0.sweep(request, usize::MAX).and_then(|_| self.0.overview(request)))
    }

    pub fn report(&mut self, request: JsValue) -> Answer {
        answer(request, |request| self.0.report(request))
    }

    pub fn check(&mut self, request: JsValue) -> Answer {
        answer(request, |request| self.0.check(request))
    }

    #[wasm_bindgen(js_name = checkAgainst)]
    pub fn check_against(&mut self, after: &str, request: JsValue) -> Answer {
        answer(request, |request| self.0.check_against(request, after))
    }

    pub fn run(&mut self, arguments: Vec<String>, request: JsValue) -> Answer {
        answer(request, |request| self.0.run(request, &arguments))
    }
}

impl Session {
    /// A program should not take a half-transformed module for a whole one, so any error in it is thrown.
    fn valid(&mut self, request: &Request) -> Result<&mut report::Session, String> {
        match self.0.diagnostics(request)?.into_iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) => Err(format!("{}:{}: {}", error.place.line, error.place.column, error.message)),
            None => Ok(&mut self.0),
        }
    }
}

fn answer<T: Serialize>(request: JsValue, work: impl FnOnce(&Request) -> Result<T, String>) -> Answer {
    let request: Option<Request> = serde_wasm_bindgen::from_value(request)?;
    to_js(&work(&request.unwrap_or_default()).map_err(|why| JsError::new(&why))?)
}

/// The same shapes as `--emit json` prints.
fn to_js(value: &impl Serialize) -> Answer {
    Ok(value.serialize(&Serializer::json_compatible())?)
}
