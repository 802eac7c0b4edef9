//! Types.
//!
//! A [`Type`] is `Copy` and compares in constant time, because each distinct composite type is
//! stored once for the whole process. That is how threads and cached functions share types. A named
//! struct is only its name: its fields belong to the module, which the user may edit.

use super::{Constant, Name};
use internment::Intern;
use itertools::Itertools;
use std::fmt;
use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// `ptr`, in this address space.
    Ptr(u32),
    /// `i32*`, as LLVM wrote pointers up to version 14.
    TypedPtr(Intern<Pointee>),
    Vector(Intern<VectorType>),
    Array(Intern<ArrayType>),
    Struct(Intern<StructType>),
    Named(Intern<Name>),
    Function(Intern<FunctionType>),
    Target(Intern<TargetType>),
    Label,
    Token,
    Metadata,
    X86Mmx,
    X86Amx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    #[strum(serialize = "x86_fp80")]
    X86Fp80,
    Fp128,
    #[strum(serialize = "ppc_fp128")]
    PpcFp128,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Pointee {
    pub ty: Type,
    pub space: u32,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    pub element: Type,
    pub lanes: u32,
    pub scalable: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub element: Type,
    pub len: u64,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub fields: Vec<Type>,
    pub packed: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

/// `target("spirv.Image", void, 1)`, which only its back end understands.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    /// With its quotes.
    pub name: String,
    pub types: Vec<Type>,
    pub numbers: Vec<u32>,
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }
}

impl Type {
    pub const I1: Type = Type::Int(1);
    pub const I8: Type = Type::Int(8);
    pub const I32: Type = Type::Int(32);
    pub const I64: Type = Type::Int(64);
    pub const FLOAT: Type = Type::Float(FloatKind::Float);
    pub const DOUBLE: Type = Type::Float(FloatKind::Double);

    pub fn vector(element: Type, lanes: u32) -> Type {
        Type::Vector(Intern::new(VectorType { element, lanes, scalable: false }))
    }

    pub fn array(element: Type, len: u64) -> Type {
        Type::Array(Intern::new(ArrayType { element, len }))
    }

    pub fn structure(fields: Vec<Type>, packed: bool) -> Type {
        Type::Struct(Intern::new(StructType { fields, packed }))
    }

    pub fn function(result: Type, params: Vec<Type>, variadic: bool) -> Type {
        Type::Function(Intern::new(FunctionType { result, params, variadic }))
    }

    /// Whether a register can hold it.
    pub fn is_value(self) -> bool {
        !matches!(self, Type::Void | Type::Function(_) | Type::Label | Type::Metadata)
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Ptr(_) | Type::TypedPtr(_))
    }

    /// Of fixed length or scalable.
    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(_))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Array(_) | Type::Struct(_) | Type::Named(_))
    }

    pub fn int_width(self) -> Option<u32> {
        if let Type::Int(width) = self { Some(width) } else { None }
    }

    /// The width of an integer, a float or a fixed vector of them. For other types, ask the module.
    pub fn primitive_bits(self) -> Option<u64> {
        match self {
            Type::Int(width) => Some(width.into()),
            Type::Float(kind) => Some(kind.bits().into()),
            Type::X86Mmx => Some(64),
            Type::X86Amx => Some(8192),
            Type::Vector(vector) => Some(vector.element.primitive_bits()? * u64::from(self.lanes()?)),
            _ => None,
        }
    }

    /// The address space of a pointer or a vector of pointers.
    pub fn address_space(self) -> Option<u32> {
        match self.scalar() {
            Type::Ptr(space) => Some(space),
            Type::TypedPtr(pointee) => Some(pointee.space),
            _ => None,
        }
    }

    /// The length of a fixed-length vector.
    pub fn lanes(self) -> Option<u32> {
        match self {
            Type::Vector(vector) if !vector.scalable => Some(vector.lanes),
            _ => None,
        }
    }

    /// A vector's lane type. Any other type is its own.
    pub fn scalar(self) -> Type {
        if let Type::Vector(vector) = self { vector.element } else { self }
    }

    /// The type of the same shape, scalar or vector, made of `element`.
    pub fn with_scalar(self, element: Type) -> Type {
        match self {
            Type::Vector(vector) => Type::Vector(Intern::new(VectorType { element, ..*vector })),
            _ => element,
        }
    }

    /// Whether LLVM 22, which reads every `T*` as `ptr`, takes these for one type.
    pub fn matches(self, other: Type) -> bool {
        let all = |a: &[Type], b: &[Type]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(*b));
        self == other
            || match (self, other) {
                (Type::Vector(a), Type::Vector(b)) => {
                    (a.lanes, a.scalable) == (b.lanes, b.scalable) && a.element.matches(b.element)
                }
                (Type::Array(a), Type::Array(b)) => a.len == b.len && a.element.matches(b.element),
                (Type::Struct(a), Type::Struct(b)) => a.packed == b.packed && all(&a.fields, &b.fields),
                (Type::Function(a), Type::Function(b)) => {
                    a.variadic == b.variadic && a.result.matches(b.result) && all(&a.params, &b.params)
                }
                (Type::X86Mmx, ty) | (ty, Type::X86Mmx) => ty == Type::vector(Type::I64, 1),
                (a, b) => a.is_pointer() && b.is_pointer() && a.address_space() == b.address_space(),
            }
    }

    /// How the name of an overloaded intrinsic spells a scalar or vector type: `v4i32`, `p0`, `f16`.
    pub fn intrinsic_suffix(self) -> String {
        match self {
            Type::Float(FloatKind::BFloat) => "bf16".into(),
            Type::Float(FloatKind::PpcFp128) => "ppcf128".into(),
            Type::Float(kind) => format!("f{}", kind.bits()),
            Type::Ptr(space) => format!("p{space}"),
            Type::TypedPtr(pointee) => format!("p{}{}", pointee.space, pointee.ty.intrinsic_suffix()),
            Type::Vector(vector) => {
                let scalable = if vector.scalable { "nx" } else { "" };
                format!("{scalable}v{}{}", vector.lanes, vector.element.intrinsic_suffix())
            }
            Type::Array(array) => format!("a{}{}", array.len, array.element.intrinsic_suffix()),
            Type::Named(name) => format!("s_{}s", name.as_str().trim_matches('"')),
            _ => self.to_string(),
        }
    }
}

