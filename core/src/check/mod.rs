//! Checks a rewrite by running the function before and after it on the same inputs.
//!
//! `compare` drives it. An `inventor` makes up each `input` while "before" runs. Both sides then
//! replay it in the same `surroundings`, which record a `trace`, and `refinement` compares the traces.

mod alias_promises;
mod bench;
mod callees;
mod chances;
mod changes;
mod compare;
mod contract;
mod counterexample;
mod dice;
mod drafts;
mod exposure;
mod input;
mod inventor;
mod kernel;
mod launch;
mod refinement;
mod rehearsal;
mod results;
mod solo;
mod surroundings;
mod tally;
mod trace;
mod typed;
mod whole_module;
mod words;

pub use crate::exec::{Overrun, Traffic};
pub use compare::compare;
pub(crate) use compare::compare_after;
pub(crate) use rehearsal::Rehearsal;
pub use results::{Binding, Comparison, Cost, Counterexample, Culprit, Options, Run, Runs, Verdict};
pub use solo::{Sample, run, run_both, sample};
