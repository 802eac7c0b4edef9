//! Reads what stands outside function bodies. Nothing here depends on the rest of the module, so
//! sections can be read in any order and kept across edits.

use super::attributes::{read_attachments, read_attributes, stated_space};
use super::constant::{read_constant, read_expression, read_symbol, read_typed_constant};
use super::types::read_type;
use super::{Read, Shorthands};
use crate::ir::{Attribute, Attributes, DataLayout, Global, GlobalKind, Metadata, Name, Parameter};
use crate::ir::{Signature, Span, StructType, Type, Variable};
use crate::text::grammar::{
    Children, Pair, Rule, error, first_word, name, number, parse, span, unquote_text,
};
use crate::text::scan::{skip_space, tidied};
use internment::Intern;
use std::sync::Arc;

/// Look-ups go through a layout's parts one by one, and a real one has a few dozen at most.
const MOST_LAYOUT_PARTS: usize = 1000;

pub enum Item {
    /// With the place of its name.
    Global(Arc<Global>, Span),
    /// Without a body, it is opaque.
    Struct(Name, Option<Intern<StructType>>),
    /// A name for a type that is no struct: see [`Shorthands`].
    TypeAlias(Name, Type),
    AttributeGroup(u32, Attributes),
    Metadata(u32, Metadata),
    NamedMetadata(String, Vec<Metadata>),
    DataLayout(Box<DataLayout>),
    Triple(String),
    Comdat,
    UseListOrder,
}

pub fn read_items(text: &str, short: &Shorthands) -> Read<Vec<(Item, Span)>> {
    let pairs = parse(Rule::items, text)?.filter(|pair| pair.as_rule() != Rule::EOI);
    pairs.map(|pair| Ok((item(pair.clone(), short)?, span(&pair)))).collect()
}

/// The function that a `define` introduces.
pub fn read_header(text: &str, short: &Shorthands) -> Read<Vec<(Item, Span)>> {
    Ok(vec![(function(parse(Rule::header, text)?, true, short)?, Span::new(0, text.len()))])
}

pub(super) fn item(pair: Pair, short: &Shorthands) -> Read<Item> {
    let (rule, mut children) = (pair.as_rule(), Children::of(pair));
    Ok(match rule {
        Rule::metadata_definition => {
            Item::Metadata(number(&children.demand())?, metadata(&mut children, short)?)
        }
        Rule::declaration => function(children, false, short)?,
        Rule::variable => variable(children, short)?,
        Rule::type_definition => {
            let defined = name(&children.demand().as_str()[1..]);
            match children.next().map(|body| read_type(body, short)).transpose()? {
                None => Item::Struct(defined, None),
                Some(Type::Struct(fields)) => Item::Struct(defined, Some(fields)),
                Some(ty) => Item::TypeAlias(defined, ty),
            }
        }
        Rule::attribute_group => {
            Item::AttributeGroup(number(&children.demand())?, read_attributes(&mut children, short)?)
        }
        Rule::named_metadata => {
            Item::NamedMetadata(children.demand().as_str()[1..].into(), tuple(children.demand(), short)?)
        }
        Rule::data_layout => {
            let string = children.demand();
            if string.as_str().split('-').count() > MOST_LAYOUT_PARTS {
                return Err(error(
                    &string,
                    format!("this has more than {MOST_LAYOUT_PARTS} parts, which is oword's limit"),
                ));
            }
            let complain = |part: &str| error(&string, format!("`{part}` makes no sense in a data layout"));
            Item::DataLayout(Box::new(DataLayout::parse(&unquote_text(string.as_str())).map_err(complain)?))
        }
        Rule::triple => Item::Triple(unquote_text(children.demand().as_str())),
        Rule::comdat => Item::Comdat,
        _ => Item::UseListOrder,
    })
}

