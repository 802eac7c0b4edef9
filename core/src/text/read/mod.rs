//! From the grammar's pairs to the IR.
//!
//! The reader checks what it must know in order to build the IR at all: names, numbering, that a
//! literal fits its type, and that each block ends. All other rules are the verifier's.

mod attributes;
mod body;
mod constant;
mod instruction;
mod items;
mod literal;
mod scope;
mod types;

pub use body::read_body;
pub use items::{Item, read_header, read_items};

type Read<T> = Result<T, crate::diagnostic::Diagnostic>;
