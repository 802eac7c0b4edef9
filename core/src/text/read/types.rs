//! Reads types.

use super::{Read, Shorthands};
use crate::ir::{Dialect, MAX_NESTING, TargetType, Type, VectorType};
use crate::text::grammar::{Children, Pair, Rule, error, first_word, name, number, span};
use crate::text::nesting::nesting_error;
use internment::Intern;

const WIDEST_INTEGER: u32 = 1 << 24;

pub fn read_type(pair: Pair, short: &Shorthands) -> Read<Type> {
    match pair.as_str() {
        "ptr" => Ok(Type::Ptr(0)),
        "i32" => Ok(Type::I32),
        "i64" => Ok(Type::I64),
        "void" => Ok(Type::Void),
        _ => nested(pair, 0, short),
    }
}

/// `addrspace(3)` or `addrspace("G")`.
pub fn read_address_space(pair: Pair, short: &Shorthands) -> Read<u32> {
    let space = Children::of(pair).demand();
    let complain = || error(&space, r#"an address space is a number, or else `"A"`, `"G"` or `"P"`"#);
    short.space(space.as_str()).ok_or_else(complain)
}

fn nested(pair: Pair, depth: usize, short: &Shorthands) -> Read<Type> {
    let depth = depth + pair.clone().into_inner().len();
    if depth > MAX_NESTING + 1 {
        return Err(nesting_error(span(&pair)));
    }
    let (word, mut children) = (first_word(pair.as_str()), Children::of(pair.clone()));
    let mut ty = match word {
        "" | "target" => composite(children.demand(), depth, short)?,
        "ptr" => Type::Ptr(
            children.eat(Rule::address_space).map_or(Ok(0), |space| read_address_space(space, short))?,
        ),
        _ => scalar(word).ok_or_else(|| {
            error(&pair, format!("an integer type has from 1 to {} bits", WIDEST_INTEGER - 1))
        })?,
    };
    while let Some(suffix) = children.next() {
        ty = match suffix.as_rule() {
            Rule::parameter_types => {
                let variadic = suffix.clone().into_inner().any(|child| child.as_rule() == Rule::ellipsis);
                Type::function(ty, members(suffix, depth, short)?, variadic)
            }
            _ if matches!(ty, Type::Void | Type::Label) => {
                return Err(error(&pair, format!("there is no pointer to `{ty}`; write `ptr`")));
            }
            Rule::pointer => Dialect::TypedPointers.pointer_to(ty, 0),
            _ if children.eat(Rule::pointer).is_some() => {
                Dialect::TypedPointers.pointer_to(ty, read_address_space(suffix, short)?)
            }
            _ => return Err(error(&suffix, "only a pointer has an address space")),
        };
    }
    Ok(ty)
}

fn scalar(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "label" => Type::Label,
        "token" => Type::Token,
        "metadata" => Type::Metadata,
        "x86_mmx" => Type::X86Mmx,
        "x86_amx" => Type::X86Amx,
        _ => match word.strip_prefix('i') {
            Some(width) => Type::Int(width.parse().ok().filter(|width| (1..WIDEST_INTEGER).contains(width))?),
            None => Type::Float(word.parse().ok()?),
        },
    })
}

fn members(pair: Pair, depth: usize, short: &Shorthands) -> Read<Vec<Type>> {
    pair.into_inner().filter(|child| child.as_rule() == Rule::ty).map(|ty| nested(ty, depth, short)).collect()
}

/// A member of a struct or an array must be something that can be stored.
fn storable(pair: &Pair, ty: Type) -> Read<Type> {
    if ty.is_value() {
        Ok(ty)
    } else {
        Err(error(pair, format!("`{ty}` cannot be part of a struct or an array")))
    }
}

fn composite(pair: Pair, depth: usize, short: &Shorthands) -> Read<Type> {
    let mut children = Children::of(pair.clone());
    Ok(match pair.as_rule() {
        Rule::local => {
            let name = name(&pair.as_str()[1..]);
            short.ty(&name).unwrap_or_else(|| Type::Named(Intern::new(name)))
        }
        Rule::vector_type => {
            let scalable = children.eat(Rule::vscale).is_some();
            let (lanes, element) = (number(&children.demand())?, nested(children.demand(), depth, short)?);
            if lanes == 0
                || !(element.is_int()
                    || element.is_float()
                    || element.is_pointer()
                    || matches!(element, Type::Target(_)))
            {
                return Err(error(
                    &pair,
                    "a vector has one or more lanes of integers, floating-point numbers or pointers",
                ));
            }
            Type::Vector(Intern::new(VectorType { element, lanes, scalable }))
        }
        Rule::array_type => {
            let len = number(&children.demand())?;
            Type::array(storable(&pair, nested(children.demand(), depth, short)?)?, len)
        }
        Rule::target_type => {
            let name = children.demand().as_str().into();
            let numbers =
                children.filter(|child| child.as_rule() == Rule::integer).map(|child| number(&child));
            Type::Target(Intern::new(TargetType {
                name,
                numbers: numbers.collect::<Read<_>>()?,
                types: members(pair, depth, short)?,
            }))
        }
        rule => {
            let fields = members(pair.clone(), depth, short)?.into_iter().map(|field| storable(&pair, field));
            Type::structure(fields.collect::<Read<_>>()?, rule == Rule::packed_type)
        }
    })
}
