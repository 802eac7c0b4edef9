//! The shape of blocks, the edges between them, and the phis that mirror those edges.

use super::fault::Blame::{Label, Opcode};
use super::fault::{Check, Fault, error, spellings};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Case, Function, Inst, Op, Span, Value};
use crate::sort::sorted_by;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashSet;

/// What a control-flow graph needs in order to be built at all.
pub fn check_shape(f: &Function) -> Result<(), Diagnostic> {
    if f.blocks().next().is_none() {
        return Err(Diagnostic::error(Span::default(), "a function needs at least one block"));
    }
    for block in f.blocks() {
        if f.last_inst(block).is_none() {
            let message =
                format!("the block `{}` is empty; it needs at least a terminator", f.block_name(block));
            return Err(Diagnostic::error(f.block_span(block).unwrap_or_default(), message));
        }
        let mut first_other = None;
        for inst in f.insts(block) {
            check_position(f, inst).map_err(|fault| fault.at(f, inst))?;
            match (&f[inst].op, first_other) {
                (Op::Phi(_), Some(other)) => {
                    let message = "a phi must come before every other instruction of its block".into();
                    let fault = Fault { blame: Opcode, message };
                    return Err(fault.at(f, inst).with(f.span(other), "move it above this"));
                }
                (Op::Phi(_), None) => {}
                (Op::Switch { cases, .. }, _) => check_cases(f, inst, cases)?,
                _ => first_other = first_other.or(Some(inst)),
            }
        }
    }
    Ok(())
}

fn check_position(f: &Function, inst: Inst) -> Check {
    let op = &f[inst].op;
    if f.next(inst).is_some() {
        require!(!op.is_terminator(), Opcode, "`{}` ends its block, so nothing may follow it", op.opcode());
        return Ok(());
    }
    require!(op.is_terminator(), Opcode, "the block `{}` has no terminator", f.block_name(f.block_of(inst)));
    for target in op.successors() {
        let name = f.block_name(target);
        require!(f.contains_block(target), Label(target), "the block `{name}` is not in the function");
        require!(
            target != f.entry(),
            Label(target),
            "`{name}` is the entry block, which nothing may branch to; put a block above it that only branches to it"
        );
    }
    Ok(())
}

fn check_cases(f: &Function, switch: Inst, cases: &[Case]) -> Result<(), Diagnostic> {
    let mut seen = FxHashSet::default();
    let Some(repeat) = cases.iter().find(|case| !seen.insert(&case.value)) else { return Ok(()) };
    let value = repeat.value.to_string();
    let mut places = spellings(f, switch, &value);
    let (first, second) = (places.next(), places.next());
    let message = format!("this `switch` already has a case for {value}");
    Err(error(f, switch, second, message).with(first, "the first case for it"))
}

/// Each phi must have one input for each edge into `block`.
pub fn check_phis(f: &Function, block: Block, predecessors: &[Block]) -> Result<(), Diagnostic> {
    let edges = sorted_by(predecessors.iter().copied(), |edge| [edge.as_u32().into()]);
    for phi in f.phis(block) {
        let inputs = f.incoming(phi).iter().map(|input| (input.block, input.value));
        let inputs = sorted_by(inputs, |(from, _)| [from.as_u32().into()]);
        if !inputs.iter().map(|&(from, _)| from).eq(edges.iter().copied()) {
            return Err(explain_mismatch(f, phi, inputs.iter().map(|&(from, _)| from), &edges));
        }
        if let Some(pair) =
            inputs.windows(2).find(|pair| pair[0].0 == pair[1].0 && differ(f, pair[0].1, pair[1].1))
        {
            let message = format!("this phi has two different values for `{}`", f.block_name(pair[0].0));
            return Err(Fault { blame: Label(pair[0].0), message }.at(f, phi));
        }
    }
    Ok(())
}

/// Constants other than integers have several spellings, so two of them may be equal.
fn differ(f: &Function, a: Value, b: Value) -> bool {
    let is_spelled_freely = |value| f.as_constant(value).is_some_and(|constant| constant.as_int().is_none());
    a != b && !(is_spelled_freely(a) && is_spelled_freely(b))
}

/// Both lists are sorted.
fn explain_mismatch(
    f: &Function,
    phi: Inst,
    named: impl Iterator<Item = Block>,
    edges: &[Block],
) -> Diagnostic {
    let (mut spare, mut missing) = (None, None);
    for pair in named.merge_join_by(edges.iter().copied(), Block::cmp) {
        match pair {
            EitherOrBoth::Left(block) => spare = spare.or(Some(block)),
            EitherOrBoth::Right(block) => missing = missing.or(Some(block)),
            EitherOrBoth::Both(..) => {}
        }
    }
    let here = f.block_name(f.block_of(phi));
    let from = spare.or(missing).expect("the lists differ");
    let (name, count) = (f.block_name(from), edges.iter().filter(|&&edge| edge == from).count());
    let (blame, message) = match (spare, missing) {
        (Some(_), Some(meant)) if count == 0 => (
            Label(from),
            format!("`{name}` does not branch to `{here}`; did you mean `{}`?", f.block_name(meant)),
        ),
        (Some(_), None) if count == 0 => (
            Label(from),
            format!("`{name}` does not branch to `{here}`, so this phi can have no value for it"),
        ),
        (None, _) if count == 1 => {
            (Opcode, format!("this phi has no value for `{name}`, which branches to `{here}`"))
        }
        _ => (
            Label(from),
            format!("a phi lists a block once for each edge, and `{name}` has {count} to `{here}`"),
        ),
    };
    let branch = missing.and_then(|block| f.span(f.terminator(block)));
    Fault { blame, message }.at(f, phi).with(branch, format!("this goes to `{here}`"))
}
