//! A read-only view of a module, cheap to copy and shared between threads.

use super::{Attribute, Attributes, Call, Constant, DataLayout, Dialect, Function, Global, Metadata};
use super::{Name, NamedStruct, Signature, Symbol};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Everything outside function bodies.
#[derive(Debug, Default)]
pub struct Declarations {
    pub data_layout: DataLayout,
    pub triple: Option<String>,
    pub dialect: Dialect,
    pub structs: FxHashMap<Name, NamedStruct>,
    /// In text order.
    pub globals: Vec<Arc<Global>>,
    pub global_index: FxHashMap<Symbol, usize>,
    /// How many of them are functions with a body.
    pub definitions: usize,
    pub attribute_groups: FxHashMap<u32, Attributes>,
    pub metadata: FxHashMap<u32, Metadata>,
    pub named_metadata: FxHashMap<String, Vec<Metadata>>,
    /// Made on the first call of [`Declarations::entries_about`].
    pub(crate) entries: OnceLock<FxHashMap<Symbol, Vec<(String, usize)>>>,
}

impl Declarations {
    /// The positions of the entries that start with the global `subject`, in the named metadata `list` or
    /// in the array of that name, such as `llvm.global.annotations`.
    pub(crate) fn entries_about(&self, subject: &str, list: &str) -> impl Iterator<Item = usize> {
        let entries = self.entries.get_or_init(|| self.index_entries()).get(subject).into_iter().flatten();
        entries.filter(move |(name, _)| name == list).map(|&(_, position)| position)
    }

    fn index_entries(&self) -> FxHashMap<Symbol, Vec<(String, usize)>> {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        let mut add = |list: &str, position, first: &Constant| {
            if let Some(subject) = first.without_pointer_casts().as_global() {
                index.entry(subject.clone()).or_default().push((list.to_owned(), position));
            }
        };
        for (list, members) in &self.named_metadata {
            for (position, member) in members.iter().enumerate() {
                if let Metadata::Node(node) = member
                    && let Some(Metadata::Tuple(fields)) = self.metadata.get(node)
                    && let Some(Metadata::Constant(first)) = fields.first()
                {
                    add(list, position, first);
                }
            }
        }
        for array in self.globals.iter().filter(|global| global.name.as_str().starts_with("llvm.")) {
            for (position, entry) in array.constant().map_or(&[][..], Constant::children).iter().enumerate() {
                if let Some(first) = entry.children().first() {
                    add(array.name.as_str(), position, first);
                }
            }
        }
        index
    }
}

/// Where bodies come from. They are read only when somebody asks.
pub trait Bodies: Send + Sync {
    /// The verified body of `name`, unless it is only declared or has an error.
    fn body(&self, name: &str, module: &Module) -> Option<Arc<Function>>;
}

/// A change to the module that a pass needs along with its change to a function.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Adds a declaration or a variable, unless the name exists.
    Declare(Arc<Global>),
    /// Takes the node `!node` out of the named metadata `list`.
    Unlist { list: String, node: u32 },
    /// Takes the element `index` out of the array that initialises `array`.
    RemoveElement { array: Symbol, index: usize },
}

#[derive(Clone)]
pub struct Module {
    declarations: Arc<Declarations>,
    bodies: Arc<dyn Bodies>,
    edits: Vec<Edit>,
    replaced: FxHashMap<Symbol, Arc<Function>>,
}

impl Module {
    pub fn new(declarations: Arc<Declarations>, bodies: Arc<dyn Bodies>) -> Module {
        Module { declarations, bodies, edits: Vec::new(), replaced: FxHashMap::default() }
    }

    /// The module as `edit` leaves it.
    pub fn apply(&mut self, edit: Edit) {
        let is_declared =
            matches!(&edit, Edit::Declare(global) if self.global(global.name.as_str()).is_some());
        if !is_declared && !self.edits.contains(&edit) {
            self.edits.push(edit);
        }
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The module with `function` in place of its namesake.
    pub fn with_body(mut self, function: Arc<Function>) -> Module {
        self.replaced.insert(function.name().clone(), function);
        self
    }

    /// The tables as they were read, before any edit.
    pub fn declarations(&self) -> &Arc<Declarations> {
        &self.declarations
    }

    pub fn data_layout(&self) -> &DataLayout {
        &self.declarations.data_layout
    }

    pub fn triple(&self) -> Option<&str> {
        self.declarations.triple.as_deref()
    }

    /// Finds a global by its name without the `@`. A lone pasted function may name missing ones.
    pub fn global(&self, name: &str) -> Option<&Global> {
        match self.declarations.global_index.get(name) {
            Some(&index) => Some(&self.declarations.globals[index]),
            None => self.added().find(|global| global.name.as_str() == name),
        }
    }

    /// In text order.
    pub fn globals(&self) -> impl Iterator<Item = &Global> {
        self.declarations.globals.iter().map(|global| &**global).chain(self.added())
    }

    fn added(&self) -> impl Iterator<Item = &Global> {
        self.edits
            .iter()
            .filter_map(|edit| if let Edit::Declare(global) = edit { Some(&**global) } else { None })
    }

    pub fn signature(&self, name: &str) -> Option<&Signature> {
        match self.replaced.get(name) {
            Some(function) => Some(function.signature()),
            None => self.global(name)?.as_signature().map(|signature| &**signature),
        }
    }

    /// The body of a function as it was typed, unless it is only declared or has an error.
    /// Reading one costs time and ties a cached result to its text, so ask only when needed.
    pub fn body(&self, name: &str) -> Option<Arc<Function>> {
        self.replaced.get(name).cloned().or_else(|| self.bodies.body(name, self))
    }

    pub fn metadata(&self, node: u32) -> Option<&Metadata> {
        self.declarations.metadata.get(&node)
    }

    /// `attributes` with each `#0` replaced by the members of that group.
    pub fn expand<'a>(&'a self, attributes: &'a Attributes) -> impl Iterator<Item = &'a Attribute> {
        attributes.iter().flat_map(|attribute| match attribute.group() {
            Some(group) => {
                self.declarations.attribute_groups.get(&group).map_or(&[][..], |members| &members.0)
            }
            None => std::slice::from_ref(attribute),
        })
    }

    /// The function attributes that hold at a call: its own, then its callee's.
    pub fn call_attributes<'a>(
        &'a self,
        f: &Function,
        call: &'a Call,
    ) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let declared = self.callee_signature(f, call).map(|callee| &callee.attributes);
        std::iter::once(&call.attributes).chain(declared).flat_map(|attributes| self.expand(attributes))
    }

    /// The attributes of one argument of a call: its own, then the parameter's.
    pub fn argument_attributes<'a>(
        &'a self,
        f: &Function,
        call: &'a Call,
        index: usize,
    ) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let param = self.callee_signature(f, call).and_then(|callee| callee.params.get(index));
        call.args[index].attributes.iter().chain(param.into_iter().flat_map(|param| param.attributes.iter()))
    }

    pub fn callee_signature(&self, f: &Function, call: &Call) -> Option<&Signature> {
        self.signature(f.callee(call)?.as_str())
    }
}
