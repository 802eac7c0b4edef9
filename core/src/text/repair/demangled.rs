//! Compiler Explorer demangles names without quoting them, as in `@geo::Point::norm() const(ptr %this)`.

use super::{Edit, Repaired};
use crate::text::grammar::first_word;
use crate::text::lines::lines;
use crate::text::scan::code_test;
use memchr::{memchr2_iter, memmem, memrchr2};
use std::ops::Range;

/// Names are sought no further than this, which keeps the work linear on one huge line.
const LONGEST_NAME: usize = 4096;

pub fn quote_names(draft: &mut Repaired) {
    if !may_have_any(draft.text.as_bytes()) {
        return;
    }
    let names = demangled_names(&draft.text);
    if let Some(first) = names.first() {
        let message = "demangled names such as this were put in quotes; if two clash, turn off \"Demangle identifiers\" in Compiler Explorer";
        draft.note(first.clone(), message);
        draft.edit(
            names.iter().flat_map(|name| [name.start, name.end]).map(|at| Edit::insert(at, "\"")).collect(),
        );
    }
}

/// Looks for `@scope::`, and for one list of parameters that runs into another.
fn may_have_any(text: &[u8]) -> bool {
    let sigil_before = |at: usize| {
        let near = &text[at.saturating_sub(LONGEST_NAME)..at];
        memrchr2(b'@', b'\n', near).is_some_and(|found| near[found] == b'@' && !near[found..].contains(&b'"'))
    };
    ["::", ")(", ") const("].iter().any(|sign| memmem::find_iter(text, sign).any(sigil_before))
}

fn demangled_names(text: &str) -> Vec<Range<usize>> {
    let (mut names, mut is_code, mut is_certain) = (Vec::<Range<usize>>::new(), code_test(text), false);
    for (place, line) in lines(text) {
        let callee = callee_position(line);
        let is_sigil =
            |&at: &usize| line.as_bytes()[at] == b'@' || at == 0 || line[..at].ends_with("comdat(");
        for at in memchr2_iter(b'@', b'$', line.as_bytes()).filter(is_sigil) {
            let (start, rest) = (place.start + at + 1, &line.as_bytes()[at + 1..]);
            if names.last().is_some_and(|last| start <= last.end) || !is_code(start - 1) {
                continue;
            }
            let length = name_length(&rest[..rest.len().min(LONGEST_NAME)], Some(at) == callee);
            let name = line.get(at + 1..at + 1 + length).unwrap_or_default().trim_end();
            if (name.contains(['(', '<', ':']) || name.contains(" for ")) && !name.contains('"') {
                is_certain |= name.contains("::") || Some(at) == callee && name.contains('(');
                names.push(start..start + name.len());
            }
        }
    }
    // The end of any other name is a guess, which valid IR must be spared.
    if is_certain { names } else { Vec::new() }
}

/// The `@` of the function that `line` defines, declares or calls.
fn callee_position(line: &str) -> Option<usize> {
    let (before, _) = line.split_once('@')?;
    let introduces =
        before.split(' ').any(|word| ["define", "declare", "call", "invoke"].contains(&first_word(word)));
    (introduces && before.matches('(').count() == before.matches(')').count()).then_some(before.len())
}

/// A callee's name ends at its last list in parentheses, and any other where IR's punctuation resumes.
fn name_length(text: &[u8], is_callee: bool) -> usize {
    let starts =
        |at: usize, starts: &[&str]| starts.iter().any(|start| text[at..].starts_with(start.as_bytes()));
    let (mut depth, mut list, mut at) = (0, 0, 0);
    while let Some(&byte) = text.get(at) {
        // The `<` of `operator<` opens nothing.
        let is_operator = |byte: &&u8| b"<>=-+*/%&|^!~".contains(byte);
        if is_operator(&&byte) && text[..at].ends_with(b"operator") {
            at += text[at..].iter().take_while(is_operator).count();
            continue;
        }
        match byte {
            b'"' | b';' | b'/' if depth == 0 => break,
            b'@' if !is_callee => break,
            b'(' | b'<' | b'[' | b'{' => {
                list = if depth == 0 { at } else { list };
                depth += 1;
            }
            b')' | b'>' | b']' | b'}' | b',' if depth == 0 => break,
            b')' | b'>' | b']' | b'}' => {
                depth -= 1;
                let goes_on = starts(
                    at + 1,
                    &[
                        "(",
                        "::",
                        " const",
                        " volatile",
                        " &",
                        " (.",
                        " [clone",
                        " [base",
                        " [complete",
                        " [deleting",
                    ],
                );
                if is_callee && depth == 0 && byte == b')' && !goes_on {
                    return list;
                }
            }
            b' ' if depth == 0 && starts(at, &[" =", " to ", " {", " !", " #"]) => break,
            _ => {}
        }
        at += 1;
    }
    if is_callee { 0 } else { at }
}
