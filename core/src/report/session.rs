//! A text that is being edited, and the work already done on it.

use super::history::{Outcome, Settings};
use super::source::Source;
use super::view::View;
use super::{FunctionEntry, Overview, Place, Progress, Request, Status, text_diff};
use crate::diagnostic::Diagnostic;
use crate::document::{Definition, Document};
use crate::ir::{Function, Inst, Module};
use crate::parallel;
use crate::sort::sorted_by;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The engine. Every answer equals what a fresh session would give for the same text and request,
/// but an edit costs only the function that it touches.
///
/// A method fails only on a bad request, such as a mistyped pass. Bad IR is a diagnostic in the answer.
#[derive(Default)]
pub struct Session {
    pub(super) source: Source,
    document: Option<Document>,
    pub(super) settings: Settings,
    /// By the id of the body.
    outcomes: FxHashMap<u64, Outcome>,
    pub(super) view: Option<View>,
}

impl Session {
    pub fn new(text: impl Into<String>) -> Session {
        Session { source: Source::new(text.into()), ..Session::default() }
    }

    pub fn text(&self) -> &str {
        self.source.pasted()
    }

    pub fn set_text(&mut self, text: String) {
        self.source = Source::new(text);
    }

    /// Replaces the UTF-16 units from `from` to `to`.
    pub fn splice(&mut self, from: u32, to: u32, insert: &str) {
        let text = std::mem::take(&mut self.source).spliced(from, to, insert);
        self.set_text(text);
    }

    /// Brings the document up to date, and forgets what the edits or the request have outdated.
    pub(super) fn prepare(&mut self, request: &Request) -> Result<(), String> {
        let settings = Settings::of(request)?;
        if settings != self.settings {
            (self.settings, self.view) = (settings, None);
            self.outcomes.clear();
        }
        if self.source.turn_to(request.dump) {
            let document = Document::new(self.source.ir(), self.document.as_ref());
            let mut old = std::mem::take(&mut self.outcomes);
            let kept =
                document.definitions.iter().filter_map(|definition| old.remove_entry(&definition.body.id));
            self.outcomes = kept.filter(|(_, outcome)| outcome.holds_in(&document)).collect();
            (self.document, self.view) = (Some(document), None);
        }
        Ok(())
    }

    pub(super) fn document(&self) -> &Document {
        self.document.as_ref().expect("the session has been prepared")
    }

    /// The definitions, unless an error elsewhere keeps them from being read.
    pub(super) fn readable(&self) -> &[Definition] {
        if self.document().is_broken() { &[] } else { &self.document().definitions }
    }

    /// Takes up to `most` more functions through the pipeline. The page does this between
    /// keystrokes, a few at a time.
    pub fn sweep(&mut self, request: &Request, most: usize) -> Result<Progress, String> {
        self.prepare(request)?;
        let waiting =
            self.readable().iter().filter(|definition| !self.outcomes.contains_key(&definition.body.id));
        let batch = waiting.take(most).collect_vec();
        let bytes = batch.iter().map(|definition| definition.span.range().len()).sum();
        let (document, settings) = (self.document(), &self.settings);
        let outcomes = parallel::map(&batch, bytes, |definition| {
            (definition.body.id, Outcome::of(document, definition, settings))
        });
        self.outcomes.extend(outcomes);
        Ok(Progress { done: self.outcomes.len(), total: self.readable().len() })
    }

    pub(super) fn outcome(&mut self, position: usize) -> &Outcome {
        let document = self.document.as_ref().expect("the session has been prepared");
        let definition = &document.definitions[position];
        self.outcomes
            .entry(definition.body.id)
            .or_insert_with(|| Outcome::of(document, definition, &self.settings))
    }

    /// Every function with its state, and every diagnostic, as far as `sweep` has come.
    pub fn overview(&mut self, request: &Request) -> Result<Overview, String> {
        self.prepare(request)?;
        let entry = |definition: &Definition| FunctionEntry {
            name: definition.name().as_str().into(),
            place: self.source.place(definition.span),
            status: match self.outcomes.get(&definition.body.id) {
                None => Status::Waiting,
                Some(outcome) if outcome.diagnostics.iter().any(Diagnostic::is_error) => Status::Broken,
                Some(outcome) if outcome.is_changed => Status::Changed,
                Some(_) => Status::Unchanged,
            },
        };
        Ok(Overview {
            functions: self.document().definitions.iter().map(entry).collect(),
            diagnostics: self.diagnostics_so_far(),
        })
    }

    /// Every error and note in the text, in order.
    pub fn diagnostics(&mut self, request: &Request) -> Result<Vec<Diagnostic<Place>>, String> {
        self.sweep(request, usize::MAX)?;
        Ok(self.diagnostics_so_far())
    }

    fn diagnostics_so_far(&self) -> Vec<Diagnostic<Place>> {
        let inside = self.readable().iter().flat_map(|definition| {
            let diagnostics =
                self.outcomes.get(&definition.body.id).into_iter().flat_map(|outcome| &outcome.diagnostics);
            diagnostics.map(|diagnostic| self.locate(definition, diagnostic.clone()))
        });
        sorted_by(self.outer_diagnostics().into_iter().chain(inside), |diagnostic| {
            [diagnostic.place.from.into()]
        })
    }

    /// Those that concern no one function.
    pub(super) fn outer_diagnostics(&self) -> Vec<Diagnostic<Place>> {
        let placed =
            self.document().diagnostics().map(|diagnostic| diagnostic.map(|span| self.source.place(span)));
        self.source.diagnostics().into_iter().chain(placed).collect()
    }

    /// Places a diagnostic whose spans count from the `define` of `definition`.
    pub(super) fn locate(&self, definition: &Definition, diagnostic: Diagnostic) -> Diagnostic<Place> {
        diagnostic.map(|span| self.source.place(span.shifted(definition.span.start)))
    }

    /// The module after the pipeline. Whatever has an error comes out as it was typed.
    pub fn output(&mut self, request: &Request) -> Result<String, String> {
        Ok(self.output_in_pieces(request)?.concat())
    }

    /// The same, for writing out a large module without a copy of it.
    pub fn output_in_pieces(&mut self, request: &Request) -> Result<Vec<Cow<'_, str>>, String> {
        self.sweep(request, usize::MAX)?;
        let rewrite = |definition: &Definition| self.outcomes.get(&definition.body.id)?.rewrite.as_ref();
        Ok(self.document().output(&self.document().definitions.iter().map(rewrite).collect_vec()))
    }

    /// The changes to the whole module, as a patch for a file called `name`.
    pub fn patch(&mut self, request: &Request, name: &str) -> Result<String, String> {
        let output = self.output(request)?;
        Ok(text_diff::unified(self.text(), &output, name))
    }

    /// Where an instruction of a function of [`Session::module`] was typed.
    pub fn place_of(&self, f: &Function, inst: Inst) -> Option<Place> {
        let document = self.document.as_ref()?;
        let definition = &document.definitions[document.position(f.name().as_str())?];
        Some(self.source.place(f.place(inst)?.shifted(definition.body_start)))
    }

    /// The module as it was read, to be run or analysed, or else the first error in the text.
    pub fn module(&mut self, dump: Option<usize>) -> Result<Module, Diagnostic<Place>> {
        let request = Request { passes: Some(String::new()), dump, ..Request::default() };
        let diagnostics = self.diagnostics(&request).expect("an empty pipeline is well formed");
        diagnostics
            .into_iter()
            .find(Diagnostic::is_error)
            .map_or_else(|| Ok(self.document().module.clone()), Err)
    }
}
