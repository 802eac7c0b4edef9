//! Following one lane of a vector backwards, to the scalars that it is made of.

use crate::ir::{BinOp, CastOp, Constant, ConstantKind, Flags, Function, Inst, Op, Type, Value};
use crate::text::print::operand;

/// The most instructions that one trace visits. It bounds the depth of a [`Scalar`] too.
pub const MAX_STEPS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lane {
    pub vector: Value,
    pub index: u32,
}

/// Where a lane comes from: one step backwards.
pub enum Source {
    Constant(Constant),
    Inserted(Value),
    Copied(Lane),
    Binary(Inst, BinOp, [Lane; 2]),
    Cast(Inst, CastOp, Lane),
    /// A load, a phi, a `freeze`, an insert at a variable index, and so on.
    Opaque,
}

/// What a lane holds, as scalar arithmetic. `origin` is the lane that an operation stands for.
pub enum Scalar {
    Constant(Constant),
    Value(Value),
    Extract(Lane),
    Binary { op: BinOp, flags: Flags, operands: Box<[Scalar; 2]>, origin: Lane },
    Cast { op: CastOp, flags: Flags, operand: Box<Scalar>, origin: Lane },
}

impl Lane {
    /// The lane `index` of `vector`, if `index` is a constant within its fixed length.
    pub fn at(f: &Function, vector: Value, index: Value) -> Option<Lane> {
        let index = u32::try_from(f.as_int(index)?.to_u64()?).ok()?;
        (index < f.type_of(vector).lanes()?).then_some(Lane { vector, index })
    }

    pub fn ty(self, f: &Function) -> Type {
        f.type_of(self.vector).scalar()
    }

    pub fn source(self, f: &Function) -> Source {
        let same = |vector| Lane { vector, ..self };
        let inst = match self.vector {
            Value::Const(id) => return f[id].lane(self.index).map_or(Source::Opaque, Source::Constant),
            Value::Param(_) => return Source::Opaque,
            Value::Inst(inst) => inst,
        };
        match f[inst].op {
            Op::InsertElement { vector, element, index } => match Lane::at(f, self.vector, index) {
                Some(written) if written == self => Source::Inserted(element),
                Some(_) => Source::Copied(same(vector)),
                None => Source::Opaque,
            },
            Op::ShuffleVector { first, second, mask } => {
                self.shuffled(f, first, second, mask).unwrap_or(Source::Opaque)
            }
            Op::Binary { op, lhs, rhs } => Source::Binary(inst, op, [same(lhs), same(rhs)]),
            Op::Cast { op, value } if f.type_of(value).lanes() == f[inst].ty.lanes() => {
                Source::Cast(inst, op, same(value))
            }
            _ => Source::Opaque,
        }
    }

    fn shuffled(self, f: &Function, first: Value, second: Value, mask: Value) -> Option<Source> {
        let (choice, length) = (f.as_constant(mask)?.lane(self.index)?, f.type_of(first).lanes()?);
        if choice.is_undef_or_poison() {
            return Some(Source::Constant(Constant { ty: self.ty(f), ..choice }));
        }
        let index = u32::try_from(choice.as_int()?.to_u64()?).ok()?;
        Some(Source::Copied(match index.checked_sub(length) {
            Some(index) => Lane { vector: second, index },
            None => Lane { vector: first, index },
        }))
    }

    /// What the lane holds, unless finding out takes more than [`MAX_STEPS`].
    pub fn trace(self, f: &Function) -> Option<Scalar> {
        self.trace_within(f, &mut { MAX_STEPS })
    }

    fn trace_within(self, f: &Function, steps: &mut usize) -> Option<Scalar> {
        *steps = steps.checked_sub(1)?;
        Some(match self.source(f) {
            Source::Constant(constant) => Scalar::Constant(constant),
            Source::Inserted(value) => Scalar::Value(value),
            Source::Copied(lane) => return lane.trace_within(f, steps),
            Source::Binary(inst, op, [lhs, rhs]) => {
                let operands = Box::new([lhs.trace_within(f, steps)?, rhs.trace_within(f, steps)?]);
                Scalar::Binary { op, flags: f[inst].flags, operands, origin: self }
            }
            Source::Cast(inst, op, lane) => Scalar::Cast {
                op,
                flags: f[inst].flags,
                operand: Box::new(lane.trace_within(f, steps)?),
                origin: self,
            },
            Source::Opaque => Scalar::Extract(self),
        })
    }
}

impl Source {
    /// The lanes that it reads.
    pub fn lanes(&self) -> &[Lane] {
        match self {
            Source::Copied(lane) | Source::Cast(_, _, lane) => std::slice::from_ref(lane),
            Source::Binary(_, _, lanes) => lanes,
            Source::Constant(_) | Source::Inserted(_) | Source::Opaque => &[],
        }
    }
}

impl Scalar {
    pub fn is_poison(&self) -> bool {
        matches!(self, Scalar::Constant(Constant { kind: ConstantKind::Poison, .. }))
    }

    /// The constants, values and extracts that it starts from, left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Scalar> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Scalar::Binary { operands, .. } => pending.extend(operands.iter().rev()),
                    Scalar::Cast { operand, .. } => pending.push(operand),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    /// `(%i * 2) + 1`. What lies deeper than that is left out.
    pub fn formula(&self, f: &Function) -> String {
        self.spell(f, 0)
    }

    fn spell(&self, f: &Function, depth: u32) -> String {
        match self {
            Scalar::Constant(constant) => constant.to_string(),
            Scalar::Value(value) => operand(f, *value),
            Scalar::Extract(lane) => format!("{}[{}]", operand(f, lane.vector), lane.index),
            _ if depth > 2 => "…".into(),
            Scalar::Cast { op, operand, .. } => format!("{op}({})", operand.spell(f, depth + 1)),
            Scalar::Binary { op, operands, .. } => {
                let [lhs, rhs] = operands.each_ref().map(|operand| match operand {
                    Scalar::Binary { .. } if depth < 2 => format!("({})", operand.spell(f, depth + 1)),
                    _ => operand.spell(f, depth + 1),
                });
                match (symbol(*op), rhs.strip_prefix('-')) {
                    ("+", Some(magnitude)) => format!("{lhs} - {magnitude}"),
                    (symbol, _) => format!("{lhs} {symbol} {rhs}"),
                }
            }
        }
    }
}

fn symbol(op: BinOp) -> &'static str {
    match op {
        BinOp::Add | BinOp::FAdd => "+",
        BinOp::Sub | BinOp::FSub => "-",
        BinOp::Mul | BinOp::FMul => "*",
        BinOp::SDiv | BinOp::FDiv => "/",
        BinOp::Shl => "<<",
        _ => op.into(),
    }
}
