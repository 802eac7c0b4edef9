//! Cuts a few functions out of a module, with whatever they name, directly or not.

use super::Document;
use crate::ir::{Attachments, Attributes, Global, GlobalKind, Signature, Type};
use crate::text::print::{self, Style};
use crate::text::{Item, as_printed, references};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// What only a definition may say of itself.
const DEFINITION_ONLY: [&str; 11] = [
    "private",
    "internal",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "available_externally",
    "comdat",
    "personality",
    "prefix",
    "prologue",
];

/// One thing that an excerpt may hold.
struct Piece<'a> {
    /// With its sigil, as others refer to it.
    name: String,
    text: Cow<'a, str>,
}

impl Document {
    /// `positions` are those of the definitions to keep whole.
    pub fn excerpt(&self, positions: impl IntoIterator<Item = usize>) -> String {
        let kept: FxHashMap<String, String> =
            positions.into_iter().filter_map(|position| self.without_debug(position)).collect();
        let is_kept = |name: &str| kept.contains_key(name);
        let items = self.sections.iter().flat_map(|(_, section)| {
            section.items().iter().map(|(item, span)| (item, &section.text[span.range()]))
        });
        let pieces = items.map(|(item, text)| self.piece(item, text, &kept)).collect_vec();
        let by_name: FxHashMap<&str, &Piece> = pieces.iter().map(|piece| (&*piece.name, piece)).collect();

        // The data layout, the triple and the lists that mark kernels have no name to be reached by.
        let mut pending =
            pieces.iter().filter(|piece| piece.name.is_empty() || is_kept(&piece.name)).collect_vec();
        let mut needed: FxHashSet<&str> = pending.iter().map(|piece| &*piece.name).collect();
        while let Some(piece) = pending.pop() {
            // A bare `comdat` means the one that has the global's own name.
            let comdat = piece
                .name
                .strip_prefix('@')
                .filter(|_| piece.text.contains(" comdat"))
                .map(|name| format!("${name}"));
            let named = references(&piece.text).map(|(_, name)| as_printed(name)).chain(comdat);
            pending.extend(
                named.filter_map(|name| by_name.get(&*name)).filter(|piece| needed.insert(&piece.name)),
            );
        }
        let chosen = pieces.iter().filter(|piece| needed.contains(&*piece.name) && !piece.text.is_empty());
        chosen
            .map(|piece| {
                if is_kept(&piece.name) {
                    format!("\n{}\n\n", piece.text)
                } else {
                    format!("{}\n", piece.text)
                }
            })
            .collect()
    }

    /// A definition's name and text. One line of debug information would bring in all the rest.
    fn without_debug(&self, position: usize) -> Option<(String, String)> {
        let f = self.definitions[position].body.cached(&self.module).as_ref().ok()?;
        let lines = print::lines(f, Style::Listing { hide_debug: true });
        let text = lines
            .iter()
            .flat_map(|line| line.text.lines())
            .map(without_loop_hint(f.signature().metadata.get("dbg").is_some()))
            .join("\n");
        Some((f.name().to_string(), text))
    }

    fn piece<'a>(&self, item: &Item, text: &'a str, kept: &'a FxHashMap<String, String>) -> Piece<'a> {
        let name = match item {
            Item::Global(global, _) => global.name.to_string(),
            Item::DataLayout(_) | Item::Triple(_) | Item::NamedMetadata(..) | Item::UseListOrder => {
                String::new()
            }
            _ => references(text).next().map(|(_, name)| as_printed(name)).unwrap_or_default(),
        };
        let text = match item {
            Item::Global(global, _) => {
                kept.get(&*name).map_or_else(|| declaration(global).into(), |text| text.into())
            }
            Item::NamedMetadata(list, _) if list.ends_with(".annotations") => text.into(),
            Item::NamedMetadata(..) | Item::UseListOrder => Cow::default(),
            _ => text.into(),
        };
        Piece { name, text }
    }
}

/// With debug information, `!llvm.loop` holds source locations too.
fn without_loop_hint(has_debug_info: bool) -> impl Fn(&str) -> &str {
    move |line| {
        line.split_once(", !llvm.loop ")
            .filter(|_| has_debug_info)
            .map_or(line, |(instruction, _)| instruction)
    }
}

/// A function loses its body, and anything its debug information.
fn declaration(global: &Global) -> String {
    let without = |attributes: &Attributes, names: &[&str]| {
        Attributes(
            attributes.iter().filter(|attribute| !names.contains(&attribute.name())).cloned().collect(),
        )
    };
    let mut global = global.clone();
    match &mut global.kind {
        GlobalKind::Function { signature, .. } => {
            let (prefix, attributes) = (
                without(&signature.prefix, &DEFINITION_ONLY),
                without(&signature.attributes, &DEFINITION_ONLY),
            );
            *signature =
                Signature { prefix, attributes, metadata: Attachments::default(), ..(**signature).clone() }
                    .into();
        }
        GlobalKind::Variable(variable) => variable.attributes = without(&variable.attributes, &["!dbg"]),
        // An alias cannot point at a declaration, but may become one.
        GlobalKind::Alias { ty: Type::Function(ty), .. } => {
            global = Global::declaration(Signature {
                variadic: ty.variadic,
                ..Signature::new(global.name.as_str(), ty.result, &ty.params)
            });
        }
        GlobalKind::Alias { .. } => {}
    }
    print::declaration(&global)
}
