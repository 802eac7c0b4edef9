//! Shows the state in the editor: errors, remarks, the selection and the caret.

use oword::diagnostic::Diagnostic;
use oword::passes::RemarkKind;
use oword::report::{FunctionReport, Place};

use crate::glue::{self, Dot, Editor, Underline};
use crate::state::State;
use crate::state::selection::{self, Target};

/// What the editor was last told, so that it is told only of changes.
#[derive(Default)]
pub struct Marks {
    revision: u32,
    has_underlines: bool,
    lit: Vec<u32>,
    target: Target,
    function: Option<String>,
    destination: Option<u32>,
}

impl Marks {
    /// Moves the caret at the next update, by when the editor is in sight.
    pub fn go_to(&mut self, at: u32) {
        self.destination = Some(at);
    }

    /// Scrolls to the function of the next report, since a paste leaves the editor at the end of the text.
    pub fn seek_function(&mut self) {
        self.function = Some(String::new());
    }

    pub fn update(&mut self, editor: &Editor, state: &State) {
        if let Some(at) = self.destination.take() {
            editor.go_to(at, true);
        }
        // Until the next report, the editor moves the old marks along with the text.
        if !state.results.places_hold {
            return;
        }
        let function = state.results.placed_function();
        if std::mem::replace(&mut self.revision, state.results.marks_revision) != self.revision {
            self.underline(editor, state);
            editor.show_dots(glue::to_js(&function.map_or(Vec::new(), |function| dots(function, state))));
        }
        if let Some(function) = function.filter(|function| self.function.as_ref() != Some(&function.name)) {
            // A function that is in sight when its text opens needs no scrolling.
            let in_sight = self.function.replace(function.name.clone()).is_none() && function.place.line <= 8;
            if !state.follows_caret() && !in_sight {
                editor.go_to(function.place.from, false);
            }
        }
        self.light(editor, state);
    }

    fn underline(&mut self, editor: &Editor, state: &State) {
        let results = &state.results;
        let elsewhere = results.elsewhere.value.iter().flatten().filter(|_| results.elsewhere.fresh);
        let underlines: Vec<_> = results.nearby.iter().chain(elsewhere).flat_map(underlines).collect();
        if std::mem::replace(&mut self.has_underlines, !underlines.is_empty()) || self.has_underlines {
            editor.underline(glue::to_js(&underlines));
        }
    }

    fn light(&mut self, editor: &Editor, state: &State) {
        let function = state.results.placed_function();
        let places =
            state.lit().iter().filter_map(|&inst| selection::typed_at(function?, inst)).collect::<Vec<_>>();
        let lit: Vec<_> = places.iter().map(|place| place.from).collect();
        let moved = std::mem::replace(&mut self.target, state.selected().clone()) != self.target;
        if lit != self.lit || moved {
            editor.light(&lit, moved && matches!(self.target, Target::Insts(_)));
            self.lit = lit;
        }
    }
}

fn underlines(diagnostic: &Diagnostic<Place>) -> impl Iterator<Item = Underline<'_>> {
    let underline =
        |place: &Place, severity, message| Underline { from: place.from, to: place.to, severity, message };
    let severity = if diagnostic.is_error() { "error" } else { "info" };
    let related =
        diagnostic.related.iter().map(move |(place, words)| underline(place, "hint", words.as_str()));
    [underline(&diagnostic.place, severity, diagnostic.message.as_str())].into_iter().chain(related)
}

fn dots<'a>(function: &FunctionReport, state: &'a State) -> Vec<Dot<'a>> {
    let remarks = state.stages_on_view().flat_map(|(_, stage)| &stage.remarks);
    let dot = |remark: &'a oword::passes::Remark| {
        let at = selection::place(function, remark.inst?)?.from;
        Some(Dot { at, applied: remark.kind == RemarkKind::Applied, text: &remark.text })
    };
    remarks.filter_map(dot).collect()
}
