//! Reads constants.

use super::literal::read_number;
use super::types::read_type;
use super::{Read, Shorthands};
use crate::ir::{ConstExpr, Constant, ConstantKind, ExprOp, Flags, InRange, Int, Symbol, Type};
use crate::text::grammar::{Children, Pair, Rule, error, first_word, name, number, unquote};
use std::sync::Arc;

pub fn read_symbol(pair: &Pair) -> Symbol {
    match &pair.as_str()[1..] {
        "\"\"" => Symbol::new("\"\""),
        quoted if quoted.starts_with(['"', '0']) => Symbol::new(name(quoted).as_str()),
        plain => Symbol::new(plain),
    }
}

/// A type and the constant after it.
pub fn read_typed_constant(children: &mut Children, short: &Shorthands) -> Read<Constant> {
    let ty = read_type(children.demand(), short)?;
    read_constant(children.demand(), ty, short)
}

pub fn read_constant(pair: Pair, ty: Type, short: &Shorthands) -> Read<Constant> {
    let text = pair.as_str();
    let kind = match (pair.as_rule(), text) {
        (Rule::number, _) => read_number(text, ty).map_err(|message| error(&pair, message))?,
        (Rule::global, _) if ty.is_pointer() => ConstantKind::Global(read_symbol(&pair)),
        (Rule::global, _) => {
            return Err(error(&pair, format!("`{text}` is an address, so its type is `ptr` and not `{ty}`")));
        }
        (Rule::literal, "true" | "false") if ty == Type::I1 => {
            ConstantKind::Int(Int::from_bool(text == "true"))
        }
        (Rule::literal, "null") if ty.is_pointer() => ConstantKind::Zero,
        (Rule::literal, "none") if ty == Type::Token => ConstantKind::Zero,
        (Rule::literal, "zeroinitializer") if ty.is_value() => return Ok(Constant::zero(ty)),
        (Rule::literal, "undef") if ty.is_value() => ConstantKind::Undef,
        (Rule::literal, "poison") if ty.is_value() => ConstantKind::Poison,
        (Rule::bytes, _) => bytes(&pair, ty)?,
        (Rule::vector | Rule::array | Rule::structure | Rule::packed, _) => aggregate(pair, ty, short)?,
        (Rule::expression, _) => return read_expression(pair, Some(ty), short),
        (Rule::block_address, _) if ty.is_pointer() => {
            let mut children = Children::of(pair);
            ConstantKind::BlockAddress(Arc::new((
                read_symbol(&children.demand()),
                name(&children.demand().as_str()[1..]),
            )))
        }
        (Rule::function_alias, _) if ty.is_pointer() => {
            let keyword = if first_word(text) == "no_cfi" { "no_cfi" } else { "dso_local_equivalent" };
            ConstantKind::FunctionAlias(keyword, read_symbol(&Children::of(pair).demand()))
        }
        (Rule::inline_asm, _) => ConstantKind::InlineAsm(text.into()),
        (Rule::local, _) => {
            return Err(error(
                &pair,
                format!("`{text}` is computed at run time, so it cannot be part of a constant"),
            ));
        }
        _ => return Err(error(&pair, format!("`{text}` is not a value of type `{ty}`"))),
    };
    Ok(Constant { ty, kind })
}

fn bytes(pair: &Pair, ty: Type) -> Read<ConstantKind> {
    let bytes = unquote(pair.as_str());
    let length = bytes.len() as u64;
    match ty {
        Type::Array(array) if array.element == Type::I8 && array.len == length => {
            Ok(ConstantKind::Bytes(bytes.into()))
        }
        _ => Err(error(
            pair,
            format!("this string has {length} bytes, so its type is `[{length} x i8]` and not `{ty}`"),
        )),
    }
}

