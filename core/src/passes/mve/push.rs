//! Pushing offset arithmetic out of a loop. If `iv` starts at `a` and steps by `s`, then `iv + k`
//! is a counter that starts at `a + k`, and `iv * k` is one that starts at `a * k` and steps by `s * k`.

use super::address::gep_behind;
use super::counter::{Counter, arithmetic, has_room, has_two_uses};
use super::{Flow, Moved, access_at, defects};
use crate::analysis::loops::Loop;
use crate::ir::{BinOp, Cursor, Flags, Function, Incoming, Inst, Op, Position, Value};
use crate::passes::{Context, Remark};
use crate::text::print::{instruction, operand};

/// How many operations are looked at for one access. It also bounds the recursion.
const FUEL: u32 = 256;

/// Pushes what it can of the index of `access`, and returns what left the loop.
pub fn push_out(f: &mut Function, cx: &Context, flow: &Flow, access: Inst) -> Vec<Moved> {
    let site = access_at(cx.module, f, access)
        .and_then(|access| gep_behind(f, access.address))
        .and_then(|gep| Some((*gep.indices.first()?, flow.loops.innermost(f.block_of(gep.inst))?)));
    let Some((index, around)) = site else { return Vec::new() };
    let mut pusher = Pusher { cx, flow, around, fuel: FUEL, moved: Vec::new() };
    pusher.push(f, index);
    pusher.moved
}

struct Pusher<'a> {
    cx: &'a Context<'a>,
    flow: &'a Flow,
    around: Loop,
    fuel: u32,
    moved: Vec<Moved>,
}

/// `inst` computes `counter op amount`.
struct Push {
    inst: Inst,
    op: BinOp,
    amount: Value,
    counter: Counter,
    increment: Inst,
    step: Value,
    /// Whether the counter itself is moved, and not a copy of it.
    in_place: bool,
}

/// Why an operation stays in the loop.
enum Stays {
    SwitchedOff,
    OtherUser(Inst),
    NoCounter,
    NotAdded(Inst),
    StepUnknown(Value),
    AmountVaries(Value),
    ShiftByCounter,
    NoRoom,
}

impl Pusher<'_> {
    fn push(&mut self, f: &mut Function, value: Value) {
        let Some(inst) = value.as_inst().filter(|_| self.flow.is_computed_in(f, self.around, value)) else {
            return;
        };
        let Some(op) = self.operator(f, inst) else { return };
        if f.only_user(inst).is_none()
            && let Err(user) = self.feeds_addresses(f, inst)
        {
            return self.cx.remark(|| Stays::OtherUser(user).remark(f, self.cx, inst));
        }
        // Pushing an operand turns it into a phi.
        if phi_operand(f, inst).is_none() {
            for side in 0..2 {
                let operand = f[inst].op.operands()[side];
                self.push(f, operand);
            }
        }
        match self.plan(f, inst, op) {
            Ok(push) => self.apply(f, &push),
            Err(stays) => self.cx.remark(|| stays.remark(f, self.cx, inst)),
        }
    }

    fn operator(&mut self, f: &Function, inst: Inst) -> Option<BinOp> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(arithmetic(self.cx.module, f, inst.into())?.0)
    }

    /// Whether pushing a value with several uses is worth it, or else the user that says no.
    /// As in LLVM, the first address met ends the search, so the order of the uses matters.
    fn feeds_addresses(&mut self, f: &Function, inst: Inst) -> Result<(), Inst> {
        if !f.is_used(inst) {
            return Err(inst);
        }
        for user in f.users(inst) {
            if matches!(f[user].op, Op::Gep { .. }) || access_at(self.cx.module, f, user).is_some() {
                break;
            }
            self.operator(f, user).ok_or(user)?;
            self.feeds_addresses(f, user)?;
        }
        Ok(())
    }

    fn plan(&self, f: &Function, inst: Inst, op: BinOp) -> Result<Push, Stays> {
        let varies = |value| self.flow.is_computed_in(f, self.around, value);
        let side = phi_operand(f, inst).ok_or(Stays::NoCounter)?;
        let (phi, amount) = (f[inst].op.operands()[side], f[inst].op.operands()[1 - side]);
        let counter = self.flow.counter(f, self.around, phi).ok_or(Stays::NoCounter)?;
        let increment = counter.next.value.as_inst().ok_or(Stays::NotAdded(counter.phi))?;
        let step = match f[increment].op {
            Op::Binary { op: BinOp::Add, lhs, rhs } if lhs == phi => rhs,
            Op::Binary { op: BinOp::Add, lhs, rhs } if rhs == phi => lhs,
            _ => return Err(Stays::NotAdded(counter.phi)),
        };
        if varies(amount) {
            return Err(Stays::AmountVaries(amount));
        }
        if varies(step) || matches!(step, Value::Param(_)) {
            return Err(Stays::StepUnknown(step));
        }
        if !has_room(f, counter.start.block, &[counter.start.value, step, amount])
            || !has_room(f, counter.next.block, &[])
        {
            return Err(Stays::NoRoom);
        }
        if !self.cx.is_on("push-out") {
            return Err(Stays::SwitchedOff);
        }
        if op == BinOp::Shl && side == 1 && self.cx.avoids(&defects::PUSH_SHL_SWAPPED, inst) {
            return Err(Stays::ShiftByCounter);
        }
        let in_place = has_two_uses(f, counter.phi)
            && (f.only_user(increment).is_some() || !self.cx.avoids(&defects::PUSH_LIVE_PHI, inst));
        Ok(Push { inst, op, amount, counter, increment, step, in_place })
    }

    fn apply(&mut self, f: &mut Function, push: &Push) {
        let &Push { inst, op, amount, counter, increment, step, in_place } = push;
        self.cx.remark(|| push.remark(f));
        self.moved.extend(self.cx.is_explaining().then(|| Moved { inst, text: instruction(f, inst) }));

        let name = f.name_of(inst).clone();
        let keeps_increment = op == BinOp::Add && in_place && f.only_user(increment).is_some();
        let increment_position =
            if op == BinOp::Add { Position::Before(increment) } else { self.late_in_latch(f, push) };
        let mut cursor = Cursor::before_terminator(f, counter.start.block).standing_for(&[inst]);
        let start = cursor.binary(op, counter.start.value, amount);
        cursor.named(start, name.with_suffix(".start"));
        let step = if op == BinOp::Add { step } else { cursor.binary(op, step, amount) };
        cursor.named(step, name.with_suffix(".step"));
        cursor.go_to(Position::Before(counter.phi));
        let phi = if in_place { counter.phi } else { cursor.phi(cursor.f[inst].ty, Vec::new()) };
        cursor.go_to(increment_position);
        let add = Op::Binary { op: BinOp::Add, lhs: phi.into(), rhs: step };
        let next = if keeps_increment { increment } else { cursor.insert(add, cursor.f[phi].ty) };

        let inputs =
            vec![Incoming { value: start, ..counter.start }, Incoming { value: next.into(), ..counter.next }];
        f.edit(phi, |data| data.op = Op::Phi(inputs));
        if keeps_increment
            && !f[increment].flags.is_empty()
            && self.cx.avoids(&defects::PUSH_KEEPS_FLAGS, inst)
        {
            f.edit(increment, |data| data.flags = Flags::empty());
        }
        f.replace(inst, phi.into());
        if f.contains(increment) && !f.is_used(increment) {
            f.remove(increment);
            f.take_name(next, increment);
        } else if next != increment {
            f.set_name(next, name.with_suffix(".next"));
        }
    }

    /// Ahead of the latch's last ordinary instruction, which is usually the test that ends the loop.
    fn late_in_latch(&self, f: &Function, push: &Push) -> Position {
        let terminator = f.terminator(push.counter.next.block);
        let last =
            f.previous(terminator).filter(|&last| !f[last].op.is_phi() && !f[last].op.is_exception_pad());
        if last.is_none() {
            self.cx.avoids(&defects::PUSH_BARE_LATCH, push.inst);
        }
        Position::Before(last.unwrap_or(terminator))
    }
}

