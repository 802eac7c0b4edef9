//! A call against its own function type. The callee's declaration may differ: LLVM accepts that, and
//! only running such a call is undefined.

use super::fault::Blame::{Opcode, Operand};
use super::fault::Check;
use super::typing::{gives, pointer};
use super::{intrinsic, memory};
use crate::ir::{Argument, Call, Function, Type};

pub fn check(f: &Function, call: &Call, result: Type) -> Check {
    let (given, wanted) = (call.args.len(), call.ty.params.len());
    let bundled: usize = call.bundles.iter().map(|bundle| bundle.args.len()).sum();
    pointer("a callee", given + bundled, f.type_of(call.callee))?;
    require!(
        given == wanted || given > wanted && call.ty.variadic,
        if given > wanted { Operand(wanted) } else { Opcode },
        "`{}` takes {}{wanted} argument{}, but this call has {given}",
        Type::Function(call.ty),
        if call.ty.variadic { "at least " } else { "" },
        if wanted == 1 { "" } else { "s" }
    );
    for (index, arg) in call.args.iter().enumerate() {
        let ty = argument_type(f, arg);
        require!(ty != Type::Void, Operand(index), "an argument cannot be `void`");
        if let Some(&param) = call.ty.params.get(index) {
            require!(
                ty.matches(param),
                Operand(index),
                "argument {} must be `{param}`, not `{ty}`",
                index + 1
            );
        }
        memory::alignment(arg.attributes.number("align"))?;
    }
    gives(result.matches(call.ty.result), result)?;
    intrinsic::check(f, call)
}

pub fn argument_type(f: &Function, arg: &Argument) -> Type {
    if arg.as_metadata { Type::Metadata } else { f.type_of(arg.value) }
}
