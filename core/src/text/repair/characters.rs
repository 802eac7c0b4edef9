//! Characters that editors and web pages slip in, and that nobody can see.

use super::{Edit, Repaired};
use crate::text::scan::code_test;
use memchr::memchr3_iter;

const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub fn drop_byte_order_mark(draft: &mut Repaired) {
    if draft.text.starts_with(BYTE_ORDER_MARK) {
        draft.keep(BYTE_ORDER_MARK.len_utf8()..draft.text.len());
    }
}

pub fn replace_odd_spaces(draft: &mut Repaired) {
    let edits = odd_spaces(&draft.text);
    if let Some(first) = edits.first() {
        draft.note(
            first.range.clone(),
            "no-break and other special spaces, such as this one, were read as plain spaces",
        );
        draft.edit(edits);
    }
}

fn odd_spaces(text: &str) -> Vec<Edit> {
    let mut is_code = code_test(text);
    let replacement = |at: usize| {
        let odd = text[at..].chars().next()?;
        let is_invisible = odd == BYTE_ORDER_MARK || odd == ZERO_WIDTH_SPACE;
        let plain = if is_invisible { "" } else { " " };
        ((is_invisible || odd.is_whitespace()) && is_code(at))
            .then(|| Edit { range: at..at + odd.len_utf8(), text: plain.into() })
    };
    // In UTF-8, these bytes start the characters concerned.
    memchr3_iter(0xc2, 0xe2, 0xef, text.as_bytes()).filter_map(replacement).collect()
}
