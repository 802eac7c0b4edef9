//! A call against its own function type. The callee's declaration may differ: LLVM accepts that, so it
//! gets only a note.

use super::fault::Blame::{Opcode, Operand};
use super::fault::{Check, Fault, word};
use super::typing::{gives, pointer};
use super::{intrinsic, memory};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Call, Function, FunctionType, Module, Signature, Type};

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
        let ty = f.argument_type(arg);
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

/// A note on the first call that does not fit its callee's declaration.
pub fn mismatched_call(f: &Function, module: &Module) -> Option<Diagnostic> {
    f.all_insts().find_map(|inst| {
        let call = f[inst].op.as_call()?;
        let callee = module.callee_signature(f, call).filter(|callee| !fits(call, callee))?;
        let (name, declared, called) = (&callee.name, Type::Function(callee.ty()), Type::Function(call.ty));
        let fix = if callee.variadic { format!("; write `{declared} {name}(...)`") } else { String::new() };
        let message = format!(
            "`{name}` is declared as `{declared}` but called as `{called}`, which LLVM accepts but may not run as meant{fix}"
        );
        Some(Diagnostic { severity: Severity::Note, ..Fault { blame: word(name), message }.at(f, inst) })
    })
}

fn fits(call: &Call, callee: &Signature) -> bool {
    let FunctionType { result, params, variadic } = &*call.ty;
    (params.len(), *variadic) == (callee.params.len(), callee.variadic)
        && result.matches(callee.result)
        && params.iter().zip(&callee.params).all(|(ty, param)| ty.matches(param.ty))
}
