//! LLVM's textual form: reading it into the IR and printing it back.

pub mod float;
pub mod print;
