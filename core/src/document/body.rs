//! One function definition, read and verified on demand.

use super::declarations::Environment;
use super::section::Section;
use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Module, Name, Signature, Span, Symbol};
use crate::text::{Item, Shorthands, is_closed, read_body, references};
use crate::verify::verify;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// Spans in its diagnostics count from `define`.
pub struct Body {
    /// Never given twice, so equal ids mean the same text among the same declarations.
    pub id: u64,
    pub name: Symbol,
    header: Arc<Section>,
    text: Arc<str>,
    shorthands: Arc<Shorthands>,
    address_taken: Vec<Name>,
    function: OnceLock<Result<Arc<Function>, Diagnostic>>,
}

/// The name of a definition, even if its header has an error.
pub fn name_in(header: &Section) -> Symbol {
    match header.items() {
        [(Item::Global(global, _), _)] => global.name.clone(),
        _ => Symbol::new(
            references(&header.text).find_map(|(_, name)| name.strip_prefix('@')).unwrap_or_default(),
        ),
    }
}

impl Body {
    pub(super) fn new(header: &Arc<Section>, body: &Section, environment: &Environment) -> Body {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let name = name_in(header);
        Body {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            address_taken: environment.address_taken.get(&name).cloned().unwrap_or_default(),
            name,
            shorthands: environment.shorthands.clone(),
            header: header.clone(),
            text: body.text.clone(),
            function: OnceLock::new(),
        }
    }

    pub(super) fn has_text_of(&self, section: &Section) -> bool {
        Arc::ptr_eq(&self.text, &section.text)
    }

    /// The function, kept for the next time.
    pub fn cached(&self, module: &Module) -> &Result<Arc<Function>, Diagnostic> {
        self.function.get_or_init(|| self.read(module).map(Arc::new))
    }

    /// The function, for one use. Working through a large module this way holds one at a time.
    pub fn read(&self, module: &Module) -> Result<Function, Diagnostic> {
        if let Some(cached) = self.function.get() {
            return cached.as_deref().cloned().map_err(Clone::clone);
        }
        let signature = self.signature()?;
        let read = || {
            let f = read_body(&self.text, signature, module, &self.shorthands, &self.address_taken)?;
            verify(&f, module).map(|()| f)
        };
        read().map_err(|error| self.unfinished().unwrap_or_else(|| self.locate(error)))
    }

    fn signature(&self) -> Result<Arc<Signature>, Diagnostic> {
        let items = self.header.items.as_ref().map_err(Clone::clone)?;
        let signature = items.iter().find_map(|(item, _)| {
            if let Item::Global(global, _) = item { global.as_signature() } else { None }
        });
        Ok(signature.expect("a header declares a function").clone())
    }

    /// Whatever else the grammar makes of a body with no end, that is the error to report.
    fn unfinished(&self) -> Option<Diagnostic> {
        let (open, name) = (self.header.text.len(), &self.name);
        if self.text.is_empty() {
            let message = format!("`{name}` needs a body in braces, or `declare` in place of `define`");
            return Some(Diagnostic::error(Span::new(0, "define".len()), message));
        }
        let last_line = self.text.rsplit('\n').next().unwrap_or_default().trim_start();
        let end = Span::new(self.text.len() - last_line.len(), self.text.len());
        let error = Diagnostic::error(
            end,
            format!("the text of `{name}` ends here, inside its body: the closing `}}` is missing"),
        );
        let is_cut_off = !is_closed(&self.text) && !self.text.contains("\n}");
        is_cut_off
            .then(|| error.with(Span::new(0, 1), "the body opens here").map(|span| span.shifted(open as u32)))
    }

    /// Makes a diagnostic that counts from the body's `{` count from `define`.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.map(|span| span.shifted(self.header.text.len() as u32))
    }
}
