//! How the function under test is started: an ordinary one is called, and a kernel is launched.

use super::Options;
use super::kernel::KernelLaunch;
use crate::exec::{self, Ending, Result, State, Val, World};
use crate::ir::{Function, Module, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

pub trait Launch {
    /// Runs the function once. `variant` numbers the input, and may choose among ways to start it.
    fn run(
        &self,
        side: Side,
        variant: u32,
        state: &mut State,
        world: &mut dyn World,
        args: &[Val],
    ) -> Result<Ending>;

    /// What `variant` chose, in a sentence: "the work-group is 4 × 1 × 1".
    fn describe(&self, _variant: u32) -> Option<String> {
        None
    }

    fn is_work_group(&self) -> bool {
        false
    }

    /// Whether the input has a value for each parameter of the function.
    fn takes_arguments(&self) -> bool {
        true
    }

    /// The functions whose calls `run` answers itself, even if the module defines them.
    fn intercepted(&self) -> Vec<Symbol> {
        Vec::new()
    }
}

/// `sides` holds "before" and "after". To run one function alone, give it twice.
pub fn choose(sides: [(&Module, &Function); 2], options: &Options) -> Box<dyn Launch> {
    match KernelLaunch::of(sides, options) {
        Some(launch) => Box::new(launch),
        None => Box::new(Call(sides[0].1.name().clone())),
    }
}

/// Starts the module's `@main`, which may call the function.
pub struct WholeProgram;

impl Launch for WholeProgram {
    fn run(&self, _: Side, _: u32, state: &mut State, world: &mut dyn World, _: &[Val]) -> Result<Ending> {
        exec::call_main(state, world)
    }

    fn describe(&self, _: u32) -> Option<String> {
        Some("a run of @main".into())
    }

    fn takes_arguments(&self) -> bool {
        false
    }
}

struct Call(Symbol);

impl Launch for Call {
    fn run(&self, _: Side, _: u32, state: &mut State, world: &mut dyn World, args: &[Val]) -> Result<Ending> {
        exec::call(state, world, &self.0, args)
    }
}
