//! What an optimiser may learn from the whole of a module, and a check of one function cannot.

use super::bench::{Bench, Trial};
use super::changes::{Sides, has_same_signature, is_internal, named_globals};
use super::input::Owner;
use super::refinement::{Aspect, Departure};
use super::trace::Trace;
use crate::exec::{ObjectId, Program, Region};
use crate::ir::{Function, Global, GlobalKind, Op, Symbol, Type, Value};

/// Whether the function is internal, and shows a sign of having been fitted to its callers: other
/// attributes, a parameter that is always the same, or a result that nobody needs.
pub fn is_fitted_to_callers(sides @ [(module, old), (_, new)]: Sides) -> bool {
    let used_params = |f: &Function| {
        let mut is_used = vec![false; f.signature().params.len()];
        for operand in f.all_insts().flat_map(|inst| f[inst].op.operands()) {
            if let Value::Param(param) = operand {
                is_used[param.as_u32() as usize] = true;
            }
        }
        is_used
    };
    let gives_result = |f: &Function| {
        f.all_insts().any(|inst| match f[inst].op {
            Op::Ret(value) => {
                !value.and_then(|value| f.as_constant(value)).is_some_and(|it| it.is_undef_or_poison())
            }
            _ => false,
        })
    };
    let has_lost_something = || {
        used_params(old).iter().zip(&used_params(new)).any(|(old, new)| old > new)
            || gives_result(old) && !gives_result(new)
    };
    let mut definitions =
        module.globals().filter(|global| matches!(global.kind, GlobalKind::Function { has_body: true, .. }));
    module.global(old.name().as_str()).is_some_and(is_internal)
        && (!has_same_signature(sides) || has_lost_something() && definitions.nth(1).is_some())
}

/// Whether an internal global still has the job that it had, and so must hold the same.
pub fn is_kept(program: &Program, old: &Global, new: &Global) -> bool {
    let (Some(before), Some(after)) = (old.as_variable(), new.as_variable()) else {
        return old.as_variable().is_none() && new.as_variable().is_none();
    };
    let mut element = before.ty;
    while let Type::Array(array) = element {
        element = array.element;
    }
    let holds_numbers =
        program.shape(element).is_ok_and(|shape| shape.parts.iter().all(|part| !part.ty.is_pointer()));
    // `globalopt` marks all that it looks at. It drops some stores of pointers that nobody loads.
    (before.prefix == after.prefix || holds_numbers)
        && before.is_constant == after.is_constant
        && before.ty.matches(after.ty)
}

/// Why what is known of a global may account for a departure.
pub fn doubt(bench: &Bench, trial: &Trial, after: &Trace, departure: &Departure) -> Option<String> {
    let modules = [bench.before.module(), bench.after.module()];
    let is_changed = |name: &str| {
        let [old, new] = modules.map(|module| module.global(name).and_then(Global::constant));
        old != new
    };
    let name_of =
        |object: ObjectId| (object.region() == Region::Global).then(|| bench.before.addresses().name(object));
    let internal = |name: &Symbol| modules[0].global(name.as_str()).filter(|global| is_internal(global));

    // An optimiser follows what is stored in an internal variable. For an array, saved loads show that.
    let accesses =
        |trace: &Trace, object| trace.accesses.iter().filter(|access| access.place.object == object).count();
    let mut seen = Vec::new();
    for write in trial.input.writes.iter().filter(|write| write.moment == 0) {
        if let Owner::Fixed(object) = write.owner
            && !seen.contains(&object)
            && let Some(name) = name_of(*seen.push_mut(object))
            && let Some(variable) = internal(&name).and_then(Global::as_variable)
            && (!matches!(variable.ty, Type::Array(_))
                || accesses(after, object) < accesses(&trial.before, object))
        {
            return Some(format!(
                "the two differ, but a compiler may know that {name} never holds that value"
            ));
        }
    }

    let compared = if let Aspect::Memory { owner: Owner::Fixed(object), .. } = departure.aspect {
        name_of(object)
    } else {
        None
    };
    let mut functions = modules[1].globals().filter_map(|global| modules[1].body(global.name.as_str()));
    if let Some(name) = &compared
        && internal(name).is_some()
        && !functions.any(|f| named_globals(&f).contains(name))
    {
        return Some(format!("the two differ in {name}, which nothing uses any more"));
    }

    is_changed("llvm.global_ctors").then_some(())?;
    let mut seen =
        trial.before.accesses.iter().filter_map(|access| name_of(access.place.object)).chain(compared);
    let name = seen.find(|name| is_changed(name.as_str()))?;
    Some(format!("the two differ, but the constructor of {name} seems to have been run by the compiler"))
}
