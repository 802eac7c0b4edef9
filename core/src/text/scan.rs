//! Tells code from strings and comments, and steps over tokens, where parsing would be too slow.

use crate::ir::is_name_byte;
use memchr::{memchr, memchr3, memmem};
use std::borrow::Cow;

/// A long stretch of code comes in pieces, so that a caller who stops early has not paid for all of it.
const LOOK_AHEAD: usize = 1024;

/// The stretches of `text` that are neither strings nor comments, each with its offset.
pub fn code(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (start, rest) = (at, bytes.get(at..)?);
        let (near, far) = rest.split_at(rest.len().min(LOOK_AHEAD));
        let ends_word = |byte: &u8| byte.is_ascii() && !is_name_byte(*byte);
        let end_of_word = || near.len() + far.iter().position(ends_word).unwrap_or(far.len());
        let (code, other) = rest.split_at(memchr3(b'"', b';', b'/', near).unwrap_or_else(end_of_word));
        let skipped = match other {
            [b'"', inside @ ..] => memchr(b'"', inside).map(|end| end + 2),
            [b';' | b'/', ..] => Some(comment_length(other).unwrap_or(1)),
            [] => None,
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

/// The length of the comment that `text` starts with, which for `;` takes in the line break.
fn comment_length(text: &[u8]) -> Option<usize> {
    let end = match text {
        [b';', ..] => memchr(b'\n', text).map(|end| end + 1),
        [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
        _ => return None,
    };
    Some(end.unwrap_or(text.len()))
}

pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    code(text).filter_map(|(start, code)| {
        let rest = &text[start + code.len()..];
        Some(rest[..comment_length(rest.as_bytes())?].trim_end())
    })
}

/// `text` from its first token on.
pub fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let Some(length) = comment_length(text.as_bytes()) else { return text };
        text = &text[length..];
    }
}

/// An attribute or attachment as LLVM would space it: with no line breaks or comments, and with no
/// blank in or before the parentheses of `captures(none)`.
pub fn tidied(text: &str) -> Cow<'_, str> {
    let is_odd = |pair: &[u8]| matches!(pair, [..b' ' | b';' | b'/', _] | [b' ', b'(' | b')'] | [b'(', b' ']);
    if !text.as_bytes().windows(2).any(is_odd) {
        return text.into();
    }
    let (mut line, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(leading_name(rest).len().max(rest.ceil_char_boundary(1)));
        rest = skip_space(after);
        let is_tight = token == "(" || rest.starts_with(')') || line.is_empty() && rest.starts_with('(');
        line.extend([token, if rest.len() < after.len() && !is_tight { " " } else { "" }]);
    }
    line.into()
}

/// The name, with any quotes, that `text` starts with. It is empty if there is none.
pub fn leading_name(text: &str) -> &str {
    let length = match text.as_bytes() {
        [b'"', inside @ ..] => memchr(b'"', inside).map_or(0, |close| close + 2),
        bare => bare.iter().take_while(|&&byte| is_name_byte(byte)).count(),
    };
    &text[..length]
}

/// Where the word that `finder` seeks stands in `text` other than in a name or as a label. Some of
/// these places may lie in strings and comments.
pub fn keywords<'t>(text: &'t str, finder: &'t memmem::Finder) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let joins = |byte: Option<&u8>, marks: &[u8]| {
        byte.is_some_and(|byte| is_name_byte(*byte) || marks.contains(byte))
    };
    finder.find_iter(bytes).filter(move |&at| {
        !joins(bytes[..at].last(), b"%@!#") && !joins(bytes.get(at + finder.needle().len()), b":")
    })
}

/// `text` from its second token on, if its first is `mark`.
pub fn after_mark(text: &str, mark: char) -> Option<&str> {
    skip_space(text).strip_prefix(mark).map(skip_space)
}