fn function(mut children: Children, has_body: bool, short: &Shorthands) -> Read<Item> {
    let mut metadata = read_attachments(&mut children);
    let prefix = read_attributes(&mut children, short)?;
    let result = read_type(children.demand(), short)?;
    let symbol = children.demand();
    let params = parameters(&mut children, has_body, short)?;
    let variadic = children.eat(Rule::ellipsis).is_some();
    let attributes = read_attributes(&mut Children::of(children.demand()), short)?;
    metadata.0.extend(read_attachments(&mut children).0);

    let (name, space) = (read_symbol(&symbol), stated_space(&attributes, short).unwrap_or(0));
    let signature =
        Arc::new(Signature { name: name.clone(), prefix, result, params, variadic, attributes, metadata });
    Ok(Item::Global(
        Arc::new(Global { name, space, kind: GlobalKind::Function { signature, has_body } }),
        span(&symbol),
    ))
}

fn parameters(children: &mut Children, has_body: bool, short: &Shorthands) -> Read<Vec<Parameter>> {
    let (mut params, mut next_number) = (Vec::new(), 0);
    while let Some(pair) = children.eat(Rule::ty) {
        let ty = read_type(pair.clone(), short)?;
        if ty == Type::Void {
            return Err(error(
                &pair,
                "a parameter cannot be `void`; a function that takes nothing is written `()`",
            ));
        }
        let attributes = read_attributes(children, short)?;
        let written =
            children.eat(Rule::local).map(|local| name(&local.as_str()[1..])).filter(|name| !name.is_empty());
        let (is_name_implied, name) = (written.is_none(), written.unwrap_or(Name::numbered(next_number)));
        match name.number() {
            Some(number) if number < next_number && has_body => {
                return Err(error(
                    &pair,
                    format!("numbers must rise, so this parameter is `%{next_number}` and not `{name}`"),
                ));
            }
            Some(number) => next_number = number.saturating_add(1),
            None => {}
        }
        params.push(Parameter { ty, attributes, name, is_name_implied });
    }
    Ok(params)
}

fn variable(mut children: Children, short: &Shorthands) -> Read<Item> {
    let symbol = children.demand();
    let external = children.eat(Rule::external).map(|word| Attribute::new(word.as_str()));
    let prefix =
        Attributes(external.iter().cloned().chain(read_attributes(&mut children, short)?.0).collect());
    let definition = children.demand();
    let (keyword, mut parts) = (first_word(definition.as_str()), Children::of(definition.clone()));
    let ty = read_type(parts.demand(), short)?;
    let (space, kind) = if definition.as_rule() == Rule::alias {
        let target = if parts.at(Rule::ty) {
            read_typed_constant(&mut parts, short)?
        } else {
            read_expression(parts.demand(), None, short)?
        };
        (target.ty.address_space(), GlobalKind::Alias { ty, target, is_ifunc: keyword == "ifunc" })
    } else {
        let initializer = parts.next().map(|value| read_constant(value, ty, short)).transpose()?;
        if initializer.is_some() == external.is_some() {
            return Err(error(
                &definition,
                "a variable is either `external` or has an initial value, such as `zeroinitializer`",
            ));
        }
        let attributes = Attributes(children.map(|pair| Attribute::new(&tidied(pair.as_str()))).collect());
        let space = stated_space(&prefix, short);
        (
            space,
            GlobalKind::Variable(Variable {
                prefix,
                is_constant: keyword == "constant",
                ty,
                initializer,
                attributes,
            }),
        )
    };
    Ok(Item::Global(
        Arc::new(Global { name: read_symbol(&symbol), space: space.unwrap_or(0), kind }),
        span(&symbol),
    ))
}

fn tuple(pair: Pair, short: &Shorthands) -> Read<Vec<Metadata>> {
    let mut children = Children::of(pair);
    std::iter::from_fn(|| children.peek().is_some().then(|| metadata(&mut children, short))).collect()
}

fn metadata(children: &mut Children, short: &Shorthands) -> Read<Metadata> {
    if children.at(Rule::ty) {
        return read_typed_constant(children, short).map(Metadata::Constant);
    }
    let pair = children.demand();
    Ok(match pair.as_rule() {
        Rule::node => Metadata::Node(number(&pair)?),
        Rule::tuple => Metadata::Tuple(tuple(pair, short)?),
        Rule::metadata_string => Metadata::String(unquote_text(skip_space(&pair.as_str()[1..]))),
        Rule::literal if pair.as_str() == "null" => Metadata::Null,
        Rule::literal => return Err(error(&pair, "a value in metadata needs its type before it")),
        _ => Metadata::Specialized,
    })
}
