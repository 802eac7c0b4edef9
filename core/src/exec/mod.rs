//! The interpreter. It follows LLVM's rules for poison, undefined behaviour and memory.
//!
//! A [`Program`] prepares each function once. A [`State`] holds the memory of one run, in which any
//! number of [`Thread`]s take turns. A [`World`] stands for everything outside the module.

mod addresses;
mod builtins;
mod choices;
mod code;
mod constant;
mod fault;
mod gep;
mod machine;
mod main_program;
mod memory;
mod object;
mod operators;
mod prepare;
mod program;
mod promises;
mod shape;
mod state;
mod step;
mod thread;
mod value;
pub mod work_group;
mod world;

pub use addresses::{Addresses, exactly_aligned};
pub use choices::{Choices, Role};
pub use fault::{Fault, FaultKind, Overrun, Result};
use machine::Machine;
pub use main_program::{Finished, call_main, run_main};
pub use memory::{Memory, Place};
pub use object::{Cell, Contents, Life, Object, ObjectId, ObjectKind, Region};
pub use program::{Probes, Program};
pub use promises::Promises;
pub use shape::{Part, Shape};
pub use state::{Ending, Limits, State, Traffic};
pub use thread::{Pause, Thread, call};
pub use value::{Flaw, Lane, Marks, Val};
pub use world::{OutsideCall, Purpose, Reply, Request, Site, Touch, World};
