//! A broken rule, and the token to point at.
//!
//! The IR keeps one span for a whole instruction. Only when something is wrong is that span searched
//! for the token concerned.

use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Function, Inst, Span, Type, Value};
use crate::text::print;

pub type Check<T = ()> = Result<T, Fault>;

pub struct Fault {
    pub blame: Blame,
    pub message: String,
}

pub enum Blame {
    Opcode,
    /// By its position in `Op::operands`.
    Operand(usize),
    /// The last place where this is spelled.
    Word(String),
    Label(Block),
}

/// Returns a [`Fault`] with a formatted message.
macro_rules! refuse {
    ($blame:expr, $($message:tt)+) => {
        return Err($crate::verify::fault::Fault { blame: $blame, message: format!($($message)+) })
    };
}

/// Refuses unless the condition holds. Nothing else is evaluated if it does.
macro_rules! require {
    ($condition:expr, $($refusal:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            refuse!($($refusal)+)
        }
    }};
}

pub fn word(word: impl ToString) -> Blame {
    Blame::Word(word.to_string())
}

impl Fault {
    #[cold]
    pub fn at(self, f: &Function, inst: Inst) -> Diagnostic {
        let last = |word: &str| spellings(f, inst, word).last();
        let (place, culprit) = match self.blame {
            Blame::Opcode => (spellings(f, inst, f[inst].op.opcode()).next(), None),
            Blame::Operand(index) => {
                (operand_place(f, inst, index), f[inst].op.operands().get(index).copied())
            }
            Blame::Word(word) => (last(&word), None),
            Blame::Label(block) => (last(&f.block_name(block).to_string()), None),
        };
        let error = error(f, inst, place, self.message);
        match culprit.and_then(Value::as_inst).filter(|&source| f[source].ty != Type::Void) {
            Some(source) => {
                let words = format!("`{}` gets the type `{}` here", f.name_of(source), f[source].ty);
                error.with(definition_place(f, source), words)
            }
            None => error,
        }
    }
}

/// An error at `token`, or else at all of `inst`. What a pass made is in no text, so it is quoted.
pub fn error(f: &Function, inst: Inst, token: Option<Span>, mut message: String) -> Diagnostic {
    if f.span(inst).is_none() {
        message += &format!(" (in `{}`)", print::instruction(f, inst));
    }
    Diagnostic::error(token.or(f.place(inst)).unwrap_or_default(), message)
}

/// Each place where `word` stands as a whole token in `inst`.
pub fn spellings(f: &Function, inst: Inst, word: &str) -> impl Iterator<Item = Span> {
    let span = f.span(inst).unwrap_or_default();
    let text = f.source().get(span.range()).unwrap_or_default();
    let joins = |c: char| c.is_alphanumeric() || "%@!#-$._".contains(c);
    text.match_indices(word)
        .map(|(start, word)| (start, start + word.len()))
        .filter(move |&(start, end)| !text[..start].ends_with(joins) && !text[end..].starts_with(joins))
        .map(move |(start, end)| Span::new(start, end).shifted(span.start))
}

pub fn operand_place(f: &Function, inst: Inst, index: usize) -> Option<Span> {
    let operands = f[inst].op.operands();
    let spelling = print::operand(f, *operands.get(index)?);
    let earlier = operands[..index].iter().filter(|&&other| print::operand(f, other) == spelling).count();
    let opcode = spellings(f, inst, f[inst].op.opcode()).next()?;
    // The 4 of `<4 x i32>` is no operand.
    let is_length = |place: &Span| f.source()[place.end as usize..].starts_with(" x ");
    spellings(f, inst, &spelling).filter(|place| place.start > opcode.start && !is_length(place)).nth(earlier)
}

/// The name that `inst` defines, or all of it if it has none in the text.
pub fn definition_place(f: &Function, inst: Inst) -> Option<Span> {
    spellings(f, inst, &f.name_of(inst).to_string()).next().or(f.place(inst))
}