/// The age of LLVM that a module was written for, as far as new instructions must respect it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    OpaquePointers,
    /// Pointers have pointee types, and `poison`, which came with LLVM 12, may not exist.
    TypedPointers,
    /// The text has `poison` but no pointer. Every LLVM reads typed pointers, so it gets those.
    TypedPointersAndPoison,
}

impl Dialect {
    pub fn pointer_to(self, ty: Type, space: u32) -> Type {
        match self {
            Dialect::OpaquePointers => Type::Ptr(space),
            _ => Type::TypedPtr(Intern::new(Pointee { ty, space })),
        }
    }

    /// A value that nothing may rely on: `poison`, or `undef` for an LLVM that may lack it.
    pub fn poison(self, ty: Type) -> Constant {
        if self == Dialect::TypedPointers { Constant::undef(ty) } else { Constant::poison(ty) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Type::Void => out.write_str("void"),
            Type::Int(width) => write!(out, "i{width}"),
            Type::Float(kind) => out.write_str(kind.into()),
            Type::Ptr(0) => out.write_str("ptr"),
            Type::Ptr(space) => write!(out, "ptr addrspace({space})"),
            Type::TypedPtr(pointee) if pointee.space == 0 => write!(out, "{}*", pointee.ty),
            Type::TypedPtr(pointee) => write!(out, "{} addrspace({})*", pointee.ty, pointee.space),
            Type::Vector(vector) => {
                let vscale = if vector.scalable { "vscale x " } else { "" };
                write!(out, "<{vscale}{} x {}>", vector.lanes, vector.element)
            }
            Type::Array(array) => write!(out, "[{} x {}]", array.len, array.element),
            Type::Struct(body) => {
                let (open, close) = if body.packed { ("<{", "}>") } else { ("{", "}") };
                let pad = if body.fields.is_empty() { "" } else { " " };
                write!(out, "{open}{pad}{}{pad}{close}", body.fields.iter().format(", "))
            }
            Type::Named(name) => name.fmt(out),
            Type::Function(function) => {
                let params = function.params.iter().map(|ty| ty as &dyn fmt::Display);
                let rest = function.variadic.then_some(&"..." as &dyn fmt::Display);
                write!(out, "{} ({})", function.result, params.chain(rest).format(", "))
            }
            Type::Target(target) => {
                write!(out, "target({}", target.name)?;
                target.types.iter().try_for_each(|ty| write!(out, ", {ty}"))?;
                target.numbers.iter().try_for_each(|number| write!(out, ", {number}"))?;
                out.write_str(")")
            }
            Type::Label => out.write_str("label"),
            Type::Token => out.write_str("token"),
            Type::Metadata => out.write_str("metadata"),
            Type::X86Mmx => out.write_str("x86_mmx"),
            Type::X86Amx => out.write_str("x86_amx"),
        }
    }
}
