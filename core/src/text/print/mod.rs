//! Printing the IR as LLVM's text.

mod constant;
mod function;
mod instruction;

pub use function::{Line, LineKey, Style, function, lines, renumbered_blocks};

use crate::ir::{Function, Global, GlobalKind, Inst, Name, Parameter, Signature, Value};
use itertools::Itertools;
use std::fmt::{self, Display};

/// `%x`, `7` or `@g`
pub fn operand(f: &Function, value: impl Into<Value>) -> String {
    instruction::Printer::as_typed(f).operand(value.into()).to_string()
}

/// `i32 %x`
pub fn typed_operand(f: &Function, value: impl Into<Value>) -> String {
    instruction::Printer::as_typed(f).typed(value.into()).to_string()
}

/// `%x = add i32 %a, 1`, without its metadata.
pub fn instruction(f: &Function, inst: Inst) -> String {
    instruction::Printer::as_typed(f).instruction(inst).to_string()
}

/// The line that declares a function or a variable.
pub fn declaration(global: &Global) -> String {
    match &global.kind {
        GlobalKind::Function { signature, .. } => {
            format!("declare{}", prototype(signature, |_| None))
        }
        GlobalKind::Variable(variable) => {
            let keyword = if variable.is_constant { "constant" } else { "global" };
            let value = variable.initializer.as_ref().map(|value| format!(" {value}")).unwrap_or_default();
            let separator = |attribute: &crate::ir::Attribute| {
                let text = attribute.as_str();
                if text.starts_with(['#', '"']) { format!(" {text}") } else { format!(", {text}") }
            };
            let attributes = variable.attributes.iter().map(separator).join("");
            format!("{} ={} {keyword} {}{value}{attributes}", global.name, variable.prefix, variable.ty)
        }
        GlobalKind::Alias { ty, target, is_ifunc } => {
            let keyword = if *is_ifunc { "ifunc" } else { "alias" };
            format!("{} = {keyword} {ty}, {} {target}", global.name, target.ty)
        }
    }
}

/// What follows `define` or `declare`, with each parameter named by `name_of`.
fn prototype(signature: &Signature, name_of: impl Fn(&Parameter) -> Option<Name>) -> impl Display {
    fmt::from_fn(move |out| {
        let params = signature.params.iter().map(|param| {
            let name = name_of(param).map(|name| format!(" {name}")).unwrap_or_default();
            format!("{}{}{name}", param.ty, param.attributes)
        });
        let params = params.chain(signature.variadic.then(|| "...".into())).format(", ");
        let Signature { prefix, result, name, attributes, .. } = signature;
        write!(out, "{prefix} {result} {name}({params}){attributes}")
    })
}
