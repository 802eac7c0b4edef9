//! Cuts a module into sections that can be read on their own, without parsing any of them.
//!
//! A line that starts with `define` always ends the body before it. So a stray brace or quote spoils
//! only the function that it is in.

use super::lines::{is_instruction, is_item, is_label};
use super::scan::{code, code_test, keywords, leading_name, skip_space};
use crate::ir::is_name_byte;
use memchr::{memchr2_iter, memmem};
use std::ops::Range;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Types, globals, declarations, attributes and metadata.
    Items,
    /// From `define` up to the body. A `Body` always follows.
    Header,
    /// From `{` to `}`, or as much of that as there is.
    Body,
}

/// The sections of `text`, end to end.
pub fn outline(text: &str) -> Vec<(Kind, Range<usize>)> {
    outline_from(text, 0, |_| false)
}

/// The sections from `at`, which is 0 or the end of a body, up to the end of the first body at which
/// to `stop`. Nothing before `at` matters, and nothing past the next line that starts with `define`.
pub fn outline_from(text: &str, mut at: usize, stop: impl Fn(usize) -> bool) -> Vec<(Kind, Range<usize>)> {
    let defines_from = |from: usize| defines(&text[from..]).map(move |found| from + found);
    let (mut sections, mut limit) = (Vec::new(), 0);
    loop {
        let mut is_code = code_test(&text[at..]);
        let Some(start) = defines_from(at).find(|&start| is_code(start - at)) else { break };
        if limit <= start {
            limit = defines_from(start + 1).find(|&next| starts_line(text, next)).unwrap_or(text.len());
        }
        let open = start + header_length(&text[start..limit]);
        let close = open + body_length(&text[open..limit]);
        cut_items(text, at..start, &mut sections);
        sections.extend([(Kind::Header, start..open), (Kind::Body, open..close)]);
        at = close;
        if stop(at) {
            return sections;
        }
    }
    cut_items(text, at..text.len(), &mut sections);
    sections
}

pub fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
}

/// Each place where `define` stands as a word, be it in a string or a comment.
pub fn defines(text: &str) -> impl Iterator<Item = usize> {
    static KEYWORD: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("define"));
    keywords(text, &KEYWORD)
}

/// If instructions follow the closing brace, that brace is a mistake, and the body goes on.
fn body_length(text: &str) -> usize {
    let Some(length) = group_length(text) else { return text.trim_end().len() };
    let (rest, next) = (&text[length..], text[length..].trim_start());
    let next_line = &next[..next.floor_char_boundary(200)].lines().next().unwrap_or_default();
    let goes_on = next.starts_with('}') || is_label(next_line) || is_instruction(next_line) && !is_item(next);
    let end = || rest[..defines(rest).next().unwrap_or(rest.len())].find("\n}");
    goes_on.then(end).flatten().map_or(length, |end| length + end + 2)
}

/// Debug information can run to megabytes. Cutting it at every thousandth node lets threads share
/// it, and lets an edit leave most of it alone.
fn cut_items(text: &str, range: Range<usize>, sections: &mut Vec<(Kind, Range<usize>)>) {
    let (items, mut start) = (&text[range.clone()], range.start);
    let line_start = |found: usize| {
        items[..found].trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix("\n!").map(str::len)
    };
    let cuts =
        (items.len() > 4096).then(|| memmem::find_iter(items.as_bytes(), "000 = ").filter_map(line_start));
    for end in cuts.into_iter().flatten().map(|cut| range.start + cut).chain([range.end]) {
        while start < end {
            let length = affordable_length(&text[start..end]);
            sections.push((Kind::Items, start..start + length));
            start += length;
        }
    }
}

/// Parsing takes many times the memory of what is parsed at once, so a long run of globals is cut too.
fn affordable_length(items: &str) -> usize {
    const ENOUGH: usize = 256 << 10;
    let Some(rest) = items.as_bytes().get(ENOUGH..) else { return items.len() };
    let mut is_code = code_test(items);
    let mut globals = memmem::find_iter(rest, "\n@").map(|found| ENOUGH + found + 1);
    globals.find(|&at| is_code(at) && is_item(&items[at..])).unwrap_or(items.len())
}

/// Where the body's `{` is. Other braces in a header belong to types, constants and metadata.
fn header_length(text: &str) -> usize {
    let (mut depth, mut is_named, mut has_data, mut opens_data, mut skip_to) = (0, false, false, false, 0);
    let marks = code(text).flat_map(|(start, bytes)| {
        (start..)
            .zip(bytes.iter().copied())
            .filter(|(_, byte)| matches!(byte, b'@' | b'(' | b')' | b'p' | b'!' | b'<' | b'{'))
    });
    for (at, byte) in marks {
        match byte {
            _ if at < skip_to => {}
            b'@' => (is_named, skip_to) = (true, at + 1 + leading_name(&text[at + 1..]).len()),
            b'(' => depth += 1,
            b')' => depth -= 1,
            b'p' if is_named && depth == 0 => {
                has_data |= text[at..].starts_with("prefix") || text[at..].starts_with("prologue")
            }
            b'!' | b'<' => opens_data = skip_space(&text[at + 1..]).starts_with('{'),
            b'{' => {
                let group = || &text[at..at + group_length(&text[at..]).unwrap_or(text.len() - at)];
                // A body is found even if a parenthesis was left open before it.
                let is_body = || depth <= 0 && !has_data || holds_terminator(group());
                if !std::mem::take(&mut opens_data) && is_named && is_body() {
                    return at;
                }
                skip_to = at + group().len();
            }
            _ => {}
        }
    }
    text.trim_end().len()
}

/// Tells a body from the type of a parameter, and from `prefix` or `prologue` data.
fn holds_terminator(group: &str) -> bool {
    let mut words =
        code(group).flat_map(|(_, code)| code.split(|&byte| !is_name_byte(byte) && !b"%@".contains(&byte)));
    words.any(|word| {
        matches!(word, b"ret" | b"br" | b"unreachable" | b"switch" | b"indirectbr" | b"resume" | b"invoke")
    })
}

/// The length of the group in braces that `text` starts with, if it is closed.
fn group_length(text: &str) -> Option<usize> {
    let braces =
        code(text).flat_map(|(start, bytes)| memchr2_iter(b'{', b'}', bytes).map(move |at| start + at));
    let mut depth = 0;
    let mut closing = braces.filter(|&at| {
        depth += if text.as_bytes()[at] == b'{' { 1 } else { -1 };
        depth == 0
    });
    closing.next().map(|at| at + 1)
}

/// Whether a body has the `}` that its `{` calls for.
pub fn is_closed(body: &str) -> bool {
    group_length(body).is_some()
}
