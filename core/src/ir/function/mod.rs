//! A function: arenas of instructions, blocks and constants, named by small typed ids.
//!
//! Ids are never reused. A deleted instruction only leaves the layout and can still be asked for
//! its name and its place in the text, so one id follows an instruction through every pass.
//! This file reads a function; `edit` changes one and `naming` keeps its names unique.

mod edit;
mod naming;

pub use edit::Position;

use super::layout::Layout;
use super::uses::Uses;
use super::{Argument, Attachments, Call, Constant, DebugRecord, Dialect, Flags, Incoming, Int, Name, Op};
use super::{Parameter, Signature, Span, Symbol, Type};
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::iter::successors;
use std::ops::Index;
use std::sync::Arc;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(u32);
        entity_impl!($id, $prefix);
    )*};
}

ids! {
    /// An instruction. Ids say nothing about order: see [`Function::precedes`].
    Inst "inst",
    /// A basic block.
    Block "block",
    /// A parameter, by its position.
    Param "param",
    /// A constant in one function's pool, where equal constants have one id.
    Const "const",
}

/// An operand. It has a meaning only in its own function and in copies of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Inst(Inst),
    Param(Param),
    Const(Const),
}

impl Value {
    pub fn as_inst(self) -> Option<Inst> {
        if let Value::Inst(inst) = self { Some(inst) } else { None }
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Value {
        Value::Inst(inst)
    }
}

/// Everything that an instruction's line says, except its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InstData {
    pub op: Op,
    /// The type of the result, or `Void`.
    pub ty: Type,
    pub flags: Flags,
    pub metadata: Attachments,
}

impl InstData {
    pub fn new(op: Op, ty: Type) -> InstData {
        InstData { op, ty, flags: Flags::empty(), metadata: Attachments::default() }
    }
}

#[derive(Clone, Debug, Default)]
struct Label {
    name: Name,
    span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Function {
    signature: Arc<Signature>,
    dialect: Dialect,
    /// The body as typed, from `{` to `}`. Spans count from its start.
    source: Arc<str>,
    insts: PrimaryMap<Inst, InstData>,
    labels: SecondaryMap<Inst, Label>,
    blocks: PrimaryMap<Block, Label>,
    constants: PrimaryMap<Const, Constant>,
    constant_ids: FxHashMap<Constant, Const>,
    layout: Layout,
    uses: Uses,
    address_taken: EntitySet<Block>,
    debug: FxHashMap<Inst, Vec<DebugRecord>>,
    /// For each instruction that a pass made, the instructions of the input that it stands for.
    origins: FxHashMap<Inst, Arc<[Inst]>>,
    /// What took over the uses of an instruction, for the debug records that describe it.
    successors: FxHashMap<Inst, Value>,
    /// The instruction whose name, and so whose comments, a new one took.
    namesakes: FxHashMap<Inst, Inst>,
    names: naming::Names,
    revision: u64,
}

impl Index<Inst> for Function {
    type Output = InstData;

    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Index<Const> for Function {
    type Output = Constant;

    fn index(&self, id: Const) -> &Constant {
        &self.constants[id]
    }
}

impl Function {
    /// A function with no blocks yet, and with room for `size` instructions.
    pub fn new(signature: Arc<Signature>, dialect: Dialect, source: Arc<str>, size: usize) -> Function {
        Function {
            signature,
            dialect,
            source,
            insts: PrimaryMap::with_capacity(size),
            labels: SecondaryMap::with_capacity(size),
            blocks: PrimaryMap::new(),
            constants: PrimaryMap::with_capacity(size / 4),
            constant_ids: FxHashMap::with_capacity_and_hasher(size / 4, FxBuildHasher),
            layout: Layout::with_capacity(size),
            uses: Uses::with_capacity(size),
            address_taken: EntitySet::new(),
            debug: FxHashMap::default(),
            origins: FxHashMap::default(),
            successors: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            names: naming::Names::default(),
            revision: 0,
        }
    }

    pub fn name(&self) -> &Symbol {
        &self.signature.name
    }

    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Rises with every edit, so a pass need not say whether it changed anything.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn params(&self) -> impl ExactSizeIterator<Item = Param> + use<> {
        (0..self.signature.params.len()).map(Param::new)
    }

    pub fn param(&self, param: Param) -> &Parameter {
        &self.signature.params[param.index()]
    }

    // Order

    pub fn entry(&self) -> Block {
        self.layout.first_block().expect("a definition has a block")
    }

