//! What a check or a run reports: plain data, in words that are ready to show.

use crate::exec::{Overrun, Traffic};
use crate::ir::Inst;
use crate::wording::counted;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The size of the work-group in which a kernel runs. Without it, several sizes are tried.
    pub group_size: Option<[u32; 3]>,
    /// Whether "after" is a copy of "before" that a pass has edited, so that an id means the same
    /// instruction on both sides. It is false for two modules that were read separately.
    pub shares_ids: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub verdict: Verdict,
    /// The changed instructions of "after" that no input reached, if the verdict is `Agreed`.
    pub unreached: Vec<Inst>,
    /// If the verdict is `Agreed` although a kernel had a data race or a divergent barrier on other inputs:
    /// "3 more did not count: ...".
    pub caveat: Option<String>,
    pub cost: Option<Cost>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// The function is the same on both sides, so nothing was run.
    Unchanged,
    /// "After" did what "before" did on this many different inputs. It is evidence, not a proof.
    Agreed {
        inputs: u32,
    },
    Differs(Box<Counterexample>),
    CouldNotTell {
        reason: String,
    },
}

/// The memory traffic of both sides on one input: the counterexample, if there is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// The input, as in "%p = &A, %n = 4".
    pub input: String,
    pub before: Traffic,
    pub after: Traffic,
}

/// An input on which "before" is defined and "after" does something else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Counterexample {
    /// `%n` is `3`, and `%p` is `&A`.
    pub arguments: Vec<Binding>,
    /// `A` is `[1.0, 2.0, 3.0] (12 bytes, align 4)`.
    pub memory: Vec<Binding>,
    /// What else the input fixes, a sentence each: "@next returns 7".
    pub surroundings: Vec<String>,
    /// Finishes the sentence "Before ...": "returns 6.0".
    pub before: String,
    /// Finishes the sentence "After ...": "reads 16 bytes at offset 0 of an object of 12 bytes".
    pub after: String,
    /// The arguments on which [`run_both`](super::run_both) shows the difference too. Absent if that takes
    /// more than arguments can say, such as what a callee does.
    pub replay: Option<Vec<String>>,
    /// In "after".
    pub culprit: Option<Culprit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    pub value: String,
}

/// The instruction at fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Culprit {
    /// Without its `@`. It may be a callee of the function that was run.
    pub function: String,
    pub inst: Inst,
    pub text: String,
    /// Present if the instruction left the bounds of an object.
    pub overrun: Option<Overrun>,
}

/// One run of one function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// One for each parameter, with the values that were chosen for those left empty.
    pub arguments: Vec<Binding>,
    pub memory: Vec<Binding>,
    pub surroundings: Vec<String>,
    /// Finishes the sentence "It ...": "returns 6.0", "divides by zero".
    pub outcome: String,
    /// Present if the run ended in a fault.
    pub culprit: Option<Culprit>,
    /// The buffers and globals that the run wrote, as it left them.
    pub written: Vec<Binding>,
    /// What it printed.
    pub output: String,
    pub steps: u64,
    pub traffic: Traffic,
}

/// A function before and after passes, on one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Runs {
    pub before: Run,
    pub after: Run,
}

impl From<Verdict> for Comparison {
    fn from(verdict: Verdict) -> Comparison {
        Comparison { verdict, unreached: Vec::new(), caveat: None, cost: None }
    }
}

impl Comparison {
    pub fn differs(&self) -> bool {
        matches!(self.verdict, Verdict::Differs(_))
    }

    /// Whether it is `Agreed` or `Unchanged`.
    pub fn agrees(&self) -> bool {
        matches!(self.verdict, Verdict::Agreed { .. } | Verdict::Unchanged)
    }
}

/// One line.
impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.verdict {
            Verdict::Unchanged => write!(out, "agreed (unchanged)"),
            Verdict::Agreed { inputs } => {
                write!(out, "agreed on {}", counted(inputs, "input"))?;
                if !self.unreached.is_empty() {
                    write!(out, " ({} not reached)", counted(self.unreached.len(), "changed instruction"))?;
                }
                self.caveat.iter().try_for_each(|caveat| write!(out, ", but {caveat}"))
            }
            Verdict::Differs(example) => write!(out, "differs{example}"),
            Verdict::CouldNotTell { reason } => write!(out, "could not tell: {reason}"),
        }
    }
}

/// What follows the word "differs".
impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let bindings = self.arguments.iter().chain(&self.memory).map(Binding::to_string);
        let input = bindings.chain(self.surroundings.iter().cloned()).join(", ");
        if !input.is_empty() {
            write!(out, " on {input}")?;
        }
        write!(out, ": before {}; after {}", self.before, self.after)?;
        self.culprit
            .iter()
            .try_for_each(|culprit| write!(out, ", at `{}` in @{}", culprit.text, culprit.function))
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} = {}", self.name, self.value)
    }
}
