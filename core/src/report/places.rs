//! Converts between bytes, which Rust counts, and the lines and UTF-16 units that editors count.

use super::Place;
use crate::ir::Span;
use str_indices::{chars, lines_lf, utf16};

/// The bytes between landmarks. A look-up counts on from the nearest one.
const STRIDE: usize = 1024;

#[derive(Clone, Copy, Default)]
struct Landmark {
    byte: usize,
    units: usize,
    chars: usize,
    line: usize,
    /// The characters before the start of the line that `byte` is in.
    line_start: usize,
}

impl Landmark {
    fn advanced_to(self, text: &str, byte: usize) -> Landmark {
        let passed = &text[self.byte..byte];
        let (count, breaks) = (chars::count(passed), lines_lf::count_breaks(passed));
        let units = if count == passed.len() { count } else { utf16::count(passed) };
        let last_line = passed.rsplit_once('\n').map(|(_, line)| chars::count(line));
        let line_start = last_line.map_or(self.line_start, |length| self.chars + count - length);
        Landmark {
            byte,
            units: self.units + units,
            chars: self.chars + count,
            line: self.line + breaks,
            line_start,
        }
    }
}

/// An index of one text, which each method must be given again.
#[derive(Default)]
pub struct Places(Vec<Landmark>);

impl Places {
    pub fn new(text: &str) -> Places {
        let next = |last: &Landmark| {
            (last.byte < text.len())
                .then(|| last.advanced_to(text, text.ceil_char_boundary(last.byte + STRIDE)))
        };
        Places(std::iter::successors(Some(Landmark::default()), next).collect())
    }

    fn at(&self, text: &str, byte: u32) -> Landmark {
        let byte = text.floor_char_boundary(byte as usize);
        self.0[self.0.partition_point(|landmark| landmark.byte <= byte) - 1].advanced_to(text, byte)
    }

    pub fn place(&self, text: &str, span: Span) -> Place {
        let (start, end) = (self.at(text, span.start), self.at(text, span.end.max(span.start)));
        let (line, column) = (start.line + 1, start.chars - start.line_start + 1);
        Place { from: start.units as u32, to: end.units as u32, line: line as u32, column: column as u32 }
    }

    /// The byte at a UTF-16 offset, or the end of the text.
    pub fn byte(&self, text: &str, units: u32) -> usize {
        let landmark = self.0[self.0.partition_point(|landmark| landmark.units <= units as usize) - 1];
        landmark.byte + utf16::to_byte_idx(&text[landmark.byte..], units as usize - landmark.units)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_as_an_editor_does() {
        let text = "; é😀\n".repeat(500) + "a😀b";
        let (places, b) = (Places::new(&text), text.len() - 1);
        assert_eq!(
            places.place(&text, Span::new(b, b + 1)),
            Place { from: 3003, to: 3004, line: 501, column: 3 }
        );
        assert_eq!(places.byte(&text, 3003), b);
        assert_eq!(places.byte(&text, 9999), text.len());
    }
}
