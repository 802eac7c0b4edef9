//! Giving a copy of the kernel the plain form that the later steps rely on.

use super::calls::inline_callees;
use super::pointers::{Use, refuse_accumulating_alloca, uses_of_pointer};
use super::refusal::{Reason, Refusal, refuse_odd_control_flow};
use super::respell::respell_queries;
use super::room::Room;
use crate::analysis::kernel::{Kernel, Request, requests};
use crate::ir::{CastOp, Cursor, Function, Global, Inst, Module, Op, Position, Symbol, Type, Value};
use crate::passes::Context;
use crate::passes::toolbox::dead::delete_unused;
use crate::passes::toolbox::edges::{remove_unreachable, simplify_loops, split_block};
use crate::passes::toolbox::inline::copy_by_value;
use crate::passes::toolbox::promote::{is_lifetime_marker, promotable, promote};
use itertools::Itertools;

/// Promoting a slot that holds the address of another frees that one for the next round.
const PROMOTION_ROUNDS: usize = 8;

pub struct Prepared {
    /// All allocas are at its start, each loop has a preheader and one latch, each query is a load
    /// of a launch global, and each barrier is followed by a branch to a block of its own.
    pub f: Function,
    /// What it needs the module to declare.
    pub declarations: Vec<Global>,
    /// The kernel's own calls that were inlined.
    pub inlined: Vec<(Inst, Symbol)>,
    /// The barriers that were dropped, each with what does its job.
    pub merged: Vec<(Inst, &'static str)>,
}

impl Prepared {
    pub fn new(f: Function) -> Prepared {
        Prepared { f, declarations: Vec::new(), inlined: Vec::new(), merged: Vec::new() }
    }

    pub fn prepare(&mut self, kernel: &Kernel, room: &Room, cx: &Context) -> Result<(), Refusal> {
        let result = self.f.signature().result;
        if result != Type::Void {
            let text = format!("it returns `{result}`, and a work-group has no single result");
            return Err(Refusal::new(Reason::UnsupportedIr, None, text));
        }
        remove_unreachable(&mut self.f);
        refuse_odd_control_flow(&self.f)?;
        refuse_accumulating_alloca(cx.module, &self.f)?;
        inline_callees(cx.module, kernel, room, self)?;
        remove_unreachable(&mut self.f);
        refuse_odd_control_flow(&self.f)?;

        drop_one_item_promises(cx.module, &mut self.f);
        // This comes before respelling, since at -O0 even a constant axis may pass through a slot.
        promote_allocas(&mut self.f, cx);
        self.protect_byval_arguments(cx.module)?;
        gather_allocas(&mut self.f)?;
        respell_queries(cx.module, kernel, &mut self.f, &mut self.declarations)?;
        simplify_loops(&mut self.f);
        self.isolate_barriers(cx.module);
        Ok(())
    }

    /// Each work-item has its own copy of a `byval` argument, but the output gets only one.
    fn protect_byval_arguments(&mut self, module: &Module) -> Result<(), Refusal> {
        let f = &mut self.f;
        for param in f.params().filter(|&param| f.param(param).attributes.has("byval")).collect_vec() {
            let (argument, declared) = (Value::Param(param), f.param(param).clone());
            let uses = uses_of_pointer(module, f, argument);
            if let Some(&(write, _)) = uses.iter().find(|(_, kind)| *kind == Use::Write) {
                let text = format!(
                    "the `byval` argument `{}` is written, and all work-items would share it",
                    declared.name
                );
                return Err(Refusal::new(Reason::UnsupportedIr, write, text));
            }
            if uses.iter().any(|(_, kind)| matches!(kind, Use::MayWrite | Use::Escape)) {
                let users = f.users(argument).unique().collect_vec();
                let first = f.insts(f.entry()).next().expect("a block has a terminator");
                let mut cursor = Cursor::at(f, Position::Before(first));
                let copy = copy_by_value(module, &mut cursor, &declared, argument, &mut self.declarations);
                let text = || format!("the size of the `byval` argument `{}` is not known", declared.name);
                let copy = copy.ok_or_else(|| Refusal::new(Reason::UnsupportedIr, None, text()))?;
                users.into_iter().for_each(|user| f.replace_operand(user, argument, copy));
            }
        }
        Ok(())
    }

