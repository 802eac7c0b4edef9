//! LLVM's textual form: reading it into the IR and printing it back.

mod float;
mod grammar;
mod outline;
pub mod print;
mod read;
mod scan;
mod syntax_error;

pub(crate) use outline::{Kind, is_closed, outline};
pub(crate) use read::{Item, read_body, read_header, read_items};
pub(crate) use scan::{block_addresses, dialect, references};