fn aggregate(pair: Pair, ty: Type, short: &Shorthands) -> Read<ConstantKind> {
    let (rule, mut children, mut elements) = (pair.as_rule(), Children::of(pair.clone()), Vec::new());
    while children.peek().is_some() {
        elements.push(read_typed_constant(&mut children, short)?);
    }
    // Only the module knows the fields of a named struct, so the verifier compares members with their type.
    match (rule, ty) {
        (Rule::packed, Type::Struct(_) | Type::Named(_)) => Ok(ConstantKind::Packed(elements.into())),
        (Rule::structure, Type::Struct(_) | Type::Named(_)) | (Rule::array, Type::Array(_)) => {
            Ok(ConstantKind::Aggregate(elements.into()))
        }
        (Rule::vector, Type::Vector(_)) if !elements.is_empty() => {
            Ok(ConstantKind::Aggregate(elements.into()))
        }
        _ => Err(error(
            &pair,
            format!("this is no `{ty}`: vectors are listed in `< >`, arrays in `[ ]` and structs in `{{ }}`"),
        )),
    }
}

/// The target of an alias may leave out its type, which then follows from the expression.
pub fn read_expression(pair: Pair, stated: Option<Type>, short: &Shorthands) -> Read<Constant> {
    let mut children = Children::of(pair.clone());
    let operator = children.demand().as_str();
    let (mut flags, mut predicate, mut in_range, mut lone_type) = (Flags::empty(), "", None, None);
    let (mut operands, mut indices) = (Vec::new(), Vec::new());
    while let Some(child) = children.next() {
        match child.as_rule() {
            Rule::flag => flags |= Flags::from_word(child.as_str()).unwrap_or_default(),
            Rule::word => predicate = child.as_str(),
            Rule::integer => indices.push(number(&child)?),
            Rule::range_operand => in_range = Some(InRange::Operand(operands.len())),
            Rule::range_bytes => {
                let mut bounds = Children::of(child);
                in_range = Some(InRange::Bytes(number(&bounds.demand())?, number(&bounds.demand())?));
            }
            _ if children.peek().is_none() || children.at(Rule::ty) => {
                lone_type = Some(read_type(child, short)?)
            }
            _ => operands.push(read_constant(children.demand(), read_type(child, short)?, short)?),
        }
    }
    let op = match (operator, lone_type, operands.len()) {
        ("splat", None, 1)
            if stated.is_some_and(|ty| ty.is_vector() && ty.scalar().matches(operands[0].ty)) =>
        {
            let lane = Arc::new(operands.remove(0));
            return Ok(Constant { ty: stated.unwrap_or(lane.ty), kind: ConstantKind::Splat(lane) });
        }
        ("getelementptr", Some(source), 1..) => Some(ExprOp::Gep { source, in_range }),
        (_, Some(_), 1) => operator.parse().ok().map(ExprOp::Cast),
        ("icmp", None, 2) => predicate.parse().ok().map(ExprOp::ICmp),
        ("fcmp", None, 2) => predicate.parse().ok().map(ExprOp::FCmp),
        ("fneg", None, 1) => Some(ExprOp::FNeg),
        ("select", None, 3) => Some(ExprOp::Select),
        ("extractelement", None, 2) => Some(ExprOp::ExtractElement),
        ("insertelement", None, 3) => Some(ExprOp::InsertElement),
        ("shufflevector", None, 3) => Some(ExprOp::ShuffleVector),
        ("extractvalue", None, 1) => Some(ExprOp::ExtractValue(indices)),
        ("insertvalue", None, 2) => Some(ExprOp::InsertValue(indices)),
        ("ptrauth", None, 2..=5) => Some(ExprOp::PtrAuth),
        (_, None, 2) => operator.parse().ok().map(ExprOp::Binary),
        _ => None,
    };
    let op =
        op.ok_or_else(|| error(&pair, format!("these are not the operands of a constant `{operator}`")))?;
    let ty = match (&op, lone_type, stated) {
        (ExprOp::Cast(_), Some(target), Some(stated)) if !target.matches(stated) => {
            return Err(error(
                &pair,
                format!("this `{operator}` gives a `{target}`, but a `{stated}` is needed here"),
            ));
        }
        (ExprOp::Cast(_), Some(target), _) => target,
        _ => stated.unwrap_or(operands[0].ty),
    };
    Ok(Constant { ty, kind: ConstantKind::Expr(Arc::new(ConstExpr { op, flags, operands })) })
}
