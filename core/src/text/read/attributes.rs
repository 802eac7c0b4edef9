//! Reads attributes and metadata attachments.

use super::attribute_words::complaint;
use super::types::read_type;
use super::{Read, Shorthands};
use crate::ir::{Attachment, Attachments, Attribute, Attributes};
use crate::text::grammar::{Children, Rule, error};
use crate::text::scan::tidied;

/// The attributes that come next, if any.
pub fn read_attributes(children: &mut Children, short: &Shorthands) -> Read<Attributes> {
    let mut attributes = Attributes::default();
    while let Some(pair) = children.eat(Rule::attribute) {
        let mut attribute = Attribute::new(&tidied(pair.as_str()));
        if let Some(message) = complaint(attribute.name()) {
            return Err(error(&pair, message));
        }
        if pair.as_str().ends_with(')') {
            attribute.ty = Children::of(pair).eat(Rule::ty).map(|ty| read_type(ty, short)).transpose()?;
        }
        attributes.0.push(attribute);
    }
    Ok(attributes)
}

pub fn read_attachments(children: &mut Children) -> Attachments {
    Attachments(
        std::iter::from_fn(|| children.eat(Rule::attachment))
            .map(|pair| Attachment::parse(&tidied(pair.as_str())))
            .collect(),
    )
}

/// The space that an `addrspace(1)` among `attributes` names.
pub fn stated_space(attributes: &Attributes, short: &Shorthands) -> Option<u32> {
    short.space(attributes.get("addrspace")?.argument())
}
