//! What is wrong with, or was assumed about, the user's text.

use crate::ir::Span;
use crate::wording::abridged;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    /// A repair or an assumption. The text was still read.
    Note,
}

/// `P` says where: a [`Span`] inside the engine, and a `Place` in a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic<P = Span> {
    pub severity: Severity,
    /// In plain words, with code between backticks. Long quotes have lost their middle.
    pub message: String,
    pub place: P,
    /// The other places involved, each with a few words: "first defined here".
    pub related: Vec<(P, String)>,
}

impl<P> Diagnostic<P> {
    pub fn error(place: P, message: impl Into<String>) -> Diagnostic<P> {
        Diagnostic {
            severity: Severity::Error,
            message: abridged(message.into()),
            place,
            related: Vec::new(),
        }
    }

    pub fn note(place: P, message: impl Into<String>) -> Diagnostic<P> {
        Diagnostic { severity: Severity::Note, ..Diagnostic::error(place, message) }
    }

    pub fn with(mut self, place: impl Into<Option<P>>, words: impl Into<String>) -> Diagnostic<P> {
        self.related.extend(place.into().map(|place| (place, abridged(words.into()))));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same message with each place converted.
    pub fn map<Q>(self, convert: impl Fn(P) -> Q) -> Diagnostic<Q> {
        let related = self.related.into_iter().map(|(place, words)| (convert(place), words)).collect();
        Diagnostic { severity: self.severity, message: self.message, place: convert(self.place), related }
    }
}
