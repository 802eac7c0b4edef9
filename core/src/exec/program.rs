//! A module, with what the interpreter works out about it once and keeps from run to run.

use super::code::Code;
use super::prepare::prepare;
use super::{Addresses, Cell, Contents, Fault, Life, Object, ObjectId, ObjectKind, Region, Result, Shape};
use crate::ir::{GlobalKind, Inst, Module, Symbol, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

/// Instructions at which `World::probe` is called, each with the values to show it.
pub type Probes = FxHashMap<Inst, Vec<Value>>;

/// The most bytes that a program's constants, shapes and initializers may take in the interpreter.
const MAX_KEPT: usize = 300 << 20;

pub struct Program {
    module: Module,
    addresses: Rc<Addresses>,
    probes: Option<(Symbol, Probes)>,
    bodiless: FxHashSet<Symbol>,
    /// A function that comes from another program, as does any global that this one lacks.
    guest: Option<(Symbol, Rc<Program>)>,
    code: RefCell<FxHashMap<ObjectId, Rc<Code>>>,
    shapes: RefCell<FxHashMap<Type, Rc<Shape>>>,
    initial: RefCell<FxHashMap<ObjectId, Rc<Contents>>>,
    bytes_kept: std::cell::Cell<usize>,
}

impl Program {
    pub fn new(module: &Module) -> Program {
        Program::at(module, &Rc::new(Addresses::new(&[module])))
    }

    /// A program whose globals lie where those of the others with these `addresses` do.
    pub fn at(module: &Module, addresses: &Rc<Addresses>) -> Program {
        let (bodiless, code, shapes, initial, bytes_kept) = Default::default();
        let (module, addresses) = (module.clone(), addresses.clone());
        Program { module, addresses, probes: None, bodiless, guest: None, code, shapes, initial, bytes_kept }
    }

    pub fn with_probes(self, function: &Symbol, probes: Probes) -> Program {
        Program { probes: Some((function.clone(), probes)), ..self }
    }

    /// Calls of `functions` go to the `World`, even if the module defines them.
    pub fn without_bodies(self, functions: impl IntoIterator<Item = Symbol>) -> Program {
        Program { bodiless: functions.into_iter().collect(), ..self }
    }

    /// The program with one function taken from `other`.
    pub fn with_guest(self, function: &Symbol, other: &Rc<Program>) -> Program {
        Program { guest: Some((function.clone(), other.clone())), ..self }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn addresses(&self) -> &Rc<Addresses> {
        &self.addresses
    }

    pub fn shape(&self, ty: Type) -> Result<Rc<Shape>> {
        cached(&self.shapes, ty, || {
            let shape = Shape::of(&self.module, ty)?;
            self.keep(size_of_val(&shape.parts[..])).map(|()| Rc::new(shape))
        })
    }

    /// Counts bytes that last as long as the program, since a short text can describe a great many.
    pub(super) fn keep(&self, bytes: usize) -> Result<()> {
        let total = self.bytes_kept.get().saturating_add(bytes);
        if total > MAX_KEPT {
            return Err(Fault::limit("has more constant data than the interpreter can hold"));
        }
        self.bytes_kept.set(total);
        Ok(())
    }

    pub(super) fn probes(&self, function: &Symbol) -> Option<&Probes> {
        self.probes.as_ref().filter(|(name, _)| name == function).map(|(_, probes)| probes)
    }

    /// The program that defines `name`.
    fn home(&self, name: &Symbol) -> &Program {
        match &self.guest {
            Some((guest, other)) if guest == name || self.module.global(name.as_str()).is_none() => other,
            _ => self,
        }
    }

    pub fn has_body(&self, name: &Symbol) -> bool {
        let global = self.home(name).module.global(name.as_str());
        global.is_some_and(|global| matches!(global.kind, GlobalKind::Function { has_body: true, .. }))
            && !self.bodiless.contains(name)
    }

    /// The prepared body of a function that has one.
    pub(super) fn code(&self, function: ObjectId) -> Result<Rc<Code>> {
        cached(&self.code, function, || {
            let name = self.addresses.name(function);
            let home = self.home(&name);
            let body = home.module.body(name.as_str());
            let body = body.ok_or_else(|| Fault::unsupported(format!("{name}, whose body has an error")))?;
            Ok(Rc::new(prepare(home, body)))
        })
    }

    /// The functions that some run has called.
    pub(crate) fn entered(&self) -> FxHashSet<Symbol> {
        self.code.borrow().keys().map(|&function| self.addresses.name(function)).collect()
    }

    /// The global with this index, if it has been mentioned, without its contents.
    pub(super) fn global_object(&self, index: usize) -> Option<Object> {
        let (name, room) = self.addresses.nth_global(index)?;
        let module = &self.home(&name).module;
        let kind = match module.global(name.as_str()).map(|global| global.as_variable()) {
            None => ObjectKind::External { is_constant: false },
            Some(None) => ObjectKind::Code,
            Some(Some(variable)) => match variable.initializer {
                None => ObjectKind::External { is_constant: variable.is_constant },
                Some(_) if variable.is_constant => ObjectKind::Constant,
                Some(_) => ObjectKind::Variable,
            },
        };
        let size = Addresses::stated_size(module, name.as_str()).unwrap_or(room.end - room.start);
        let (id, contents) = (ObjectId::new(Region::Global, index, 0), Contents::filled(Cell::UNDEF));
        Some(Object { id, kind, life: Life::Unread, address: room.start, size, contents, birth: 0 })
    }

    pub(super) fn initial_contents(&self, global: ObjectId) -> Result<Rc<Contents>> {
        cached(&self.initial, global, || {
            let name = self.addresses.name(global);
            let home = self.home(&name);
            let variable = home.module.global(name.as_str()).and_then(|global| global.as_variable());
            let contents = match variable.and_then(|variable| variable.initializer.as_ref()) {
                Some(initializer) => home.contents_of(initializer)?,
                None => Contents::filled(Cell::UNDEF),
            };
            self.keep(size_of_val(&contents.cells[..])).map(|()| Rc::new(contents))
        })
    }
}

fn cached<K: Eq + std::hash::Hash, V>(
    cache: &RefCell<FxHashMap<K, Rc<V>>>,
    key: K,
    make: impl FnOnce() -> Result<Rc<V>>,
) -> Result<Rc<V>> {
    if let Some(known) = cache.borrow().get(&key) {
        return Ok(known.clone());
    }
    let value = make()?;
    cache.borrow_mut().insert(key, value.clone());
    Ok(value)
}
