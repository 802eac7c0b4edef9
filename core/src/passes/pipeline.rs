//! A list of passes with their knobs set, written as for `opt`: `a<knob=1;other=off>,b`.

use super::{PASSES, Pass};
use crate::suggest::did_you_mean;
use itertools::Itertools;
use std::fmt;
use std::str::FromStr;

const MAX_STEPS: usize = 64;

#[derive(Clone, PartialEq)]
pub struct Pipeline(pub Vec<Step>);

#[derive(Clone)]
pub struct Step {
    pub pass: &'static Pass,
    /// One for each of the pass's knobs.
    values: Vec<String>,
}

impl Step {
    fn with_defaults(pass: &'static Pass) -> Step {
        Step { pass, values: pass.knobs.iter().map(|knob| knob.default_value()).collect() }
    }

    /// Each knob's name and value.
    pub fn knobs(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.pass.knobs.iter().zip(&self.values).map(|(knob, value)| (knob.name, value.as_str()))
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (pass, names) = (self.pass.name, self.pass.knobs.iter().map(|knob| knob.name));
        let (name, value) = setting
            .split_once('=')
            .map_or((setting, None), |(name, value)| (name.trim(), Some(value.trim())));
        let Some(index) = names.clone().position(|known| known == name) else {
            let known = if self.values.is_empty() {
                "it has none".into()
            } else {
                format!("it has {}", names.clone().join(", "))
            };
            return Err(format!("`{pass}` has no knob `{name}` ({known}){}", did_you_mean(name, names)));
        };
        let knob = &self.pass.knobs[index];
        let value = value
            .ok_or_else(|| format!("`{name}` needs a value, as in `{name}={}`", knob.default_value()))?;
        self.values[index] = knob.accept(value)?;
        Ok(())
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Step) -> bool {
        self.pass.name == other.pass.name && self.values == other.values
    }
}

impl FromStr for Step {
    type Err = String;

    fn from_str(text: &str) -> Result<Step, String> {
        let (name, settings) = match text.split_once('<') {
            None => (text.trim(), ""),
            Some((name, rest)) => match rest.trim_end().strip_suffix('>') {
                Some(settings) => (name.trim(), settings),
                None => {
                    return Err(format!(
                        "the `<` in `{}` is never closed; knobs are separated by `;`",
                        text.trim()
                    ));
                }
            },
        };
        let Some(pass) = PASSES.iter().find(|pass| pass.name == name) else {
            let names = PASSES.iter().map(|pass| pass.name);
            let hint = match names.clone().find(|known| name.len() > 3 && known.contains(name)) {
                Some(longer) => format!("; did you mean `{longer}`?"),
                None => did_you_mean(name, names),
            };
            return Err(format!("there is no pass `{name}`{hint}"));
        };
        let mut step = Step::with_defaults(pass);
        settings
            .split(';')
            .map(str::trim)
            .filter(|setting| !setting.is_empty())
            .try_for_each(|setting| step.set(setting))?;
        Ok(step)
    }
}

/// With every knob, defaults too.
impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.pass.name)?;
        if !self.values.is_empty() {
            write!(out, "<{}>", self.knobs().map(|(name, value)| format!("{name}={value}")).join(";"))?;
        }
        Ok(())
    }
}

impl Default for Pipeline {
    fn default() -> Pipeline {
        Pipeline(PASSES.iter().filter(|pass| pass.on_by_default).map(Step::with_defaults).collect())
    }
}

impl FromStr for Pipeline {
    type Err = String;

    fn from_str(text: &str) -> Result<Pipeline, String> {
        let steps = text.split(',').filter(|step| !step.trim().is_empty());
        if steps.clone().nth(MAX_STEPS).is_some() {
            return Err(format!("a pipeline may have at most {MAX_STEPS} passes"));
        }
        steps.map(str::parse).try_collect().map(Pipeline)
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().format(",").fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Pipeline>().map_or_else(|error| error, |pipeline| pipeline.to_string())
    }

    #[test]
    fn unset_knobs_take_their_defaults() {
        assert_eq!(
            read(" xe-store-coalesce< threshold = -2 > , dce"),
            "xe-store-coalesce<threshold=-2;max-block=4>,dce"
        );
        assert_eq!(read(""), "");
    }

    #[test]
    fn slips_get_suggestions() {
        assert!(read("xe-gather-coalese").ends_with("did you mean `xe-gather-coalesce`?"));
        assert!(read("unroll").ends_with("did you mean `loop-unroll`?"));
        assert!(read("loop-unroll<treshold=1>").ends_with("did you mean `threshold`?"));
        assert!(read("widen-switch<rules=upsteam>").ends_with("did you mean `upstream`?"));
        assert!(read("loop-unroll<threshold=1,x=2>").contains("separated by `;`"));
    }
}
