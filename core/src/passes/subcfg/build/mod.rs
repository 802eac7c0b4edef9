//! Writing the function that runs a whole work-group.
//!
//! ```text
//! group:     load the sizes; allocate slots, arrays and widened allocas
//! dispatch:  switch on the next barrier: -1 returns, and k runs sub-CFG k
//! subcfg.k:  read the slots, once
//!            for z, for y, for x:
//!                read this item's elements and recompute; run the sub-CFG's blocks
//!            back to dispatch
//! ```

mod frame;
mod item_loops;
mod reads;
mod redefined;
mod signature;

use super::Plan;
use super::split::SubCfg;
use crate::analysis::kernel::Quantity;
use crate::ir::{Block, Case, Cursor, Function, Incoming, Inst, Int, Op, Type, Value};
use crate::passes::Context;
use crate::passes::toolbox::clone::{Mapping, Template};
use crate::passes::toolbox::dead::delete_unused;
use crate::passes::toolbox::edges::{drop_stale_inputs, merge_straight_lines};
use crate::passes::toolbox::ssa::remove_trivial_phis;
use frame::Frame;
use item_loops::ItemLoops;
use itertools::Itertools;

/// One sub-CFG in the output.
struct Piece<'a> {
    number: usize,
    sub_cfg: &'a SubCfg,
    /// What stands here for the kernel's blocks and values. The first sub-CFG that has a block
    /// gets the original, so that instructions keep their identity, and later ones get copies.
    copies: Mapping,
}

pub fn work_group_function(plan: &Plan, cx: &Context) -> Function {
    let mut output = plan.facts.f.clone();
    let f = &mut output;
    let frame = Frame::new(plan, f, cx);
    // These leave before anything is copied. The loops and the frame take over their uses.
    let ids_and_sizes = plan.facts.f.all_insts().filter(|inst| plan.facts.supplied.contains_key(inst));
    for inst in ids_and_sizes.chain(plan.facts.split.barriers().map(|(_, barrier)| barrier)) {
        if let Some(size) =
            plan.facts.supplied.get(&inst).filter(|query| query.quantity == Quantity::LocalSize)
        {
            f.replace_uses(inst, frame.sizes[size.axis]);
        }
        f.remove(inst);
    }

    let pieces =
        (0..plan.facts.split.sub_cfgs.len()).map(|number| Piece::copy(plan, f, number)).collect_vec();
    let dispatch = (pieces.len() > 1).then(|| f.add_block("dispatch", None));
    let exit = f.add_block("group.done", None);
    Cursor::at_end(f, exit).insert(Op::Ret(None), Type::Void);
    let loops = pieces.iter().map(|piece| ItemLoops::wrap(f, &frame, piece, dispatch, exit)).collect_vec();
    f.move_block(exit, None);
    match dispatch {
        Some(dispatch) => write_dispatch(f, &frame, &loops, dispatch, exit),
        None => drop(Cursor::at_end(f, frame.block).br(loops[0].start)),
    }
    drop_stale_inputs(f);

    let connect = |(piece, loops)| reads::connect(plan, f, &frame, piece, loops);
    let redefined = pieces.iter().zip(&loops).flat_map(connect).collect_vec();
    redefined::reconcile(cx.module, f, &redefined);
    let reads = redefined.iter().map(|value| value.read);

    let lone_inputs = f.all_insts().filter(|&inst| f.incoming(inst).len() == 1).collect_vec();
    remove_trivial_phis(f, &lone_inputs);
    delete_unused(cx.module, f, reads.chain(loops.iter().map(|loops| loops.item)).chain([frame.items]));
    merge_straight_lines(f, |block| plan.facts.split.starts_after_barrier(block));
    signature::unmark(cx.module, f);
    output
}

impl<'a> Piece<'a> {
    fn copy(plan: &'a Plan, f: &mut Function, number: usize) -> Piece<'a> {
        let split = &plan.facts.split;
        let sub_cfg = &split.sub_cfgs[number];
        let shared =
            sub_cfg.blocks.iter().copied().filter(|&block| split.owners[block][0] != number).collect_vec();
        let copies = Template::of(f, &shared).paste(f, Mapping::default(), &format!(".s{number}"), None);
        Piece { number, sub_cfg, copies }
    }

    /// Its blocks in the output: the one after its barrier, the other originals, then the copies.
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let SubCfg { blocks, start, .. } = self.sub_cfg;
        let originals =
            blocks.iter().filter(move |&block| block != start && !self.copies.blocks.contains_key(block));
        let copies = blocks.iter().filter_map(|block| self.copies.blocks.get(block));
        std::iter::once(start).chain(originals).chain(copies).copied()
    }

    /// What stands here for an instruction of one of its blocks.
    fn inst(&self, original: Inst) -> Inst {
        self.copies.value(original).as_inst().expect("an instruction is copied as one")
    }
}

fn write_dispatch(f: &mut Function, frame: &Frame, loops: &[ItemLoops], dispatch: Block, exit: Block) {
    f.move_block(dispatch, Some(loops[0].start));
    let default = f.add_block("dispatch.never", None);
    Cursor::at_end(f, default).insert(Op::Unreachable, Type::Void);
    Cursor::at_end(f, frame.block).br(dispatch);

    let first = Incoming { value: f.int(Type::I32, 0), block: frame.block };
    let inputs = std::iter::once(first).chain(loops.iter().filter_map(|loops| loops.next)).collect();
    let mut cursor = Cursor::at_end(f, dispatch);
    let next: Value = cursor.phi(Type::I32, inputs).into();
    let targets = std::iter::once(exit).chain(loops.iter().map(|loops| loops.start));
    let cases =
        targets.zip(-1..).map(|(target, number)| Case { value: Int::new(32, number), target }).collect();
    let value = cursor.named(next, "next");
    cursor.insert(Op::Switch { value, default, cases }, Type::Void);
}
