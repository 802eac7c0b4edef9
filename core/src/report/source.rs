//! The user's text, with the way back from a span of its IR to a place in it.

use super::Place;
use super::places::Places;
use crate::diagnostic::Diagnostic;
use crate::ir::Span;
use std::sync::OnceLock;

/// The most text that oword reads.
pub const MAX_TEXT: usize = 64 << 20;

#[derive(Default)]
pub struct Source {
    pasted: String,
    places: OnceLock<Places>,
}

impl Source {
    pub fn new(pasted: String) -> Source {
        Source { pasted, places: OnceLock::new() }
    }

    pub fn pasted(&self) -> &str {
        &self.pasted
    }

    /// The text with the UTF-16 units from `from` to `to` replaced.
    pub fn spliced(self, from: u32, to: u32, insert: &str) -> String {
        let range = self.places().byte(&self.pasted, from)..self.places().byte(&self.pasted, to.max(from));
        let mut text = self.pasted;
        text.replace_range(range, insert);
        text
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::new(&self.pasted))
    }

    pub fn ir(&self) -> &str {
        if self.pasted.len() > MAX_TEXT { "" } else { &self.pasted }
    }

    pub fn place(&self, span: Span) -> Place {
        self.places().place(&self.pasted, span)
    }

    /// The offset in the IR of a UTF-16 offset in the pasted text.
    pub fn offset(&self, units: u32) -> u32 {
        self.places().byte(&self.pasted, units) as u32
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic<Place>> {
        (self.pasted.len() > MAX_TEXT).then(|| Diagnostic::error(Span::default(), too_large()).map(|span| self.place(span))).into_iter().collect()
    }
}

/// The text of a file, or what keeps it from being text.
pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    if bytes.len() > MAX_TEXT {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|error| match error.as_bytes() {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => "this is LLVM bitcode; `llvm-dis FILE` makes text from it".into(),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "this file is UTF-16; save it as UTF-8".into(),
        bytes => {
            let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.utf8_error().valid_up_to()]).count();
            format!("line {line} is not valid UTF-8; save the file as UTF-8")
        }
    })
}

fn too_large() -> String {
    format!("this text is larger than {} MB, which is oword's limit", MAX_TEXT >> 20)
}
