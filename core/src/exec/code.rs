//! A function made ready to run: a row of steps, in which every size, stride and callee is resolved
//! and every value has a slot.

use super::builtins::Builtin;
use super::gep::Gep;
use super::{Fault, ObjectId, Promises, Shape, Val};
use crate::analysis::effects::Effects;
use crate::ir::{Access, BinOp, CastOp, Flags, FloatKind, FloatPredicate, Function, Inst, Int, IntPredicate};
use crate::ir::{Ordering, RmwOp, Symbol, Type};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct Code {
    pub function: Arc<Function>,
    pub steps: Vec<Step>,
    /// The first step of each block, by the block's index.
    pub starts: Vec<usize>,
    /// How many slots a frame has: the parameters, the results, and one for results of no use.
    pub slots: usize,
    /// Roughly how many lanes a frame may hold.
    pub lanes: usize,
    pub constants: Vec<Val>,
    pub params: Vec<Promises>,
    pub result: Promises,
    pub effects: Effects,
    pub never_returns: bool,
    pub convention: Option<String>,
}

/// A slot of the frame, or, counting on from its last slot, a constant.
pub(super) type Operand = u32;

pub(super) struct Step {
    pub inst: Inst,
    pub result: Operand,
    pub flags: Flags,
    /// In steps.
    pub cost: u32,
    pub action: Action,
}

pub(super) enum Action {
    Binary {
        op: BinOp,
        lane: Type,
        a: Operand,
        b: Operand,
    },
    FNeg(FloatKind, Operand),
    Freeze(Operand),
    /// Applies a phi's fast-math flags to it.
    FastMath(FloatKind),
    Cast {
        op: CastOp,
        from: Type,
        to: Type,
        value: Operand,
    },
    Bitcast(Type, Operand),
    Copy(Operand),
    ICmp {
        predicate: IntPredicate,
        a: Operand,
        b: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        kind: FloatKind,
        a: Operand,
        b: Operand,
    },
    Select {
        lane: Type,
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
    },
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        element: Operand,
        index: Operand,
    },
    Shuffle {
        first: Operand,
        second: Operand,
        mask: Operand,
    },
    ExtractValue {
        aggregate: Operand,
        lanes: Range<usize>,
        shape: Rc<Shape>,
    },
    InsertValue {
        aggregate: Operand,
        element: Operand,
        first_lane: usize,
    },
    Alloca {
        size: u64,
        count: Option<Operand>,
        align: u64,
        width: u32,
    },
    /// `form` is the operand that has the result's number of lanes.
    Gep {
        gep: Box<Gep<Operand>>,
        base: Operand,
        form: Operand,
    },
    Load(Box<Transfer>, Box<Promises>),
    Store(Box<Transfer>, Operand),
    AtomicRmw(Box<Transfer>, RmwOp, Operand),
    CmpXchg {
        transfer: Box<Transfer>,
        expected: Operand,
        new: Operand,
    },
    Fence(Ordering),
    Call(Box<CallStep>),
    Jump(Edge),
    Branch {
        condition: Operand,
        if_true: Edge,
        if_false: Edge,
    },
    /// Also `indirectbr`, which has no default.
    Switch {
        value: Operand,
        cases: Box<FxHashMap<Int, Edge>>,
        default: Option<Edge>,
    },
    Return(Option<Operand>),
    Probe(Vec<Operand>),
    /// `unreachable`, or something that the interpreter cannot run.
    Fail(Box<Fault>),
}

/// The memory side of a load, a store or an atomic update.
pub(super) struct Transfer {
    pub pointer: Operand,
    pub shape: Rc<Shape>,
    pub align: u64,
    /// Present if it is volatile or atomic.
    pub manner: Option<Access>,
}

#[derive(Clone)]
pub(super) struct Edge {
    pub block: u32,
    pub moves: Moves,
}

/// The phis of an edge's target, each with the input that it takes on that edge.
pub(super) type Moves = Rc<[(Operand, Operand)]>;

pub(super) struct CallStep {
    pub callee: Callee,
    pub args: Vec<(Operand, Type, Promises)>,
    pub result: Rc<Shape>,
    pub promises: Promises,
    pub convention: Option<String>,
}

pub(super) enum Callee {
    Defined(ObjectId),
    Builtin(Builtin),
    /// Inline assembly has no name.
    Outside(Option<Symbol>),
    Indirect(Operand),
}
