//! Spelling each query, in any convention, as loads of AdaptiveCpp's launch globals.

use super::refusal::{Reason, Refusal};
use crate::analysis::kernel::{AXES, Kernel, Quantity, Query, Request, requests};
use crate::ir::{BinOp, CastOp, Cursor, Function, Global, Module, Op, Symbol, Type, Value};

pub fn respell_queries(
    module: &Module,
    kernel: &Kernel,
    f: &mut Function,
    declarations: &mut Vec<Global>,
) -> Result<(), Refusal> {
    let mut addresses = Vec::new();
    for (inst, request) in requests(module, f) {
        match request {
            Request::Barrier => {}
            Request::ArgumentPointer => addresses.push(inst),
            Request::Collective => {
                return Err(Refusal::collective(inst, f.direct_call(inst).map_or("", |(name, _)| name)));
            }
            Request::Unclear(what) => {
                let text = format!("this `{}` {what}", f[inst].op.opcode());
                return Err(Refusal::new(Reason::UnsupportedQuery, inst, text));
            }
            Request::Query(query) => {
                let is_spelled_right =
                    matches!(f[inst].op, Op::Load { ptr, .. } if f.as_constant(ptr).is_some());
                if is_spelled_right && fixed_answer(kernel, query).is_none() {
                    continue;
                }
                let ty = f[inst].ty;
                let mut speller = Speller { module, kernel, cursor: Cursor::before(f, inst), declarations };
                let answer = speller.answer(query);
                let answer = match f.as_int(answer).and_then(|fixed| fixed.to_i64()) {
                    Some(fixed) => f.int(ty, fixed),
                    None => Cursor::before(f, inst).resize(CastOp::ZExt, answer, ty),
                };
                f.replace(inst, answer);
            }
        }
    }
    // What is left of an argument pointer is a tree of offsets that nothing loads from.
    let mut visited = 0;
    while let Some(&address) = addresses.get(visited) {
        addresses.extend(f.users(address));
        visited += 1;
    }
    addresses.into_iter().rev().for_each(|address| f.remove(address));
    Ok(())
}

/// Loads the launch global that answers `query`.
pub fn load_global(module: &Module, cursor: &mut Cursor, query: Query) -> Value {
    let name = query.global().expect("a global holds this quantity");
    let (ty, space) =
        module.global(&name).map_or((Type::I64, 0), |global| (global.value_type(), global.space));
    let address = cursor.f.global(Symbol::new(&name), ty, space);
    cursor.load(Type::I64, address, module.abi_align(Type::I64).unwrap_or(1))
}

/// The declaration that [`load_global`] relies on.
pub fn declaration(query: Query) -> Global {
    Global::external(&query.global().expect("a global holds this quantity"), Type::I64)
}

fn fixed_answer(kernel: &Kernel, Query { quantity, axis }: Query) -> Option<i64> {
    match quantity {
        Quantity::GlobalOffset => Some(0),
        Quantity::Dimensions => Some(kernel.dimensions as i64),
        Quantity::LocalId if axis >= kernel.axes => Some(0),
        Quantity::LocalSize if axis >= kernel.axes => Some(1),
        Quantity::GroupId | Quantity::GlobalId if axis >= AXES.len() => Some(0),
        Quantity::GroupCount | Quantity::GlobalSize if axis >= AXES.len() => Some(1),
        _ => None,
    }
}

struct Speller<'a, 'f> {
    module: &'a Module,
    kernel: &'a Kernel,
    cursor: Cursor<'f>,
    declarations: &'a mut Vec<Global>,
}

impl Speller<'_, '_> {
    /// The answer as an `i64`.
    fn answer(&mut self, query: Query) -> Value {
        if let Some(fixed) = fixed_answer(self.kernel, query) {
            return self.cursor.f.int(Type::I64, fixed);
        }
        let along = |quantity| Query { quantity, ..query };
        match query.quantity {
            Quantity::GlobalId => {
                let group = self.answer(along(Quantity::GroupId));
                let first = self.combine(BinOp::Mul, group, along(Quantity::LocalSize));
                self.cursor.named(first, format!("group.first.{}", AXES[query.axis]));
                self.combine(BinOp::Add, first, along(Quantity::LocalId))
            }
            Quantity::GlobalSize => {
                let groups = self.answer(along(Quantity::GroupCount));
                self.combine(BinOp::Mul, groups, along(Quantity::LocalSize))
            }
            Quantity::LocalLinearId => self.linear(Quantity::LocalId, Quantity::LocalSize),
            Quantity::GlobalLinearId => self.linear(Quantity::GlobalId, Quantity::GlobalSize),
            Quantity::LocalId | Quantity::LocalSize => load_global(self.module, &mut self.cursor, query),
            _ => {
                self.declarations.push(declaration(query));
                load_global(self.module, &mut self.cursor, query)
            }
        }
    }

    /// `(z * height + y) * width + x`
    fn linear(&mut self, id: Quantity, size: Quantity) -> Value {
        let z = self.answer(Query { quantity: id, axis: 2 });
        [1, 0].into_iter().fold(z, |outer, axis| {
            let scaled = self.combine(BinOp::Mul, outer, Query { quantity: size, axis });
            self.combine(BinOp::Add, scaled, Query { quantity: id, axis })
        })
    }

    fn combine(&mut self, op: BinOp, lhs: Value, query: Query) -> Value {
        let rhs = self.answer(query);
        self.cursor.binary(op, lhs, rhs)
    }
}
