//! The loops that run one sub-CFG for each work-item.

use super::Piece;
use super::frame::Frame;
use crate::analysis::kernel::AXES;
use crate::ir::{BinOp, Block, Cursor, Flags, Function, Incoming, Inst, IntPredicate, Op, Type, Value};
use itertools::Itertools;

pub struct ItemLoops {
    /// Runs once, before the loops.
    pub start: Block,
    /// The header of the innermost loop, which runs before each work-item.
    pub header: Block,
    /// The local id along each axis, x first.
    pub ids: Vec<Inst>,
    /// The linear id.
    pub item: Value,
    /// The barrier that the work-items stopped at, for the dispatch.
    pub next: Option<Incoming>,
}

impl ItemLoops {
    /// Moves the piece to the end of `f`, inside new loops that lead to `dispatch` or else to `exit`.
    pub fn wrap(
        f: &mut Function,
        frame: &Frame,
        piece: &Piece,
        dispatch: Option<Block>,
        exit: Block,
    ) -> ItemLoops {
        let prefix = format!("subcfg.{}", piece.number);
        let start = f.add_block(prefix.as_str(), None);
        let (mut ids, mut item, mut header) = (Vec::new(), None, start);
        for (axis, &size) in frame.sizes.iter().enumerate().rev() {
            let outer =
                std::mem::replace(&mut header, f.add_block(format!("{prefix}.for.{}", AXES[axis]), None));
            Cursor::at_end(f, outer).br(header);
            let first = Incoming { value: f.int(Type::I64, 0), block: outer };
            let mut cursor = Cursor::at_end(f, header);
            let id = cursor.phi(Type::I64, vec![first]);
            cursor.named(id.into(), format!("{}.s{}", AXES[axis], piece.number));
            ids.insert(0, id);
            item = Some(item.map_or(id.into(), |outer| {
                let scaled = cursor.binary(BinOp::Mul, outer, size);
                let linear = cursor.binary(BinOp::Add, scaled, id.into());
                cursor.named(linear, format!("{}.s{}", ["item", "row"][axis], piece.number))
            }));
        }
        Cursor::at_end(f, header).br(piece.sub_cfg.start);
        piece.blocks().for_each(|block| f.move_block(block, None));
        adopt_copies(f, piece);

        let mut loops =
            ItemLoops { start, header, ids, item: item.expect("a kernel has an axis"), next: None };
        // A sub-CFG that no work-item ever finishes needs no way to the next one.
        if !piece.sub_cfg.exits.is_empty() {
            let latches = AXES[..frame.sizes.len()]
                .iter()
                .map(|axis| f.add_block(format!("{prefix}.next.{axis}"), None));
            let latches = latches.collect_vec();
            let value = lead_exits_to(f, piece, latches[0]);
            loops.next = Some(Incoming { value, block: latches[latches.len() - 1] });
            for (axis, &latch) in latches.iter().enumerate() {
                let after = latches.get(axis + 1).copied().or(dispatch).unwrap_or(exit);
                write_latch(f, latch, loops.ids[axis], frame.sizes[axis], after);
            }
        }
        loops
    }
}

/// Makes the piece's original blocks use its copies of the shared ones.
fn adopt_copies(f: &mut Function, Piece { sub_cfg, copies, .. }: &Piece) {
    let originals = sub_cfg.blocks.iter().filter(|block| !copies.blocks.contains_key(block));
    for inst in originals.flat_map(|&block| f.insts(block)).collect_vec() {
        f.edit(inst, |data| {
            data.op.map_operands(|value| copies.value(value));
            data.op.map_blocks(|block| copies.block(block));
        });
    }
}

/// Sends each work-item that stops on to `latch`, and gives the number of the barrier that it is at.
fn lead_exits_to(f: &mut Function, piece: &Piece, latch: Block) -> Value {
    let mut inputs = Vec::new();
    for &(original, next) in &piece.sub_cfg.exits {
        let block = piece.copies.block(original);
        f.edit(f.terminator(block), |data| data.op = Op::Br(latch));
        inputs.push(Incoming { value: f.int(Type::I32, next.number().into()), block });
    }
    inputs.iter().map(|input| input.value).all_equal_value().unwrap_or_else(|_| {
        let mut cursor = Cursor::at_end(f, latch);
        let next = cursor.phi(Type::I32, inputs);
        cursor.named(next.into(), format!("next.s{}", piece.number))
    })
}

fn write_latch(f: &mut Function, latch: Block, id: Inst, size: Value, after: Block) {
    let (name, header, one) = (f.name_of(id).clone(), f.block_of(id), f.int(Type::I64, 1));
    let mut cursor = Cursor::at_end(f, latch);
    let step =
        cursor.insert_flagged(Op::Binary { op: BinOp::Add, lhs: id.into(), rhs: one }, Type::I64, Flags::NUW);
    let value = cursor.named(step.into(), name.with_suffix(".next"));
    let more = cursor.icmp(IntPredicate::Ult, value, size);
    cursor.named(more, name.with_suffix(".more"));
    cursor.cond_br(more, header, after);
    let inputs = [f.incoming(id)[0], Incoming { value, block: latch }];
    f.edit(id, |data| data.op = Op::Phi(inputs.into()));
}
