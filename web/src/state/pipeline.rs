//! Changes to a list of passes, and how the engine is told of it.

use oword::link::{Pass, spec};
use oword::report::PassInfo;

/// A row for `info` with every knob at its default.
pub fn row(info: &PassInfo, on: bool) -> Pass {
    let knobs = info.knobs.iter().map(|knob| (knob.name.clone(), knob.default.clone())).collect();
    Pass { name: info.name.clone(), on, knobs }
}

pub fn default(table: &[PassInfo]) -> Vec<Pass> {
    table.iter().map(|info| row(info, info.on_by_default)).collect()
}

/// Gives each row the knobs that it does not mention, which a link from before they existed lacks.
pub fn fill_knobs(passes: &mut [Pass], table: &[PassInfo]) {
    for pass in passes {
        for knob in table.iter().filter(|info| info.name == pass.name).flat_map(|info| &info.knobs) {
            pass.knobs.entry(knob.name.clone()).or_insert_with(|| knob.default.clone());
        }
    }
}

/// Where a new row for the pass `name` belongs: before the first row that follows it in the table.
pub fn natural_place(passes: &[Pass], name: &str, table: &[PassInfo]) -> usize {
    let rank = |name: &str| table.iter().position(|info| info.name == name);
    passes.iter().position(|pass| rank(&pass.name) > rank(name)).unwrap_or(passes.len())
}

/// The engine counts only the passes that are on. This gives its index for a row that is.
pub fn stage_of(passes: &[Pass], row: usize) -> Option<usize> {
    passes.get(row)?.on.then(|| passes[..row].iter().filter(|pass| pass.on).count())
}

/// What `passes` has that `other` has not, in a few words.
pub fn difference(passes: &[Pass], other: &[Pass]) -> String {
    let on = |passes: &[Pass], name: &str| passes.iter().find(|pass| pass.on && pass.name == name).cloned();
    let mut parts = Vec::new();
    for pass in passes.iter().filter(|pass| pass.on) {
        match on(other, &pass.name) {
            None => parts.push(format!("{} on", pass.name)),
            Some(twin) => {
                let differing =
                    pass.knobs.iter().filter(|(name, value)| twin.knobs.get(*name) != Some(value));
                parts.extend(differing.map(|(name, value)| format!("{name}={value}")));
            }
        }
    }
    let missing = other.iter().filter(|pass| pass.on && on(passes, &pass.name).is_none());
    parts.extend(missing.map(|pass| format!("{} off", pass.name)));
    match parts.is_empty() {
        true if spec(passes) == spec(other) => "the same settings".to_owned(),
        true => spec(passes),
        false => parts.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_rows_spell_the_default_pipeline() {
        let spec = spec(&default(&oword::report::passes()));
        assert!(spec.parse::<oword::passes::Pipeline>() == Ok(Default::default()), "{spec}");
    }

    #[test]
    fn a_difference_names_knobs_and_switches() {
        let before = default(&oword::report::passes());
        let mut after = before.clone();
        after[0].on = true;
        after[1].knobs.insert("rules".into(), "upstream".into());
        assert_eq!(difference(&after, &before), "mem2reg on, rules=upstream");
        assert_eq!(difference(&before, &after), "rules=safe, mem2reg off");
        assert_eq!(difference(&before, &before), "the same settings");
    }
}
