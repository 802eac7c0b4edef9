//! The names of one function. Values and blocks share them, and either may be used before it is
//! defined: the use then makes a placeholder, which the definition fills in.

use super::Read;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Function, Inst, InstData, Name, Op, Span, Type, Value};
use crate::suggest::nearest;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(Clone, Copy)]
enum Meaning {
    Value(Value),
    Block(Block),
}

#[derive(Clone, Copy)]
struct Binding {
    meaning: Meaning,
    is_defined: bool,
    /// The definition, or else the first use. A parameter lies outside the body.
    span: Option<Span>,
}

pub struct Scope {
    bindings: FxHashMap<Name, Binding>,
    next_number: u32,
    /// The last number that was taken without being written.
    implied: Option<u32>,
}

impl Scope {
    pub fn new(f: &Function, size: usize) -> Read<Scope> {
        let bindings = FxHashMap::with_capacity_and_hasher(size + f.params().len(), Default::default());
        let mut scope = Scope { bindings, next_number: 0, implied: None };
        for param in f.params() {
            let name = &f.param(param).name;
            scope.next_number = name.number().map_or(scope.next_number, |number| number.saturating_add(1));
            let binding =
                Binding { meaning: Meaning::Value(Value::Param(param)), is_defined: true, span: None };
            if scope.bindings.insert(name.clone(), binding).is_some() {
                return Err(Diagnostic::error(Span::new(0, 1), format!("two parameters are named `{name}`")));
            }
        }
        Ok(scope)
    }

    /// A use of the value `name`, written with the type `ty`.
    pub fn value(&mut self, f: &mut Function, name: Name, ty: Type, span: Span) -> Read<Value> {
        let placeholder = || Meaning::Value(f.create(InstData::new(Op::Unreachable, ty)).into());
        let binding = self.look_up(&name, span, placeholder);
        let words = if binding.is_defined { "defined here" } else { "also used here" };
        let message = match binding.meaning {
            Meaning::Value(value) if f.type_of(value).matches(ty) => return Ok(value),
            Meaning::Value(value) => mismatch(&name, f.type_of(value), ty, f.op_of(value)),
            Meaning::Block(_) => format!("`{name}` is a block, not a value"),
        };
        Err(Diagnostic::error(span, message).with(binding.span, words))
    }

    pub fn block(&mut self, f: &mut Function, name: Name, span: Span) -> Read<Block> {
        let binding = self.look_up(&name, span, || Meaning::Block(f.create_block()));
        match binding.meaning {
            Meaning::Block(block) => Ok(block),
            Meaning::Value(_) => Err(Diagnostic::error(span, format!("`{name}` is a value, not a block"))
                .with(binding.span, "as here")),
        }
    }

    fn look_up(&mut self, name: &Name, span: Span, placeholder: impl FnOnce() -> Meaning) -> Binding {
        self.bindings.get(name).copied().unwrap_or_else(|| {
            let binding = Binding { meaning: placeholder(), is_defined: false, span: Some(span) };
            self.bindings.insert(name.clone(), binding);
            binding
        })
    }

    /// Makes an instruction that has a result. Without a `name`, it takes the next number.
    pub fn define_value(
        &mut self,
        f: &mut Function,
        name: Option<Name>,
        data: InstData,
        span: Span,
    ) -> Read<(Inst, Name)> {
        let name = self.claim(name, span)?;
        let inst = match self.bindings.get(&name).copied() {
            None => f.create(data),
            Some(Binding { meaning: Meaning::Value(Value::Inst(inst)), is_defined: false, span: used }) => {
                if !f[inst].ty.matches(data.ty) {
                    let message = mismatch(&name, data.ty, f[inst].ty, Some(&data.op));
                    return Err(Diagnostic::error(used.unwrap_or(span), message).with(span, "defined here"));
                }
                f.edit(inst, |placeholder| *placeholder = data);
                inst
            }
            Some(other) => return Err(clash(&name, span, other)),
        };
        self.bindings.insert(
            name.clone(),
            Binding { meaning: Meaning::Value(inst.into()), is_defined: true, span: Some(span) },
        );
        Ok((inst, name))
    }

