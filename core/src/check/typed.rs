//! Reads the arguments that a user types: `7`, `1.5`, `<1, 2, 3, 4>`, `[1.0, 2.0]`, `"text"`.

use super::bench::Given;
use crate::analysis::arithmetic::float;
use crate::exec::{Lane, Program};
use crate::ir::{Int, Type};
use crate::wording::counted;
use num_bigint::BigInt;
use num_traits::Num;

/// The widest integer that a buffer's element may be.
const MAX_WIDTH: u32 = 1024;

/// `element` is the type that the function reads or writes through this argument, if it is known.
pub fn argument(program: &Program, ty: Type, element: Option<Type>, text: &str) -> Result<Given, String> {
    let shape = program.shape(ty).map_err(|fault| format!("it {}", fault.cause))?;
    if ty.is_pointer() && text != "null" {
        return buffer(element, text).map(Given::Buffer);
    }
    let items = items(text);
    // One number fills a whole vector.
    if items.len() != shape.lanes && items.len() != 1 {
        return Err(format!("`{ty}` takes {}, not {}", counted(shape.lanes, "value"), items.len()));
    }
    let lanes = shape
        .lane_parts()
        .zip(items.iter().cycle())
        .map(|(part, item)| lane(part.ty, part.width, split_type(item).1));
    Ok(Given::Value(shape.collect(lanes.collect::<Result<Vec<_>, _>>()?)))
}

/// A type may stand before the list, or before any element, and then holds for those that follow.
fn buffer(element: Option<Type>, text: &str) -> Result<Vec<(Type, Lane)>, String> {
    if let Some(string) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return Ok(string
            .bytes()
            .chain([0])
            .map(|byte| (Type::I8, Lane::unsigned(8, byte.into())))
            .collect());
    }
    let (stated, list) = split_type(text);
    if !list.starts_with('[') {
        return Err("a pointer takes a buffer such as `[1, 2, 3]`, a string in quotes, or `null`".into());
    }
    let by_looks = if list.contains('.') { Type::FLOAT } else { Type::I32 };
    let mut ty = stated.or(element.filter(|ty| !ty.is_pointer())).unwrap_or(by_looks);
    let elements = items(list).into_iter().map(|item| {
        let (stated, number) = split_type(item);
        ty = stated.unwrap_or(ty);
        Ok((ty, lane(ty, ty.primitive_bits().unwrap_or(1) as u32, number)?))
    });
    elements.collect()
}

fn items(text: &str) -> Vec<&str> {
    text.split([',', '[', ']', '<', '>', '{', '}']).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// Takes a scalar type off the front of `text`, if one is there.
fn split_type(text: &str) -> (Option<Type>, &str) {
    let (word, rest) = text.split_at(text.find([' ', '[']).unwrap_or(0));
    let int = word
        .strip_prefix('i')
        .and_then(|width| width.parse().ok())
        .filter(|width| (1..=MAX_WIDTH).contains(width));
    int.map(Type::Int)
        .or(word.parse().ok().map(Type::Float))
        .map_or((None, text), |ty| (Some(ty), rest.trim()))
}

fn lane(ty: Type, width: u32, text: &str) -> Result<Lane, String> {
    let bits = match (text, ty) {
        ("poison", _) => return Ok(Lane::poison(width)),
        ("undef", _) => return Ok(Lane::undef(width)),
        (_, Type::Float(kind)) => float::parse(kind, text),
        ("true", Type::Int(_)) => Some(Int::unsigned(width, 1)),
        ("false" | "null", _) => Some(Int::zero(width)),
        (_, Type::Int(_)) => {
            let number = text
                .strip_prefix("0x")
                .map_or_else(|| text.parse(), |digits| BigInt::from_str_radix(digits, 16))
                .ok();
            number.and_then(|number| {
                Some(Int::from_big(width, number.clone()))
                    .filter(|bits| bits.to_signed() == number || bits.to_unsigned() == number)
            })
        }
        _ => None,
    };
    bits.map(Lane::new).ok_or_else(|| format!("`{text}` is not a value of the type `{ty}`"))
}
