//! Intrinsics that compute nothing: hints to the optimiser, markers of lifetimes, and traps.

use super::masked::displaced;
use super::{Builtin, Candidate, builtin};
use crate::exec::{Cell, Ending, Fault, Flaw, Lane, Life, ObjectKind, Val};
use crate::ir::{Int, Type};

pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    let result = call.shape(call.result)?;
    let width = result.width();
    match family {
        "donothing"
        | "sideeffect"
        | "prefetch"
        | "pseudoprobe"
        | "fake.use"
        | "var.annotation"
        | "invariant.end"
        | "experimental.noalias.scope.decl"
        | "experimental.convergence" => builtin(|_, _| Ok(Val::None)),
        "expect"
        | "annotation"
        | "ptr.annotation"
        | "ssa.copy"
        | "threadlocal.address"
        | "arithmetic.fence"
        | "launder.invariant.group"
        | "strip.invariant.group"
            if call.params.first() == Some(&call.result) =>
        {
            builtin(|_, args| Ok(args[0].clone()))
        }
        "invariant.start" => builtin(move |machine, _| {
            machine.state.choices.note_guess("declares memory invariant");
            Ok(result.fill(|width| Lane::unsigned(width, 0)))
        }),
        "assume" => {
            let has_bundles = !call.call.bundles.is_empty();
            builtin(move |machine, args| {
                if has_bundles {
                    machine.state.choices.note_guess("makes an assumption that is not checked");
                }
                match machine.state.choices.decide(args[0].scalar(), "assumes")?.is_zero() {
                    true => Err(Fault::undefined("assumes something false")),
                    false => Ok(Val::None),
                }
            })
        }
        "is.constant" | "objectsize" if call.result.is_int() => {
            // Each gives the answer that means "unknown", which an optimiser may improve on.
            let wants_least =
                call.call.args.get(1).and_then(|arg| call.f.as_int(arg.value)).is_none_or(Int::is_one);
            let unknown = Lane::new(Int::new(width, if wants_least { 0 } else { -1 }));
            builtin(move |machine, _| {
                Ok(machine.state.choices.leave_all_open(unknown.clone(), Flaw::Unsure).into())
            })
        }
        "lifetime.start" | "lifetime.end" => {
            let (life, blank) = match family {
                "lifetime.start" => (Life::Alive, Cell::UNDEF),
                _ => (Life::Dormant, Cell::UNDEF_OR_POISON),
            };
            builtin(move |machine, args| {
                let memory = &mut machine.state.memory;
                let object = args[args.len() - 1].scalar().object.and_then(|id| memory.object(id));
                match object.filter(|object| object.kind == ObjectKind::Stack && object.life != Life::Dead) {
                    Some(object) => {
                        object.life = life;
                        let id = object.id;
                        memory.forget(id, blank);
                    }
                    None => {
                        machine.state.choices.note_guess("marks the lifetime of something that is no alloca")
                    }
                }
                Ok(Val::None)
            })
        }
        // The saved "pointer" is the number of allocas.
        "stacksave" if call.is("p") => {
            builtin(move |machine, _| Ok(Lane::unsigned(width, machine.stack.allocas.len() as u64).into()))
        }
        "stackrestore" if call.is("vp") => builtin(|machine, args| {
            machine.pop_allocas(args[0].scalar().address().try_into().unwrap_or(usize::MAX));
            Ok(Val::None)
        }),
        "load.relative" if call.is("ppi") => {
            let entry = call.shape(Type::I32)?;
            builtin(move |machine, args| {
                let (table, signed) =
                    (args[0].scalar(), |lane: &Lane| lane.bits.to_i64().unwrap_or_default() as u64);
                let distance =
                    machine.transfer(&displaced(table, signed(args[1].scalar())), &entry, 4, None)?;
                let mut target = Lane::unsigned(width, table.address().wrapping_add(signed(&distance)));
                target.object = machine.state.memory.target(&target);
                Ok(machine.state.choices.derive(target, [args[1].scalar(), &distance]).into())
            })
        }
        "trap" | "ubsantrap" => builtin(|machine, _| machine.end(Ending::Aborted)),
        _ => None,
    }
}
