//! Says in plain words where and why the grammar failed.

use super::grammar::{Rule, first_word, is_integer_type};
use crate::diagnostic::Diagnostic;
use crate::ir::{BinOp, CastOp, Flags, Span, is_name_byte};
use crate::suggest::did_you_mean;
use pest::error::{Error, ErrorVariant, InputLocation};
use strum::VariantNames;

const OTHER_OPCODES: &str = "load store call tail getelementptr br alloca ret icmp fcmp phi select insertelement \
    extractelement shufflevector extractvalue insertvalue invoke landingpad unreachable switch fneg freeze resume \
    atomicrmw cmpxchg fence va_arg indirectbr callbr catchpad cleanuppad catchswitch catchret cleanupret";
const ITEM_WORDS: [&str; 4] = ["define", "declare", "attributes", "target"];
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

/// Where the grammar gave up, and what stands around that point.
struct Failure<'t> {
    text: &'t str,
    expected: &'t [Rule],
    /// The token that could not be read, and the one before it.
    token: Token<'t>,
    previous: Token<'t>,
}

#[derive(Clone, Copy)]
struct Token<'t> {
    start: usize,
    text: &'t str,
}

impl Token<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Span::new(self.start, self.end()), message)
    }

    fn is_type(self) -> bool {
        TYPE_WORDS.contains(&self.text) || is_integer_type(self.text)
    }

    /// A word that could be a name without its `%`.
    fn is_bare_name(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic())
            && self.text.bytes().all(is_name_byte)
            && !self.is_type()
    }
}

pub fn explain(error: &Error<Rule>, text: &str) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let mut failure = Failure::at(text, at, expected);
    // An instruction that lacks its last operand swallows the name that starts the next line.
    if failure.token.text == "=" && failure.expects(Rule::OPCODE) && failure.previous.text.starts_with('%') {
        let earlier = Failure::at(text, failure.previous.start, &[Rule::VALUE]);
        failure = if earlier.starts_line() { earlier } else { failure };
    }
    failure
        .odd_character()
        .or_else(|| failure.out_of_place())
        .or_else(|| failure.known_slip())
        .unwrap_or_else(|| failure.plain())
}

