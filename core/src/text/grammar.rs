//! Runs the grammar, and walks what it finds.

use super::nesting::{nesting_error, too_deep};
use super::syntax_error::explain;
use crate::diagnostic::Diagnostic;
use crate::ir::{Name, Span};
use pest::Parser;
use pest::iterators::Pairs;

#[derive(pest_derive::Parser)]
#[grammar = "text/llvm.pest"]
struct Grammar;

pub type Pair<'t> = pest::iterators::Pair<'t, Rule>;

pub fn parse(rule: Rule, text: &str) -> Result<Children<'_>, Diagnostic> {
    // The grammar recurses on brackets, and nothing would stop it in WebAssembly.
    if let Some(offset) = too_deep(text) {
        return Err(nesting_error(Span::new(offset, offset + 1)));
    }
    Grammar::parse(rule, text).map(Children::new).map_err(|error| explain(&error, text))
}

/// The children of a pair, taken from left to right.
pub struct Children<'t> {
    next: Option<Pair<'t>>,
    rest: Pairs<'t, Rule>,
}

impl<'t> Children<'t> {
    fn new(mut rest: Pairs<'t, Rule>) -> Children<'t> {
        Children { next: rest.next(), rest }
    }

    pub fn of(pair: Pair<'t>) -> Children<'t> {
        Children::new(pair.into_inner())
    }

    pub fn peek(&self) -> Option<&Pair<'t>> {
        self.next.as_ref()
    }

    pub fn at(&self, rule: Rule) -> bool {
        self.next.as_ref().is_some_and(|pair| pair.as_rule() == rule)
    }

    /// The next child, if it is a `rule`.
    pub fn eat(&mut self, rule: Rule) -> Option<Pair<'t>> {
        if self.at(rule) { self.next() } else { None }
    }

    /// The next child, where the grammar guarantees one.
    pub fn demand(&mut self) -> Pair<'t> {
        self.next().expect("the grammar requires another child")
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Pair<'t>;

    fn next(&mut self) -> Option<Pair<'t>> {
        std::mem::replace(&mut self.next, self.rest.next())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = usize::from(self.next.is_some()) + self.rest.len();
        (left, Some(left))
    }
}

impl ExactSizeIterator for Children<'_> {}

pub fn span(pair: &Pair) -> Span {
    let span = pair.as_span();
    Span::new(span.start(), span.end())
}

pub fn error(pair: &Pair, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(span(pair), message)
}

/// The keyword that `text` starts with.
pub fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_').unwrap_or(text.len())]
}

pub fn is_integer_type(word: &str) -> bool {
    word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok())
}

/// The number that a pair ends with.
pub fn number<N: TryFrom<i128>>(pair: &Pair) -> Result<N, Diagnostic> {
    let mut words =
        pair.as_str().trim_end_matches(')').rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let text = words.next().unwrap_or_default();
    let value = match text.split_once("0x") {
        Some((_, hex)) => i128::from_str_radix(hex, 16),
        None => text.parse(),
    };
    let value = value.ok().and_then(|value| N::try_from(value).ok());
    value.ok_or_else(|| error(pair, format!("`{text}` is out of range here")))
}

/// The bytes that a quoted string stands for. `text` may have a prefix before its first quote.
pub fn unquote(text: &str) -> Vec<u8> {
    let mut rest = text.split('"').nth(1).unwrap_or_default().as_bytes();
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| (high * 16 + low, 3))
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

pub fn unquote_text(text: &str) -> String {
    String::from_utf8_lossy(&unquote(text)).into_owned()
}

/// The name that `text`, which has no `%` or `@`, spells.
pub fn name(text: &str) -> Name {
    match text.as_bytes() {
        [b'"', inside @ .., b'"'] if !text.contains('\\') => Name::from_bytes(inside),
        [b'"', ..] => Name::from_bytes(&unquote(text)),
        [b'0', _, ..] => text.parse().map_or_else(|_| text.into(), Name::numbered),
        // A label may start with a digit without being a number.
        [b'0'..=b'9', ..] if text.parse::<u32>().is_err() => text.into(),
        _ => Name::bare(text),
    }
}
