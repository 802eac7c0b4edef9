//! Lines up two forms of one function by the identity of their instructions.

use super::text_diff::changed_words;
use super::{Change, Row};
use crate::ir::Function;
use crate::text::print::{self, Line, LineKey, Style};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::hash::Hash;

pub fn rows(before: &Function, after: &Function, hide_debug: bool) -> Vec<Row> {
    let style = Style::Listing { hide_debug };
    let (old, new) = (print::lines(before, style), print::lines(after, style));
    // An instruction that was replaced has no twin, but its replacement may have taken its name, and
    // with that the comments above it.
    fn name<'f>(f: &'f Function, line: &'f Line) -> Option<&'f str> {
        match line.key {
            LineKey::Inst(inst) => Some(f.name_of(inst).as_str()).filter(|name| !name.is_empty()),
            LineKey::Above(_) => Some(&line.text),
            _ => None,
        }
    }
    let mut rows = Vec::with_capacity(new.len());
    for (old_gap, new_gap, twins) in align(&old, &new, |line| Some(line.key), |line| Some(line.key)) {
        for (removed, added, namesakes) in
            align(old_gap, new_gap, |line| name(before, line), |line| name(after, line))
        {
            rows.extend(removed.iter().flat_map(|line| plain_rows(line, Change::Removed)));
            rows.extend(added.iter().flat_map(|line| plain_rows(line, Change::Added)));
            rows.extend(namesakes.into_iter().flat_map(compare));
        }
        rows.extend(twins.into_iter().flat_map(compare));
    }
    rows
}

/// The unmatched lines of each side, and the matching pair that ends them.
type Stretch<'l> = (&'l [Line], &'l [Line], Option<(&'l Line, &'l Line)>);

/// Matches as many lines with equal keys as can stay in order. Of old lines with one key, the last counts.
fn align<'l, K: Hash + Eq>(
    old: &'l [Line],
    new: &'l [Line],
    old_key: impl Fn(&'l Line) -> Option<K>,
    new_key: impl Fn(&'l Line) -> Option<K>,
) -> Vec<Stretch<'l>> {
    let positions: FxHashMap<K, usize> =
        old.iter().enumerate().filter_map(|(at, line)| Some((old_key(line)?, at))).collect();
    let pairs = new
        .iter()
        .enumerate()
        .filter_map(|(at, line)| Some((*positions.get(&new_key(line)?)?, at)))
        .collect_vec();
    let (mut stretches, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for (old_match, new_match) in longest_rising(&pairs) {
        stretches.push((
            &old[old_at..old_match],
            &new[new_at..new_match],
            Some((&old[old_match], &new[new_match])),
        ));
        (old_at, new_at) = (old_match + 1, new_match + 1);
    }
    stretches.push((&old[old_at..], &new[new_at..], None));
    stretches
}

/// The longest subsequence that rises in its first members, by patience sorting.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut pile_tops, mut previous) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (index, pair) in pairs.iter().enumerate() {
        let pile = pile_tops.partition_point(|&top| pairs[top].0 < pair.0);
        previous.push(pile.checked_sub(1).map(|left| pile_tops[left]));
        match pile_tops.get_mut(pile) {
            Some(top) => *top = index,
            None => pile_tops.push(index),
        }
    }
    let mut chain = std::iter::successors(pile_tops.last().copied(), |&index| previous[index])
        .map(|index| pairs[index])
        .collect_vec();
    chain.reverse();
    chain
}

fn row(line: &Line, text: &str, change: Change) -> Row {
    let inst = if let LineKey::Inst(inst) = line.key { Some(inst) } else { None };
    Row { change, text: text.into(), inst, replaces: false, words: Vec::new() }
}

fn plain_rows(line: &Line, change: Change) -> impl Iterator<Item = Row> {
    line.text.split('\n').map(move |text| row(line, text, change))
}

fn compare((old, new): (&Line, &Line)) -> Vec<Row> {
    let texts = old.text.split('\n').zip_longest(new.text.split('\n'));
    let rows = texts.flat_map(|texts| match texts.left_and_right() {
        (Some(was), Some(is)) if was == is => [Some(row(new, is, Change::Same)), None],
        (Some(was), Some(is)) => {
            let [removed, added] = changed_words(was, is);
            let replacement = Row { words: added, replaces: true, ..row(new, is, Change::Added) };
            [Some(Row { words: removed, ..row(old, was, Change::Removed) }), Some(replacement)]
        }
        (was, is) => {
            [was.map(|was| row(old, was, Change::Removed)), is.map(|is| row(new, is, Change::Added))]
        }
    });
    rows.flatten().collect()
}
