//! Why a run cannot go on.

use crate::ir::{Function, Inst};
use crate::text::print;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

pub type Result<T> = std::result::Result<T, Box<Fault>>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// Finishes the sentence "The program ...": "divides by zero".
    pub cause: String,
    /// The instruction at fault, unless the run never started.
    pub site: Option<(Arc<Function>, Inst)>,
    pub overrun: Option<Overrun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The program has undefined behaviour.
    Undefined,
    /// The program may be fine, but the interpreter cannot run it.
    Unsupported,
    /// It needs too many steps, calls or bytes.
    Limit,
}

/// An access that leaves its object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overrun {
    pub object_size: u32,
    /// Where the access starts, in bytes from the start of the object.
    pub offset: i32,
    pub size: u32,
}

impl Fault {
    #[cold]
    pub(super) fn of_kind(kind: FaultKind, cause: String) -> Box<Fault> {
        Box::new(Fault { kind, cause, site: None, overrun: None })
    }

    pub fn undefined(cause: impl Into<String>) -> Box<Fault> {
        Fault::of_kind(FaultKind::Undefined, cause.into())
    }

    /// `what` is a noun: "inline assembly".
    pub fn unsupported(what: impl fmt::Display) -> Box<Fault> {
        Fault::of_kind(FaultKind::Unsupported, format!("uses {what}, which the interpreter cannot run"))
    }

    pub fn limit(cause: impl Into<String>) -> Box<Fault> {
        Fault::of_kind(FaultKind::Limit, cause.into())
    }
}

/// The cause and the instruction, to follow a subject such as "the program".
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.cause)?;
        let Some((f, inst)) = &self.site else { return Ok(()) };
        write!(out, ", at `{}` in {}", print::instruction(f, *inst), f.name())
    }
}
