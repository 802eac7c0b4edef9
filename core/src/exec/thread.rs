//! A thread: a stack of frames, and the steps that move between blocks and between functions.
//!
//! Calls do not recurse in Rust, so a thread can be suspended, and WebAssembly's small stack is safe.

use super::builtins;
use super::code::{Action, CallStep, Callee, Code};
use super::machine::{Permit, Stack};
use super::step::Slots;
use super::{Ending, Fault, Machine, Marks, ObjectId, ObjectKind, OutsideCall, Region, Reply, Result, Site};
use super::{State, Val, World};
use crate::analysis::effects::Memory as Kinds;
use crate::ir::{Function, Inst, Signature, Symbol};
use crate::wording::counted;
use std::rc::Rc;
use std::sync::Arc;

const MAX_DEPTH: usize = 100_000;
/// The most lanes that the frames of all threads may hold.
const MAX_LANES: usize = 1 << 22;

pub struct Thread {
    frames: Vec<Frame>,
    /// The slots of all frames.
    values: Vec<Val>,
    stack: Stack,
    /// Values on their way into a call or into phis.
    scratch: Vec<Val>,
    /// Its share of `MAX_LANES`.
    max_lanes: usize,
}

struct Frame {
    code: Rc<Code>,
    /// `None` until the arguments have been held against the parameters' attributes.
    next: Option<usize>,
    /// How many values, allocas and permits there were before this frame.
    values: usize,
    allocas: usize,
    permits: usize,
    /// Of this frame and all below it.
    lanes: usize,
}

/// Why a thread has stopped running.
#[derive(Debug)]
pub enum Pause {
    /// The world has asked for it. The thread can be resumed.
    Yielded,
    Ended(Ending),
}

/// Why a frame has stopped running.
enum Leave {
    Call { callee: Rc<Code>, allocas: usize },
    Return(Val),
    Pause(Pause),
}

/// Runs one function to its end.
pub fn call(state: &mut State, world: &mut dyn World, function: &Symbol, args: &[Val]) -> Result<Ending> {
    let mut thread = Thread::new(state, function, args, 1)?;
    loop {
        if let Pause::Ended(ending) = thread.resume(state, world)? {
            return Ok(ending);
        }
    }
}

impl Thread {
    /// One of `count` threads, about to call `function`, with arguments of its parameters' types.
    pub fn new(state: &State, function: &Symbol, args: &[Val], count: usize) -> Result<Thread> {
        let code = state.program.code(state.program.addresses().global(function)?.0)?;
        let mut thread = Thread {
            frames: Vec::new(),
            values: Vec::new(),
            stack: Stack::default(),
            scratch: args.to_vec(),
            max_lanes: MAX_LANES / count,
        };
        thread.push(code, 0)?;
        Ok(thread)
    }

    /// Runs until the thread ends or the world suspends it.
    pub fn resume(&mut self, state: &mut State, world: &mut dyn World) -> Result<Pause> {
        let mut returned = None;
        loop {
            let Some(frame) = self.frames.last_mut() else {
                return Ok(Pause::Ended(Ending::Returned(returned.unwrap_or_default())));
            };
            let code = frame.code.clone();
            let site = Site { function: &code.function, inst: code.steps[0].inst };
            let mut machine = Machine { state, world, stack: &mut self.stack, site };
            let slots = Slots { code: &code, values: &mut self.values[frame.values..] };
            let leave = machine.run(slots, &mut frame.next, returned.take(), &mut self.scratch);
            let inst = machine.site.inst;
            let locate = |mut fault: Box<Fault>| {
                fault.site.get_or_insert_with(|| (code.function.clone(), inst));
                fault
            };
            match leave.map_err(locate)? {
                Leave::Call { callee, allocas } => self.push(callee, allocas).map_err(locate)?,
                Leave::Return(value) => {
                    machine.pop_allocas(frame.allocas);
                    self.stack.permits.truncate(frame.permits);
                    self.values.truncate(frame.values);
                    self.frames.pop();
                    returned = Some(value);
                }
                Leave::Pause(pause) => return Ok(pause),
            }
        }
    }