impl<'t> Failure<'t> {
    fn at(text: &'t str, at: usize, expected: &'t [Rule]) -> Failure<'t> {
        let start = text.len() - text[at..].trim_start().len();
        let mut before = text[..start].trim_end();
        while let Some((code, _)) =
            before.rsplit_once(';').filter(|(_, comment)| !comment.contains(['\n', '"']))
        {
            before = code.trim_end();
        }
        let word = before.rsplit([' ', '\t', '\n', '(', ',']).next().filter(|word| !word.is_empty());
        let previous = word.unwrap_or(&before[before.floor_char_boundary(before.len().saturating_sub(1))..]);
        let previous = Token { start: before.len() - previous.len(), text: previous };
        Failure { text, expected, token: Token { start, text: token_at(text, start) }, previous }
    }

    fn expects(&self, rule: Rule) -> bool {
        // pest names a whole instruction if it fails at its first byte.
        self.expected.contains(&rule) || rule == Rule::OPCODE && self.expected.contains(&Rule::instruction)
    }

    fn starts_line(&self) -> bool {
        self.token.text.is_empty() || self.text[self.previous.end()..self.token.start].contains('\n')
    }

    fn odd_character(&self) -> Option<Diagnostic> {
        let odd = self.token.text.chars().next().filter(|c| !c.is_ascii_graphic())?;
        let hint = match odd {
            '“' | '”' => "; write a straight `\"`",
            '−' | '–' => "; write a plain `-`",
            '…' => "; was some of the text left out?",
            _ if odd.is_alphanumeric() => "; a name that has it needs quotes, as in `%\"é\"`",
            _ => "",
        };
        Some(self.token.error(format!(
            "the character U+{:04X} may stand only in a string or a comment{hint}",
            u32::from(odd)
        )))
    }

    /// Something stands where an item or an instruction should start.
    fn out_of_place(&self) -> Option<Diagnostic> {
        let Failure { token, previous, .. } = *self;
        let word = token.text;
        let is_assigned = token.is_bare_name() && self.text[token.end()..].trim_start().starts_with('=');
        Some(if self.expects(Rule::ITEM) {
            token.error(match word {
                "{" => "a function with a body needs `define` in place of `declare`".into(),
                _ if is_assigned => format!("the name of a global starts with `@`: write `@{word}`"),
                _ => format!(
                    "`{word}` cannot stand outside a function{}",
                    item_hint(&self.text[token.start..])
                ),
            })
        } else if self.expects(Rule::EOI) && previous.text == "}" {
            previous.error("this `}` closes the function too early")
        } else if !self.expects(Rule::OPCODE) {
            return None;
        } else if self.starts_line() || previous.text.ends_with(['=', '{', ':']) {
            token.error(if is_assigned { needs_sigil(word) } else { not_an_opcode(word) })
        } else if previous.end() == token.start
            && previous.text.parse::<i64>().is_ok()
            && word.starts_with(['e', 'E'])
        {
            let whole = Token { text: &self.text[previous.start..token.end()], ..previous };
            whole.error(format!("an exponent needs a decimal point: write `{}.0{word}`", previous.text))
        } else {
            token.error(format!("the instruction was complete before `{word}`"))
        })
    }

    /// The mistakes that habits from other languages, or from old LLVM, lead to.
    fn known_slip(&self) -> Option<Diagnostic> {
        let Failure { token, previous, .. } = *self;
        let word = token.text;
        let needs_type = |value: Token| {
            value.error(format!("`{0}` needs its type before it, as in `i32 {0}`", value.text))
        };
        // A word where a type belongs may have been taken for an attribute.
        let mistyped = [token, previous].into_iter().find_map(|word| Some((word, type_meant_by(word.text)?)));
        let line = self.text[..token.start].rsplit('\n').next().unwrap_or_default();
        Some(match mistyped {
            Some((word, fix)) if self.expects(Rule::ty) => word.error(format!("`{}` is not a type in LLVM IR{fix}", word.text)),
            _ if self.expects(Rule::EQUALS) && word == ":" => previous.error("a label has no `%` where it starts its block"),
            _ if self.expects(Rule::VALUE) && previous.text.starts_with('%')  => needs_type(previous),
            _ if self.starts_line() => return None,
            _ if self.expects(Rule::ty) && word.starts_with(|c: char| c.is_ascii_digit() || c == '-') => needs_type(token),
            _ if self.expects(Rule::COMMA) && word.starts_with(['%', '@']) && line.contains("load ") && !line.contains(',') => {
                token.error(format!("`load` names the type to load, then the pointer: `load i32, ptr {word}` or `load i32, i32* {word}`"))
            }
            _ if self.expects(Rule::VALUE) && token.is_type() && previous.text == "," => {
                token.error(format!("both operands have one type, which is written once: remove this `{word}`"))
            }
            _ if self.expects(Rule::VALUE) && Flags::from_word(word).is_some() => {
                token.error(format!("`{word}` goes right after the opcode, before the type"))
            }
            _ if !token.is_bare_name() => return None,
            _ if self.expects(Rule::global) && self.text[token.end()..].starts_with('(') => {
                token.error(format!("the name of a function starts with `@`: write `@{word}`"))
            }
            _ if self.expects(Rule::VALUE) || self.expects(Rule::local) && previous.text == "label" => {
                let hint = did_you_mean(word, ["null", "true", "false", "undef", "poison", "zeroinitializer"]);
                token.error(if hint.is_empty() { needs_sigil(word) } else { format!("`{word}` is not a value{hint}") })
            }
            _ => return None,
        })
    }

    fn plain(&self) -> Diagnostic {
        let word = self.token.text;
        match EXPECTATIONS.iter().find(|(rule, _)| self.expects(*rule)) {
            Some((_, wanted)) if self.starts_line() => {
                self.previous.error(format!("expected {wanted} after this"))
            }
            Some((_, wanted)) => self.token.error(format!("expected {wanted}, but found `{word}`")),
            None => self.token.error(format!("`{word}` makes no sense here")),
        }
    }
}

/// What was probably pasted, if `rest` stands where an item should.
fn item_hint(rest: &str) -> String {
    let starts = |marks: &[&str]| marks.iter().any(|mark| rest.starts_with(mark));
    match () {
        _ if starts(&["/", "#"]) => "; a comment starts with `;`".into(),
        _ if starts(&["+", "-", "@@", "diff "]) => {
            "; if this is a diff, paste one side of it, without the `+` and `-`".into()
        }
        _ if starts(&["http://", "https://"]) => {
            "; oword fetches nothing, so paste the IR that this link leads to".into()
        }
        _ if starts(&["=>"]) => {
            "; if this is from Alive2, check its two sides against each other as two texts".into()
        }
        _ if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            "; if the lines are numbered, paste them without their numbers".into()
        }
        _ => did_you_mean(token_at(rest, 0), ITEM_WORDS),
    }
}

fn needs_sigil(name: &str) -> String {
    format!("the name of a value or a block starts with `%`: write `%{name}`")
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
        "/" | "#" => "; a comment starts with `;`".into(),
        "+" | "-" => "; if this is a diff, paste only one side of it".into(),
        "..." => "; was some of the text left out?".into(),
        _ if token.starts_with(|c: char| c.is_ascii_digit() || "%@-".contains(c))
            || is_integer_type(token) =>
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
