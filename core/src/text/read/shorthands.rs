//! The two things that change how the rest of a text is read: names for types other than structs,
//! as in `%v4 = type <4 x float>`, and the address spaces that a data layout lets one call by letter.
//!
//! LLVM replaces both as it reads, and so does oword. They are sought before anything else is read,
//! so that the sections of a text can be read in any order.

use super::items::{Item, read_items};
use crate::ir::{Name, Type};
use crate::text::grammar::first_word;
use memchr::memmem;
use rustc_hash::FxHashMap;

/// Each alias may double the one before it, so what one stands for is limited to this many bytes.
const LONGEST_ALIAS: usize = 1024;

#[derive(Debug, Default, PartialEq)]
pub struct Shorthands {
    types: FxHashMap<Name, Type>,
    /// For allocas, globals and the program.
    spaces: [u32; 3],
}

impl Shorthands {
    /// `sections` are those outside function definitions.
    pub fn find<'t>(sections: impl Iterator<Item = &'t str>) -> Shorthands {
        let (mut found, finder) = (Shorthands::default(), memmem::Finder::new("type"));
        for (index, text) in sections.enumerate() {
            // LLVM wants the data layout before the first function.
            let layout = (index == 0).then(|| memmem::find(text.as_bytes(), b"target datalayout")).flatten();
            let is_alias = |&at: &usize| {
                let body = text[at + finder.needle().len()..].trim_start();
                text[..at].trim_end().ends_with('=')
                    && !body.starts_with('{')
                    && !body.starts_with("<{")
                    && first_word(body) != "opaque"
            };
            let mut read_to = 0;
            for at in layout.into_iter().chain(finder.find_iter(text.as_bytes()).filter(is_alias)) {
                if at >= read_to {
                    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
                    read_to = text[at..].find('\n').map_or(text.len(), |end| at + end);
                    found.learn(&text[start..read_to]);
                }
            }
        }
        found
    }

    /// An error is reported when the line is read again with its section.
    fn learn(&mut self, line: &str) {
        for (item, _) in read_items(line, self).unwrap_or_default() {
            match item {
                Item::TypeAlias(name, ty) if ty.to_string().len() <= LONGEST_ALIAS => {
                    _ = self.types.insert(name, ty)
                }
                Item::DataLayout(layout) => {
                    self.spaces = [layout.alloca_space, layout.globals_space, layout.program_space]
                }
                _ => {}
            }
        }
    }

    pub fn ty(&self, name: &Name) -> Option<Type> {
        self.types.get(name).copied()
    }

    /// The space that the argument of `addrspace` stands for: `1`, or `"G"` with its quotes.
    pub(super) fn space(&self, argument: &str) -> Option<u32> {
        let letter = ["\"A\"", "\"G\"", "\"P\""].iter().position(|letter| *letter == argument);
        letter.map(|index| self.spaces[index]).or_else(|| argument.parse().ok())
    }
}
