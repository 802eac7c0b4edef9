//! The two things that change how the rest of a text is read: names for types other than structs,
//! as in `%v4 = type <4 x float>`, and the address spaces that a data layout lets one call by letter.
//!
//! LLVM replaces both as it reads, and so does oword. They are sought before anything else is read,
//! so that the sections of a text can be read in any order.

use super::items::{Item, item};
use crate::ir::{DataLayout, Name, Type};
use crate::text::grammar::{Rule, first_word, parse, unquote_text};
use crate::text::scan::{after_mark, code_test, keywords, skip_space};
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
            if let Some(layout) = (index == 0).then(|| data_layout(text)).flatten() {
                found.spaces = [layout.alloca_space, layout.globals_space, layout.program_space];
            }
            // Compilers write no aliases, so what they write is not parsed twice.
            let mut is_code = code_test(text);
            let mut is_alias = |end: usize| {
                !is_struct(text[end..].trim_ascii_start())
                    && is_code(end)
                    && !is_struct(skip_space(&text[end..]))
            };
            if keywords(text, &finder).any(|at| is_alias(at + finder.needle().len())) {
                found.learn_aliases(text);
            }
        }
        found
    }

    /// An error is reported when the section is read again.
    fn learn_aliases(&mut self, section: &str) {
        let pairs = parse(Rule::items, section).into_iter().flatten();
        for pair in pairs.filter(|pair| pair.as_rule() == Rule::type_definition) {
            if let Ok(Item::TypeAlias(name, ty)) = item(pair, self)
                && ty.to_string().len() <= LONGEST_ALIAS
            {
                self.types.insert(name, ty);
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

fn is_struct(ty: &str) -> bool {
    ty.starts_with('{') || ty.starts_with("<{") || first_word(ty) == "opaque"
}

fn data_layout(section: &str) -> Option<DataLayout> {
    let (finder, mut is_code) = (memmem::Finder::new("datalayout"), code_test(section));
    let at = keywords(section, &finder).find(|&at| is_code(at))?;
    DataLayout::parse(&unquote_text(after_mark(&section[at + finder.needle().len()..], '=')?)).ok()
}
