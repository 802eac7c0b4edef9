//! What a line is, judged by how it starts.

use super::grammar::{first_word, is_integer_type};
use super::scan::{after_mark, code_test, leading_name, skip_space};
use memchr::{memchr, memmem};
use std::ops::Range;

/// What a text is shows within this many bytes of its first token.
const OPENING: usize = 1 << 20;

/// Each line that is not blank, without the space around it, and where that lies.
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = (Range<usize>, &str)> {
    lines_of(text.trim_ascii(), text)
}

/// The lines by which to judge a text, so that a long one is judged as quickly as a short one.
pub fn opening_lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let code = skip_space(text);
    lines_of(&code[..code.floor_char_boundary(OPENING)], text)
}

fn lines_of<'t>(part: &'t str, text: &'t str) -> impl DoubleEndedIterator<Item = (Range<usize>, &'t str)> {
    part.split('\n').map(str::trim).filter(|line| !line.is_empty()).map(|line| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        (start..start + line.len(), line)
    })
}

/// The lines that start with `marker`, after one of `prefixes`, each with its line break.
pub fn marked(text: &str, marker: &str, prefixes: &[&str]) -> Vec<Range<usize>> {
    let line = |at: usize| {
        let starts_line = |prefix: &&str| {
            let before = text[..at].strip_suffix(prefix)?.trim_end_matches([' ', '\t']);
            (before.is_empty() || before.ends_with('\n')).then_some(before.len())
        };
        let start = prefixes.iter().find_map(starts_line)?;
        Some(start..memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end + 1))
    };
    let mut found: Vec<_> = memmem::find_iter(text.as_bytes(), marker).filter_map(line).collect();
    // A string of IR may span lines. In anything else, quotes need not come in pairs.
    if !found.is_empty() && is_item(skip_space(text)) {
        let mut is_code = code_test(text);
        found.retain(|line| is_code(line.start));
    }
    found
}

/// What follows `name =`, if `line` starts so, with one of `sigils` before the name.
fn assigned<'t>(line: &'t str, sigils: &[char]) -> Option<&'t str> {
    let name = line.strip_prefix(sigils)?;
    after_mark(&name[leading_name(name).len()..], '=')
}

pub fn is_definition(line: &str) -> bool {
    first_word(line) == "define"
}

/// Whether `text`, which may have several lines, starts with something that stands outside function bodies.
pub fn is_item(text: &str) -> bool {
    let word = first_word(text);
    let next = || skip_space(&text[word.len()..]);
    match word {
        "define" | "declare" | "source_filename" => !next().starts_with(':'),
        "target" => matches!(first_word(next()), "datalayout" | "triple"),
        "module" => first_word(next()) == "asm",
        "attributes" => next().starts_with('#'),
        _ => {
            assigned(text, &['@', '!', '^']).is_some()
                || assigned(text, &['%']).is_some_and(|rest| first_word(rest) == "type")
                || text.starts_with('$') && text.contains("= comdat ")
        }
    }
}

/// Assembly has `call`, `br` and `ret` too, but not with a type or a name of LLVM's after them.
pub fn is_instruction(line: &str) -> bool {
    let opcode = first_word(line);
    let next = first_word(line[opcode.len()..].trim_start());
    let is_type = ["void", "label", "ptr", "float", "double"].contains(&next) || is_integer_type(next);
    match opcode {
        "store" | "unreachable" | "invoke" | "fence" | "resume" => !line.ends_with([';', ':']),
        "call" | "br" | "ret" | "switch" | "tail" => {
            is_type || next == "call" || line.contains(" @") || line.contains("> %")
        }
        _ => assigned(line, &['%']).is_some_and(|rest| !rest.is_empty() && first_word(rest) != "type"),
    }
}

pub fn is_label(line: &str) -> bool {
    line[leading_name(line).len()..].strip_prefix(':').is_some_and(|rest| skip_space(rest).is_empty())
}

pub fn holds_ir(text: &str) -> bool {
    is_item(skip_space(text)) || opening_lines(text).any(|(_, line)| is_item(line) || is_instruction(line))
}
