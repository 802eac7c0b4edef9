//! Constants: trees that belong to no function.

use super::{BinOp, CastOp, Flags, FloatPredicate, Int, IntPredicate, Name, Symbol, Type};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

/// A vector keeps the spelling that it was given (`Zero`, `Splat` or `Aggregate`), since older
/// versions of LLVM lack some. Read vectors through [`Constant::lane`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Int(Int),
    /// The bits, in the format of the type.
    Float(Int),
    /// `null`, `zeroinitializer` or the token `none`. Never a scalar integer or float.
    Zero,
    Undef,
    Poison,
    /// The elements of a vector, array or struct.
    Aggregate(Arc<[Constant]>),
    /// The fields of a packed struct.
    Packed(Arc<[Constant]>),
    Splat(Arc<Constant>),
    /// `c"text"`, an array of `i8`.
    Bytes(Arc<[u8]>),
    Global(Symbol),
    /// `dso_local_equivalent @f` or `no_cfi @f`: the keyword and the function.
    FunctionAlias(&'static str, Symbol),
    BlockAddress(Arc<(Symbol, Name)>),
    Expr(Arc<ConstExpr>),
    /// `asm "nop", ""` as typed. It is only ever a callee.
    InlineAsm(Arc<str>),
    /// A metadata argument that holds no value, such as `!12`, as typed.
    Metadata(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub op: ExprOp,
    pub flags: Flags,
    /// In the order of the text.
    pub operands: Vec<Constant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprOp {
    Cast(CastOp),
    Binary(BinOp),
    Gep { source: Type, in_range: Option<InRange> },
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    FNeg,
    Select,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue(Vec<u32>),
    InsertValue(Vec<u32>),
    PtrAuth,
}

/// The part of a vtable that a constant address may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Up to LLVM 18: the keyword stands before this operand.
    Operand(usize),
    Bytes(i64, i64),
}

impl Constant {
    pub fn int(value: Int) -> Constant {
        Constant { ty: Type::Int(value.width()), kind: ConstantKind::Int(value) }
    }

    /// `value` in an integer type, or in every lane of a fixed vector of integers.
    pub fn of(ty: Type, value: i64) -> Constant {
        let width = ty.scalar().int_width().expect("an integer or a vector of them");
        Constant::int(Int::new(width, value)).broadcast(ty)
    }

    pub fn zero(ty: Type) -> Constant {
        let kind = match ty {
            Type::Int(width) => ConstantKind::Int(Int::zero(width)),
            Type::Float(kind) => ConstantKind::Float(Int::zero(kind.bits())),
            _ => ConstantKind::Zero,
        };
        Constant { ty, kind }
    }

    pub fn undef(ty: Type) -> Constant {
        Constant { ty, kind: ConstantKind::Undef }
    }

    /// Old modules have no `poison`: in a pass, prefer `Function::poison`.
    pub fn poison(ty: Type) -> Constant {
        Constant { ty, kind: ConstantKind::Poison }
    }

    /// A vector of at least one lane.
    pub fn vector(lanes: Vec<Constant>) -> Constant {
        let ty = Type::vector(lanes[0].ty, lanes.len() as u32);
        Constant { ty, kind: ConstantKind::Aggregate(lanes.into()) }
    }

    /// This scalar in every lane of `ty`, or itself if `ty` is no vector.
    pub fn broadcast(self, ty: Type) -> Constant {
        match ty.lanes() {
            _ if !ty.is_vector() => self,
            _ if self.is_zero() => Constant::zero(ty),
            Some(lanes) => Constant::vector(vec![self; lanes as usize]),
            None => Constant { ty, kind: ConstantKind::Splat(Arc::new(self)) },
        }
    }

    pub fn as_int(&self) -> Option<&Int> {
        if let ConstantKind::Int(value) = &self.kind { Some(value) } else { None }
    }

    pub fn as_global(&self) -> Option<&Symbol> {
        if let ConstantKind::Global(symbol) = &self.kind { Some(symbol) } else { None }
    }

    pub fn is_undef_or_poison(&self) -> bool {
        matches!(self.kind, ConstantKind::Undef | ConstantKind::Poison)
    }

    /// Whether every bit is zero.
    pub fn is_zero(&self) -> bool {
        match &self.kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => bits.is_zero(),
            ConstantKind::Zero => true,
            ConstantKind::Aggregate(elements) | ConstantKind::Packed(elements) => {
                elements.iter().all(Constant::is_zero)
            }
            ConstantKind::Splat(lane) => lane.is_zero(),
            _ => false,
        }
    }

    /// One lane of a fixed-length vector, however it was spelled. Expressions have none.
    pub fn lane(&self, index: u32) -> Option<Constant> {
        match &self.kind {
            _ if index >= self.ty.lanes()? => None,
            ConstantKind::Aggregate(lanes) => lanes.get(index as usize).cloned(),
            _ => self.splat(),
        }
    }

    /// Every lane. `<4000000000 x i8> zeroinitializer` is legal, so very long vectors give `None`.
    pub fn lanes(&self) -> Option<Vec<Constant>> {
        (0..self.ty.lanes().filter(|&lanes| lanes <= 1 << 16)?).map(|index| self.lane(index)).collect()
    }

    /// The value that all lanes share. A scalar is its own.
    pub fn splat(&self) -> Option<Constant> {
        let lane = self.ty.scalar();
        match &self.kind {
            _ if !self.ty.is_vector() => Some(self.clone()),
            ConstantKind::Zero => Some(Constant::zero(lane)),
            ConstantKind::Undef => Some(Constant::undef(lane)),
            ConstantKind::Poison => Some(Constant::poison(lane)),
            ConstantKind::Splat(lane) => Some((**lane).clone()),
            ConstantKind::Aggregate(lanes) => lanes.iter().all(|l| *l == lanes[0]).then(|| lanes[0].clone()),
            _ => None,
        }
    }

    /// The constants directly inside this one.
    pub fn children(&self) -> &[Constant] {
        match &self.kind {
            ConstantKind::Aggregate(elements) | ConstantKind::Packed(elements) => elements,
            ConstantKind::Splat(lane) => std::slice::from_ref(lane),
            ConstantKind::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }

    /// Calls `visit` on every global named anywhere inside.
    pub fn for_each_global<'a>(&'a self, visit: &mut impl FnMut(&'a Symbol)) {
        match &self.kind {
            ConstantKind::Global(symbol) | ConstantKind::FunctionAlias(_, symbol) => visit(symbol),
            ConstantKind::BlockAddress(target) => visit(&target.0),
            _ => self.children().iter().for_each(|child| child.for_each_global(visit)),
        }
    }

    /// Looks through `bitcast` and `addrspacecast` expressions.
    pub fn without_pointer_casts(&self) -> &Constant {
        match &self.kind {
            ConstantKind::Expr(expr)
                if matches!(expr.op, ExprOp::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)) =>
            {
                expr.operands[0].without_pointer_casts()
            }
            _ => self,
        }
    }
}