    /// In text order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.layout.first_block(), |&block| self.layout.next_block(block))
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.layout.next_block(block)
    }

    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.layout.first(block), |&inst| self.layout.next(inst))
    }

    /// In text order.
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts(block))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self[inst].op.is_phi())
    }

    /// The first instruction that others may be put before: past the phis and any exception pad.
    /// A `catchswitch` block has none.
    pub fn first_insertion_point(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| !self[inst].op.is_phi() && !self[inst].op.is_exception_pad())
    }

    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.layout.last(block)
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.layout.last(block).expect("a block ends in a terminator")
    }

    /// The target of each edge, so a block may repeat. For predecessors, see `analysis::Cfg`.
    pub fn successors(&self, block: Block) -> SmallVec<[Block; 2]> {
        self.layout.last(block).map(|last| self[last].op.successors()).unwrap_or_default()
    }

    /// The next instruction of the same block.
    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.layout.next(inst)
    }

    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self.layout.previous(inst)
    }

    pub fn block_of(&self, inst: Inst) -> Block {
        self.layout.home(inst).expect("the instruction has not been deleted")
    }

    /// Whether `inst` is in the function: made, placed and not deleted.
    pub fn contains(&self, inst: Inst) -> bool {
        self.layout.home(inst).is_some()
    }

    pub fn contains_block(&self, block: Block) -> bool {
        self.layout.has_block(block)
    }

    /// Whether `a` comes before `b`, which is in the same block.
    pub fn precedes(&self, a: Inst, b: Inst) -> bool {
        self.layout.rank(a) < self.layout.rank(b)
    }

    /// A number that rises through each block, for sorting its instructions.
    pub(crate) fn rank(&self, inst: Inst) -> i64 {
        self.layout.rank(inst)
    }

    /// One more than the highest instruction id so far.
    pub fn inst_bound(&self) -> usize {
        self.insts.len()
    }

    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    /// Whether a `blockaddress` names it. Such a block must not be deleted, merged or copied.
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.address_taken.contains(block)
    }

    // Values

    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Param(param) => self.param(param).ty,
            Value::Const(id) => self[id].ty,
        }
    }

    /// As the callee sees it.
    pub fn argument_type(&self, argument: &Argument) -> Type {
        if argument.as_metadata { Type::Metadata } else { self.type_of(argument.value) }
    }

    /// The operation that computes `value`, for matching patterns.
    pub fn op_of(&self, value: Value) -> Option<&Op> {
        value.as_inst().map(|inst| &self[inst].op)
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        if let Value::Const(id) = value { Some(&self[id]) } else { None }
    }

    pub fn as_int(&self, value: Value) -> Option<&Int> {
        self.as_constant(value)?.as_int()
    }

    /// An integer constant, or the integer in every lane of a constant vector.
    pub fn as_splat_int(&self, value: Value) -> Option<Int> {
        self.as_constant(value)?.splat()?.as_int().cloned()
    }

    /// Every constant that the function uses, or once used.
    pub fn constants(&self) -> impl Iterator<Item = (Const, &Constant)> {
        self.constants.iter()
    }

    /// The function that a direct call names.
    pub fn callee(&self, call: &Call) -> Option<&Symbol> {
        self.as_constant(call.callee)?.as_global()
    }

    /// The callee's name, without its `@`, and the call, if `inst` is a direct call.
    pub fn direct_call(&self, inst: Inst) -> Option<(&str, &Call)> {
        let call = self[inst].op.as_call()?;
        Some((self.callee(call)?.as_str(), call))
    }

    /// A phi's inputs. Other instructions have none.
    pub fn incoming(&self, phi: Inst) -> &[Incoming] {
        if let Op::Phi(inputs) = &self[phi].op { inputs } else { &[] }
    }

    pub fn incoming_from(&self, phi: Inst, block: Block) -> Option<Value> {
        self.incoming(phi).iter().find(|input| input.block == block).map(|input| input.value)
    }

    /// The user of each use, newest first as in LLVM: last in the text first, and forward references
    /// at the end. One that uses `value` twice comes twice. Uses of constants are not tracked.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> {
        self.uses.users(value.into())
    }

    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.users(value).next().is_some()
    }

    /// The user, if there is exactly one use.
    pub fn only_user(&self, value: impl Into<Value>) -> Option<Inst> {
        let mut users = self.users(value);
        users.next().filter(|_| users.next().is_none())
    }

    // Provenance

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Where `inst` was typed. An instruction that a pass made has no span, but it has origins.
    pub fn span(&self, inst: Inst) -> Option<Span> {
        self.labels[inst].span
    }

    /// Where the block's label was typed.
    pub fn block_span(&self, block: Block) -> Option<Span> {
        self.blocks[block].span
    }

    /// The instructions of the input that a new instruction stands for.
    pub fn origins(&self, inst: Inst) -> &[Inst] {
        self.origins.get(&inst).map_or(&[], |origins| origins)
    }

    /// Where to point at `inst`: its own span, or that of the first instruction that it stands for.
    pub fn place(&self, inst: Inst) -> Option<Span> {
        self.span(inst).or_else(|| self.span(*self.origins(inst).first()?))
    }

    /// The typed instruction whose comments belong to `inst`.
    pub fn comment_span(&self, inst: Inst) -> Option<Span> {
        self.span(*self.namesakes.get(&inst).unwrap_or(&inst))
    }

    /// The debug records that stand just before `inst`.
    pub fn debug_records(&self, inst: Inst) -> &[DebugRecord] {
        self.debug.get(&inst).map_or(&[], |records| records)
    }

    /// What a debug record's `value` has become: itself, its replacement, or nothing.
    pub fn surviving(&self, value: Value) -> Option<Value> {
        let chain = successors(Some(value), |value| self.successors.get(&value.as_inst()?).copied());
        chain
            .take(self.successors.len() + 1)
            .find(|value| value.as_inst().is_none_or(|inst| self.contains(inst)))
    }
}
