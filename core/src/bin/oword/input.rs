//! Gets the text from a file or a link, and shows what is wrong with it.

use crate::Failure;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use oword::diagnostic::Diagnostic;
use oword::link::{self, Link};
use oword::passes::Pipeline;
use oword::report::{MAX_TEXT, Place, Request, Session, decode};
use std::io::{IsTerminal, Read};
use std::path::Path;

/// More than this many would scroll the first, which matters most, out of sight.
const MOST_DIAGNOSTICS: usize = 10;

pub struct Input {
    pub name: String,
    pub session: Session,
    pub request: Request,
}

impl Input {
    pub fn from_file(path: Option<&Path>, request: Request) -> Result<Input, Failure> {
        // A mistyped pass should not wait for standard input to end.
        request.passes.as_deref().map(str::parse::<Pipeline>).transpose().map_err(Failure::Usage)?;
        let (name, text) = read_text(path)?;
        Ok(Input { name, session: Session::new(text), request })
    }

    /// What is given on the command line overrides the link.
    pub fn from_link(url: &str, request: Request) -> Result<Input, Failure> {
        // An argument can hold only so much.
        let url = if url == "-" { read_text(None)?.1 } else { url.into() };
        if url.contains(link::LESSON) {
            let advice = "open it in the page, and copy the link under Share";
            return Err(Failure::Input(format!("error: this link only names a lesson; {advice}")));
        }
        let Link { text, setup } =
            Link::decode(&url).map_err(|error| Failure::Input(format!("error: {error}")))?;
        let passes = request.passes.or_else(|| Some(link::spec(&setup.passes)));
        let request = Request {
            passes,
            dump: request.dump.or(setup.dump),
            group_size: request.group_size.or(setup.group_size),
            ..request
        };
        Ok(Input { name: "<link>".into(), session: Session::new(text), request })
    }

    /// Prints the notes on the text, or fails with its errors.
    pub fn validate(&mut self) -> Result<(), Failure> {
        let diagnostics = self.session.diagnostics(&self.request).map_err(Failure::Usage)?;
        let (errors, notes): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(Diagnostic::is_error);
        let shown = notes
            .iter()
            .take(MOST_DIAGNOSTICS)
            .map(|note| format!("{}: note: {}", self.at(note.place), note.message));
        shown.chain(and_more(notes.len(), "notes")).for_each(|line| eprintln!("{line}"));
        let shown = errors.iter().take(MOST_DIAGNOSTICS).map(|error| self.render(error));
        let message = shown.chain(and_more(errors.len(), "errors")).join("\n");
        if errors.is_empty() { Ok(()) } else { Err(Failure::Input(message)) }
    }

    /// The engine falls back on its own choice, which suits a text that is being edited but not a command.
    pub fn require_dump(&mut self, number: usize) -> Result<(), Failure> {
        let count = self.session.report(&self.request).map_err(Failure::Usage)?.dumps.len().max(1);
        let missing = || Failure::Usage(format!("there is no dump {number}; the last is number {count}"));
        (number <= count).then_some(()).ok_or_else(missing)
    }

    /// `FILE:LINE:COLUMN`
    pub fn at(&self, place: Place) -> String {
        format!("{}:{}:{}", self.name, place.line, place.column)
    }

    pub fn render(&self, error: &Diagnostic<Place>) -> String {
        let text = self.session.text();
        let bytes = |place: Place| {
            let [from, to] =
                [place.from, place.to].map(|units| str_indices::utf16::to_byte_idx(text, units as usize));
            from..to
        };
        // The renderer indexes every line that it is given, so give it only those around the error.
        let places = error.related.iter().map(|(place, _)| *place).chain([error.place]);
        let first = places.clone().min_by_key(|place| place.from).unwrap_or(error.place);
        let last = places.max_by_key(|place| place.to).unwrap_or(error.place);
        let start = text[..bytes(first).start].rfind('\n').map_or(0, |at| at + 1);
        let end = bytes(last).end;
        let end = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
        let mark = |kind: AnnotationKind, place| {
            let span = bytes(place);
            kind.span(span.start - start..span.end - start)
        };
        let related =
            error.related.iter().map(|(place, words)| mark(AnnotationKind::Context, *place).label(words));
        let snippet = Snippet::source(&text[start..end])
            .line_start(1 + text[..start].matches('\n').count())
            .annotation(mark(AnnotationKind::Primary, error.place))
            .annotations(related);
        let renderer = if std::io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
        let excerpt = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
        format!("{}: error: {}\n{excerpt}", self.at(error.place), error.message)
    }
}

/// The name and the text of a file, or of standard input.
fn read_text(path: Option<&Path>) -> Result<(String, String), Failure> {
    let path = path.filter(|path| path.as_os_str() != "-");
    let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
    let bytes =
        read_bytes(path).map_err(|error| Failure::Input(format!("error: cannot read {name}: {error}")))?;
    let text = decode(bytes).map_err(|cause| Failure::Input(format!("{name}:1:1: error: {cause}")))?;
    Ok((name, text))
}

/// Stops just past the limit, so that an endless stream is refused too.
fn read_bytes(path: Option<&Path>) -> std::io::Result<Vec<u8>> {
    let (most, mut bytes) = (MAX_TEXT as u64 + 1, Vec::new());
    match path.map(std::fs::File::open).transpose()? {
        Some(file) => {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)?
        }
        None => std::io::stdin().take(most).read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}

fn and_more(count: usize, what: &str) -> Option<String> {
    (count > MOST_DIAGNOSTICS).then(|| format!("and {} more {what}", count - MOST_DIAGNOSTICS))
}