    fn isolate_barriers(&mut self, module: &Module) {
        let f = &mut self.f;
        let barriers = requests(module, f).into_iter().filter(|(_, request)| *request == Request::Barrier);
        let mut kept = Vec::new();
        for (barrier, _) in barriers {
            let twin = match f.previous(barrier) {
                None if f.block_of(barrier) == f.entry() => "the start of the kernel",
                Some(previous) if kept.last() == Some(&previous) => "the barrier just before it",
                _ => {
                    kept.push(barrier);
                    continue;
                }
            };
            self.merged.push((barrier, twin));
            f.remove(barrier);
        }
        let after = |f: &Function, barrier| f.next(barrier).expect("a block ends in a terminator");
        for barrier in
            kept.extract_if(.., |barrier| matches!(f[after(f, *barrier)].op, Op::Ret(_))).collect_vec()
        {
            self.merged.push((barrier, "the return just after it"));
            f.remove(barrier);
        }
        for (index, &barrier) in kept.iter().enumerate().rev() {
            split_block(f, after(f, barrier), format!("after.barrier.{}", index + 1));
        }
    }
}

/// Drops what is true of one work-item's run but not of a loop over all of them.
fn drop_one_item_promises(module: &Module, f: &mut Function) {
    const MARKERS: [&str; 4] = [
        "llvm.var.annotation",
        "llvm.experimental.noalias.scope.decl",
        "llvm.invariant.start",
        "llvm.invariant.end",
    ];
    const METADATA: [&str; 3] = ["noalias", "alias.scope", "invariant.group"];
    let mut orphans = Vec::new();
    for inst in f.all_insts().collect_vec().into_iter().rev() {
        let is_marker = f
            .direct_call(inst)
            .is_some_and(|(name, _)| MARKERS.iter().any(|marker| name.starts_with(marker)));
        if is_lifetime_marker(f, inst) || is_marker && !f.is_used(inst) {
            orphans.extend(f[inst].op.operands());
            f.remove(inst);
            continue;
        }
        f.edit(inst, |data| {
            METADATA.iter().for_each(|kind| data.metadata.remove(kind));
            if let Op::Call(call) = &mut data.op {
                call.tail = call.tail.filter(|&tail| tail != "musttail");
            }
        });
    }
    delete_unused(module, f, orphans);
}

fn promote_allocas(f: &mut Function, cx: &Context) {
    for _ in 0..PROMOTION_ROUNDS {
        bypass_generic_casts(f);
        let slots = promotable(cx.module, f);
        if slots.is_empty() {
            break;
        }
        promote(f, cx, &slots);
    }
}

/// At -O0 for AMDGPU, every variable is reached through an `addrspacecast` of its alloca.
fn bypass_generic_casts(f: &mut Function) {
    for cast in f.all_insts().collect_vec() {
        let Op::Cast { op: CastOp::AddrSpaceCast, value: alloca } = f[cast].op else { continue };
        let Some(&Op::Alloca { ty, .. }) = f.op_of(alloca) else { continue };
        let accesses_whole = |user: Inst| match f[user].op {
            Op::Load { .. } => f[user].ty == ty,
            Op::Store { value, .. } => value != cast.into() && f.type_of(value) == ty,
            _ => false,
        };
        if f.users(cast).all(accesses_whole) {
            f.replace(cast, alloca);
        }
    }
}

fn gather_allocas(f: &mut Function) -> Result<(), Refusal> {
    let is_alloca = |f: &Function, inst: Inst| matches!(f[inst].op, Op::Alloca { .. });
    let first_other = f.insts(f.entry()).find(|&inst| !is_alloca(f, inst)).expect("a block has a terminator");
    for alloca in f.all_insts().collect_vec() {
        let Op::Alloca { count, ref qualifiers, .. } = f[alloca].op else { continue };
        if count.is_some_and(|count| f.as_int(count).is_none()) || !qualifiers.0.is_empty() {
            let text = format!("`{}` is not a plain alloca of constant size", f.name_of(alloca));
            return Err(Refusal::new(Reason::UnsupportedIr, alloca, text));
        }
        f.move_to(alloca, Position::Before(first_other));
    }
    Ok(())
}