/// The position of the first operand that is a phi.
fn phi_operand(f: &Function, inst: Inst) -> Option<usize> {
    f[inst].op.operands().iter().position(|&operand| f.op_of(operand).is_some_and(Op::is_phi))
}

impl Push {
    fn remark(&self, f: &Function) -> Remark {
        let (phi, amount) = (f.name_of(self.counter.phi), operand(f, self.amount));
        let counter = if self.in_place {
            format!("`{phi}`")
        } else {
            format!("a copy of `{phi}`, which has other uses,")
        };
        let change = match self.op {
            BinOp::Add => format!("starts `{amount}` further on"),
            BinOp::Mul => format!("has its start and its step multiplied by `{amount}`"),
            _ => format!("has its start and its step shifted left by `{amount}`"),
        };
        let text = format!("`{}` leaves the loop: {counter} now {change}.", f.name_of(self.inst));
        Remark::applied(self.inst, text).related_to([self.counter.phi, self.increment])
    }
}

impl Stays {
    fn remark(&self, f: &Function, cx: &Context, inst: Inst) -> Remark {
        let reason = match *self {
            Stays::SwitchedOff => "`push-out` is off".into(),
            Stays::OtherUser(user) => format!("it also feeds {}, which is no address", cx.mention(f, user)),
            Stays::NoCounter => "neither operand is a counter of this loop".into(),
            Stays::NotAdded(phi) => format!("`{}` does not advance by an `add`", f.name_of(phi)),
            Stays::StepUnknown(step) => {
                format!(
                    "the step `{}` is neither a constant nor an instruction ahead of the loop",
                    operand(f, step)
                )
            }
            Stays::AmountVaries(amount) => format!("`{}` is computed in the loop", operand(f, amount)),
            Stays::ShiftByCounter => "a shift by the counter does not grow in equal steps".into(),
            Stays::NoRoom => "an exception edge leaves no place for the new code".into(),
        };
        let remark = Remark::note(inst, format!("`{}` stays in the loop: {reason}.", f.name_of(inst)));
        match *self {
            Stays::SwitchedOff => remark.offering_knob("push-out", "on"),
            Stays::OtherUser(other) | Stays::NotAdded(other) => remark.related_to([other]),
            _ => remark,
        }
    }
}
