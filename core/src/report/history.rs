//! One function's way through a pipeline: quickly for the module's sake, or in full to be looked at.

use super::Request;
use crate::diagnostic::Diagnostic;
use crate::document::{Definition, Document, Rewrite, missing_names};
use crate::ir::{Bodies, Function, Module, Span, Symbol};
use crate::passes::{Findings, Pipeline, Surroundings};
use crate::wording::abridged;
use std::sync::{Arc, Mutex};

/// The parts of a request that decide what happens to a function.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub pipeline: Pipeline,
    pub group_size: Option<[u32; 3]>,
    pub reprint: bool,
}

impl Settings {
    pub fn of(request: &Request) -> Result<Settings, String> {
        let pipeline =
            request.passes.as_deref().map_or(Ok(Pipeline::default()), str::parse).map_err(abridged)?;
        Ok(Settings { pipeline, group_size: request.group_size, reprint: request.reprint })
    }
}

/// What the module's output and overview need of a function. It holds no line numbers, so it stays
/// true when the text around the function is edited.
#[derive(Default)]
pub struct Outcome {
    pub is_changed: bool,
    pub rewrite: Option<Rewrite>,
    /// Spans count from `define`.
    pub diagnostics: Vec<Diagnostic>,
    /// The other bodies that a pass looked at, each with the id that it had.
    consulted: Vec<(Symbol, Option<u64>)>,
}

impl Outcome {
    pub fn of(document: &Document, definition: &Definition, settings: &Settings) -> Outcome {
        let body = &definition.body;
        let mut f = match body.read(&document.module) {
            Ok(f) => f,
            Err(error) => return Outcome { diagnostics: vec![error], ..Outcome::default() },
        };
        let (revision, mut diagnostics) = (f.revision(), missing_names(&f, &document.module));
        let witness = Arc::new(Witness { module: document.module.clone(), asked: Mutex::default() });
        let mut module = Module::new(document.module.declarations().clone(), witness.clone());
        let surroundings = Surroundings { group_size: settings.group_size, line_of: None };
        let failure = settings.pipeline.run(&mut f, &mut module, surroundings, |_, _, _| {}).err();

        let is_changed = failure.is_none() && f.revision() != revision;
        let rewrite =
            (is_changed || settings.reprint && failure.is_none()).then(|| Rewrite::new(&f, &module));
        diagnostics.extend(failure);
        let asked = witness.asked.lock().expect("no thread shares it");
        Outcome {
            is_changed,
            rewrite,
            diagnostics: diagnostics.into_iter().map(|diagnostic| body.locate(diagnostic)).collect(),
            consulted: asked.iter().map(|name| (name.clone(), body_id(document, name))).collect(),
        }
    }

    pub fn consulted(&self) -> impl Iterator<Item = &Symbol> {
        self.consulted.iter().map(|(name, _)| name)
    }

    /// Whether every body that it rests on, besides its own, is still the same.
    pub fn holds_in(&self, document: &Document) -> bool {
        self.consulted.iter().all(|(name, id)| body_id(document, name) == *id)
    }
}

fn body_id(document: &Document, name: &Symbol) -> Option<u64> {
    Some(document.definitions[document.position(name.as_str())?].body.id)
}

/// Notes which bodies are asked for.
struct Witness {
    module: Module,
    asked: Mutex<Vec<Symbol>>,
}

impl Bodies for Witness {
    fn body(&self, name: &str, _: &Module) -> Option<Arc<Function>> {
        self.asked.lock().expect("no thread shares it").push(Symbol::new(name));
        self.module.body(name)
    }
}

/// A function and its view of the module at one point of the pipeline.
#[derive(Clone)]
pub struct Snapshot {
    pub function: Arc<Function>,
    module: Module,
}

impl Snapshot {
    /// The module in which only this function has been through the passes.
    pub fn module(&self) -> Module {
        self.module.clone().with_body(self.function.clone())
    }
}

pub struct History {
    /// The input, and then one after each pass.
    snapshots: Vec<Snapshot>,
    /// One for each pass.
    pub findings: Vec<Findings>,
}

impl History {
    /// Spans in an error count from `define`.
    pub fn of(
        document: &Document,
        definition: &Definition,
        settings: &Settings,
        line_of: &dyn Fn(Span) -> u32,
    ) -> Result<History, Diagnostic> {
        let input = definition.body.cached(&document.module).clone()?;
        let (mut f, mut module) = ((*input).clone(), document.module.clone());
        let mut last = Snapshot { function: input, module: module.clone() };
        let mut history = History { snapshots: vec![last.clone()], findings: Vec::new() };
        let surroundings = Surroundings { group_size: settings.group_size, line_of: Some(line_of) };
        let result = settings.pipeline.run(&mut f, &mut module, surroundings, |f, module, findings| {
            if f.revision() != last.function.revision() {
                last = Snapshot { function: Arc::new(f.clone()), module: module.clone() };
            }
            history.snapshots.push(last.clone());
            history.findings.push(findings);
        });
        result.map(|()| history).map_err(|error| definition.body.locate(error))
    }

    /// Before and after one pass or, without a `stage` that exists, the whole pipeline.
    pub fn around(&self, stage: Option<usize>) -> (&Snapshot, &Snapshot) {
        let last = self.findings.len();
        let (before, after) =
            stage.filter(|&stage| stage < last).map_or((0, last), |stage| (stage, stage + 1));
        (&self.snapshots[before], &self.snapshots[after])
    }

    pub fn changed(&self, stage: Option<usize>) -> bool {
        let (before, after) = self.around(stage);
        !Arc::ptr_eq(&before.function, &after.function)
    }
}
