//! LLVM IR as plain data.
//!
//! A [`Module`] is a read-only table of everything outside function bodies. A [`Function`] is the
//! unit of work: it owns its instructions, so the "before" of a pass is a `clone()`. Nothing here
//! knows about text, passes or the page.

mod attribute;
mod constant;
mod cursor;
mod data_layout;
mod debug;
mod function;
mod global;
mod int;
mod layout;
mod members;
mod module;
mod name;
mod op;
mod opcode;
mod sizes;
mod span;
mod types;
mod uses;

pub use attribute::{Attachment, Attachments, Attribute, Attributes};
pub use constant::{ConstExpr, Constant, ConstantKind, ExprOp, InRange};
pub use cursor::Cursor;
pub use data_layout::DataLayout;
pub use debug::{DebugPart, DebugRecord};
pub use function::{Block, Const, Function, Inst, InstData, Param, Position, Value};
pub use global::{Global, GlobalKind, Metadata, Parameter, Signature, Variable};
pub use int::Int;
pub use module::{Bodies, Declarations, Edit, Module};
pub use name::{Name, Symbol};
pub(crate) use name::{escape, is_name_byte};
pub use op::{Access, Argument, Atomicity, Bundle, Call, Case, Clause, Incoming, Op};
pub use opcode::{BinOp, CastOp, Flags, FloatPredicate, IntPredicate, Ordering, RmwOp};
pub use sizes::{NamedStruct, StructLayout};
pub use span::Span;
pub use types::{
    ArrayType, Dialect, FloatKind, FunctionType, Pointee, StructType, TargetType, Type, VectorType,
};

/// How deeply types, constants and metadata may nest. Whatever walks them may recurse.
pub const MAX_NESTING: usize = 256;
