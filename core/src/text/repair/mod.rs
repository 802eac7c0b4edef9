//! Turns what people paste into text that the parser can read, and says what it did.
//!
//! Each step looks for one kind of trouble with a byte search or two, and leaves valid IR alone.

mod characters;
mod demangled;
mod foreign;
mod fragment;
mod offsets;
mod snapshots;
mod surroundings;

use crate::diagnostic::Diagnostic;
use crate::ir::Span;
use offsets::{Edit, Rewrite};
use std::borrow::Cow;
use std::ops::Range;

pub use foreign::refuse_binary;
pub use offsets::Offsets;

#[derive(Default)]
pub struct Repaired<'t> {
    /// Borrowed if nothing had to change.
    pub text: Cow<'t, str>,
    /// One for each repair, with its place in the pasted text.
    pub notes: Vec<Diagnostic>,
    /// The titles of a log's dumps, or of a report's code blocks. Empty unless there is a choice.
    pub dumps: Vec<String>,
    /// The index of the one that `text` holds.
    pub dump: usize,
    pub offsets: Offsets,
}

/// `dump` chooses among the snapshots in `pasted`. If there is no such snapshot, one is picked.
pub fn repair(pasted: &str, dump: Option<usize>) -> Result<Repaired<'_>, Diagnostic> {
    let mut draft = Repaired { text: pasted.into(), ..Repaired::default() };
    refuse_binary(pasted)?;
    characters::drop_byte_order_mark(&mut draft);
    characters::replace_carriage_returns(&mut draft);
    characters::drop_colour_codes(&mut draft);
    surroundings::unquote(&mut draft);
    snapshots::take_code_block(&mut draft, dump);
    characters::replace_odd_spaces(&mut draft);
    snapshots::take_dump(&mut draft, dump);
    foreign::refuse_other_languages(&draft)?;
    surroundings::trim(&mut draft);
    demangled::quote_names(&mut draft);
    fragment::wrap(&mut draft)?;
    Ok(draft)
}

impl Repaired<'_> {
    /// Where a range of the text, as it now stands, was in the paste.
    fn place(&self, range: Range<usize>) -> Span {
        self.offsets.to_pasted(Span::new(range.start, range.end))
    }

    fn note(&mut self, range: Range<usize>, message: impl Into<String>) {
        self.notes.push(Diagnostic::note(self.place(range), message));
    }

    /// `edits` are in text order, and do not overlap.
    fn edit(&mut self, edits: Vec<Edit>) {
        if !edits.is_empty() {
            let (text, rewrite) = Rewrite::apply(&self.text, &edits);
            self.text = text.into();
            self.offsets.push(rewrite);
        }
    }

    /// Drops everything outside `range`.
    fn keep(&mut self, range: Range<usize>) {
        let outside = [0..range.start, range.end..self.text.len()];
        self.edit(outside.into_iter().filter(|range| !range.is_empty()).map(Edit::delete).collect());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_text_is_not_copied() {
        let repaired = repair("; A module\ndefine void @f() {\n  ret void\n}\n", None).unwrap();
        assert!(matches!(repaired.text, Cow::Borrowed(_)));
    }
}
