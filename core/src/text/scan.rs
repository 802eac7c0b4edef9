//! Quick looks at text that need only tell code from strings and comments.

use crate::ir::{Dialect, MAX_NESTING};
use memchr::{memchr, memchr2};

/// The stretches of `text` that are neither strings nor comments, each with its offset.
pub fn code(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (start, rest) = (at, bytes.get(at..)?);
        let length = memchr2(b'"', b';', rest).unwrap_or(rest.len());
        let closer = if rest.get(length) == Some(&b'"') { b'"' } else { b'\n' };
        let skipped = rest.get(length + 1..).and_then(|inside| memchr(closer, inside));
        at = skipped.map_or(usize::MAX, |skipped| start + length + skipped + 2);
        Some((start, &rest[..length]))
    })
}

/// Each byte of code with its offset.
pub fn code_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    code(text).flat_map(|(start, bytes)| (start..).zip(bytes.iter().copied()))
}

/// The first bracket that lies deeper than the limit, not counting the braces of a body.
pub fn too_deep(text: &str) -> Option<usize> {
    let is_opening = |byte: u8| matches!(byte, b'(' | b'[' | b'{' | b'<');
    if text.bytes().filter(|&byte| is_opening(byte)).count() <= MAX_NESTING {
        return None;
    }
    let (limit, mut depth) = (MAX_NESTING + usize::from(text.starts_with('{')), 0usize);
    let deepest = code_bytes(text).find(|&(_, byte)| {
        depth = (depth + usize::from(is_opening(byte))).saturating_sub(matches!(byte, b')' | b']' | b'}' | b'>').into());
        depth > limit
    });
    deepest.map(|(offset, _)| offset)
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'$')
}

/// The first pointer type decides. LLVM reads a text that has both kinds as opaque throughout.
pub fn dialect(text: &str) -> Dialect {
    let evidence = |(_, code): (usize, &[u8])| {
        let mut words = code.split_inclusive(|&byte| !is_name_byte(byte) && !b"%@!:".contains(&byte));
        words.find_map(|word| match word {
            [.., b'*'] => Some(Dialect::TypedPointers),
            [b'p', b't', b'r', after] if !is_name_byte(*after) && *after != b':' => Some(Dialect::OpaquePointers),
            _ => None,
        })
    };
    code(text).find_map(evidence).unwrap_or_default()
}

/// Each `%name`, `@name`, `$name`, `!name` and `#0` in `text`, as typed, with its offset.
pub fn references(text: &str) -> impl Iterator<Item = (usize, &str)> {
    code_bytes(text).filter(|(_, byte)| b"%@$!#".contains(byte)).filter_map(|(start, sigil)| {
        let rest = &text.as_bytes()[start + 1..];
        let is_inside_name = sigil == b'$' && start > 0 && is_name_byte(text.as_bytes()[start - 1]);
        let length = match rest {
            [b'"', inside @ ..] if sigil != b'!' => memchr(b'"', inside)? + 2,
            _ => rest.iter().take_while(|&&byte| is_name_byte(byte)).count(),
        };
        (length > 0 && !is_inside_name).then(|| (start, &text[start..=start + length]))
    })
}
