//! Reads the arguments that a user types: `7`, `1.5`, `<1, 2, 3, 4>`, `[1.0, 2.0]`, `"text"`,
//! and buffers as a counterexample shows them.

use super::bench::{Given, GivenBuffer};
use super::words::buffer_name;
use crate::analysis::arithmetic::float;
use crate::exec::{Lane, Program};
use crate::ir::{Int, Type};
use crate::wording::counted;
use num_bigint::BigInt;
use num_traits::Num;

/// The widest integer that a buffer's element may be.
const MAX_WIDTH: u32 = 1024;

/// `element` is the type that the function reads or writes through this argument, if it is known.
/// `buffers` is how many the earlier arguments may have.
pub fn argument(
    program: &Program,
    ty: Type,
    element: Option<Type>,
    buffers: usize,
    text: &str,
) -> Result<Given, String> {
    let shape = program.shape(ty).map_err(|fault| format!("it {}", fault.cause))?;
    if ty.is_pointer() && !matches!(text, "null" | "poison" | "undef") {
        return pointer(program, element, buffers, text);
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

/// `&A+8, A = [1, 2, 3]`, where either half is enough.
fn pointer(program: &Program, element: Option<Type>, buffers: usize, text: &str) -> Result<Given, String> {
    let (place, contents) = match text.strip_prefix('&') {
        Some(rest) => rest.split_once(',').unwrap_or((rest, "")),
        None => ("", text),
    };
    let (name, offset) = place.trim().split_at(place.trim().find(['+', '-']).unwrap_or(place.trim().len()));
    let offset = if offset.is_empty() { 0 } else { bytes(offset)? };
    let contents = contents.trim();
    if contents.is_empty() {
        let index = (0..buffers).find(|&index| buffer_name(index) == name);
        return Ok(Given::Alias(
            index.ok_or_else(|| format!("no earlier argument has the buffer `{name}`"))?,
            offset,
        ));
    }
    let unnamed = contents
        .split_once('=')
        .filter(|_| !contents.starts_with('"'))
        .map_or(contents, |(_, rest)| rest.trim());
    Ok(Given::Buffer(buffer(program, element, unnamed)?, offset))
}

/// A type may stand before the list, or before any element, and then holds for those that follow.
/// So may `byte 8:`. After the list may come `(16 bytes, align 4)`.
fn buffer(program: &Program, element: Option<Type>, text: &str) -> Result<GivenBuffer, String> {
    let mut buffer = GivenBuffer::default();
    if let Some(string) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        let bytes = (0..).zip(string.bytes().chain([0]));
        buffer.scalars.extend(bytes.map(|(offset, byte)| (offset, Type::I8, Lane::unsigned(8, byte.into()))));
        return Ok(GivenBuffer { size: string.len() as u64 + 1, ..buffer });
    }
    let (text, extent) = text.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((text, ""));
    let (stated, list) = split_type(text);
    if !(list.starts_with(['[', '{']) || list.is_empty() && !extent.is_empty()) {
        return Err("a pointer takes a buffer such as `[1, 2, 3]`, a string in quotes, or `null`".into());
    }
    let by_looks = if list.contains('.') { Type::FLOAT } else { Type::I32 };
    let (mut ty, mut next) = (stated.or(element.filter(|ty| !ty.is_pointer())).unwrap_or(by_looks), 0u64);
    for item in items(list) {
        let (at, item) = item.split_once(':').map_or((None, item), |(at, rest)| (Some(at), rest.trim()));
        let (stated, number) = split_type(item);
        ty = stated.unwrap_or(ty);
        let aligned = next.next_multiple_of(program.module().abi_align(ty).unwrap_or(1));
        let offset = at.map_or(Ok(aligned), count)?;
        buffer.scalars.push((offset, ty, lane(ty, ty.primitive_bits().unwrap_or(1) as u32, number)?));
        next = offset + program.module().alloc_size(ty).unwrap_or(0);
        buffer.size = buffer.size.max(next);
    }
    for item in items(extent) {
        match item.strip_prefix("align") {
            Some(align) => buffer.align = Some(count(align)?).filter(|align| align.is_power_of_two()),
            // What follows the size and the alignment only explains.
            None if item.starts_with("the rest") => {}
            None => buffer.size = buffer.size.max(count(item)?),
        }
    }
    Ok(buffer)
}

/// `+8`, `byte 8` or `8 bytes`
fn bytes(text: &str) -> Result<i64, String> {
    let digits = text.trim().trim_start_matches("byte").trim_end_matches('s').trim_end_matches("byte");
    digits
        .trim()
        .parse::<i32>()
        .map(i64::from)
        .map_err(|_| format!("`{}` is not a number of bytes", text.trim()))
}

fn count(text: &str) -> Result<u64, String> {
    bytes(text)?.try_into().map_err(|_| format!("`{}` is negative", text.trim()))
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
