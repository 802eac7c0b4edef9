//! What a module declares: functions, variables, aliases and metadata.

use super::{Attachments, Attributes, Constant, FunctionType, Name, Symbol, Type};
use internment::Intern;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub name: Symbol,
    /// The address space that it lives in.
    pub space: u32,
    pub kind: GlobalKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GlobalKind {
    Function {
        signature: Arc<Signature>,
        has_body: bool,
    },
    Variable(Variable),
    /// Another name for the address `target`, or an `ifunc` whose resolver is `target`.
    Alias {
        ty: Type,
        target: Constant,
        is_ifunc: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Linkage, visibility, `thread_local`, `addrspace` and the like.
    pub prefix: Attributes,
    pub is_constant: bool,
    pub ty: Type,
    pub initializer: Option<Constant>,
    /// What follows the initializer, between commas: `section`, `align` and the like.
    pub attributes: Attributes,
}

/// The line that starts with `define` or `declare`.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: Symbol,
    /// Linkage, visibility, the calling convention and the result's attributes.
    pub prefix: Attributes,
    pub result: Type,
    pub params: Vec<Parameter>,
    pub variadic: bool,
    /// Function attributes and groups, and `section`, `personality` and the like.
    pub attributes: Attributes,
    pub metadata: Attachments,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub attributes: Attributes,
    pub name: Name,
    /// It has a number that the text leaves out, as it must up to LLVM 8.
    pub is_name_implied: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Metadata {
    /// `!12`: see `Module::metadata`.
    Node(u32),
    Tuple(Vec<Metadata>),
    String(String),
    Constant(Constant),
    Null,
    /// `!DILocation(...)` and its kin, which no pass looks into.
    Specialized,
}

impl Signature {
    /// A signature with nothing but its types.
    pub fn new(name: &str, result: Type, params: &[Type]) -> Signature {
        let param = |&ty: &Type| Parameter {
            ty,
            attributes: Attributes::default(),
            name: Name::default(),
            is_name_implied: false,
        };
        Signature {
            name: Symbol::new(name),
            prefix: Attributes::default(),
            result,
            params: params.iter().map(param).collect(),
            variadic: false,
            attributes: Attributes::default(),
            metadata: Attachments::default(),
        }
    }

    pub fn ty(&self) -> Intern<FunctionType> {
        let params = self.params.iter().map(|param| param.ty).collect();
        Intern::new(FunctionType { result: self.result, params, variadic: self.variadic })
    }
}

impl Global {
    /// `declare ...`
    pub fn declaration(signature: Signature) -> Global {
        let name = signature.name.clone();
        Global {
            name,
            space: 0,
            kind: GlobalKind::Function { signature: Arc::new(signature), has_body: false },
        }
    }

    /// `@name = external global ty`
    pub fn external(name: &str, ty: Type) -> Global {
        let prefix = Attributes::of(&["external"]);
        let variable =
            Variable { prefix, is_constant: false, ty, initializer: None, attributes: Attributes::default() };
        Global { name: Symbol::new(name), space: 0, kind: GlobalKind::Variable(variable) }
    }

    pub fn as_signature(&self) -> Option<&Arc<Signature>> {
        if let GlobalKind::Function { signature, .. } = &self.kind { Some(signature) } else { None }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    /// The type of what lies at its address.
    pub fn value_type(&self) -> Type {
        match &self.kind {
            GlobalKind::Function { signature, .. } => Type::Function(signature.ty()),
            GlobalKind::Variable(Variable { ty, .. }) | GlobalKind::Alias { ty, .. } => *ty,
        }
    }

    /// The constant in its definition: an initializer, or what an alias stands for.
    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            GlobalKind::Function { .. } => None,
            GlobalKind::Variable(variable) => variable.initializer.as_ref(),
            GlobalKind::Alias { target, .. } => Some(target),
        }
    }
}
