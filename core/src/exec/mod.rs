//! The interpreter. It follows LLVM's rules for poison, undefined behaviour and memory.
//!
//! A [`Program`] prepares each function once. A [`State`] holds the memory of one run, in which any
//! number of threads take turns. A [`World`] stands for everything outside the module.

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

pub use choices::Role;
pub use fault::{Fault, FaultKind, Overrun, Result};
pub use main_program::{Finished, run_main};
pub use memory::{Memory, Place};
pub use object::{Cell, ObjectId, ObjectKind};
pub use program::{Probes, Program};
pub use shape::Shape;
pub use state::{Ending, Limits, State, Traffic};
pub use value::{Lane, Val};
pub use world::{OutsideCall, Reply, Site, Touch, World};

pub(crate) use addresses::Addresses;
pub(crate) use main_program::call_main;
pub(crate) use object::{Contents, Life, Region};
pub(crate) use promises::Promises;
pub(crate) use thread::call;
pub(crate) use value::{Flaw, Marks};
pub(crate) use world::{Purpose, Request};

use choices::Choices;
use machine::Machine;
use object::Object;
use thread::{Pause, Thread};
