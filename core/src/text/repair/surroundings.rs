//! Shell prompts, compiler warnings and sentences before and after the IR, and quotation marks beside it.

use super::{Edit, Repaired};
use crate::text::grammar::first_word;
use crate::text::lines::{holds_ir, is_instruction, is_item, is_label, lines};
use std::ops::Range;

/// Mail and Markdown put `>` before each line that they quote.
pub fn unquote(draft: &mut Repaired) {
    let text = &*draft.text;
    if !text.trim_start().starts_with('>') || !lines(text).all(|(_, line)| line.starts_with('>')) {
        return;
    }
    let marks = |(range, line): (Range<usize>, &str)| {
        let marks = line[..line.len() - line.trim_start_matches(['>', ' ']).len()].trim_end();
        Edit::delete(
            range.start..range.start + marks.len() + usize::from(line[marks.len()..].starts_with(' ')),
        )
    };
    let edits: Vec<_> = lines(text).map(marks).collect();
    draft.note(edits[0].range.clone(), "the `>` that quotes each line was dropped");
    draft.edit(edits);
}

pub fn trim(draft: &mut Repaired) {
    let text = &*draft.text;
    if !holds_ir(text) {
        return;
    }
    let opening = lines(text).next().filter(|(_, line)| is_chatter(line));
    let closing = lines(text).rev().take_while(|(_, line)| is_chatter(line)).last();
    if opening.is_none() && closing.is_none() {
        return;
    }
    // After a command comes whatever it printed. A mistyped `define` must stay, to get its error.
    let is_ir = |line: &str| {
        line.starts_with(';')
            || is_item(line)
            || is_instruction(line)
            || is_label(line)
            || line.contains('@') && line.ends_with('{')
    };
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let first_ir = opening.as_ref().and_then(|_| lines(text).skip(1).find(|(_, line)| is_ir(line)));
    let start = first_ir.map_or(0, |(range, _)| line_start(range.start));
    let end = closing.as_ref().map_or(text.len(), |(range, _)| line_start(range.start)).max(start);

    let dropped = [(opening.map(|(range, _)| range), "before"), (closing.map(|(range, _)| range), "after")];
    for (range, side) in dropped {
        if let Some(range) = range {
            draft.note(range, format!("the text {side} the IR was skipped"));
        }
    }
    draft.keep(start..end);
}

fn is_chatter(line: &str) -> bool {
    let could_be_ir =
        line.starts_with([';', '/']) || line.ends_with("*/") || is_item(line) || is_instruction(line);
    !could_be_ir && (is_prompt(line) || is_warning(line) || is_sentence(line))
}

/// `$ clang ...`, `me@host:~/src$`, `PS C:\src> ` or a command with no prompt.
fn is_prompt(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let names_host = |word: &str| {
        word.split_once('@').is_some_and(|(user, _)| user.ends_with(|c: char| c.is_ascii_alphanumeric()))
    };
    let has_mark = line.split_whitespace().any(|word| word.ends_with(['$', '#', '%']));
    ["$", "%", "#", "❯", "➜", "PS"].contains(&first)
        || first.get(1..3) == Some(":\\")
        || has_mark
            && !line.contains('"')
            && (first.starts_with("bash-") || line.split_whitespace().take(2).any(names_host))
        || ["clang", "opt", "llc", "rustc", "ispc", "cat"].contains(&first_word(line))
            && line.contains(' ')
            && !first.ends_with(':')
}

fn is_warning(line: &str) -> bool {
    !line.contains(['"', ';']) && (line.contains("warning: ") || line.ends_with(" generated."))
}

fn is_sentence(line: &str) -> bool {
    let is_label = line.split_whitespace().next().is_some_and(|first| first.ends_with(':'));
    line.starts_with(char::is_uppercase)
        && line.contains(' ')
        && !is_label
        && !line.ends_with(['{', '}', ')', '"', ']'])
}
