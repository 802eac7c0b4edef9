//! Finds the sections of an edited text. An edit leaves alone those before it and those after it,
//! so only the stretch between them is outlined and read again.

use super::section::{Placed, Section};
use crate::parallel;
use crate::text::{Kind, Shorthands, outline_from, starts_line};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

pub struct Recut<'a> {
    text: &'a str,
    outline: Vec<(Kind, Range<usize>)>,
    old: &'a [Placed],
    /// How many sections at the front, and at the back, are the same as before.
    kept: (usize, usize),
}

impl<'a> Recut<'a> {
    pub fn new(text: &'a str, old: &'a [Placed]) -> Recut<'a> {
        // The place of each old section if it has stayed put, and if it has moved with the end.
        let range = |(start, section): &Placed| *start as usize..*start as usize + section.text.len();
        let old_length = old.last().map_or(0, |last| range(last).end);
        let shift = |offset: usize| (offset + text.len()).wrapping_sub(old_length);
        let in_place = |entry: &Placed| (entry.1.kind, range(entry));
        let moved = |entry: &Placed| (entry.1.kind, shift(range(entry).start)..shift(range(entry).end));

        let holds = |range: Range<usize>, section: &Section| {
            text.get(range).is_some_and(|found| is_same(found, &section.text))
        };
        let front = &old[..old.iter().take_while(|entry| holds(range(entry), &entry.1)).count()];
        let rest = &old[front.len()..];
        let back = &rest
            [rest.len() - rest.iter().rev().take_while(|entry| holds(moved(entry).1, &entry.1)).count()..];

        // Where a body ends is certain once a later line is known to start with `define`.
        let last_define = front
            .iter()
            .rposition(|(start, section)| section.kind == Kind::Header && starts_line(text, *start as usize));
        let certain = front[..last_define.unwrap_or(0)]
            .iter()
            .rposition(|(_, section)| section.kind == Kind::Body)
            .map_or(0, |body| body + 1);
        let mut outline = front[..certain].iter().map(in_place).collect_vec();
        let following = |end: usize| back.partition_point(|entry| moved(entry).1.end <= end);
        let rejoins = |end: usize| {
            back[..following(end)]
                .last()
                .map(moved)
                .is_some_and(|(kind, body)| kind == Kind::Body && body.end == end && !body.is_empty())
        };
        let end_of = |outline: &[(Kind, Range<usize>)]| outline.last().map_or(0, |(_, range)| range.end);
        outline.extend(outline_from(text, end_of(&outline), rejoins));
        outline.extend(back[following(end_of(&outline))..].iter().map(moved));

        let before = front.iter().map(in_place).zip(&outline).take_while(|(old, new)| old == *new).count();
        let after = back
            .iter()
            .rev()
            .map(moved)
            .zip(outline[before..].iter().rev())
            .take_while(|(old, new)| old == *new)
            .count();
        Recut { text, outline, old, kept: (before, after) }
    }

    fn changed(&self) -> &[(Kind, Range<usize>)] {
        &self.outline[self.kept.0..self.outline.len() - self.kept.1]
    }

    pub fn changes_only_bodies(&self) -> bool {
        let replaced = &self.old[self.kept.0..self.old.len() - self.kept.1];
        let mut kinds = self
            .changed()
            .iter()
            .map(|(kind, _)| *kind)
            .chain(replaced.iter().map(|(_, section)| section.kind));
        kinds.all(|kind| kind == Kind::Body)
    }

    /// The text of each section outside the definitions.
    pub fn items(&self) -> impl Iterator<Item = &'a str> {
        self.outline
            .iter()
            .filter(|(kind, _)| *kind == Kind::Items)
            .map(|(_, range)| &self.text[range.clone()])
    }

    pub fn keep_nothing(&mut self) {
        self.kept = (0, 0);
    }

    /// Every section, with its offset.
    pub fn read(&self, shorthands: &Shorthands) -> Vec<Placed> {
        let (text, bytes) = (self.text, self.changed().iter().map(|(_, range)| range.len()).sum());
        let fresh = parallel::map(self.changed(), bytes, |(kind, range)| {
            Arc::new(Section::read(*kind, &text[range.clone()], shorthands))
        });
        let kept = |range: Range<usize>| self.old[range].iter().map(|(_, section)| section.clone());
        let sections =
            kept(0..self.kept.0).chain(fresh).chain(kept(self.old.len() - self.kept.1..self.old.len()));
        self.outline.iter().map(|(_, range)| range.start as u32).zip(sections).collect()
    }
}

/// `a == b`, for equal lengths. WebAssembly's own comparison goes a byte at a time.
fn is_same(a: &str, b: &str) -> bool {
    let ((a, a_rest), (b, b_rest)) = (a.as_bytes().as_chunks(), b.as_bytes().as_chunks());
    a.iter().zip(b).all(|(a, b)| u128::from_ne_bytes(*a) == u128::from_ne_bytes(*b)) && a_rest == b_rest
}
