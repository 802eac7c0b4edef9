//! Reading: valid IR comes through unchanged, mistakes are explained, and pastes are repaired.

mod limits;
mod mistakes;
mod pasted;
mod round_trip;
mod spacing;

use oword::diagnostic::Diagnostic;
use oword::report::{Place, Request, Session};

/// What the command makes of a text when it runs no pass.
struct Reading {
    output: String,
    errors: Vec<Diagnostic<Place>>,
    notes: Vec<Diagnostic<Place>>,
}

fn read_with(text: &str, request: Request) -> Reading {
    let (mut session, request) = (Session::new(text), Request { passes: Some(String::new()), ..request });
    let (errors, notes) = session.diagnostics(&request).unwrap().into_iter().partition(Diagnostic::is_error);
    Reading { output: session.output(&request).unwrap(), errors, notes }
}

fn read_text(text: &str) -> Reading {
    read_with(text, Request::default())
}

/// The cases of a file in `corpus/snippets`, which blank lines separate, without its opening comment.
fn snippets(file: &str) -> Vec<String> {
    let text = oword_tests::read(oword_tests::fixture(&format!("corpus/snippets/{file}")));
    text.split("\n\n").skip(1).map(|case| format!("{}\n", case.trim_end())).collect()
}

/// The rows of a table, without its header.
fn rows(path: impl AsRef<std::path::Path>) -> Vec<Vec<String>> {
    oword_tests::read(path).lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect()
}
