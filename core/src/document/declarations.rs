//! Gathers the items of all sections into a module's tables.

use super::ByName;
use super::section::Placed;
use crate::diagnostic::Diagnostic;
use crate::ir::{DataLayout, Declarations, Dialect, Global, MAX_NESTING, Name, NamedStruct, Span, Type};
use crate::parallel;
use crate::sort::sorted_by;
use crate::text::{Item, Kind, Shorthands, module_without_bodies};
use crate::verify::verify_global;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Roughly how much text is as much work as checking one global.
const BYTES_PER_GLOBAL: usize = 32;

/// A module that was pasted twice has a clash for every name.
const MOST_CLASHES: usize = 100;

/// A section's index and a span in it, which edits to bodies leave valid.
type Spot = (usize, Span);

/// All that a body is read against.
pub struct Environment {
    pub declarations: Arc<Declarations>,
    pub shorthands: Arc<Shorthands>,
    /// The position of each definition among the definitions.
    pub definitions: ByName<usize>,
    pub address_taken: ByName<Vec<Name>>,
    pub diagnostics: Vec<Diagnostic<Spot>>,
}

impl Environment {
    pub fn gather(sections: &[Placed], dialect: Dialect, shorthands: Arc<Shorthands>) -> Environment {
        let mut tables =
            Tables { declarations: Declarations { dialect, ..Declarations::default() }, ..Tables::default() };
        let (mut definitions, mut address_taken, mut position) =
            (ByName::default(), ByName::<Vec<Name>>::default(), 0);
        for (index, (_, section)) in sections.iter().enumerate() {
            match (&section.items, section.kind) {
                // An error in a header concerns only its function.
                (Err(error), Kind::Items) => tables.diagnostics.push(error.clone().map(|span| (index, span))),
                _ => section
                    .items()
                    .iter()
                    .for_each(|(item, span)| tables.add(item, (index, *span), &shorthands)),
            }
            if section.kind == Kind::Header {
                definitions.entry(super::body::name_in(section)).or_insert(position);
                position += 1;
            }
            for (function, block, _) in &section.block_addresses {
                address_taken.entry(function.clone()).or_default().push(block.clone());
            }
        }
        tables.declarations.definitions = position;
        let (declarations, diagnostics) = tables.finish();
        Environment { declarations, shorthands, definitions, address_taken, diagnostics }
    }
}

#[derive(Default)]
struct Tables {
    declarations: Declarations,
    global_spots: Vec<Spot>,
    struct_spots: FxHashMap<Name, Spot>,
    diagnostics: Vec<Diagnostic<Spot>>,
}

impl Tables {
    fn add(&mut self, item: &Item, spot: Spot, shorthands: &Shorthands) {
        let tables = &mut self.declarations;
        let clash = match item {
            Item::Global(global, name) => {
                let (spot, index) = ((spot.0, *name), tables.globals.len());
                let earlier = tables.global_index.insert(global.name.clone(), index);
                tables.globals.push(global.clone());
                self.global_spots.push(spot);
                // `@""` is no name, so any number of globals may have it.
                earlier
                    .filter(|_| global.name.as_str() != "\"\"")
                    .map(|earlier| (global.name.to_string(), spot, Some(self.global_spots[earlier])))
            }
            Item::Struct(name, body) => {
                tables.structs.insert(name.clone(), NamedStruct::new(*body));
                self.struct_spots
                    .insert(name.clone(), spot)
                    .map(|earlier| (name.to_string(), spot, Some(earlier)))
            }
            Item::Metadata(node, contents) => {
                tables.metadata.insert(*node, contents.clone()).map(|_| (format!("!{node}"), spot, None))
            }
            Item::AttributeGroup(group, members) => {
                return tables.attribute_groups.entry(*group).or_default().0.extend(members.0.clone());
            }
            Item::NamedMetadata(list, members) => {
                return tables.named_metadata.entry(list.clone()).or_default().extend(members.clone());
            }
            Item::DataLayout(layout) => return tables.data_layout = (**layout).clone(),
            Item::Triple(triple) => return tables.triple = Some(triple.clone()),
            Item::TypeAlias(name, _) if shorthands.ty(name).is_none() => {
                let message = "a name for a type that is no struct may stand for at most 1024 bytes of text";
                return self.diagnostics.push(Diagnostic::error(spot, message));
            }
            Item::TypeAlias(..) | Item::Comdat | Item::UseListOrder => return,
        };
        if let Some((name, spot, earlier)) = clash.filter(|_| self.diagnostics.len() < MOST_CLASHES) {
            let message = format!("`{name}` already exists; each name may be declared or defined only once");
            self.diagnostics.push(Diagnostic::error(spot, message).with(earlier, "it is here too"));
        }
    }

