//! Names of values, blocks and globals.
//!
//! A name holds its one canonical spelling, without the `%` or `@`: quoted only where it must be.
//! So `%"x"` equals `%x`, and printing a name is copying it.

use compact_str::{CompactString, ToCompactString, format_compact};
use std::borrow::Borrow;
use std::fmt::{self, Write};
use std::sync::Arc;

/// The name of a local value or a block. It is empty for what has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(CompactString);

impl Name {
    /// A name that needs no quotes, or a number.
    pub fn bare(spelling: &str) -> Name {
        Name(spelling.into())
    }

    /// The name made of any `bytes`. Digits alone give a quoted name, not a number.
    pub fn from_bytes(bytes: &[u8]) -> Name {
        match str::from_utf8(bytes) {
            Ok(text) if text.bytes().all(is_name_byte) && !text.starts_with(|c: char| c.is_ascii_digit()) => {
                Name(text.into())
            }
            Ok(text) if text.chars().all(is_printable) => Name(["\"", text, "\""].into_iter().collect()),
            _ => Name(format_compact!("\"{}\"", escape(bytes))),
        }
    }

    pub fn numbered(number: u32) -> Name {
        Name(number.to_compact_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The 7 of `%7`.
    pub fn number(&self) -> Option<u32> {
        self.0.as_bytes().first().filter(|byte| byte.is_ascii_digit()).and_then(|_| self.0.parse().ok())
    }

    /// A related name: `%x` gives `%x.next`, and `%7` gives `%v7.next`.
    pub fn with_suffix(&self, suffix: &str) -> Name {
        Name(match self.0.strip_suffix('"') {
            Some(open) => format_compact!("{open}{suffix}\""),
            None if self.is_empty() || self.number().is_some() => format_compact!("v{}{suffix}", self.0),
            None => format_compact!("{}{suffix}", self.0),
        })
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::from_bytes(text.as_bytes())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        text.as_str().into()
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "%{}", self.0)
    }
}

/// The name of a global. Functions refer to globals by name, so they outlive edits to the module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(Arc<str>);

impl Symbol {
    pub fn new(spelling: &str) -> Symbol {
        Symbol(spelling.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Symbol {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "@{}", self.0)
    }
}

/// Whether a name can hold it without quotes.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'$')
}

/// What cannot be seen, or turns the direction of the text around it, is escaped.
fn is_printable(c: char) -> bool {
    let is_invisible = matches!(c, '\u{7f}'..='\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{206f}' | '\u{feff}');
    c >= ' ' && c != '"' && c != '\\' && !is_invisible
}

/// Spells `bytes` for use between double quotes.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    let hex = |text: &mut String, bytes: &[u8]| {
        bytes.iter().for_each(|byte| write!(text, "\\{byte:02X}").expect("a String takes any text"));
    };
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_printable(c) {
                text.push(c);
            } else {
                hex(&mut text, c.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        hex(&mut text, chunk.invalid());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_quoted_only_where_they_must_be() {
        assert_eq!(Name::from("x.y").to_string(), "%x.y");
        assert_eq!(Name::from("a b").with_suffix(".1").to_string(), "%\"a b.1\"");
        assert_eq!(Name::from("नमस्ते😀\u{202e}").as_str(), r#""नमस्ते😀\E2\80\AE""#);
        assert_eq!(Name::from("7").number(), None);
        assert_eq!(Name::numbered(7).with_suffix(".1").to_string(), "%v7.1");
        assert_eq!(Name::from_bytes(b"\x01\"\xff").as_str(), r#""\01\22\FF""#);
    }
}
