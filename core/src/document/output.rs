//! Writes a document out again: as typed, but for what the passes changed.

use super::Document;
use super::section::Section;
use crate::ir::{
    Constant, ConstantKind, Edit, Function, Global, GlobalKind, Metadata, Module, Name, Span, Symbol, Type,
};
use crate::sort::sorted_by;
use crate::text::{Item, Kind, block_addresses, comments, print};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// A function as printed, with what it asks of the rest of the module.
pub struct Rewrite {
    text: String,
    edits: Vec<Edit>,
    renumbered_blocks: Vec<(Name, Name)>,
}

impl Rewrite {
    pub fn new(f: &Function, module: &Module) -> Rewrite {
        Rewrite {
            text: print::function(f),
            edits: module.edits().to_vec(),
            renumbered_blocks: print::renumbered_blocks(f),
        }
    }
}

/// What the rewrites ask for, taken together.
#[derive(Default)]
struct Changes<'a> {
    declared: Vec<&'a Global>,
    unlisted: FxHashSet<(&'a str, u32)>,
    removed_elements: FxHashMap<&'a Symbol, FxHashSet<usize>>,
    block_numbers: FxHashMap<(&'a Symbol, &'a Name), &'a Name>,
    /// A `uselistorder` lists every use, so any rewrite may make it wrong.
    drops_use_orders: bool,
}

impl Document {
    /// The text in pieces, most of them borrowed. `rewrites` has an entry for each definition.
    pub fn output<'a>(&'a self, rewrites: &[Option<&'a Rewrite>]) -> Vec<Cow<'a, str>> {
        let changes = self.gather_changes(rewrites);
        let uses_crlf = self
            .sections
            .iter()
            .find_map(|(_, section)| section.text.split_once('\n'))
            .is_some_and(|(line, _)| line.ends_with('\r'));
        let mut pieces = Vec::with_capacity(self.sections.len());
        let (mut rewrites, mut rewrite) = (rewrites.iter(), None);
        let with_line_ends = |piece: Cow<'a, str>| {
            if uses_crlf { piece.replace("\r\n", "\n").replace("\n", "\r\n").into() } else { piece }
        };
        for (_, section) in &self.sections {
            if section.kind == Kind::Header {
                rewrite = rewrites.next().copied().flatten();
            }
            match (section.kind, rewrite) {
                // The rewrite has a header of its own.
                (Kind::Header, Some(_)) => pieces.extend(
                    comments(&section.text).map(|comment| with_line_ends(format!("{comment}\n").into())),
                ),
                (Kind::Body, Some(Rewrite { text, .. })) => {
                    let renumberings = changes.renumberings(&block_addresses(text)).collect();
                    pieces.push(with_line_ends(splice(text, renumberings)));
                }
                _ => pieces.push(splice(&section.text, changes.to_section(section))),
            }
        }
        if !changes.declared.is_empty() {
            let gap = if pieces.last().is_some_and(|last| last.ends_with('\n')) { "\n" } else { "\n\n" };
            let declarations = changes.declared.iter().map(|global| print::declaration(global)).join("\n");
            pieces.push(with_line_ends(format!("{gap}{declarations}\n").into()));
        }
        pieces
    }

    fn gather_changes<'a>(&'a self, rewrites: &[Option<&'a Rewrite>]) -> Changes<'a> {
        let mut changes = Changes::default();
        for (definition, rewrite) in self.definitions.iter().zip(rewrites) {
            let Some(rewrite) = rewrite else { continue };
            changes.drops_use_orders = true;
            changes
                .block_numbers
                .extend(rewrite.renumbered_blocks.iter().map(|(old, new)| ((definition.name(), old), new)));
            for edit in &rewrite.edits {
                match edit {
                    Edit::Declare(global) => changes.declared.push(global),
                    Edit::Unlist { list, node } => _ = changes.unlisted.insert((list, *node)),
                    Edit::RemoveElement { array, index } => {
                        _ = changes.removed_elements.entry(array).or_default().insert(*index)
                    }
                }
            }
        }
        changes.declared = changes.declared.iter().copied().unique_by(|global| &global.name).collect();
        changes
    }
}

impl Changes<'_> {
    fn to_section(&self, section: &Section) -> Vec<(Span, String)> {
        let items = section.items().iter().filter_map(|(item, span)| Some((*span, self.to_item(item)?)));
        sorted_by(items.chain(self.renumberings(&section.block_addresses)), |(span, _)| [span.start.into()])
    }

    fn renumberings(&self, addresses: &[(Symbol, Name, Span)]) -> impl Iterator<Item = (Span, String)> {
        addresses.iter().filter_map(|(function, block, span)| {
            Some((*span, self.block_numbers.get(&(function, block))?.to_string()))
        })
    }

    /// The new text of an item that changes.
    fn to_item(&self, item: &Item) -> Option<String> {
        match item {
            Item::UseListOrder if self.drops_use_orders => Some(String::new()),
            Item::NamedMetadata(list, members) if !self.unlisted.is_empty() => {
                let nodes = members
                    .iter()
                    .map(|member| if let Metadata::Node(node) = member { Some(*node) } else { None });
                let kept = nodes
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .filter(|node| !self.unlisted.contains(&(list, *node)))
                    .collect_vec();
                (kept.len() < members.len()).then(|| {
                    format!("!{list} = !{{{}}}", kept.iter().map(|node| format!("!{node}")).join(", "))
                })
            }
            Item::Global(global, _) if !self.removed_elements.is_empty() => {
                let (removed, mut variable) =
                    (self.removed_elements.get(&global.name)?, global.as_variable()?.clone());
                let Type::Array(array) = variable.ty else { return None };
                let elements = variable.initializer?.children().to_vec().into_iter().enumerate();
                let kept = elements
                    .filter(|(index, _)| !removed.contains(index))
                    .map(|(_, element)| element)
                    .collect_vec();
                variable.ty = Type::array(array.element, kept.len() as u64);
                let kind =
                    if kept.is_empty() { ConstantKind::Zero } else { ConstantKind::Aggregate(kept.into()) };
                variable.initializer = Some(Constant { ty: variable.ty, kind });
                Some(print::declaration(&Global {
                    kind: GlobalKind::Variable(variable),
                    ..(**global).clone()
                }))
            }
            _ => None,
        }
    }
}

/// `text` with each span replaced. One that lies inside an earlier one has gone with it.
fn splice(text: &str, replacements: Vec<(Span, String)>) -> Cow<'_, str> {
    let (mut spliced, mut at) = (String::new(), 0);
    for (span, replacement) in replacements {
        if let Some(kept) = text.get(at..span.start as usize) {
            spliced.extend([kept, &replacement]);
            at = span.end as usize;
        }
    }
    if at == 0 { text.into() } else { (spliced + &text[at..]).into() }
}
