//! The values of constants.

use super::gep::Gep;
use super::shape::unsized_type;
use super::value::regroup;
use super::{Cell, Choices, Contents, Fault, Lane, Program, Result, Role, Val};
use crate::ir::{
    CastOp, ConstExpr, Constant, ConstantKind, ExprOp, GlobalKind, MAX_NESTING, Name, Symbol, Type,
};

/// The most bytes of an initializer that may come before its last one that is not zero.
const MAX_INITIALIZER: u64 = 1 << 25;

impl Program {
    /// The value of a constant that the program is going to keep.
    pub(super) fn constant(&self, constant: &Constant) -> Result<Val> {
        self.keep(self.shape(constant.ty)?.lanes * size_of::<Lane>())?;
        self.evaluate(constant, 0)
    }

    /// `depth` bounds the walk, since aliases may name each other in a ring.
    fn evaluate(&self, constant: &Constant, depth: usize) -> Result<Val> {
        if depth > MAX_NESTING {
            return Err(Fault::unsupported("an alias that leads back to itself"));
        }
        let shape = self.shape(constant.ty)?;
        let children = constant.children().iter().map(|child| self.evaluate(child, depth + 1));
        let children = children.collect::<Result<Vec<Val>>>()?;
        Ok(match &constant.kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => Lane::new(bits.clone()).into(),
            ConstantKind::Zero => shape.fill(|width| Lane::unsigned(width, 0)),
            ConstantKind::Undef => shape.fill(Lane::undef),
            ConstantKind::Poison => shape.fill(Lane::poison),
            ConstantKind::Aggregate(_) | ConstantKind::Packed(_) => {
                shape.collect(children.iter().flat_map(Val::lanes).cloned())
            }
            ConstantKind::Splat(_) => shape.fill(|_| children[0].scalar().clone()),
            ConstantKind::Bytes(bytes) => {
                shape.collect(bytes.iter().map(|&byte| Lane::unsigned(8, byte.into())))
            }
            ConstantKind::Global(name) | ConstantKind::FunctionAlias(_, name) => {
                match self.module().global(name.as_str()).map(|global| &global.kind) {
                    Some(GlobalKind::Alias { is_ifunc: true, .. }) => {
                        return Err(Fault::unsupported("an ifunc"));
                    }
                    Some(GlobalKind::Alias { target, .. }) => self.evaluate(target, depth + 1)?,
                    _ => self.address_of(name, shape.width())?.into(),
                }
            }
            ConstantKind::BlockAddress(target) => {
                self.label_address(&target.0, &target.1, shape.width())?.into()
            }
            ConstantKind::Expr(expr) => self.expression(expr, constant.ty, &children)?,
            ConstantKind::InlineAsm(_) | ConstantKind::Metadata(_) => Val::None,
        })
    }

    /// A pointer of `width` bits to a global.
    pub fn address_of(&self, name: &Symbol, width: u32) -> Result<Lane> {
        let (id, address) = self.addresses().global(name)?;
        Ok(Lane::pointer(width, address, Some(id)))
    }

    /// A label counts as a global, with a name that no real one can have.
    pub(super) fn label_address(&self, function: &Symbol, block: &Name, width: u32) -> Result<Lane> {
        self.address_of(&Symbol::new(&format!("{} {block}", function.as_str())), width)
    }

    fn expression(&self, expr: &ConstExpr, ty: Type, operands: &[Val]) -> Result<Val> {
        let (mut choices, shape) = (Choices::new(Role::Alone), self.shape(ty)?);
        let result = shape.fill(Lane::poison);
        match (&expr.op, operands) {
            (ExprOp::Cast(CastOp::Bitcast), [value]) => self.bitcast(value, ty),
            (&ExprOp::Cast(op), [value]) => {
                let (from, to) = (self.number_type(expr.operands[0].ty)?, self.number_type(ty)?);
                Ok(value.map(|lane| choices.cast(op, expr.flags, from, to, lane)))
            }
            (&ExprOp::Binary(op), [a, b]) => {
                result.rebuild(|at| choices.binary(op, expr.flags, ty.scalar(), a.lane(at), b.lane(at)))
            }
            (&ExprOp::ICmp(predicate), [a, b]) => {
                result.rebuild(|at| Ok(choices.icmp(predicate, expr.flags, a.lane(at), b.lane(at))))
            }
            (ExprOp::Select, [condition, a, b]) => {
                result.rebuild(|at| Ok(choices.select(condition.lane(at), a.lane(at), b.lane(at))))
            }
            (&ExprOp::Gep { source, .. }, [base, ..]) => {
                let indices = expr.operands.iter().map(Some).enumerate().skip(1);
                let gep = Gep::new(self.module(), expr.flags, source, ty, indices)?;
                result.rebuild(|at| {
                    Ok(gep.apply(&choices, base.lane(at), None, |index| operands[index].lane(at)))
                })
            }
            _ => Err(Fault::unsupported("a constant expression of a rare kind")),
        }
    }

    /// The type of one lane of `ty`, with a pointer as the integer of its width.
    pub(super) fn number_type(&self, ty: Type) -> Result<Type> {
        let width = self.shape(ty)?.width();
        Ok(if ty.scalar().is_float() { ty.scalar() } else { Type::Int(width) })
    }

    pub(super) fn bitcast(&self, value: &Val, to: Type) -> Result<Val> {
        let shape = self.shape(to)?;
        let lanes = regroup(value.lanes(), shape.width(), self.module().data_layout().big_endian);
        Ok(shape.collect(lanes.into_iter().map(Lane::spread_poison)))
    }

    /// The bytes of a global that starts as `initializer`.
    pub(super) fn contents_of(&self, initializer: &Constant) -> Result<Contents> {
        if initializer.is_undef_or_poison() {
            return Ok(Contents::filled(blank(initializer)));
        }
        let mut contents = Contents::filled(Cell::of(0));
        self.lay_out(initializer, 0, &mut contents)?;
        Ok(contents)
    }

    fn lay_out(&self, constant: &Constant, offset: u64, contents: &mut Contents) -> Result<()> {
        let (module, ty) = (self.module(), constant.ty);
        let size = module.store_size(ty).ok_or_else(|| unsized_type(ty))?;
        match (&constant.kind, ty) {
            (ConstantKind::Zero, _) => {}
            (ConstantKind::Aggregate(elements), Type::Array(array)) => {
                let stride = size / array.len.max(1);
                for (index, element) in (0..).zip(elements.iter()) {
                    self.lay_out(element, offset + index * stride, contents)?;
                }
            }
            (
                ConstantKind::Aggregate(fields) | ConstantKind::Packed(fields),
                Type::Struct(_) | Type::Named(_),
            ) => {
                let layout = module.struct_layout(ty).ok_or_else(|| unsized_type(ty))?;
                for (start, field) in layout.offsets.iter().zip(fields.iter()) {
                    self.lay_out(field, offset + start, contents)?;
                }
            }
            _ if offset + size > MAX_INITIALIZER => {
                return Err(Fault::limit(format!(
                    "needs an initializer of more than {} MB",
                    MAX_INITIALIZER >> 20
                )));
            }
            (ConstantKind::Bytes(bytes), _) => {
                contents
                    .slice(offset, size)
                    .iter_mut()
                    .zip(bytes.iter())
                    .for_each(|(cell, &byte)| *cell = Cell::of(byte));
            }
            (ConstantKind::Undef | ConstantKind::Poison, _) => {
                contents.slice(offset, size).fill(blank(constant))
            }
            _ => self.shape(ty)?.encode(&self.evaluate(constant, 0)?, contents.slice(offset, size)),
        }
        Ok(())
    }
}

/// A byte of an initializer that is `undef` or `poison`.
fn blank(initializer: &Constant) -> Cell {
    if initializer.kind == ConstantKind::Poison { Cell::UNDEF_OR_POISON } else { Cell::UNDEF }
}
