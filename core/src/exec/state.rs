//! What all the threads of a run share.

use super::{Choices, Fault, Memory, Program, Result, Role, Val};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub(super) const BYTES_PER_STEP: u64 = 16;

pub struct State {
    pub program: Rc<Program>,
    pub memory: Memory,
    pub choices: Choices,
    /// What the program has printed.
    pub output: Vec<u8>,
    pub traffic: Traffic,
    /// One for each instruction, and more for one that does a lot.
    pub steps: u64,
    pub limits: Limits,
    /// Set by a call that ends the run.
    pub(super) ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u64,
    /// For memory, and again for output.
    pub bytes: u64,
}

/// How a run without a fault ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Val),
    Exited(i32),
    /// By `abort` or `llvm.trap`.
    Aborted,
    /// A call to the surroundings never came back.
    Stopped,
}

/// What a run moved to and from memory. A gather or a `memcpy` counts as one operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traffic {
    pub loads: u64,
    pub stores: u64,
    pub bytes_loaded: u64,
    pub bytes_stored: u64,
}

impl State {
    pub fn new(program: &Rc<Program>, role: Role, limits: Limits) -> State {
        State {
            program: program.clone(),
            memory: Memory::new(program.clone(), limits),
            choices: Choices::new(role),
            output: Vec::new(),
            traffic: Traffic::default(),
            steps: 0,
            limits,
            ending: None,
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps > self.limits.steps { Err(self.out_of_steps()) } else { Ok(()) }
    }

    /// Pays for going through `count` bytes in one instruction.
    pub fn spend_on_bytes(&mut self, count: u64) -> Result<()> {
        self.spend(count / BYTES_PER_STEP)
    }

    #[cold]
    fn out_of_steps(&self) -> Box<Fault> {
        Fault::limit(format!("runs for more than {} steps", self.limits.steps))
    }

    pub(super) fn print(&mut self, bytes: &[u8]) -> Result<()> {
        if (self.output.len() + bytes.len()) as u64 > self.limits.bytes {
            return Err(Fault::limit(format!("prints more than {} MB", self.limits.bytes >> 20)));
        }
        self.output.extend(bytes);
        self.spend_on_bytes(bytes.len() as u64)
    }
}
