//! Plain differences of text, where there is no identity to go by: between the words of two lines,
//! and between two whole files.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use itertools::Itertools;
use std::ops::Range;

/// The unchanged lines that a patch has around each change.
const CONTEXT: u32 = 3;

fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    Diff::compute(Algorithm::Myers, &input).hunks().collect()
}

/// The ranges of bytes in which two lines differ, for each of them.
pub fn changed_words(old: &str, new: &str) -> [Vec<(u32, u32)>; 2] {
    let (old, new) = (words(old), words(new));
    let hunks = hunks(&old, &new);
    [
        marks(&old, hunks.iter().map(|hunk| &hunk.before).collect()),
        marks(&new, hunks.iter().map(|hunk| &hunk.after).collect()),
    ]
}

/// `line` in pieces, each a word or one mark of punctuation.
fn words(line: &str) -> Vec<&str> {
    let is_punctuation = |c: char| " ,()[]<>{}".contains(c);
    let pieces = line
        .split_inclusive(is_punctuation)
        .map(|piece| piece.split_at(piece.trim_end_matches(is_punctuation).len()));
    pieces.flat_map(|(word, mark)| [word, mark]).filter(|piece| !piece.is_empty()).collect()
}

fn marks(words: &[&str], changed: Vec<&Range<u32>>) -> Vec<(u32, u32)> {
    let ends = words.iter().scan(0, |end, word| {
        *end += word.len() as u32;
        Some(*end)
    });
    let offsets = [0].into_iter().chain(ends).collect_vec();
    let ranges = changed
        .into_iter()
        .filter(|run| !run.is_empty())
        .map(|run| (offsets[run.start as usize], offsets[run.end as usize]));
    // Marks with only a space or a comma between them read better as one.
    ranges.coalesce(|a, b| if b.0 - a.1 <= 2 { Ok((a.0, b.1)) } else { Err((a, b)) }).collect()
}

/// What `patch` and `git apply` take. It is empty if the texts are equal.
pub fn unified(old: &str, new: &str, name: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect_vec());
    let hunks = hunks(&old, &new);
    let mut patch = if hunks.is_empty() { String::new() } else { format!("--- a/{name}\n+++ b/{name}\n") };
    for group in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (above, below) =
            (CONTEXT.min(first.before.start), CONTEXT.min(old.len() as u32 - last.before.end));
        let extent =
            |start: u32, end: u32| format!("{},{}", start - above + 1, end + below - (start - above));
        patch += &format!(
            "@@ -{} +{} @@\n",
            extent(first.before.start, last.before.end),
            extent(first.after.start, last.after.end)
        );
        let mut at = first.before.start - above;
        for hunk in group {
            push_lines(&mut patch, " ", &old, at..hunk.before.start);
            push_lines(&mut patch, "-", &old, hunk.before.clone());
            push_lines(&mut patch, "+", &new, hunk.after.clone());
            at = hunk.before.end;
        }
        push_lines(&mut patch, " ", &old, at..at + below);
    }
    patch
}

fn push_lines(patch: &mut String, sign: &str, lines: &[&str], range: Range<u32>) {
    for line in &lines[range.start as usize..range.end as usize] {
        patch.extend([
            sign,
            line,
            if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" },
        ]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_cover_the_words_that_differ() {
        assert_eq!(
            changed_words("%é = add i32 %a, 1", "%é = add nsw i32 %a, 2"),
            [vec![(18, 19)], vec![(10, 14), (22, 23)]]
        );
    }
}