    fn finish(mut self) -> (Arc<Declarations>, Vec<Diagnostic<Spot>>) {
        let tables = &mut self.declarations;
        if !tables.data_layout.is_known {
            tables.data_layout =
                tables.triple.as_deref().and_then(DataLayout::for_triple).unwrap_or_default();
        }
        // LLVM demands this of AMDGPU, whatever the layout says.
        if tables
            .triple
            .as_deref()
            .is_some_and(|triple| triple.starts_with("amdgcn") || triple.starts_with("r600"))
        {
            tables.data_layout.alloca_space = 5;
        }
        self.diagnostics.extend(self.endless_struct());
        let declarations = Arc::new(self.declarations);
        // Sizes are safe to ask for only once the structs are known to end.
        if self.diagnostics.is_empty() {
            let module = module_without_bodies(declarations.clone());
            let examine = |global: &Arc<Global>| {
                (verify_global(global, &module).err(), super::missing::in_initializer(global, &module))
            };
            let findings =
                parallel::map(&declarations.globals, BYTES_PER_GLOBAL * declarations.globals.len(), examine);
            for ((fault, missing), spot) in findings.into_iter().zip(self.global_spots) {
                self.diagnostics.extend(fault.map(|message| Diagnostic::error(spot, message)));
                self.diagnostics.extend(missing.map(|message| Diagnostic::note(spot, message)));
            }
        }
        (declarations, self.diagnostics)
    }

    /// The first struct that contains itself, or nests too deeply by way of other structs.
    fn endless_struct(&self) -> Option<Diagnostic<Spot>> {
        let structs =
            sorted_by(&self.struct_spots, |(_, (section, span))| [*section as i64, span.start.into()]);
        let mut heights = FxHashMap::default();
        let (name, spot) = structs
            .into_iter()
            .find(|(name, _)| self.struct_height(name, MAX_NESTING, &mut heights).is_none())?;
        Some(Diagnostic::error(
            *spot,
            format!(
                "`{name}` contains itself, or nests more than {MAX_NESTING} levels deep, which is oword's limit"
            ),
        ))
    }

    fn struct_height(&self, name: &Name, room: usize, known: &mut FxHashMap<Name, usize>) -> Option<usize> {
        let height = match (known.get(name), self.declarations.structs.get(name).and_then(|named| named.body))
        {
            (Some(&height), _) => return (height <= room).then_some(height),
            (None, Some(body)) => self.height(Type::Struct(body), room, known)?,
            (None, None) => 0,
        };
        known.insert(name.clone(), height);
        Some(height)
    }

    /// How many levels of aggregate `ty` has, if they fit into `room`.
    fn height(&self, ty: Type, room: usize, known: &mut FxHashMap<Name, usize>) -> Option<usize> {
        let members = match &ty {
            Type::Named(name) => return self.struct_height(name, room, known),
            Type::Struct(body) => &body.fields[..],
            Type::Array(array) => std::slice::from_ref(&array.element),
            _ => return Some(0),
        };
        let room = room.checked_sub(1)?;
        members.iter().try_fold(1, |height, &member| Some(height.max(1 + self.height(member, room, known)?)))
    }
}