    /// The call that each frame of a suspended thread is at, outermost first.
    pub fn call_stack(&self) -> Vec<(Arc<Function>, Inst)> {
        let site =
            |Frame { code, next, .. }: &Frame| Some((code.function.clone(), code.steps[(*next)? - 1].inst));
        self.frames.iter().filter_map(site).collect()
    }

    /// Adds a frame, whose arguments are in `scratch`.
    fn push(&mut self, code: Rc<Code>, allocas: usize) -> Result<()> {
        let values = self.values.len();
        let lanes = code.lanes.saturating_add(self.frames.last().map_or(0, |caller| caller.lanes));
        if self.frames.len() == MAX_DEPTH || lanes > self.max_lanes {
            return Err(Fault::limit(match self.frames.len() {
                0 => "has more values at once than the interpreter can hold".into(),
                depth => format!("runs out of stack, {} deep", counted(depth, "call")),
            }));
        }
        self.values.extend(self.scratch.drain(..).take(code.params.len()));
        self.values.resize(values + code.slots, Val::None);
        self.frames.push(Frame {
            code,
            next: None,
            values,
            allocas,
            permits: self.stack.permits.len(),
            lanes,
        });
        Ok(())
    }
}

impl Machine<'_> {
    /// Runs a frame from its step `next`, or from the call that has just `returned`.
    fn run(
        &mut self,
        mut slots: Slots,
        next: &mut Option<usize>,
        returned: Option<Val>,
        scratch: &mut Vec<Val>,
    ) -> Result<Leave> {
        let code = slots.code;
        let mut at = match *next {
            Some(at) => at,
            None => self.enter(&mut slots).map(|()| 0)?,
        };
        if let Some(mut value) = returned
            && let step = &code.steps[at - 1]
            && let Action::Call(call) = &step.action
        {
            self.site.inst = step.inst;
            self.enforce(&call.promises, &mut value, "receives")?;
            slots.values[step.result as usize] = value;
        }
        loop {
            let step = &code.steps[at];
            at += 1;
            self.site.inst = step.inst;
            self.state.spend(step.cost.into())?;
            match &step.action {
                Action::Jump(_) | Action::Branch { .. } | Action::Switch { .. } => {
                    let edge = self.choose(&step.action, &slots)?;
                    self.state.steps += edge.moves.len() as u64;
                    at = slots.take(edge, scratch);
                }
                Action::Call(call) => {
                    *next = Some(at);
                    let (value, leave) = self.call(call, &slots, scratch)?;
                    slots.values[step.result as usize] = value;
                    if let Some(leave) = leave {
                        return Ok(leave);
                    }
                }
                Action::Return(value) => {
                    return self.leave(code, value.map(|value| slots.get(value).clone()));
                }
                Action::Probe(operands) => {
                    scratch.extend(operands.iter().map(|&operand| slots.get(operand).clone()));
                    self.world.probe(step.inst, scratch);
                    scratch.clear();
                }
                _ => slots.values[step.result as usize] = self.compute(step, &slots)?,
            }
        }
    }

    fn enter(&mut self, slots: &mut Slots) -> Result<()> {
        let code = slots.code;
        self.state.spend_on_bytes(code.slots as u64)?;
        let args = &mut slots.values[..code.params.len()];
        let births = self.state.memory.births();
        for (value, promises) in args.iter_mut().zip(&code.params) {
            self.enforce(promises, value, "is passed")?;
        }
        let (reads, writes) = (code.effects.reads, code.effects.writes);
        if !(reads & writes).contains(Kinds::OPERANDS | Kinds::OTHER) {
            let pointers = args
                .iter()
                .zip(&code.function.signature().params)
                .filter(|(_, param)| param.ty.scalar().is_pointer());
            let arguments = pointers
                .flat_map(|(value, _)| value.lanes())
                .filter_map(|lane| self.state.memory.target(lane));
            let function = code.function.name().clone();
            self.stack.permits.push(Permit {
                function,
                reads,
                writes,
                arguments: arguments.collect(),
                births,
            });
        }
        Ok(())
    }

    fn leave(&mut self, code: &Code, value: Option<Val>) -> Result<Leave> {
        if code.never_returns {
            return Err(Fault::undefined("returns from a `noreturn` function"));
        }
        let mut value = value.unwrap_or_default();
        self.enforce(&code.result, &mut value, "returns")?;
        // A parameter's attributes bind only until its function returns.
        if let Val::One(lane) = &mut value {
            lane.marks &= Marks::FROM_INTEGER;
        }
        Ok(Leave::Return(value))
    }

    /// The result, if the call is over at once, and why the frame must be left, if it must.
    fn call(&mut self, call: &CallStep, slots: &Slots, args: &mut Vec<Val>) -> Result<(Val, Option<Leave>)> {
        let allocas = self.stack.allocas.len();
        for (operand, _, promises) in &call.args {
            self.enforce(promises, args.push_mut(slots.get(*operand).clone()), "passes")?;
        }
        let resolved;
        let (callee, target) = match &call.callee {
            Callee::Indirect(operand) => {
                resolved = self.resolve(slots.get(*operand))?;
                (&resolved, slots.get(*operand))
            }
            direct => (direct, &Val::None),
        };
        let reply = match callee {
            Callee::Defined(id) => {
                return Ok((Val::None, Some(Leave::Call { callee: self.body(*id, call)?, allocas })));
            }
            Callee::Builtin(builtin) => Reply::Return(builtin(self, args)?),
            Callee::Outside(name) => self.call_outside(name.as_ref(), target, args, call)?,
            Callee::Indirect(_) => unreachable!("it has been resolved"),
        };
        args.clear();
        self.pop_allocas(allocas);
        let (mut value, leave) = match (self.state.ending.take(), reply) {
            (Some(ending), _) => return Ok((Val::None, Some(Leave::Pause(Pause::Ended(ending))))),
            (_, Reply::Stop) => return Ok((Val::None, Some(Leave::Pause(Pause::Ended(Ending::Stopped))))),
            (_, Reply::Return(value)) => (value, None),
            (_, Reply::Yield(value)) => (value, Some(Leave::Pause(Pause::Yielded))),
        };
        if call.result.lanes == 0 {
            return Ok((Val::None, leave));
        }
        if !call.result.fits(&value) {
            return Err(Fault::unsupported("a known function with a result of an unusual type"));
        }
        self.enforce(&call.promises, &mut value, "receives")?;
        Ok((value, leave))
    }

    /// What an indirect call reaches.
    fn resolve(&mut self, target: &Val) -> Result<Callee> {
        let pointer = target.scalar();
        self.state.choices.follow(pointer, "calls")?;
        let program = self.state.program.clone();
        let object = self.state.memory.target(pointer).and_then(|id| self.state.memory.object(id));
        match object.map(|object| (object.id, object.kind, object.address == pointer.address())) {
            Some((id, ObjectKind::Code | ObjectKind::External { .. }, true)) => {
                let name = program.addresses().name(id);
                if program.has_body(&name) {
                    return Ok(Callee::Defined(id));
                }
                let builtin = builtins::find(&program, self.site.function, self.site.inst, name.as_str());
                Ok(builtin.map_or(Callee::Outside(Some(name)), Callee::Builtin))
            }
            Some((id, ..)) if id.region() == Region::Buffer => Ok(Callee::Outside(None)),
            _ => Err(Fault::undefined("calls an address that is no function")),
        }
    }

    /// The code of a callee, if the call fits it.
    fn body(&mut self, function: ObjectId, call: &CallStep) -> Result<Rc<Code>> {
        let code = self.state.program.code(function)?;
        let Signature { name, result, params, variadic, .. } = code.function.signature();
        let fits = result.matches(call.result.ty)
            && (params.len() == call.args.len() || *variadic && params.len() < call.args.len())
            && params
                .iter()
                .zip(&call.args)
                .all(|(param, (_, ty, _))| param.ty == *ty || param.ty.matches(*ty));
        if !fits {
            return Err(Fault::undefined(format!("calls {name} with types that it does not have")));
        }
        if code.convention != call.convention {
            self.state.choices.note_guess("calls a function with another calling convention than its own");
        }
        Ok(code)
    }

    fn call_outside(
        &mut self,
        name: Option<&Symbol>,
        target: &Val,
        args: &[Val],
        step: &CallStep,
    ) -> Result<Reply> {
        let site = self.site;
        let call = site.function[site.inst].op.as_call().expect("a call step comes from a call");
        self.world.call(self.state, &OutsideCall { site, call, name, target, args, result: &step.result })
    }
}
