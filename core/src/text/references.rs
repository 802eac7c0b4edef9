//! What a text names, found without parsing it.

use super::grammar::name;
use super::scan::{after_mark, code, code_test, keywords, leading_name};
use crate::ir::{Name, Span, Symbol, is_name_byte};
use memchr::memmem;
use std::sync::LazyLock;

/// Each `%name`, `@name`, `$name`, `!name` and `#0` in `text`, as typed, with its offset.
pub fn references(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = code(text).flat_map(|(start, bytes)| (start..).zip(bytes.iter().copied()));
    bytes.filter(|(_, byte)| b"%@$!#".contains(byte)).filter_map(|(start, sigil)| {
        let is_inside_name = sigil == b'$' && start > 0 && is_name_byte(text.as_bytes()[start - 1]);
        let name = if is_inside_name { "" } else { leading_name(&text[start + 1..]) };
        let is_string = sigil == b'!' && name.starts_with('"');
        (!name.is_empty() && !is_string).then(|| (start, &text[start..=start + name.len()]))
    })
}

/// The one spelling of a reference that is printed, of the several that may be typed.
pub fn as_printed(reference: &str) -> String {
    let name = name(&reference[1..]);
    if name.is_empty() { reference.into() } else { [&reference[..1], name.as_str()].concat() }
}

/// The function and block of each `blockaddress` in `text`, and the place of the block's name.
pub fn block_addresses(text: &str) -> Vec<(Symbol, Name, Span)> {
    static KEYWORD: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("blockaddress"));
    let mut is_code = code_test(text);
    let read = |at: usize| {
        let function = after_mark(&text[at + KEYWORD.needle().len()..], '(')?.strip_prefix('@')?;
        let block = after_mark(&function[leading_name(function).len()..], ',')?.strip_prefix('%')?;
        let (start, block) = (text.len() - block.len(), leading_name(block));
        let function = Symbol::new(name(leading_name(function)).as_str());
        Some((function, name(block), Span::new(start - 1, start + block.len())))
    };
    keywords(text, &KEYWORD).filter(|&at| is_code(at)).filter_map(read).collect()
}
