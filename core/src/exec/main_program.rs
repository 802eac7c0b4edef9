//! Runs a whole program, as `lli` does: its constructors, `@main`, and its destructors.

use super::{
    Cell, Ending, Fault, FaultKind, Lane, Limits, ObjectKind, OutsideCall, Place, Program, Region, Reply,
    Result,
};
use super::{Role, State, Touch, Val, World, call};
use crate::analysis::kernel::Marking;
use crate::ir::{Constant, Module, Symbol, Type};
use crate::sort::sorted_by;
use std::rc::Rc;

const LIMITS: Limits = Limits { steps: 1_000_000_000, bytes: 64 << 20 };

/// The status of a process that `abort` has ended.
const ABORTED: i32 = 134;

pub struct Finished {
    /// What was printed, up to any fault.
    pub output: Vec<u8>,
    pub status: Result<i32>,
}

pub fn run_main(module: &Module) -> Finished {
    let mut state = State::new(&Rc::new(Program::new(module)), Role::Alone, LIMITS);
    let status = call_main(&mut state, &mut Nothing).map(|ending| match ending {
        Ending::Exited(status) => status,
        _ => ABORTED,
    });
    Finished { output: state.output, status }
}

/// Runs the program of `state` with no command-line arguments. Returning from `@main` is an exit.
pub fn call_main(state: &mut State, world: &mut dyn World) -> Result<Ending> {
    let (program, main) = (state.program.clone(), Symbol::new("main"));
    let signature = program.module().signature("main").filter(|_| program.has_body(&main));
    let signature =
        signature.ok_or_else(|| Fault::of_kind(FaultKind::Unsupported, "has no @main to run".into()))?;
    if Marking::of(program.module(), signature).is_some() {
        return Err(Fault::of_kind(
            FaultKind::Unsupported,
            "has a kernel as its @main, which needs a work-group".into(),
        ));
    }
    let params = signature.params.iter().enumerate();
    let args =
        params.map(|(position, param)| argument(state, position, param.ty)).collect::<Result<Vec<_>>>()?;
    for constructor in listed(program.module(), "llvm.global_ctors") {
        let ending = call(state, world, constructor, &[])?;
        if !matches!(ending, Ending::Returned(_)) {
            return Ok(ending);
        }
    }
    let status = match call(state, world, &main, &args)? {
        Ending::Returned(Val::One(status)) => {
            state.choices.decide(&status, "exits with")?.zext_or_trunc(32).to_i64().unwrap_or(0) as i32
        }
        Ending::Returned(_) => 0,
        Ending::Exited(status) => status,
        other => return Ok(other),
    };
    for destructor in listed(program.module(), "llvm.global_dtors").rev() {
        call(state, world, destructor, &[])?;
    }
    Ok(Ending::Exited(status))
}

/// `argc` is 1, `argv` holds an empty name, and the environment is empty.
fn argument(state: &mut State, position: usize, ty: Type) -> Result<Val> {
    let shape = state.program.shape(ty)?;
    if !ty.is_pointer() {
        return Ok(shape.fill(|width| Lane::unsigned(width, 1)));
    }
    let list = state.memory.allocate(ObjectKind::Stack, 3 * shape.size, 16)?;
    list.contents.rest = Cell::of(0);
    let (object, address) = (list.id, list.address);
    let pointer =
        |entry: u64| Val::from(Lane::pointer(shape.width(), address + entry * shape.size, Some(object)));
    if position == 1 {
        shape.encode(&pointer(2), state.memory.cells(Place { object, offset: 0 }, shape.size)?);
    }
    Ok(pointer(0))
}

/// The functions of a list such as `@llvm.global_ctors`, by priority.
fn listed<'m>(module: &'m Module, list: &str) -> impl DoubleEndedIterator<Item = &'m Symbol> {
    let entries = module.global(list).and_then(|list| list.constant()).map_or(&[][..], Constant::children);
    let functions = entries.iter().filter_map(|entry| match entry.children() {
        [priority, function, ..] => {
            Some((priority.as_int()?.to_i64()?, function.without_pointer_casts().as_global()?))
        }
        _ => None,
    });
    let takes_nothing = move |name: &Symbol| {
        module.signature(name.as_str()).is_some_and(|function| function.params.is_empty())
    };
    let by_priority = sorted_by(functions, |(priority, _)| [*priority]);
    by_priority.into_iter().map(|(_, name)| name).filter(move |name| takes_nothing(name))
}

/// Surroundings that hold nothing.
struct Nothing;

impl World for Nothing {
    fn call(&mut self, _: &mut State, call: &OutsideCall) -> Result<Reply> {
        Err(match call.name {
            Some(name) if name.as_str().starts_with("llvm.") => {
                Fault::unsupported(format!("the intrinsic {name}"))
            }
            Some(name) => Fault::unsupported(format!("the external function {name}")),
            None => Fault::unsupported("inline assembly"),
        })
    }

    fn access(&mut self, state: &mut State, access: &Touch) -> Result<()> {
        let id = access.place.object;
        let is_external = id.region() == Region::Global
            && state
                .memory
                .object(id)
                .is_some_and(|object| matches!(object.kind, ObjectKind::External { .. }));
        match is_external
            && access.request.purpose.reads()
            && state.memory.cells(access.place, 1)?[0] == Cell::UNDEF
        {
            true => Err(Fault::unsupported(format!(
                "the external variable {}",
                state.program.addresses().name(id)
            ))),
            false => Ok(()),
        }
    }
}
