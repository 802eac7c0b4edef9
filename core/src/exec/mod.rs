//! The interpreter.

mod fault;
mod state;

pub use fault::{Fault, FaultKind, Overrun, Result};
pub use state::Traffic;
