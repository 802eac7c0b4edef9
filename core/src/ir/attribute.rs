//! Attributes and metadata attachments. They hold no local values, so each is kept as
//! text, and the few that a pass reasons about are looked up by name.

use super::{Type, is_name_byte};
use compact_str::{CompactString, format_compact};
use smallvec::SmallVec;
use std::fmt;

/// One qualifying word with its argument: `noalias`, `align 4`, `memory(read)`, `"key"="value"`,
/// `#0`. Linkages, calling conventions and sections are carried the same way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    text: CompactString,
    /// The type in `byval(T)` and its kin.
    pub ty: Option<Type>,
}

impl Attribute {
    pub fn new(text: &str) -> Attribute {
        Attribute { text: text.into(), ty: None }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `align`, `memory`, `"key"` with its quotes, or `#0`.
    pub fn name(&self) -> &str {
        let end = match self.text.strip_prefix('"') {
            Some(rest) => rest.find('"').map(|close| close + 2),
            None => self.text.bytes().position(|byte| !is_name_byte(byte) && !b"#!".contains(&byte)),
        };
        &self.text[..end.unwrap_or(self.text.len())]
    }

    /// What follows the name, without its parentheses or `=`.
    pub fn argument(&self) -> &str {
        let rest = self.text[self.name().len()..].trim_start().trim_start_matches('=');
        rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(rest).trim()
    }

    pub fn number(&self) -> Option<u64> {
        self.argument().parse().ok()
    }

    /// The 3 of `#3`.
    pub fn group(&self) -> Option<u32> {
        self.text.strip_prefix('#')?.parse().ok()
    }
}

/// A list of attributes. A function's list may name groups: see `Module::expand`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(pub Vec<Attribute>);

impl Attributes {
    pub fn of(texts: &[&str]) -> Attributes {
        Attributes(texts.iter().map(|text| Attribute::new(text)).collect())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Attribute> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.iter().find(|attribute| attribute.text.starts_with(name) && attribute.name() == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The argument of `align 4` or `dereferenceable(16)`.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.get(name)?.number()
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|attribute| attribute.name() != name);
    }
}

/// Each attribute with a space before it.
impl fmt::Display for Attributes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|attribute| write!(out, " {}", attribute.text))
    }
}

/// Metadata on an instruction or a global, such as `!dbg !12`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attachment(CompactString);

impl Attachment {
    /// `kind` has no `!`, and `node` has one.
    pub fn new(kind: &str, node: &str) -> Attachment {
        Attachment(format_compact!("!{kind} {node}"))
    }

    /// `text` is `!kind !node`.
    pub fn parse(text: &str) -> Attachment {
        Attachment(text.into())
    }

    pub fn kind(&self) -> &str {
        self.0[1..].split('!').next().unwrap_or_default().trim_end()
    }

    /// The 12 of `!dbg !12`. A node written in place has no number.
    pub fn node(&self) -> Option<u32> {
        self.0[1..].split_once('!')?.1.trim_start().parse().ok()
    }
}

impl fmt::Display for Attachment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attachments(pub SmallVec<[Attachment; 1]>);

impl Attachments {
    pub fn iter(&self) -> std::slice::Iter<'_, Attachment> {
        self.0.iter()
    }

    pub fn get(&self, kind: &str) -> Option<&Attachment> {
        self.iter().find(|attachment| attachment.kind() == kind)
    }

    pub fn remove(&mut self, kind: &str) {
        self.0.retain(|attachment| attachment.kind() != kind);
    }

    /// The source location alone, which is all that a replacement may inherit.
    pub fn location(&self) -> Attachments {
        Attachments(self.get("dbg").cloned().into_iter().collect())
    }
}
