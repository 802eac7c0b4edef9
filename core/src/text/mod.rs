//! LLVM's textual form: reading it into the IR and printing it back.

mod float;
mod grammar;
mod lines;
mod outline;
pub mod print;
mod read;
pub(crate) mod repair;
mod scan;
mod syntax_error;

pub(crate) use outline::{Kind, defines, is_closed, outline, outline_from, starts_line};
pub(crate) use read::{Item, Shorthands, module_without_bodies, read_body, read_header, read_items};
pub(crate) use scan::{as_printed, block_addresses, comments, dialect, references};
