//! Values that a sub-CFG both gets from before its barrier and defines again, as it does the
//! counter of a loop around that barrier.

use crate::ir::{Block, Cursor, Function, Inst, Module, Op, Position, Value};
use crate::passes::toolbox::ssa::Ssa;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// In a nest of loops, each counter may need a phi at every level. So phis are made until this many
/// blocks, and one for each instruction, have been considered for one. The other values use memory.
const MAX_JOINS: usize = 1000;

pub struct Redefined {
    pub definition: Inst,
    /// What a work-item has from the end of `header` until it runs `definition`.
    pub read: Value,
    pub header: Block,
}

/// Makes each use take the definition that its work-item ran last.
pub fn reconcile(module: &Module, f: &mut Function, values: &[Redefined]) {
    let (mut ssa, budget) = (Ssa::new(f), MAX_JOINS + f.inst_bound());
    for value in values {
        if ssa.joins_considered() < budget {
            through_phis(f, &mut ssa, value)
        } else {
            through_memory(module, f, value)
        }
    }
    ssa.finish(f);
}

fn through_phis(f: &mut Function, ssa: &mut Ssa, &Redefined { definition, read, header }: &Redefined) {
    // A slot is read before the loops, but it counts as a new definition for each work-item.
    let ty = f[definition].ty;
    let stand_in = Cursor::before_terminator(f, header).insert(Op::Freeze(read), ty);
    ssa.rebuild(f, &[(definition, vec![stand_in, definition])]);
    f.replace(stand_in, read);
}

/// The work-items use one variable in turn. Each block that needs the value loads it at its start.
fn through_memory(module: &Module, f: &mut Function, &Redefined { definition, read, header }: &Redefined) {
    let (value, ty, home) = (Value::Inst(definition), f[definition].ty, f.block_of(definition));
    let (users, align) = (f.users(definition).unique().collect_vec(), module.abi_align(ty).unwrap_or(1));
    let mut cursor = Cursor::before_terminator(f, f.entry()).standing_for(&[definition]);
    let variable = cursor.alloca(module, ty, None, align);
    cursor.named(variable, cursor.f.name_of(definition).with_suffix(".latest"));
    for (block, stored) in [(header, read), (home, value)] {
        cursor.go_to(Position::Before(cursor.f.terminator(block)));
        cursor.store(stored, variable, align);
    }

    let mut loaded = FxHashMap::from_iter([(home, value)]);
    for user in users {
        let (mut op, block) = (cursor.f[user].op.clone(), cursor.f.block_of(user));
        let mut value_in = |block| {
            *loaded.entry(block).or_insert_with(|| {
                cursor.go_to(Position::Before(
                    cursor.f.first_insertion_point(block).expect("a kernel has no exception pad"),
                ));
                cursor.load(ty, variable, align)
            })
        };
        match &mut op {
            Op::Phi(inputs) => inputs
                .iter_mut()
                .filter(|input| input.value == value)
                .for_each(|input| input.value = value_in(input.block)),
            op => op.map_operands(|operand| if operand == value { value_in(block) } else { operand }),
        }
        cursor.f.edit(user, |data| data.op = op);
    }
}
