//! The one pattern that the published pass knows, and the conditions that it forgets to test.
//!
//! ```text
//! %insert = insertelement poison, %counter, 0
//! %splat  = shufflevector %insert, poison, zeroinitializer     ; optional
//! %step   = add %splat, <constant>
//! %lane   = extractelement %step, 1
//! br (icmp %lane, ...), ...                                    ; in the latch
//! ```

use super::lanes::{Lane, Scalar};
use super::plan::{Declined, Plan, lane_read};
use crate::analysis::loops::{Loop, Loops};
use crate::ir::{BinOp, Block, Constant, ConstantKind, Flags, Function, Inst, Op, Type, Value};
use crate::passes::{Context, Defect, Remark};
use cranelift_entity::SecondaryMap;
use itertools::Itertools;

const SWAPPED_OPERANDS: Defect = Defect::imitated(
    "swapped-operands",
    "always puts the counter first, though here the constant is the left operand",
);
const WRONG_SHUFFLE_SOURCE: Defect = Defect::imitated(
    "wrong-shuffle-source",
    "takes this lane for the counter, though the mask picks another",
);
const COUNTER_AS_INDEX: Defect =
    Defect::imitated("counter-as-index", "takes the counter for the value inserted, though it is the index");
const LANE_OUT_OF_RANGE: Defect =
    Defect::fatal("lane-out-of-range", "reads past the end of the constant vector, and may crash");
const DROPS_FLAGS: Defect = Defect::imitated("drops-flags", "loses the flags of the step, which is harmless");

pub struct Pattern {
    counter: Inst,
    insert: Inst,
    step: Inst,
    op: BinOp,
    /// The operand of the step that is taken for a splat of the counter.
    splat: Value,
    constant: Constant,
    is_constant_first: bool,
    extract: Inst,
}

/// Where the pattern fails, with the manual's name for that gap.
pub struct Mismatch {
    at: Inst,
    cause: &'static str,
    code: &'static str,
}

impl Pattern {
    /// `text_order` numbers the blocks as they stand in the text.
    pub fn find(
        f: &Function,
        loops: &Loops,
        id: Loop,
        text_order: &SecondaryMap<Block, usize>,
    ) -> Result<Pattern, Mismatch> {
        let (latch, compared) = latch_compare(f, loops, id)?;
        let mismatch = |at, code, cause| Mismatch { at, cause, code };
        let is_extract = |&inst: &Inst| matches!(f[inst].op, Op::ExtractElement { .. });
        let extracts = compared.iter().filter_map(|value| value.as_inst()).filter(is_extract).collect_vec();
        let &extract = extracts.first().ok_or(mismatch(
            f.terminator(latch),
            "latch-test-only",
            "the latch compares no lane",
        ))?;
        if matches!(lane_read(f, extract), Err(Declined::UnknownLane)) {
            return Err(mismatch(extract, "simple-step-only", "this lane is not a constant one"));
        }

        let is_compared = |&phi: &Inst| {
            compared.iter().any(|&value| value == phi.into() || f.incoming_from(phi, latch) == Some(value))
        };
        let counter = f.phis(loops.header(id)).find(is_compared);
        let counter = counter.ok_or(mismatch(extract, "latch-test-only", "the latch compares no counter"))?;
        let inserts = inserts_of(f, counter)?;

        let code = if extracts.len() > 1 { "first-extract-only" } else { "simple-step-only" };
        let (step, op, operands) = simple_step(f, extract).ok_or(mismatch(
            extract,
            code,
            "this reads no `add`, `sub`, `mul`, `udiv` or `sdiv`",
        ))?;
        let (side, constant) = (0..2).find_map(|side| Some((side, plain_constant(f, operands[side])?))).ok_or(mismatch(
            step,
            code,
            "the step has no operand that is a constant, not zero, with every lane given, of 8, 16, 32 or 64 bits",
        ))?;

        let later = |a: Inst, &b: &Inst| match (f.block_of(a), f.block_of(b)) {
            (first, second)
                if first == second && f.precedes(a, b) || text_order[first] < text_order[second] =>
            {
                b
            }
            _ => a,
        };
        let (splat, insert) = (operands[1 - side], inserts.iter().fold(inserts[0], later));
        match broadcast_source(f, splat).unwrap_or(splat).as_inst() {
            Some(source) if source == insert => Ok(Pattern {
                counter,
                insert,
                step,
                op,
                splat,
                constant,
                is_constant_first: side == 0,
                extract,
            }),
            Some(source) if inserts.contains(&source) => Err(mismatch(
                insert,
                "one-splat-only",
                "only this last insert of the counter is tried, and the step uses another",
            )),
            _ => Err(mismatch(step, code, "the step is not applied directly to a splat of the counter")),
        }
    }

