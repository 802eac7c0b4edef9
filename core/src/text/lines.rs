//! What a line is, judged by how it starts.

use super::grammar::{first_word, is_integer_type};
use super::scan::{code_test, is_name_byte};
use memchr::{memchr, memmem};
use std::ops::Range;

/// Each line that is not blank, without the space around it, and where that lies.
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = (Range<usize>, &str)> {
    text.split('\n').map(str::trim).filter(|line| !line.is_empty()).map(|line| {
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
    if !found.is_empty()
        && lines(text)
            .find(|(_, line)| !line.starts_with(';'))
            .is_some_and(|(_, line)| is_item(line) || line.starts_with("/*"))
    {
        let mut is_code = code_test(text);
        found.retain(|line| is_code(line.start));
    }
    found
}

/// What follows `name =`, if `line` starts so, with one of `sigils` before the name.
fn assigned<'t>(line: &'t str, sigils: &[char]) -> Option<&'t str> {
    let name = line.strip_prefix(sigils)?;
    let rest = match name.strip_prefix('"') {
        Some(inside) => inside.split_once('"')?.1,
        None => &name[name.bytes().take_while(|&byte| is_name_byte(byte)).count()..],
    };
    Some(rest.trim_start().strip_prefix('=')?.trim_start())
}

pub fn is_definition(line: &str) -> bool {
    first_word(line) == "define"
}

/// Whether it starts something that stands outside function bodies.
pub fn is_item(line: &str) -> bool {
    let starts =
        ["declare ", "target datalayout", "target triple", "source_filename", "attributes #", "module asm"];
    is_definition(line)
        || starts.iter().any(|start| line.starts_with(start))
        || assigned(line, &['@', '!', '^']).is_some()
        || assigned(line, &['%']).is_some_and(|rest| first_word(rest) == "type")
        || line.starts_with('$') && line.contains("= comdat ")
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
    let code = line.split(';').next().unwrap_or_default().trim_end();
    code.strip_suffix(':').is_some_and(|name| name.starts_with('"') || name.bytes().all(is_name_byte))
}

pub fn holds_ir(text: &str) -> bool {
    lines(text).any(|(_, line)| is_item(line) || is_instruction(line))
}
