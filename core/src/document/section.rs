//! One stretch of the outline, with what can be read from it alone.

use crate::diagnostic::Diagnostic;
use crate::ir::{Name, Span, Symbol};
use crate::text::{Item, Kind, Shorthands, block_addresses, read_header, read_items};
use std::sync::Arc;

/// A section with its offset in the text.
pub type Placed = (u32, Arc<Section>);

pub struct Section {
    pub kind: Kind,
    pub text: Arc<str>,
    /// A body has none. Spans count from the start of the section.
    pub items: Result<Vec<(Item, Span)>, Diagnostic>,
    /// The function and block of each `blockaddress`, and the place of the block's name.
    pub block_addresses: Vec<(Symbol, Name, Span)>,
}

impl Section {
    pub fn read(kind: Kind, text: &str, shorthands: &Shorthands) -> Section {
        let items = match kind {
            Kind::Items => read_items(text, shorthands),
            Kind::Header => read_header(text, shorthands),
            Kind::Body => Ok(Vec::new()),
        };
        Section { kind, text: text.into(), items, block_addresses: block_addresses(text) }
    }

    pub fn items(&self) -> &[(Item, Span)] {
        self.items.as_deref().unwrap_or_default()
    }

    /// Whether the rest of the module cannot tell the two apart.
    pub fn declares_the_same_as(self: &Arc<Section>, other: &Arc<Section>) -> bool {
        let targets = |section: &Section| {
            section.block_addresses.iter().map(|(f, block, _)| (f.clone(), block.clone())).collect::<Vec<_>>()
        };
        Arc::ptr_eq(self, other)
            || self.kind == other.kind
                && if self.kind == Kind::Body {
                    targets(self) == targets(other)
                } else {
                    self.text == other.text
                }
    }
}
