//! What an instruction does: one variant for each instruction of LLVM, with its operands.

use super::{Attributes, BinOp, Block, CastOp, FloatPredicate, FunctionType, Int, IntPredicate};
use super::{Ordering, RmwOp, Type, Value};
use internment::Intern;
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary {
        op: BinOp,
        lhs: Value,
        rhs: Value,
    },
    FNeg(Value),
    Freeze(Value),
    /// The target is the instruction's type.
    Cast {
        op: CastOp,
        value: Value,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Value,
        rhs: Value,
    },
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    /// One input for each edge, so a block that branches here twice is listed twice.
    Phi(Vec<Incoming>),

    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    ShuffleVector {
        first: Value,
        second: Value,
        mask: Value,
    },
    ExtractValue {
        aggregate: Value,
        indices: SmallVec<[u32; 2]>,
    },
    InsertValue {
        aggregate: Value,
        element: Value,
        indices: SmallVec<[u32; 2]>,
    },

    /// `qualifiers` holds `inalloca` or `swifterror`.
    Alloca {
        ty: Type,
        count: Option<Value>,
        align: Option<u64>,
        qualifiers: Attributes,
    },
    Load {
        ptr: Value,
        access: Access,
    },
    Store {
        value: Value,
        ptr: Value,
        access: Access,
    },
    Gep {
        source: Type,
        base: Value,
        indices: SmallVec<[Value; 2]>,
    },
    Fence(Atomicity),
    CmpXchg {
        ptr: Value,
        expected: Value,
        new: Value,
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    AtomicRmw {
        op: RmwOp,
        ptr: Value,
        value: Value,
        access: Access,
    },
    VaArg(Value),

    Call(Box<Call>),
    LandingPad {
        cleanup: bool,
        clauses: Vec<Clause>,
    },
    CatchPad {
        within: Value,
        args: Vec<Argument>,
    },
    CleanupPad {
        within: Value,
        args: Vec<Argument>,
    },

    Ret(Option<Value>),
    Br(Block),
    CondBr {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    Switch {
        value: Value,
        default: Block,
        cases: Vec<Case>,
    },
    IndirectBr {
        address: Value,
        targets: Vec<Block>,
    },
    Invoke {
        call: Box<Call>,
        normal: Block,
        unwind: Block,
    },
    CallBr {
        call: Box<Call>,
        fallthrough: Block,
        targets: Vec<Block>,
    },
    Resume(Value),
    /// Without an `unwind` block, it unwinds to the caller.
    CatchSwitch {
        within: Value,
        handlers: Vec<Block>,
        unwind: Option<Block>,
    },
    CatchRet {
        from: Value,
        target: Block,
    },
    CleanupRet {
        from: Value,
        unwind: Option<Block>,
    },
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Incoming {
    pub value: Value,
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub value: Int,
    pub target: Block,
}

/// How an instruction touches memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// As written. Without it, the type's ABI alignment is promised.
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: Option<Atomicity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomicity {
    pub ordering: Ordering,
    /// The argument of `syncscope`, with its quotes.
    pub scope: Option<Arc<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// `tail`, `musttail` or `notail`.
    pub tail: Option<&'static str>,
    /// The calling convention and the result's attributes.
    pub prefix: Attributes,
    pub ty: Intern<FunctionType>,
    pub callee: Value,
    pub args: Vec<Argument>,
    /// A `musttail` call that passes on its caller's `...`.
    pub forwards_varargs: bool,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Value,
    pub attributes: Attributes,
    /// Written `metadata i32 %x`.
    pub as_metadata: bool,
}

/// An operand bundle: `"deopt"(i32 %x)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// With its quotes.
    pub tag: String,
    pub args: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub is_filter: bool,
    pub value: Value,
}

impl Access {
    pub fn aligned(align: u64) -> Access {
        Access { align: Some(align), ..Access::default() }
    }

    /// Neither volatile nor atomic.
    pub fn is_simple(&self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}

impl From<Value> for Argument {
    fn from(value: Value) -> Argument {
        Argument { value, attributes: Attributes::default(), as_metadata: false }
    }
}

/// Calls `$visit` on each value that `$op` uses. One list serves `&` and `&mut`.
macro_rules! visit_operands {
    ($op:expr, $visit:ident, $($borrow:tt)+) => {
        match $op {
            Op::FNeg(a) | Op::Freeze(a) | Op::VaArg(a) | Op::Resume(a) | Op::Ret(Some(a))
            | Op::Cast { value: a, .. } | Op::ExtractValue { aggregate: a, .. } | Op::Load { ptr: a, .. }
            | Op::Alloca { count: Some(a), .. } | Op::CondBr { condition: a, .. } | Op::Switch { value: a, .. }
            | Op::IndirectBr { address: a, .. } | Op::CatchSwitch { within: a, .. }
            | Op::CatchRet { from: a, .. } | Op::CleanupRet { from: a, .. } => $visit(a),
            Op::Binary { lhs: a, rhs: b, .. } | Op::ICmp { lhs: a, rhs: b, .. } | Op::FCmp { lhs: a, rhs: b, .. }
            | Op::ExtractElement { vector: a, index: b } | Op::InsertValue { aggregate: a, element: b, .. }
            | Op::Store { value: a, ptr: b, .. } | Op::AtomicRmw { ptr: a, value: b, .. } => {
                [a, b].into_iter().for_each($visit)
            }
            Op::Select { condition: a, if_true: b, if_false: c }
            | Op::InsertElement { vector: a, element: b, index: c }
            | Op::ShuffleVector { first: a, second: b, mask: c }
            | Op::CmpXchg { ptr: a, expected: b, new: c, .. } => [a, b, c].into_iter().for_each($visit),
            Op::Phi(inputs) => inputs.into_iter().for_each(|input| $visit($($borrow)+ input.value)),
            Op::Gep { base, indices, .. } => std::iter::once(base).chain(indices).for_each($visit),
            Op::Call(call) | Op::Invoke { call, .. } | Op::CallBr { call, .. } => {
                let bundled = ($($borrow)+ call.bundles).into_iter().flat_map(|b| $($borrow)+ b.args);
                ($($borrow)+ call.args).into_iter().chain(bundled).for_each(|arg| $visit($($borrow)+ arg.value));
                $visit($($borrow)+ call.callee);
            }
            Op::LandingPad { clauses, .. } => clauses.into_iter().for_each(|c| $visit($($borrow)+ c.value)),
            Op::CatchPad { within, args } | Op::CleanupPad { within, args } => {
                $visit(within);
                args.into_iter().for_each(|arg| $visit($($borrow)+ arg.value));
            }
            Op::Alloca { count: None, .. } | Op::Fence(_) | Op::Ret(None) | Op::Br(_) | Op::Unreachable => {}
        }
    };
}

/// Calls `$visit` on the target of each edge that leaves `$op`.
macro_rules! visit_successors {
    ($op:expr, $visit:ident, $($borrow:tt)+) => {
        match $op {
            Op::Br(a) | Op::CatchRet { target: a, .. } | Op::CleanupRet { unwind: Some(a), .. } => $visit(a),
            Op::CondBr { if_true: a, if_false: b, .. } | Op::Invoke { normal: a, unwind: b, .. } => {
                [a, b].into_iter().for_each($visit)
            }
            Op::Switch { default, cases, .. } => {
                $visit(default);
                cases.into_iter().for_each(|case| $visit($($borrow)+ case.target));
            }
            Op::IndirectBr { targets, .. } => targets.into_iter().for_each($visit),
            Op::CallBr { fallthrough, targets, .. } => std::iter::once(fallthrough).chain(targets).for_each($visit),
            Op::CatchSwitch { handlers, unwind, .. } => handlers.into_iter().chain(unwind).for_each($visit),
            _ => {}
        }
    };
}

impl Op {
    /// The values used, in LLVM's order: as in the text, but with a callee last.
    pub fn operands(&self) -> SmallVec<[Value; 4]> {
        let mut operands = SmallVec::new();
        let mut visit = |value: &Value| operands.push(*value);
        visit_operands!(self, visit, &);
        operands
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        let mut visit = |value: &mut Value| *value = map(*value);
        visit_operands!(self, visit, &mut);
    }

    /// The target of each edge, so a block may repeat.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        let mut successors = SmallVec::new();
        let mut visit = |block: &Block| successors.push(*block);
        visit_successors!(self, visit, &);
        successors
    }

    /// Renames the blocks that a terminator goes to, or that a phi's inputs come from.
    pub fn map_blocks(&mut self, mut map: impl FnMut(Block) -> Block) {
        let mut visit = |block: &mut Block| *block = map(*block);
        match self {
            Op::Phi(inputs) => inputs.iter_mut().for_each(|input| visit(&mut input.block)),
            _ => visit_successors!(self, visit, &mut),
        }
    }

    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(self, Ret(_) | Br(_) | CondBr { .. } | Switch { .. } | IndirectBr { .. } | Unreachable)
            || matches!(self, Invoke { .. } | CallBr { .. } | Resume(_))
            || matches!(self, CatchSwitch { .. } | CatchRet { .. } | CleanupRet { .. })
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi(_))
    }

    /// Whether it must be the first thing after the phis of a block that exceptions unwind to.
    pub fn is_exception_pad(&self) -> bool {
        matches!(
            self,
            Op::LandingPad { .. } | Op::CatchPad { .. } | Op::CleanupPad { .. } | Op::CatchSwitch { .. }
        )
    }

    /// The call of a `call`, `invoke` or `callbr`.
    pub fn as_call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } | Op::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }

    /// The address and manner of a load, a store or an atomic update.
    pub fn as_access(&self) -> Option<(Value, &Access)> {
        match self {
            Op::Load { ptr, access }
            | Op::Store { ptr, access, .. }
            | Op::CmpXchg { ptr, access, .. }
            | Op::AtomicRmw { ptr, access, .. } => Some((*ptr, access)),
            _ => None,
        }
    }

    pub fn opcode(&self) -> &'static str {
        match self {
            Op::Binary { op, .. } => op.into(),
            Op::Cast { op, .. } => op.into(),
            Op::FNeg(_) => "fneg",
            Op::Freeze(_) => "freeze",
            Op::ICmp { .. } => "icmp",
            Op::FCmp { .. } => "fcmp",
            Op::Select { .. } => "select",
            Op::Phi(_) => "phi",
            Op::ExtractElement { .. } => "extractelement",
            Op::InsertElement { .. } => "insertelement",
            Op::ShuffleVector { .. } => "shufflevector",
            Op::ExtractValue { .. } => "extractvalue",
            Op::InsertValue { .. } => "insertvalue",
            Op::Alloca { .. } => "alloca",
            Op::Load { .. } => "load",
            Op::Store { .. } => "store",
            Op::Gep { .. } => "getelementptr",
            Op::Fence(_) => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::VaArg(_) => "va_arg",
            Op::Call(_) => "call",
            Op::LandingPad { .. } => "landingpad",
            Op::CatchPad { .. } => "catchpad",
            Op::CleanupPad { .. } => "cleanuppad",
            Op::Ret(_) => "ret",
            Op::Br(_) | Op::CondBr { .. } => "br",
            Op::Switch { .. } => "switch",
            Op::IndirectBr { .. } => "indirectbr",
            Op::Invoke { .. } => "invoke",
            Op::CallBr { .. } => "callbr",
            Op::Resume(_) => "resume",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::CatchRet { .. } => "catchret",
            Op::CleanupRet { .. } => "cleanupret",
            Op::Unreachable => "unreachable",
        }
    }
}
