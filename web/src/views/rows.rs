//! Lays a diff out as the rows of listings.

use std::collections::HashSet;
use std::ops::Range;

use oword::ir::Inst;
use oword::report::{Change, FunctionReport, Row};

use crate::state::selection;

/// Unchanged rows kept on each side of a change.
const CONTEXT: usize = 3;
/// Hiding fewer rows than this is not worth a click.
const SHORTEST_FOLD: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Unified,
    Before,
    After,
    /// The function after the change, unmarked and unfolded.
    Output,
}

/// What `Listing.show` in the glue takes, and what each row stands for.
#[derive(Default)]
pub struct Sheet {
    pub text: String,
    pub signs: String,
    /// The line of the input on which each row's instruction was typed, or 0.
    pub numbers: Vec<u32>,
    /// Triples of row, first column and end column, in UTF-16 units.
    pub words: Vec<u32>,
    pub rows: Vec<Meaning>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Code(Option<Inst>),
    /// Hidden rows, named by the index of the first.
    Fold(usize),
}

/// `opened` are the folds that the user has opened.
pub fn lay_out(function: &FunctionReport, side: Side, opened: &[usize]) -> Sheet {
    let diff = &function.diff;
    let mut folds = if side == Side::Output { Vec::new() } else { folds(diff) };
    folds.retain(|fold| !opened.contains(&fold.start));
    let mut sheet = Sheet::default();
    let mut next = 0;
    for fold in folds {
        sheet.push_rows(function, &diff[next..fold.start], side);
        sheet.push(&format!("  ⋯ show {} unchanged lines", fold.len()), '>', 0, Meaning::Fold(fold.start));
        next = fold.end;
    }
    sheet.push_rows(function, &diff[next..], side);
    sheet
}

/// The unchanged stretches to hide. A function with no change at all is shown whole.
fn folds(diff: &[Row]) -> Vec<Range<usize>> {
    let mut folds = Vec::new();
    let mut start = 0;
    for run in diff.chunk_by(|a, b| (a.change == Change::Same) == (b.change == Change::Same)) {
        let end = start + run.len();
        // The `define` line and the closing brace always stay.
        let kept_before = if start == 0 { 1 } else { CONTEXT };
        let kept_after = if end == diff.len() { 1 } else { CONTEXT };
        if run[0].change == Change::Same
            && (kept_before + SHORTEST_FOLD + kept_after..diff.len()).contains(&run.len())
        {
            folds.push(start + kept_before..end - kept_after);
        }
        start = end;
    }
    folds
}

pub fn sign_of(change: Change) -> char {
    match change {
        Change::Same => ' ',
        Change::Removed => '-',
        Change::Added => '+',
    }
}

impl Sheet {
    /// Gives `sign` to each line that the output of `rival` lacks.
    pub fn mark_lines_not_in(&mut self, rival: &FunctionReport, sign: char) {
        let kept = rival.diff.iter().filter(|row| row.change != Change::Removed);
        let theirs: HashSet<&str> = kept.map(|row| row.text.as_str()).collect();
        self.signs =
            self.text.split('\n').map(|line| if theirs.contains(line) { ' ' } else { sign }).collect();
    }

    fn push_rows(&mut self, function: &FunctionReport, rows: &[Row], side: Side) {
        for (index, row) in rows.iter().enumerate() {
            let replaced = rows.get(index + 1).is_some_and(|next| next.replaces);
            match (side, row.change) {
                (Side::Before, Change::Added) if !row.replaces => self.push("", '~', 0, Meaning::Code(None)),
                (Side::After, Change::Removed) if !replaced => self.push("", '~', 0, Meaning::Code(None)),
                (Side::Before, Change::Added) | (Side::After | Side::Output, Change::Removed) => {}
                (Side::Output, _) => self.push(&row.text, ' ', 0, Meaning::Code(row.inst)),
                _ => self.push_marked(function, row),
            }
        }
    }

    fn push_marked(&mut self, function: &FunctionReport, row: &Row) {
        let column =
            |byte: u32| row.text.get(..byte as usize).map_or(0, |text| text.encode_utf16().count() as u32);
        for &(from, to) in row.words.iter().filter(|(from, to)| from < to) {
            self.words.extend([self.rows.len() as u32, column(from), column(to)]);
        }
        let sign = sign_of(row.change);
        let typed = row.inst.filter(|_| sign != '+').and_then(|inst| selection::typed_at(function, inst));
        self.push(&row.text, sign, typed.map_or(0, |place| place.line), Meaning::Code(row.inst));
    }

    fn push(&mut self, text: &str, sign: char, number: u32, meaning: Meaning) {
        if !self.rows.is_empty() {
            self.text.push('\n');
        }
        // A line break inside a row would put the listing out of step with `rows`.
        self.text.extend(text.chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c }));
        self.signs.push(sign);
        self.numbers.push(number);
        self.rows.push(meaning);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `r` is an added row that replaces the one above.
    fn function(signs: &str) -> FunctionReport {
        let row = |sign| {
            let change =
                [('-', Change::Removed), (' ', Change::Same)].into_iter().find(|(known, _)| *known == sign);
            let change = change.map_or(Change::Added, |(_, change)| change);
            Row { change, text: "é x".into(), inst: None, replaces: sign == 'r', words: vec![(3, 4)] }
        };
        FunctionReport {
            name: "f".into(),
            place: Default::default(),
            params: Vec::new(),
            has_debug_info: false,
            is_kernel: false,
            stages: Vec::new(),
            diff: signs.chars().map(row).collect(),
            origins: Vec::new(),
        }
    }

    #[test]
    fn the_two_sides_stay_level() {
        let function = function(" +-r- ");
        assert_eq!(lay_out(&function, Side::Before, &[]).signs, " ~-- ");
        assert_eq!(lay_out(&function, Side::After, &[]).signs, " ++~ ");
        assert_eq!(lay_out(&function, Side::Output, &[]).signs, "    ");
    }

    #[test]
    fn long_unchanged_stretches_fold_until_opened() {
        let function = function(&format!("{}+ ", " ".repeat(20)));
        assert_eq!(lay_out(&function, Side::Unified, &[]).signs, " >   + ");
        assert_eq!(lay_out(&function, Side::Unified, &[1]).rows.len(), 22);
    }

    #[test]
    fn changed_words_are_placed_in_utf16_units() {
        assert_eq!(lay_out(&function("-"), Side::Unified, &[]).words, [0, 2, 3]);
    }
}
