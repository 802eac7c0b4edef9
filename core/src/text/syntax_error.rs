//! Says in plain words where and why the grammar failed.

use super::grammar::{Rule, first_word};
use super::scan::is_name_byte;
use crate::diagnostic::Diagnostic;
use crate::ir::{BinOp, CastOp, Span};
use crate::suggest::did_you_mean;
use pest::error::{Error, ErrorVariant, InputLocation};
use strum::VariantNames;

const OTHER_OPCODES: &str = "load store call tail getelementptr br alloca ret icmp fcmp phi select insertelement \
    extractelement shufflevector extractvalue insertvalue invoke landingpad unreachable switch fneg freeze resume \
    atomicrmw cmpxchg fence va_arg indirectbr callbr catchpad cleanuppad catchswitch catchret cleanupret";
const TYPE_WORDS: [&str; 8] = ["void", "ptr", "half", "bfloat", "float", "double", "label", "token"];

/// What each expected rule is called, the most telling first.
const EXPECTATIONS: &[(Rule, &str)] = &[
    (Rule::COMMA, "a comma"),
    (Rule::EQUALS, "`=`"),
    (Rule::CLOSE, "`)`"),
    (Rule::CLOSE_SQUARE, "`]`"),
    (Rule::CLOSE_BRACE, "`}`"),
    (Rule::CLOSE_ANGLE, "`>`"),
    (Rule::OPEN, "`(`"),
    (Rule::OPEN_SQUARE, "`[`"),
    (Rule::OPEN_BRACE, "`{`"),
    (Rule::TO, "`to`"),
    (Rule::TIMES, "`x`, as in `<4 x i32>`"),
    (Rule::UNWIND, "`unwind`"),
    (Rule::LABEL, "a branch target, written `label %name`"),
    (Rule::VALUE, "a value"),
    (Rule::predicate, "a predicate, such as `eq`"),
    (Rule::ty, "a type"),
    (Rule::ordering, "an ordering, such as `seq_cst`"),
    (Rule::global, "a name that starts with `@`"),
    (Rule::local, "a name that starts with `%`"),
    (Rule::integer, "a whole number"),
    (Rule::string, "a string in double quotes"),
    (Rule::attachment, "`align` or metadata"),
    (Rule::tuple, "metadata"),
];

pub fn explain(error: &Error<Rule>, text: &str) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let at = text.len() - text[at..].trim_start().len();
    let (token, before) = (token_at(text, at), text[..at].trim_end());
    let here = Span::new(at, at + token.len());
    let previous = before.rsplit([' ', '\n', '(', ',']).next().unwrap_or_default();
    let just_before = Span::new(before.len() - previous.len(), before.len());
    let expects = |rule| expected.contains(&rule);
    let starts_line = text[before.len()..at].contains('\n') || token.is_empty();

    if expects(Rule::ITEM) {
        let hint = did_you_mean(token, ["define", "declare", "attributes", "target"]);
        return Diagnostic::error(here, format!("`{token}` cannot stand outside a function{hint}"));
    }
    if expects(Rule::OPCODE) && (starts_line || before.ends_with(['=', '{', ':'])) {
        return Diagnostic::error(here, not_an_opcode(token));
    }
    // A word where a type belongs may have been taken for an attribute.
    for (word, span) in [(token, here), (previous, just_before)] {
        if expects(Rule::ty)
            && let Some(fix) = type_meant_by(word)
        {
            return Diagnostic::error(span, format!("`{word}` is not a type in LLVM IR{fix}"));
        }
    }
    let wanted = EXPECTATIONS.iter().find(|(rule, _)| expects(*rule)).map(|(_, words)| words);
    let is_type = TYPE_WORDS.contains(&token)
        || token.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
    match wanted {
        _ if expects(Rule::OPCODE) => {
            Diagnostic::error(here, format!("the instruction was complete before `{token}`"))
        }
        Some(wanted) if starts_line => {
            Diagnostic::error(just_before, format!("expected {wanted} after this"))
        }
        Some(_) if expects(Rule::VALUE) && is_type && before.ends_with(',') => Diagnostic::error(
            here,
            format!("both operands have one type, which is written once: remove this `{token}`"),
        ),
        Some(wanted) => Diagnostic::error(here, format!("expected {wanted}, but found `{token}`")),
        None => Diagnostic::error(here, format!("`{token}` makes no sense here")),
    }
}

/// A name with its sigil, a word, or a single character.
fn token_at(text: &str, at: usize) -> &str {
    let rest = &text[at..];
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let is_word = rest.bytes().next().is_some_and(|byte| is_name_byte(byte) || b"%@!#".contains(&byte));
    let more = rest[first..].bytes().take(80).take_while(|&byte| is_word && is_name_byte(byte)).count();
    &rest[..first + more]
}

pub fn opcodes() -> impl Iterator<Item = &'static str> {
    BinOp::VARIANTS.iter().chain(CastOp::VARIANTS).copied().chain(OTHER_OPCODES.split_whitespace())
}

pub fn not_an_opcode(token: &str) -> String {
    let hint = match token {
        "div" => "; choose `sdiv`, `udiv` or `fdiv`".into(),
        "rem" | "mod" => "; choose `srem`, `urem` or `frem`".into(),
        "shr" => "; choose `lshr` or `ashr`".into(),
        "cmp" => "; choose `icmp` or `fcmp`".into(),
        "return" => "; write `ret`".into(),
        "goto" | "jmp" => "; write `br label %name`".into(),
        "not" => "; write `xor` with -1".into(),
        "neg" => "; write `sub` from 0".into(),
        "/" => "; a comment starts with `;`".into(),
        _ if token.starts_with(|c: char| c.is_ascii_digit() || "%@-".contains(c))
            || token.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok()) =>
        {
            "; there is no instruction that copies a value, so use the value itself where it is needed".into()
        }
        _ => did_you_mean(token, opcodes()),
    };
    format!("`{token}` is not an instruction{hint}")
}

fn type_meant_by(word: &str) -> Option<String> {
    let meant = match word {
        "bool" => "i1",
        "char" | "byte" | "u8" => "i8",
        "short" | "u16" => "i16",
        "int" | "unsigned" | "u32" => "i32",
        "long" | "size_t" | "u64" => "i64",
        "f32" => "float",
        "f64" => "double",
        _ => {
            return Some(did_you_mean(word, TYPE_WORDS))
                .filter(|hint| !hint.is_empty() && first_word(word) == word);
        }
    };
    Some(format!("; write `{meant}`"))
}
