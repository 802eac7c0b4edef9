//! Whether a write through one pointer can matter to an access through another, judged by the
//! objects that they are derived from.

use super::address::Addresses;
use super::effects::{Memory, only_accesses_operands};
use crate::ir::{Call, CastOp, Constant, ConstantKind, ExprOp, Function, Inst, Module, Op, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;

/// How many values the search for a pointer's object may visit.
const MAX_SOURCES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    /// An `alloca`, or a `noalias` argument or result. Other pointers reach it only once it has escaped.
    Local(Value),
    Global(Symbol),
    /// Whatever an ordinary argument points to.
    Argument,
    /// Whatever a pointer from memory, from a call or from an integer points to.
    Escaped,
    Unknown,
}

pub struct Aliases<'a> {
    module: &'a Module,
    f: &'a Function,
    addresses: &'a Addresses<'a>,
    objects: RefCell<FxHashMap<Value, Object>>,
    escapes: RefCell<FxHashMap<Value, bool>>,
}

impl<'a> Aliases<'a> {
    pub fn new(module: &'a Module, f: &'a Function, addresses: &'a Addresses<'a>) -> Aliases<'a> {
        Aliases { module, f, addresses, objects: RefCell::default(), escapes: RefCell::default() }
    }

    /// Whether `inst`, in touching these kinds of `memory`, may touch `object`.
    /// With `only_writes`, arguments that a callee only reads do not count.
    pub fn may_touch(&self, inst: Inst, memory: Memory, only_writes: bool, object: &Object) -> bool {
        let op = &self.f[inst].op;
        let reaches = |pointer: Value| {
            self.f.type_of(pointer).scalar().is_pointer() && self.may_overlap(&self.object(pointer), object)
        };
        let through_operands = || match (op.as_access(), op.as_call()) {
            (Some((pointer, _)), _) => reaches(pointer),
            (_, Some(call)) if call.bundles.is_empty() => call.args.iter().enumerate().any(|(index, arg)| {
                reaches(arg.value)
                    && !(only_writes && self.argument_is(call, index, &["readonly", "readnone"]))
            }),
            _ => op.operands().into_iter().any(reaches),
        };
        memory.contains(Memory::OTHER) && self.may_overlap(&Object::Escaped, object)
            || memory.contains(Memory::OPERANDS) && through_operands()
    }

    fn may_overlap(&self, a: &Object, b: &Object) -> bool {
        match (a, b) {
            (Object::Unknown, _) | (_, Object::Unknown) => true,
            (Object::Local(local), Object::Escaped) | (Object::Escaped, Object::Local(local)) => {
                self.escapes(*local)
            }
            (Object::Local(_), _) | (_, Object::Local(_)) | (Object::Global(_), Object::Global(_)) => a == b,
            _ => true,
        }
    }

    /// What `pointer`, or each lane of a vector of pointers, is derived from.
    pub fn object(&self, pointer: Value) -> Object {
        let mut objects = self.objects.borrow_mut();
        objects.entry(pointer).or_insert_with(|| self.find_object(pointer).unwrap_or(Object::Unknown)).clone()
    }

    fn find_object(&self, pointer: Value) -> Option<Object> {
        let mut pending: SmallVec<[Value; 4]> = smallvec![pointer];
        let mut seen = SmallVec::<[Value; 4]>::new();
        let mut found = None;
        while let Some(value) = pending.pop() {
            let (value, _) = self.addresses.strip(value)?;
            if seen.contains(&value) {
                continue;
            }
            seen.push(value);
            if let Some(sources) = value.as_inst().and_then(|inst| self.sources(inst)) {
                pending.extend(sources);
            } else {
                found = Some(match (found, self.object_of_source(value)) {
                    (Some(old), new) if old != new => match (old, new) {
                        (Object::Local(_), _) | (_, Object::Local(_)) => return None,
                        _ => Object::Escaped,
                    },
                    (_, new) => new,
                });
            }
            if seen.len() + pending.len() > MAX_SOURCES {
                return None;
            }
        }
        found
    }

    /// The pointers that `inst` only moves or chooses among.
    fn sources(&self, inst: Inst) -> Option<SmallVec<[Value; 4]>> {
        match &self.f[inst].op {
            Op::Gep { base: value, .. } | Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => {
                Some(smallvec![*value])
            }
            Op::Select { if_true, if_false, .. } => Some(smallvec![*if_true, *if_false]),
            op @ Op::Phi(_) => Some(op.operands()),
            _ => None,
        }
    }

    fn object_of_source(&self, value: Value) -> Object {
        match value {
            Value::Param(param) => {
                let attributes = &self.f.param(param).attributes;
                let is_own = attributes.has("noalias") || attributes.has("byval");
                if is_own { Object::Local(value) } else { Object::Argument }
            }
            Value::Inst(inst) => match &self.f[inst].op {
                Op::Alloca { .. } => Object::Local(value),
                op if op.as_call().is_some_and(|call| call.prefix.has("noalias")) => Object::Local(value),
                _ => Object::Escaped,
            },
            Value::Const(id) => self.object_of_constant(&self.f[id]),
        }
    }

    fn object_of_constant(&self, pointer: &Constant) -> Object {
        // One of no size only names an address. All of CUDA's `extern __shared__` arrays have the same.
        let is_variable = |name: &Symbol| {
            let variable = self.module.global(name.as_str()).and_then(|global| global.as_variable());
            variable.is_some_and(|variable| self.module.alloc_size(variable.ty) != Some(0))
        };
        match &pointer.without_pointer_casts().kind {
            ConstantKind::Global(name) if is_variable(name) => Object::Global(name.clone()),
            ConstantKind::Expr(expr) if matches!(expr.op, ExprOp::Gep { .. }) => {
                self.object_of_constant(&expr.operands[0])
            }
            _ => Object::Escaped,
        }
    }

    /// Whether a pointer to `local` may get anywhere that [`Aliases::object`] cannot trace it back from.
    fn escapes(&self, local: Value) -> bool {
        *self.escapes.borrow_mut().entry(local).or_insert_with(|| {
            let (mut pending, mut seen) = (vec![local], FxHashSet::default());
            while let Some(pointer) = pending.pop() {
                for user in self.f.users(pointer) {
                    if self.sources(user).is_some() && self.object(user.into()) == Object::Local(local) {
                        pending.extend(seen.insert(user).then_some(Value::from(user)));
                    } else if self.captures(user, pointer) {
                        return true;
                    }
                }
            }
            false
        })
    }

    fn captures(&self, user: Inst, pointer: Value) -> bool {
        match &self.f[user].op {
            Op::Load { access, .. } => access.volatile,
            Op::Store { value, access, .. } => *value == pointer || access.volatile,
            Op::ICmp { .. } => false,
            Op::Call(call) if only_accesses_operands(self.f, call) => false,
            Op::Call(call) if call.bundles.is_empty() => call.args.iter().enumerate().any(|(index, arg)| {
                arg.value == pointer && !self.argument_is(call, index, &["nocapture", "captures(none)"])
            }),
            _ => true,
        }
    }

    fn argument_is(&self, call: &Call, index: usize, any_of: &[&str]) -> bool {
        self.module
            .argument_attributes(self.f, call, index)
            .any(|attribute| any_of.contains(&attribute.as_str()))
    }
}
