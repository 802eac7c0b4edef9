//! The functions that the interpreter knows by name: intrinsics, pseudo operations and a little libc.
//!
//! Each file looks at a call once, and returns a closure that does the work every time it runs.

mod float;
mod hints;
mod integer;
mod libc;
mod masked;
mod mve;
mod opencl;
mod printf;

use super::{Choices, Lane, Machine, Program, Result, Shape, Val};
use crate::ir::{Call, Flags, Function, Inst, Type};
use std::rc::Rc;

pub(super) type Builtin = Box<dyn Fn(&mut Machine, &[Val]) -> Result<Val>>;

/// A call that may be of a built-in function.
pub(super) struct Candidate<'a> {
    pub program: &'a Program,
    pub f: &'a Function,
    pub inst: Inst,
    pub call: &'a Call,
    pub flags: Flags,
    pub result: Type,
    pub params: Vec<Type>,
}

/// What the call `inst` does if its callee is `name`, unless that is unknown or has other types.
pub(super) fn find(program: &Program, f: &Function, inst: Inst, name: &str) -> Option<Builtin> {
    let call = f[inst].op.as_call()?;
    let params = call.args.iter().map(|arg| f.type_of(arg.value)).collect();
    let candidate = Candidate { program, f, inst, call, flags: f[inst].flags, result: f[inst].ty, params };
    if let Some(pseudo) = name.strip_prefix("__pseudo_") {
        return masked::pseudo(&candidate, pseudo);
    }
    if let Some((stem, types)) = crate::analysis::kernel::split_mangled(name) {
        return opencl::function(&candidate, stem, types).or_else(|| libc::function(&candidate, name));
    }
    let Some(intrinsic) = name.strip_prefix("llvm.") else { return libc::function(&candidate, name) };
    // The verifier vouches for the types of the intrinsics that it knows, in direct calls.
    f.callee(call)?;
    // As in LLVM, the longest known name wins, and the types that follow it do not count.
    let shorter = intrinsic.rmatch_indices('.').map(|(end, _)| &intrinsic[..end]);
    let finders = [
        integer::intrinsic,
        float::intrinsic,
        masked::intrinsic,
        mve::intrinsic,
        libc::intrinsic,
        hints::intrinsic,
    ];
    std::iter::once(intrinsic)
        .chain(shorter)
        .find_map(|family| finders.iter().find_map(|find| find(&candidate, family)))
}

impl Candidate<'_> {
    pub fn shape(&self, ty: Type) -> Option<Rc<Shape>> {
        self.program.shape(ty).ok()
    }

    /// Whether the result and the arguments have these kinds of type, a letter each: `v` for void,
    /// `i` for an integer, `p` for a pointer, and `*` for any further arguments.
    fn is(&self, kinds: &str) -> bool {
        let letter = |ty: &Type| match ty {
            Type::Void => 'v',
            Type::Int(..=64) => 'i',
            _ if ty.is_pointer() => 'p',
            _ => '?',
        };
        let actual: String = std::iter::once(&self.result).chain(&self.params).map(letter).collect();
        kinds.strip_suffix('*').map_or(actual == kinds, |start| actual.starts_with(start))
    }
}

pub(super) fn builtin(run: impl Fn(&mut Machine, &[Val]) -> Result<Val> + 'static) -> Option<Builtin> {
    Some(Box::new(run))
}

/// A function that computes each lane from the same lane of its first `N` arguments.
fn lanewise<const N: usize>(
    compute: impl Fn(&mut Choices, [&Lane; N]) -> Result<Lane> + 'static,
) -> Option<Builtin> {
    builtin(move |machine, args| {
        args[0]
            .rebuild(|at| compute(&mut machine.state.choices, std::array::from_fn(|arg| args[arg].lane(at))))
    })
}

/// A function that combines the lanes of all its arguments, from first to last.
fn reduction(combine: impl Fn(&mut Choices, &Lane, &Lane) -> Result<Lane> + 'static) -> Option<Builtin> {
    builtin(move |machine, args| {
        let mut rest = args.iter().flat_map(Val::lanes).skip(1);
        rest.try_fold(args[0].scalar().clone(), |so_far, lane| {
            combine(&mut machine.state.choices, &so_far, lane)
        })
        .map(Val::One)
    })
}
