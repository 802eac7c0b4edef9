//! What a function names and its module lacks. People paste lone functions, so that is no error.

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Global, Module, Op, Span, Symbol, Type};
use crate::suggest::nearest;
use crate::text::{as_printed, references};
use crate::verify::mismatched_call;
use itertools::Itertools;

/// Every function of a large module may lack something, and only small modules are typed by hand.
const MOST_CANDIDATES: usize = 100;

/// A note for each kind of thing that is missing, or declared otherwise than it is called.
/// Spans count from the start of the body.
pub fn notes(f: &Function, module: &Module) -> Vec<Diagnostic> {
    let (mut globals, mut types, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for (_, constant) in f.constants() {
        constant.for_each_global(&mut |name| {
            if is_missing(module, name) {
                globals.push(name.to_string());
            }
        });
    }
    for inst in f.all_insts() {
        let attached = f[inst].metadata.iter().filter_map(|attachment| attachment.node());
        nodes.extend(attached.filter(|&node| module.metadata(node).is_none()).map(|node| format!("!{node}")));
        let mut ty = match f[inst].op {
            Op::Gep { source: ty, .. } | Op::Alloca { ty, .. } => ty,
            _ => f[inst].ty,
        };
        while let Type::Array(array) = ty {
            ty = array.element;
        }
        if module.is_undefined_struct(ty) {
            types.push(ty.to_string());
        }
    }

    let known = module.globals().take(MOST_CANDIDATES).map(|global| global.name.as_str());
    let similar = globals.first().and_then(|first| nearest(&first[1..], known));
    let hint = similar.map(|name| format!("; there is a `@{name}`")).unwrap_or_default();
    let kinds = [
        (globals, format!("not declared, so nothing is assumed beyond how it is used{hint}")),
        (types, "never defined, so its size and offsets are unknown".into()),
        (nodes, "not defined, so this metadata is ignored".into()),
    ];
    let missing =
        kinds.iter().filter(|(names, _)| !names.is_empty()).map(|(names, effect)| note(f, names, effect));
    missing.chain(mismatched_call(f, module)).collect()
}

/// What to say about a global whose initializer names one that is missing.
pub fn in_initializer(global: &Global, module: &Module) -> Option<String> {
    let mut missing = None;
    global
        .constant()?
        .for_each_global(&mut |name| missing = missing.or(is_missing(module, name).then_some(name)));
    Some(format!("`{}` refers to `{}`, which is not declared", global.name, missing?))
}

/// LLVM itself declares intrinsics on sight, and gives numbers to globals that have no name.
fn is_missing(module: &Module, name: &Symbol) -> bool {
    let name = name.as_str();
    let may_be_nameless =
        || name.starts_with(|c: char| c.is_ascii_digit()) && module.global("\"\"").is_some();
    module.global(name).is_none() && !name.starts_with("llvm.") && !may_be_nameless()
}

fn note(f: &Function, names: &[String], effect: &str) -> Diagnostic {
    let first = references(f.source()).find(|(_, name)| as_printed(name) == names[0]);
    let span = first.map_or(Span::new(0, 1), |(at, name)| Span::new(at, at + name.len()));
    let others = match names.iter().unique().count() - 1 {
        0 => String::new(),
        count => format!(" (and {count} more like it)"),
    };
    Diagnostic::note(span, format!("`{}`{others} is {effect}", names[0]))
}
