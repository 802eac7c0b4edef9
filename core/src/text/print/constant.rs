//! Constants print without their own type, as they stand after it in an operand.

use crate::ir::{ConstExpr, Constant, ConstantKind, ExprOp, Flags, FloatKind, InRange, Int, Type, escape};
use crate::text::float::widen_float_bits;
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

fn typed(constant: &Constant) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{} {constant}", constant.ty))
}

/// Each flag with a space before it.
pub(super) fn flags(flags: Flags) -> impl Display {
    fmt::from_fn(move |out| flags.words().try_for_each(|word| write!(out, " {word}")))
}

impl Display for Constant {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (&self.kind, self.ty) {
            (ConstantKind::Int(value), _) => value.fmt(out),
            (ConstantKind::Float(bits), Type::Float(kind)) => float(out, kind, bits),
            (ConstantKind::Float(_), _) => unreachable!("a float has a floating-point type"),
            (ConstantKind::Zero, Type::Token) => out.write_str("none"),
            (ConstantKind::Zero, ty) => {
                out.write_str(if ty.is_pointer() { "null" } else { "zeroinitializer" })
            }
            (ConstantKind::Undef, _) => out.write_str("undef"),
            (ConstantKind::Poison, _) => out.write_str("poison"),
            (ConstantKind::Aggregate(elements), ty) => {
                let (open, close) = match ty {
                    Type::Vector(_) => ("<", ">"),
                    Type::Array(_) => ("[", "]"),
                    _ => ("{ ", " }"),
                };
                write!(out, "{open}{}{close}", elements.iter().map(typed).format(", "))
            }
            (ConstantKind::Packed(fields), _) => {
                write!(out, "<{{ {} }}>", fields.iter().map(typed).format(", "))
            }
            (ConstantKind::Splat(lane), _) => write!(out, "splat ({})", typed(lane)),
            (ConstantKind::Bytes(bytes), _) => write!(out, "c\"{}\"", escape(bytes)),
            (ConstantKind::Global(symbol), _) => symbol.fmt(out),
            (ConstantKind::FunctionAlias(keyword, symbol), _) => write!(out, "{keyword} {symbol}"),
            (ConstantKind::BlockAddress(target), _) => {
                write!(out, "blockaddress({}, {})", target.0, target.1)
            }
            (ConstantKind::Expr(expr), ty) => expression(out, expr, ty),
            (ConstantKind::InlineAsm(text) | ConstantKind::Metadata(text), _) => out.write_str(text),
        }
    }
}

/// Decimal where six digits are exact, as LLVM does, and otherwise the bits.
fn float(out: &mut Formatter, kind: FloatKind, bits: &Int) -> fmt::Result {
    let word = |index: u32| bits.lshr(64 * index).zext_or_trunc(64).to_u64().unwrap_or_default();
    let double = match kind {
        FloatKind::Half => return write!(out, "0xH{:04X}", word(0)),
        FloatKind::BFloat => return write!(out, "0xR{:04X}", word(0)),
        FloatKind::X86Fp80 => return write!(out, "0xK{:04X}{:016X}", word(1), word(0)),
        FloatKind::Fp128 => return write!(out, "0xL{:016X}{:016X}", word(0), word(1)),
        FloatKind::PpcFp128 => return write!(out, "0xM{:016X}{:016X}", word(0), word(1)),
        FloatKind::Float => widen_float_bits(word(0) as u32),
        FloatKind::Double => word(0),
    };
    let decimal = format!("{:.6e}", f64::from_bits(double));
    match decimal.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if decimal.parse().map(f64::to_bits) == Ok(double) => {
            write!(out, "{digits}e{exponent:+03}")
        }
        _ => write!(out, "0x{double:016X}"),
    }
}

fn expression(out: &mut Formatter, expr: &ConstExpr, ty: Type) -> fmt::Result {
    let (flags, operands) = (flags(expr.flags), expr.operands.iter().map(typed).format(", "));
    match &expr.op {
        ExprOp::Cast(op) => write!(out, "{op}{flags} ({operands} to {ty})"),
        ExprOp::Binary(op) => write!(out, "{op}{flags} ({operands})"),
        ExprOp::Gep { source, in_range } => {
            write!(out, "getelementptr{flags}")?;
            if let Some(InRange::Bytes(from, to)) = in_range {
                write!(out, " inrange({from}, {to})")?;
            }
            write!(out, " ({source}")?;
            for (index, operand) in expr.operands.iter().enumerate() {
                let keyword = if *in_range == Some(InRange::Operand(index)) { "inrange " } else { "" };
                write!(out, ", {keyword}{}", typed(operand))?;
            }
            out.write_str(")")
        }
        ExprOp::ICmp(predicate) => write!(out, "icmp {predicate} ({operands})"),
        ExprOp::FCmp(predicate) => write!(out, "fcmp {predicate} ({operands})"),
        ExprOp::FNeg => write!(out, "fneg ({operands})"),
        ExprOp::Select => write!(out, "select ({operands})"),
        ExprOp::ExtractElement => write!(out, "extractelement ({operands})"),
        ExprOp::InsertElement => write!(out, "insertelement ({operands})"),
        ExprOp::ShuffleVector => write!(out, "shufflevector ({operands})"),
        ExprOp::ExtractValue(indices) => {
            write!(out, "extractvalue ({operands}, {})", indices.iter().format(", "))
        }
        ExprOp::InsertValue(indices) => {
            write!(out, "insertvalue ({operands}, {})", indices.iter().format(", "))
        }
        ExprOp::PtrAuth => write!(out, "ptrauth ({operands})"),
    }
}
