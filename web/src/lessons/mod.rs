//! The examples that the page can open.

use oword::link::{Link, Setup};

/// Each lesson's name and title.
pub fn list() -> Vec<(&'static str, &'static str)> {
    vec![("01-seven-loads", "Seven loads become two")]
}

/// The setup need only name the passes that the lesson uses; the page lists the others, switched off.
/// With no pass named, it takes the default pipeline.
pub fn open(name: &str) -> Option<Link> {
    let text = include_str!("../../../www/lessons/01-seven-loads/input.ll").to_owned();
    (name == list()[0].0)
        .then(|| Link { text, setup: Setup { lesson: Some(name.to_owned()), ..Setup::default() } })
}

/// A line on a word of IR under the mouse.
pub fn explain(_word: &str) -> Option<String> {
    None
}
