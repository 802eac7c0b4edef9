//! From a request to a report: the one entry point of the page, the command and the JavaScript API.

mod checking;
mod diff;
mod excerpt;
pub mod flow;
mod history;
mod places;
mod sample;
mod session;
mod source;
mod text_diff;
mod types;
mod view;

pub use checking::{FunctionCheck, check_modules};
pub use session::Session;
pub use source::{MAX_TEXT, decode};
pub use types::*;

use crate::passes::{Knob, PASSES, Pass, Values};

/// Every pass with its knobs, in the default order.
pub fn passes() -> Vec<PassInfo> {
    let describe_knob = |knob: &Knob| {
        let (choices, range) = match &knob.values {
            Values::Choice(choices) => (choices.iter().map(|&choice| choice.into()).collect(), None),
            Values::Number { usual, .. } => (Vec::new(), Some((*usual.start() as i32, *usual.end() as i32))),
        };
        KnobInfo {
            name: knob.name.into(),
            help: knob.help.into(),
            default: knob.default_value(),
            choices,
            range,
        }
    };
    let describe = |pass: &Pass| PassInfo {
        name: pass.name.into(),
        help: pass.help.into(),
        on_by_default: pass.on_by_default,
        knobs: pass.knobs.iter().map(describe_knob).collect(),
    };
    PASSES.iter().map(describe).collect()
}