    /// Names each defect that applies. Returns the rewrite, unless the safe rules know better.
    pub fn plan(self, f: &Function, cx: &Context) -> Option<Plan> {
        let Pattern { counter, insert, step, op, splat, constant, is_constant_first, extract } = self;
        let Ok(lane) = lane_read(f, extract) else {
            cx.avoids(&LANE_OUT_OF_RANGE, extract);
            return None;
        };
        let mut defect = None;
        let mut avoids = |hazard: &Defect| {
            let is_avoided = cx.avoids(hazard, extract);
            defect = defect.or((!is_avoided).then_some(hazard.name));
            is_avoided
        };

        let held = Lane { vector: splat, ..lane }.trace(f);
        let is_poison = held.as_ref().is_some_and(Scalar::is_poison);
        let is_counter_inserted = f[insert].op.operands()[1] == counter.into();
        let hazard = match held {
            Some(Scalar::Value(value)) if value == counter.into() => None,
            Some(Scalar::Extract(end)) if end.vector == insert.into() => {
                (!is_counter_inserted).then_some(&COUNTER_AS_INDEX)
            }
            _ => (!is_poison).then_some(&WRONG_SHUFFLE_SOURCE),
        };
        if hazard.is_some_and(&mut avoids) {
            return None;
        }
        if is_poison {
            let text = "This lane is poison, yet it is taken for the counter. That is harmless: branching on it was undefined.";
            cx.remark(|| {
                Remark::warning(extract, text).with_code("insert-lane-unchecked").related_to([insert])
            });
        }

        let mut operands =
            Box::new([Scalar::Value(counter.into()), Scalar::Constant(constant.lane(lane.index)?)]);
        if is_constant_first && !op.is_commutative() && avoids(&SWAPPED_OPERANDS) {
            operands.reverse();
        }
        let keeps_flags = !f[step].flags.is_empty() && cx.avoids(&DROPS_FLAGS, extract);
        let flags = if keeps_flags { f[step].flags } else { Flags::empty() };
        let scalar = Scalar::Binary { op, flags, operands, origin: lane };
        (is_poison || cx.follows_upstream()).then_some(Plan { extract, lane, counter, scalar, defect })
    }
}

impl Mismatch {
    pub fn explain(&self) -> Remark {
        Remark::declined(self.at, format!("The published pattern does not match: {}.", self.cause))
            .with_code(self.code)
    }
}

/// The loop's only latch, and what it compares.
fn latch_compare(f: &Function, loops: &Loops, id: Loop) -> Result<(Block, [Value; 2]), Mismatch> {
    let latches = loops.latches(id);
    let at = f.terminator(latches[0]);
    let condition = if let Op::CondBr { condition, .. } = f[at].op { f.op_of(condition) } else { None };
    let (code, cause) = match condition {
        _ if latches.len() > 1 => {
            ("latch-test-only", "the loop has several latches, and joined they would test nothing")
        }
        Some(&Op::ICmp { lhs, rhs, .. }) => return Ok((latches[0], [lhs, rhs])),
        Some(Op::FCmp { .. }) => {
            ("float-unreachable", "the latch tests an `fcmp`, and only an `icmp` will do")
        }
        _ => ("latch-test-only", "the latch does not branch on an `icmp`"),
    };
    Err(Mismatch { at, cause, code })
}

/// The inserts that could start a splat of `counter`. There is at least one.
fn inserts_of(f: &Function, counter: Inst) -> Result<Vec<Inst>, Mismatch> {
    let is_insert =
        |&inst: &Inst| matches!(f[inst].op, Op::InsertElement { .. }) && f[inst].ty.lanes().is_some();
    let has_poison_base = |insert: Inst| {
        f.as_constant(f[insert].op.operands()[0]).is_some_and(|base| base.kind == ConstantKind::Poison)
    };
    let is_in_chain = |insert: Inst| f.users(insert).any(|user| is_insert(&user));
    let (fit, unfit): (Vec<_>, Vec<_>) = f.users(counter).filter(is_insert).partition(|&insert| {
        f[insert].ty.lanes() == Some(1) || has_poison_base(insert) && !is_in_chain(insert)
    });
    let (at, code, cause) = match (unfit.iter().find(|&&insert| is_in_chain(insert)), unfit.first()) {
        _ if !fit.is_empty() => return Ok(fit),
        (Some(&insert), _) => (insert, "insert-chain", "the vector is filled lane by lane"),
        (_, Some(&insert)) => (insert, "poison-base-only", "the counter is not inserted into `poison`"),
        _ => (counter, "simple-step-only", "this counter is not itself inserted into a vector"),
    };
    Err(Mismatch { at, cause, code })
}

fn simple_step(f: &Function, extract: Inst) -> Option<(Inst, BinOp, [Value; 2])> {
    use BinOp::{Add, Mul, SDiv, Sub, UDiv};
    let step = f[extract].op.operands()[0].as_inst()?;
    let Op::Binary { op: op @ (Add | Sub | Mul | UDiv | SDiv), lhs, rhs } = f[step].op else { return None };
    Some((step, op, [lhs, rhs]))
}

/// What LLVM stores as a `ConstantDataVector`.
fn plain_constant(f: &Function, value: Value) -> Option<Constant> {
    let constant = f.as_constant(value)?;
    let is_given = matches!(constant.kind, ConstantKind::Aggregate(_) | ConstantKind::Splat(_))
        && constant.children().iter().all(|lane| lane.as_int().is_some());
    (is_given && matches!(constant.ty.scalar(), Type::Int(8 | 16 | 32 | 64)) && !constant.is_zero())
        .then(|| constant.clone())
}

/// The first source of a shuffle whose mask is all 0, or all its own length.
fn broadcast_source(f: &Function, shuffle: Value) -> Option<Value> {
    let &Op::ShuffleVector { first, mask, .. } = f.op_of(shuffle)? else { return None };
    let mask = f.as_constant(mask)?.lanes()?;
    let choice = mask.iter().filter_map(Constant::as_int).all_equal_value().ok()?.to_u64()?;
    (choice == 0 || choice == mask.len() as u64).then_some(first)
}
