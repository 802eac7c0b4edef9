//! LLVM's textual form: reading it into the IR and printing it back.

mod dialect;
mod float;
mod grammar;
mod lines;
mod nesting;
mod outline;
pub mod print;
mod read;
mod references;
pub(crate) mod repair;
mod scan;
mod syntax_error;

pub(crate) use dialect::dialect;
pub(crate) use outline::{Kind, defines, is_closed, outline, outline_from, starts_line};
pub(crate) use read::{Item, Shorthands, module_without_bodies, read_body, read_header, read_items};
pub(crate) use references::{as_printed, block_addresses, references};
pub(crate) use scan::comments;
