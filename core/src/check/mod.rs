//! Checks a rewrite by running the function before and after it on the same inputs.

mod kernel;
pub mod launch;
mod results;

pub use crate::exec::{Overrun, Traffic};
pub use results::{Binding, Comparison, Cost, Counterexample, Culprit, Options, Run, Verdict};
