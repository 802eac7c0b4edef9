//! The limit on nesting, which is tested before the grammar can recurse.

use super::scan::code;
use crate::diagnostic::Diagnostic;
use crate::ir::{MAX_NESTING, Span};

const CHUNK: usize = 128;

/// The first bracket that lies deeper than the limit, not counting the braces of a body. Any closing
/// bracket counts, so the grammar must not get past one that closes nothing.
pub fn too_deep(text: &str) -> Option<usize> {
    // Counting in bytes, a chunk at a time and without branches, lets the compiler use vectors.
    fn count(chunk: &[u8], [a, b, c, d]: [u8; 4]) -> usize {
        chunk
            .iter()
            .map(|&byte| u8::from((byte == a) | (byte == b) | (byte == c) | (byte == d)))
            .sum::<u8>()
            .into()
    }
    let (opening, closing) = (*b"([{<", *b")]}>");
    if text.as_bytes().chunks(CHUNK).map(|chunk| count(chunk, opening)).sum::<usize>() <= MAX_NESTING {
        return None;
    }
    let (limit, mut depth) = (MAX_NESTING + usize::from(text.starts_with('{')), 0);
    for (start, chunk) in
        code(text).flat_map(|(start, code)| (start..).step_by(CHUNK).zip(code.chunks(CHUNK)))
    {
        let step = if depth + count(chunk, opening) > limit { 1 } else { CHUNK };
        for (offset, piece) in (start..).zip(chunk.chunks(step)) {
            depth = (depth + count(piece, opening)).saturating_sub(count(piece, closing));
            if depth > limit {
                return Some(offset);
            }
        }
    }
    None
}

pub fn nesting_error(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("this is nested more than {MAX_NESTING} levels deep, which is oword's limit"),
    )
}
