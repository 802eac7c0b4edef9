//! A module's text, outlined and read as far as anybody has asked.
//!
//! Everything outside function bodies is read at once, and a body only on demand. A document that
//! follows an edit takes over each section whose text is unchanged, and each body's identity for as
//! long as the declarations around it stay the same. That identity is what results are cached by.

mod body;
mod declarations;
mod excerpt;
mod missing;
mod output;
mod recut;
mod section;

pub use body::Body;
pub use missing::notes as missing_names;
pub use output::Rewrite;

use crate::diagnostic::Diagnostic;
use crate::ir::{Bodies, Function, Module, Span, Symbol};
use crate::text::{Kind, Shorthands};
use declarations::Environment;
use itertools::Itertools;
use recut::Recut;
use rustc_hash::FxHashMap;
use section::Placed;
use std::sync::Arc;

pub struct Document {
    sections: Vec<Placed>,
    environment: Arc<Environment>,
    pub module: Module,
    /// In text order.
    pub definitions: Vec<Definition>,
}

pub struct Definition {
    /// From `define` to `}`.
    pub span: Span,
    pub body_start: u32,
    pub body: Arc<Body>,
}

impl Document {
    pub fn new(text: &str, previous: Option<&Document>) -> Document {
        let mut recut = Recut::new(text, previous.map_or(&[], |previous| &previous.sections));
        let shorthands = match previous.filter(|_| recut.changes_only_bodies()) {
            Some(previous) => previous.environment.shorthands.clone(),
            None => Arc::new(Shorthands::find(recut.items())),
        };
        let previous = previous.filter(|previous| previous.environment.shorthands == shorthands);
        if previous.is_none() {
            recut.keep_nothing();
        }
        let sections = recut.read(&shorthands);
        let unchanged = previous.filter(|previous| {
            let same = |((_, old), (_, new)): (&Placed, &Placed)| old.declares_the_same_as(new);
            previous.sections.len() == sections.len() && previous.sections.iter().zip(&sections).all(same)
        });
        let dialect = crate::text::dialect(text);
        let unchanged = unchanged.filter(|previous| previous.environment.declarations.dialect == dialect);
        let environment = match unchanged {
            Some(previous) => previous.environment.clone(),
            None => Arc::new(Environment::gather(&sections, dialect, shorthands)),
        };

        let headers = sections.iter().tuple_windows().filter(|((_, header), _)| header.kind == Kind::Header);
        let definitions = headers.enumerate().map(|(index, ((start, header), (body_start, body)))| {
            let kept = unchanged
                .map(|previous| &previous.definitions[index].body)
                .filter(|old| old.has_text_of(body));
            Definition {
                span: Span { start: *start, end: body_start + body.text.len() as u32 },
                body_start: *body_start,
                body: kept.cloned().unwrap_or_else(|| Arc::new(Body::new(header, body, &environment))),
            }
        });
        let definitions = definitions.collect_vec();
        let bodies = definitions.iter().map(|definition| definition.body.clone()).collect();
        let module = Module::new(
            environment.declarations.clone(),
            Arc::new(Library { environment: environment.clone(), bodies }),
        );
        Document { sections, environment, module, definitions }
    }

    /// What is wrong with, or was assumed about, the text outside function definitions.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let absolute = |(section, span): (usize, Span)| span.shifted(self.sections[section].0);
        self.environment.diagnostics.iter().map(move |diagnostic| diagnostic.clone().map(absolute))
    }

    /// Whether an error outside the definitions leaves nothing that they could be read against.
    pub fn is_broken(&self) -> bool {
        self.environment.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.environment.definitions.get(name).copied()
    }
}

impl Definition {
    pub fn name(&self) -> &Symbol {
        &self.body.name
    }
}

/// Finds bodies by name for a [`Module`].
struct Library {
    environment: Arc<Environment>,
    bodies: Vec<Arc<Body>>,
}

impl Bodies for Library {
    fn body(&self, name: &str, module: &Module) -> Option<Arc<Function>> {
        self.bodies[*self.environment.definitions.get(name)?].cached(module).as_ref().ok().cloned()
    }
}

type ByName<T> = FxHashMap<Symbol, T>;
