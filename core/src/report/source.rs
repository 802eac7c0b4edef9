//! The user's text, the IR that repair finds in it, and the way back from a span of that IR.

use super::Place;
use super::places::Places;
use crate::diagnostic::Diagnostic;
use crate::ir::Span;
use crate::text::defines;
use crate::text::repair::{Offsets, Repaired, refuse_binary, repair};
use std::borrow::Cow;
use std::sync::OnceLock;

/// The most text that oword reads.
pub const MAX_TEXT: usize = 64 << 20;

/// Each `define` costs about 2 kB, so more than this many are read only if the text has room for their bodies.
const MANY_FUNCTIONS: usize = 100_000;
const SHORTEST_FUNCTION: &str = "define i1@a(){ret i1 0}";

#[derive(Default)]
pub struct Source {
    pasted: String,
    places: OnceLock<Places>,
    reading: Reading,
}

/// What repair made of the pasted text.
#[derive(Default)]
struct Reading {
    /// The dump that was asked for. Absent until the text has been repaired.
    request: Option<Option<usize>>,
    /// Absent if it is the pasted text itself.
    ir: Option<String>,
    offsets: Offsets,
    diagnostics: Vec<Diagnostic>,
    dumps: Vec<String>,
    dump: usize,
}

impl Source {
    pub fn new(pasted: String) -> Source {
        Source { pasted, ..Source::default() }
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

    /// Finds the IR in the text, or in one `dump` of it. Says whether that had to be done afresh.
    pub fn turn_to(&mut self, dump: Option<usize>) -> bool {
        let request = Some(dump);
        if self.reading.request == request {
            return false;
        }
        let repaired = match past_limit(&self.pasted) {
            None => repair(&self.pasted, dump),
            Some(refusal) => Err(Diagnostic::error(Span::default(), refusal)),
        };
        self.reading = match repaired {
            Ok(Repaired { text, notes, dumps, dump, offsets }) => {
                let ir = if let Cow::Owned(ir) = text { Some(ir) } else { None };
                Reading { request, ir, offsets, diagnostics: notes, dumps, dump }
            }
            Err(error) => {
                Reading { request, ir: Some(String::new()), diagnostics: vec![error], ..Reading::default() }
            }
        };
        true
    }

    pub fn ir(&self) -> &str {
        self.reading.ir.as_deref().unwrap_or(&self.pasted)
    }

    /// The titles of the snapshots in the text, and the index of the one that was read.
    pub fn dumps(&self) -> (Vec<String>, usize) {
        (self.reading.dumps.clone(), self.reading.dump)
    }

    /// Where a span of the IR lies in the pasted text.
    pub fn place(&self, span: Span) -> Place {
        self.places().place(&self.pasted, self.reading.offsets.to_pasted(span))
    }

    /// The offset in the IR of a UTF-16 offset in the pasted text.
    pub fn offset(&self, units: u32) -> u32 {
        self.reading.offsets.to_repaired(self.places().byte(&self.pasted, units)) as u32
    }

    /// The notes on each repair, or why the text holds no IR.
    pub fn diagnostics(&self) -> Vec<Diagnostic<Place>> {
        let place = |span| self.places().place(&self.pasted, span);
        self.reading.diagnostics.iter().map(|diagnostic| diagnostic.clone().map(place)).collect()
    }
}

/// The text of a file, or what keeps it from being text.
pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    if bytes.len() > MAX_TEXT {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|error| {
        match refuse_binary(&String::from_utf8_lossy(error.as_bytes())) {
            Err(known_format) => known_format.message,
            Ok(()) => {
                let line =
                    1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()])
                        .count();
                format!("line {line} is not valid UTF-8; save the file as UTF-8")
            }
        }
    })
}

fn past_limit(text: &str) -> Option<String> {
    if text.len() > MAX_TEXT {
        return Some(too_large());
    }
    let most = MANY_FUNCTIONS.max(text.len() / SHORTEST_FUNCTION.len());
    let has_too_many = text.len() > "define".len() * most && defines(text).nth(most).is_some();
    has_too_many.then(|| {
        format!("this text says `define` more than {most} times, and is too short for that many functions")
    })
}

fn too_large() -> String {
    format!("this text is larger than {} MB, which is oword's limit", MAX_TEXT >> 20)
}
