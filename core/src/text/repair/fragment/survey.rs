//! What a run of instructions defines, and what it expects from outside.

use crate::diagnostic::Diagnostic;
use crate::text::grammar::{Pair, Rule, first_word, parse};
use crate::text::scan::leading_name;
use std::ops::Range;

/// Names are as typed, without their `%`.
#[derive(Default)]
pub struct Survey<'t> {
    /// Values and blocks, in text order.
    pub defined: Vec<&'t str>,
    /// Each use of a value, with its type.
    pub used: Vec<(&'t str, &'t str)>,
    /// The target of each branch.
    pub targets: Vec<&'t str>,
    /// The edges that phis speak of. The first block may have no label.
    pub edges: Vec<(&'t str, Option<&'t str>)>,
    /// Where each name of a value or block stands.
    pub mentions: Vec<Range<usize>>,
    pub first_label: Option<&'t str>,
    /// The type that a `ret` gives.
    pub result: Option<&'t str>,
    pub has_pads: bool,
    /// The opcode of the last statement, if that is an instruction, and the name of its result.
    pub last: (&'t str, Option<&'t str>),
    block: Option<&'t str>,
}

impl<'t> Survey<'t> {
    /// `body` runs from `{` to `}`.
    pub fn of(body: &'t str) -> Result<Survey<'t>, Diagnostic> {
        let mut survey = Survey::default();
        for (position, statement) in parse(Rule::body, body)?.enumerate() {
            if statement.as_rule() == Rule::label {
                let name =
                    survey.define(statement.as_span().start(), statement.as_str().trim_end_matches(':'));
                survey.first_label = survey.first_label.or((position == 0).then_some(name));
                (survey.block, survey.last) = (Some(name), ("", None));
            } else {
                survey.instruction(statement);
            }
        }
        Ok(survey)
    }

    fn define(&mut self, start: usize, name: &'t str) -> &'t str {
        self.mentions.push(start..start + name.len());
        self.defined.push(name);
        name
    }

    fn instruction(&mut self, pair: Pair<'t>) {
        let result = pair.clone().into_inner().next().filter(|child| child.as_rule() == Rule::result);
        let head = result.as_ref().map_or("", Pair::as_str);
        let name =
            head.strip_prefix('%').map(|name| self.define(pair.as_span().start() + 1, leading_name(name)));
        let opcode = first_word(&pair.as_str()[head.len()..]);
        // The phis of a block all speak of the same edges.
        let notes_edges = opcode == "phi" && self.last.0 != "phi";
        if pair.as_rule() == Rule::instruction {
            self.last = (opcode, name);
        }
        self.has_pads |= opcode.ends_with("pad") || opcode == "resume";
        if opcode == "ret" {
            self.result = Some(
                pair.clone()
                    .into_inner()
                    .find(|child| child.as_rule() == Rule::ty)
                    .map_or("void", |ty| ty.as_str()),
            );
        }
        self.operands(pair, opcode == "phi", notes_edges);
    }

    /// A value has the type that was last written before it.
    fn operands(&mut self, pair: Pair<'t>, is_phi: bool, notes_edges: bool) {
        let (text, mut ty) = (pair.get_input(), "token");
        for child in pair.into_inner() {
            let (start, end) = (child.as_span().start(), child.as_span().end());
            match child.as_rule() {
                Rule::ty => ty = child.as_str(),
                Rule::bundle | Rule::metadata_argument | Rule::argument_list => {
                    self.operands(child, false, false)
                }
                Rule::local => {
                    let (name, after) = (&text[start + 1..end], text[end..].trim_start());
                    self.mentions.push(start + 1..end);
                    if text[..start].trim_end().ends_with("label") {
                        self.targets.push(name);
                    } else if is_phi && after.starts_with(']') {
                        self.edges.extend(notes_edges.then_some((name, self.block)));
                    } else {
                        self.used.push((name, if after.starts_with('(') { "ptr" } else { ty }));
                    }
                }
                _ => {}
            }
        }
    }
}
