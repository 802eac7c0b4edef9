//! Characters that editors, terminals and web pages slip in, and that nobody can see.

use super::{Edit, Repaired};
use crate::text::scan::code_test;
use memchr::{memchr_iter, memchr2, memchr3_iter};

const BYTE_ORDER_MARK: char = '\u{feff}';
const ESCAPE: u8 = 0x1b;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub fn drop_byte_order_mark(draft: &mut Repaired) {
    if draft.text.starts_with(BYTE_ORDER_MARK) {
        draft.keep(BYTE_ORDER_MARK.len_utf8()..draft.text.len());
    }
}

/// Comments end at a carriage return too, so a text with no other line break is not one long comment.
pub fn replace_carriage_returns(draft: &mut Repaired) {
    let bytes = draft.text.as_bytes();
    let is_alone = |&at: &usize| bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    if let Some(first) = memchr2(b'\r', b'\n', bytes).filter(is_alone) {
        // No offset moves, so this needs no edits.
        let mut replaced = bytes.to_vec();
        memchr_iter(b'\r', bytes).filter(is_alone).for_each(|at| replaced[at] = b'\n');
        draft.note(first..first, "lines end in a bare carriage return, which was read as a line break");
        draft.text = String::from_utf8(replaced).expect("only ASCII was replaced").into();
    }
}

/// What a terminal turns into colours, as in `ESC[1;31m`.
pub fn drop_colour_codes(draft: &mut Repaired) {
    let bytes = draft.text.as_bytes();
    let sequence = |at: usize| {
        let digits = bytes[at + 1..]
            .strip_prefix(b"[")?
            .iter()
            .take_while(|&&byte| byte.is_ascii_digit() || byte == b';')
            .count();
        matches!(bytes.get(at + 2 + digits), Some(b'm' | b'K')).then(|| Edit::delete(at..at + 3 + digits))
    };
    let edits: Vec<_> = memchr_iter(ESCAPE, bytes).filter_map(sequence).collect();
    let first_in_code = {
        let mut is_code = code_test(&draft.text);
        edits.iter().find(|edit| is_code(edit.range.start))
    };
    if let Some(first) = first_in_code {
        draft.note(first.range.clone(), "a terminal's colour codes, such as this one, were dropped");
        draft.edit(edits);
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
