//! Quick looks at text that need only tell code from strings and comments.

use super::grammar::name;
use crate::ir::{Dialect, MAX_NESTING, Name, Span, Symbol};
use itertools::Itertools;
use memchr::{memchr, memchr3, memmem};
use std::sync::LazyLock;

const CHUNK: usize = 128;
/// A long stretch of code comes in pieces, so that a caller who stops early has not paid for all of it.
const LOOK_AHEAD: usize = 1024;

/// The stretches of `text` that are neither strings nor comments, each with its offset.
pub fn code(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (start, rest) = (at, bytes.get(at..)?);
        let (near, far) = rest.split_at(rest.len().min(LOOK_AHEAD));
        let end_of_word =
            || near.len() + far.iter().position(|byte| b" \n\";/".contains(byte)).unwrap_or(far.len());
        let (code, other) = rest.split_at(memchr3(b'"', b';', b'/', near).unwrap_or_else(end_of_word));
        let skipped = match other {
            [b'"', inside @ ..] => memchr(b'"', inside).map(|end| end + 2),
            [b';', inside @ ..] => memchr(b'\n', inside).map(|end| end + 2),
            [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
            [b'/', ..] | [] => Some(1),
            _ => Some(0),
        };
        at = skipped.map_or(usize::MAX, |skipped| start + code.len() + skipped);
        Some((start, code))
    })
}

/// Tells whether offsets, asked in rising order, lie outside strings and comments or start one.
pub fn code_test(text: &str) -> impl FnMut(usize) -> bool {
    let mut stretches = code(text).peekable();
    move |offset| {
        while stretches.next_if(|(start, bytes)| start + bytes.len() < offset).is_some() {}
        stretches.peek().is_some_and(|&(start, _)| start <= offset)
    }
}

/// Each byte of code with its offset.
pub fn code_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    code(text).flat_map(|(start, bytes)| (start..).zip(bytes.iter().copied()))
}

/// The first bracket that lies deeper than the limit, not counting the braces of a body.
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

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'$')
}

/// The first pointer type decides. LLVM reads a text that has both kinds as opaque throughout.
pub fn dialect(text: &str) -> Dialect {
    let evidence = |(_, code): (usize, &[u8])| {
        let mut words = code.split_inclusive(|&byte| !is_name_byte(byte) && !b"%@!:".contains(&byte));
        words.find_map(|word| match word {
            [.., b'*'] => Some(Dialect::TypedPointers),
            [b'p', b't', b'r', after] if !is_name_byte(*after) && *after != b':' => {
                Some(Dialect::OpaquePointers)
            }
            _ => None,
        })
    };
    code(text).find_map(evidence).unwrap_or_default()
}

/// Each `%name`, `@name`, `$name`, `!name` and `#0` in `text`, as typed, with its offset.
pub fn references(text: &str) -> impl Iterator<Item = (usize, &str)> {
    code_bytes(text).filter(|(_, byte)| b"%@$!#".contains(byte)).filter_map(|(start, sigil)| {
        let rest = &text.as_bytes()[start + 1..];
        let is_inside_name = sigil == b'$' && start > 0 && is_name_byte(text.as_bytes()[start - 1]);
        let length = match rest {
            [b'"', inside @ ..] if sigil != b'!' => memchr(b'"', inside)? + 2,
            _ => rest.iter().take_while(|&&byte| is_name_byte(byte)).count(),
        };
        (length > 0 && !is_inside_name).then(|| (start, &text[start..=start + length]))
    })
}

/// The function and block of each `blockaddress` in `text`, and the place of the block's name.
pub fn block_addresses(text: &str) -> Vec<(Symbol, Name, Span)> {
    static KEYWORD: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("blockaddress"));
    if KEYWORD.find(text.as_bytes()).is_none() {
        return Vec::new();
    }
    let follows_keyword = |at: usize| {
        text[..at]
            .trim_end()
            .strip_suffix('(')
            .is_some_and(|before| before.trim_end().ends_with("blockaddress"))
    };
    let addresses = references(text)
        .tuple_windows()
        .filter(|&((at, function), _)| function.starts_with('@') && follows_keyword(at));
    let read = |((_, function), (at, block)): ((usize, &str), (usize, &str))| {
        (Symbol::new(name(&function[1..]).as_str()), name(&block[1..]), Span::new(at, at + block.len()))
    };
    addresses.map(read).collect()
}
