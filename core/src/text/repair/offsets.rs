//! Edits to the pasted text, and the way back and forth across them.

use crate::ir::Span;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: Cow<'static, str>,
}

impl Edit {
    pub fn delete(range: Range<usize>) -> Edit {
        Edit { range, text: "".into() }
    }

    pub fn insert(at: usize, text: impl Into<Cow<'static, str>>) -> Edit {
        Edit { range: at..at, text: text.into() }
    }
}

/// Maps byte offsets between the repaired text and the pasted one.
#[derive(Clone, Default)]
pub struct Offsets(Vec<Rewrite>);

impl Offsets {
    /// What was added maps to the point where it was added.
    pub fn to_pasted(&self, span: Span) -> Span {
        self.0.iter().rev().fold(span, |span, Rewrite { old, new }| {
            let start = start_across(span.start as usize, new, old);
            Span::new(start, end_across(span.end as usize, new, old).max(start))
        })
    }

    /// What was dropped maps to the point where it was dropped.
    pub fn to_repaired(&self, offset: usize) -> usize {
        self.0.iter().fold(offset, |offset, Rewrite { old, new }| start_across(offset, old, new))
    }

    pub(super) fn push(&mut self, rewrite: Rewrite) {
        self.0.push(rewrite);
    }
}

/// Where each edit of one step lies, before the step and after it.
#[derive(Clone)]
pub(super) struct Rewrite {
    old: Vec<Range<usize>>,
    new: Vec<Range<usize>>,
}

impl Rewrite {
    pub fn apply(text: &str, edits: &[Edit]) -> (String, Rewrite) {
        let (mut result, mut copied, mut new) = (String::new(), 0, Vec::with_capacity(edits.len()));
        for edit in edits {
            result += &text[copied..edit.range.start];
            new.push(result.len()..result.len() + edit.text.len());
            result += &edit.text;
            copied = edit.range.end;
        }
        result += &text[copied..];
        (result, Rewrite { old: edits.iter().map(|edit| edit.range.clone()).collect(), new })
    }
}

/// The start of a span sticks to the text after it.
fn start_across(offset: usize, from: &[Range<usize>], to: &[Range<usize>]) -> usize {
    match from.partition_point(|edit| edit.start <= offset).checked_sub(1) {
        None => offset,
        Some(last) if offset < from[last].end => to[last].start,
        Some(last) => to[last].end + (offset - from[last].end),
    }
}

/// The end of a span sticks to the text before it.
fn end_across(offset: usize, from: &[Range<usize>], to: &[Range<usize>]) -> usize {
    match from.partition_point(|edit| edit.start < offset).checked_sub(1) {
        None => offset,
        Some(last) => to[last].end + offset.saturating_sub(from[last].end),
    }
}