    pub fn define_block(&mut self, f: &mut Function, name: Option<Name>, span: Span) -> Read<(Block, Name)> {
        let name = self.claim(name, span)?;
        let entry = self.bindings.entry(name.clone());
        let block = match &entry {
            Entry::Vacant(_) => f.create_block(),
            Entry::Occupied(used) => match *used.get() {
                Binding { meaning: Meaning::Block(block), is_defined: false, .. } => block,
                other => return Err(clash(&name, span, other)),
            },
        };
        entry.insert_entry(Binding { meaning: Meaning::Block(block), is_defined: true, span: Some(span) });
        Ok((block, name))
    }

    /// Keeps count of numbered names, which may skip but never fall.
    fn claim(&mut self, name: Option<Name>, span: Span) -> Read<Name> {
        let next = self.next_number;
        if name.is_none() {
            self.implied = Some(next);
        }
        let name = name.unwrap_or_else(|| Name::numbered(next));
        match name.number() {
            Some(number) if number < next => {
                let cause = if self.implied == Some(number) {
                    format!(
                        "a block or result that has no name, such as the entry block, has silently taken `{name}`"
                    )
                } else {
                    "numbers must rise through a function".into()
                };
                Err(Diagnostic::error(span, format!("{cause}, so the first free number here is `%{next}`")))
            }
            Some(number) => {
                self.next_number = number.saturating_add(1);
                Ok(name)
            }
            None => Ok(name),
        }
    }

    pub fn defined_block(&self, name: &Name) -> Option<Block> {
        if let Meaning::Block(block) = self.bindings.get(name)?.meaning { Some(block) } else { None }
    }

    /// Fails at the first use of a name that never got its definition.
    pub fn close(&self) -> Read<()> {
        let undefined = self.bindings.iter().filter(|(_, binding)| !binding.is_defined);
        let Some((name, used)) = undefined.min_by_key(|(_, binding)| binding.span) else { return Ok(()) };
        let is_block = |binding: &Binding| matches!(binding.meaning, Meaning::Block(_));
        let peers =
            self.bindings.iter().filter(|(_, other)| other.is_defined && is_block(other) == is_block(used));
        let near = nearest(name.as_str(), peers.map(|(other, _)| other.as_str()))
            .filter(|_| name.number().is_none());
        let problem = if is_block(used) {
            format!("there is no block named `{name}`")
        } else {
            format!("`{name}` is never defined")
        };
        let hint = near.map(|other| format!("; did you mean `%{other}`?")).unwrap_or_default();
        let error = Diagnostic::error(used.span.unwrap_or_default(), problem + &hint);
        Err(error.with(near.and_then(|other| self.bindings[other].span), "a similar name"))
    }
}

fn mismatch(name: &Name, actual: Type, wanted: Type, definition: Option<&Op>) -> String {
    let hint = match (definition, actual.int_width().zip(wanted.int_width())) {
        (Some(Op::Alloca { .. }), _) => "; it is the address of a variable, so `load` from it first",
        (_, Some((from, to))) if from < to => "; widen it with `zext` or `sext`",
        (_, Some(_)) => "; narrow it with `trunc`",
        _ => "",
    };
    format!("`{name}` has type `{actual}`, but it is used as `{wanted}`{hint}")
}

fn clash(name: &Name, span: Span, other: Binding) -> Diagnostic {
    if other.is_defined {
        let message =
            format!("`{name}` is already defined; each name has one definition, so choose a new one");
        Diagnostic::error(span, message).with(other.span, "first defined here")
    } else {
        Diagnostic::error(span, format!("`{name}` is used both as a block and as a value"))
            .with(other.span, "used here")
    }
}
