//! Reads attributes and metadata attachments.

use super::Read;
use super::types::read_type;
use crate::ir::{Attachment, Attachments, Attribute, Attributes};
use crate::text::grammar::{Children, Rule};

/// The attributes that come next, if any.
pub fn read_attributes(children: &mut Children) -> Read<Attributes> {
    let mut attributes = Attributes::default();
    while let Some(pair) = children.eat(Rule::attribute) {
        let mut attribute = Attribute::new(pair.as_str());
        if pair.as_str().ends_with(')') {
            attribute.ty = Children::of(pair).eat(Rule::ty).map(read_type).transpose()?;
        }
        attributes.0.push(attribute);
    }
    Ok(attributes)
}

pub fn read_attachments(children: &mut Children) -> Attachments {
    Attachments(std::iter::from_fn(|| children.eat(Rule::attachment)).map(|pair| Attachment::parse(pair.as_str())).collect())
}

/// The space that an `addrspace(1)` among `attributes` names.
pub fn stated_space(attributes: &Attributes) -> Option<u32> {
    attributes.number("addrspace")?.try_into().ok()
}
