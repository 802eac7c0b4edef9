//! Variables, aliases and the signatures of functions.

use super::fault::Blame::Opcode;
use super::fault::Check;
use super::typing::pointer;
use super::{constant, memory};
use crate::ir::{Global, GlobalKind, Module, Signature, Type, Variable};

/// The first rule that the line declaring `global` breaks.
pub fn verify_global(global: &Global, module: &Module) -> Result<(), String> {
    let declaration = match &global.kind {
        GlobalKind::Function { signature, .. } => function(signature),
        GlobalKind::Variable(contents) => variable(module, contents),
        GlobalKind::Alias { target, .. } => pointer("what an alias stands for", 0, target.ty),
    };
    let contents = || global.constant().map_or(Ok(()), |contents| constant::check(module, contents));
    declaration.and_then(|()| contents()).map_err(|fault| fault.message)
}

fn function(signature: &Signature) -> Check {
    let result = signature.result;
    require!(result.is_value() || result == Type::Void, Opcode, "a function cannot return `{result}`");
    for param in &signature.params {
        let ty = param.ty;
        require!(
            !matches!(ty, Type::Function(_)),
            Opcode,
            "a parameter cannot be a function, only a pointer to one"
        );
        memory::alignment(param.attributes.number("align"))?;
    }
    memory::alignment(signature.attributes.number("align"))
}

fn variable(module: &Module, variable: &Variable) -> Check {
    let ty = variable.ty;
    require!(ty.is_value() && ty != Type::Token, Opcode, "a variable cannot have the type `{ty}`");
    if let Some(initializer) = variable.initializer.as_ref().filter(|value| !value.is_undef_or_poison()) {
        memory::sized(module, ty)?;
        require!(
            initializer.ty.matches(ty),
            Opcode,
            "a variable of `{ty}` cannot start as a `{}`",
            initializer.ty
        );
    }
    memory::alignment(variable.attributes.number("align"))
}
