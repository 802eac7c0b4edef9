//! The settings that a pass offers.

use crate::suggest::did_you_mean;
use std::ops::RangeInclusive;

pub struct Knob {
    pub name: &'static str,
    pub help: &'static str,
    pub values: Values,
}

pub enum Values {
    /// `usual` is the part of `allowed` that a slider should span.
    Number { default: i64, allowed: RangeInclusive<i64>, usual: RangeInclusive<i64> },
    /// The default comes first.
    Choice(&'static [&'static str]),
}

impl Knob {
    pub(super) const fn number(
        name: &'static str,
        default: i64,
        allowed: RangeInclusive<i64>,
        usual: RangeInclusive<i64>,
        help: &'static str,
    ) -> Knob {
        Knob { name, help, values: Values::Number { default, allowed, usual } }
    }

    pub(super) const fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Knob {
        Knob { name, help, values: Values::Choice(choices) }
    }

    pub(super) const fn switch(name: &'static str, help: &'static str) -> Knob {
        Knob::choice(name, &["on", "off"], help)
    }

    pub fn default_value(&self) -> String {
        match self.values {
            Values::Number { default, .. } => default.to_string(),
            Values::Choice(choices) => choices[0].into(),
        }
    }

    /// `text` in its plain spelling, or why this knob cannot take it.
    pub(super) fn accept(&self, text: &str) -> Result<String, String> {
        let name = self.name;
        match &self.values {
            Values::Number { allowed, .. } => match text.parse() {
                Ok(number) if allowed.contains(&number) => Ok(format!("{number}")),
                _ => Err(format!(
                    "`{name}` takes a whole number from {} to {}, not `{text}`",
                    allowed.start(),
                    allowed.end()
                )),
            },
            Values::Choice(choices) if choices.contains(&text) => Ok(text.into()),
            Values::Choice(choices) => {
                let hint = did_you_mean(text, choices.iter().copied());
                Err(format!("`{name}` is one of {}, not `{text}`{hint}", choices.join(", ")))
            }
        }
    }
}
