//! Wraps loose instructions in a function.
//!
//! Values that they use but do not define become its parameters. Blocks that they name but do not
//! hold become stubs, which branch to the phis that expect them, or else return.

mod survey;

use super::{Edit, Repaired, Rewrite};
use crate::diagnostic::Diagnostic;
use crate::sort::sorted_by;
use crate::text::grammar::{Rule, parse};
use crate::text::lines::{is_definition, is_instruction, is_item, is_label, lines, opening_lines};
use crate::text::{Item, Kind, Shorthands, module_without_bodies, outline, read_body, read_header};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use survey::Survey;

const NAME: &str = "fragment";
/// Labels for a first block that has none, and for a block before a first block that is branched to.
const FIRST: &str = "fragment.first";
const START: &str = "fragment.start";

pub fn wrap(draft: &mut Repaired) -> Result<(), Diagnostic> {
    let Some((range, end)) = find(&draft.text) else { return Ok(()) };
    let body = format!("{{{}\n}}", &draft.text[range.clone()]);
    let outside = |offset: usize| (range.start + offset.saturating_sub(1)).min(range.end);
    let survey = Survey::of(&body).map_err(|error| {
        error.map(|span| draft.place(outside(span.start as usize)..outside(span.end as usize)))
    })?;
    let frame = Frame::around(&survey);
    let edits = |last_type: Option<&str>| {
        let numbers = survey.mentions.iter().filter(|&name| frame.renames(&body[name.clone()]));
        let renamings = numbers.map(|name| Edit::insert(outside(name.start), "v"));
        let (header, footer) = frame.text(last_type);
        let closing = Edit { range: range.end..end, text: footer.into() };
        std::iter::once(Edit::insert(range.start, header)).chain(renamings).chain([closing]).collect_vec()
    };
    // Returning the last value keeps it from being dead code. Only the reader knows its type.
    let type_of = |name| type_of(&frame.spell(name), &Rewrite::apply(&draft.text, &edits(None)).0);
    let last_type = frame.last_value().and_then(type_of);
    let (first_line, _) = lines(&body[1..]).next().expect("a fragment has an instruction");
    draft.note(outside(first_line.start + 1)..outside(first_line.end + 1), frame.describe());
    draft.edit(edits(last_type.as_deref()));
    Ok(())
}

/// The type of the value `name` in the one function of `text`.
fn type_of(name: &str, text: &str) -> Option<String> {
    let sections = outline(text).into_iter().skip_while(|(kind, _)| *kind != Kind::Header);
    let [header, body] = sections.map(|(_, range)| &text[range]).next_array()?;
    let short = Shorthands::default();
    let (Item::Global(global, _), _) = read_header(header, &short).ok()?.pop()? else { return None };
    let module = module_without_bodies(Default::default());
    let f = read_body(&body.into(), global.as_signature()?.clone(), &module, &short, &[]).ok()?;
    f.all_insts().find(|&inst| f.name_of(inst).as_str() == name).map(|inst| f[inst].ty.to_string())
}

/// The whole lines from the first statement to the last, if no function is defined, and where a stray
/// `}` after them ends.
fn find(text: &str) -> Option<(Range<usize>, usize)> {
    let mut before_any_function = opening_lines(text).take_while(|(_, line)| !is_definition(line));
    if !before_any_function.any(|(_, line)| is_instruction(line))
        || lines(text).any(|(_, line)| is_definition(line))
    {
        return None;
    }
    // Valid IR may break its lines anywhere.
    if outline(text).iter().any(|(kind, _)| *kind == Kind::Header) || parse(Rule::items, text).is_ok() {
        return None;
    }
    let mut rest = lines(text).skip_while(|(_, line)| !is_instruction(line) && !is_label(line)).peekable();
    let first = rest.peek()?.0.start;
    // A header with a mistake in it is for the parser to explain.
    if text[..first].trim_end().ends_with('{') {
        return None;
    }
    let (last, _) = rest.peeking_take_while(|(_, line)| !is_item(line) && *line != "}").last()?;
    let end = rest.next().filter(|(_, line)| *line == "}").map_or(last.end, |(brace, _)| brace.end);
    Some((text[..first].rfind('\n').map_or(0, |at| at + 1)..last.end, end))
}

/// Names go by their first sixteen bytes, and numbers come after them.
fn order_of(name: &str) -> [i64; 3] {
    let byte = |at: usize| name.as_bytes().get(at).copied().unwrap_or(0);
    let eight = |start: usize| i64::from_be_bytes(std::array::from_fn(|at| byte(start + at)));
    [name.parse::<u32>().map_or(-1, i64::from), eight(0), eight(8)]
}

/// What has to be put around a fragment.
struct Frame<'s> {
    survey: &'s Survey<'s>,
    /// Each name with its type.
    params: Vec<(&'s str, &'s str)>,
    /// The label of the fragment's first block.
    first: &'s str,
    /// The missing block that leads to the first, if its phis name one.
    way_in: Option<&'s str>,
    /// The other missing blocks.
    stubs: Vec<&'s str>,
    /// Where the phis expect each missing block to go.
    exits: FxHashMap<&'s str, Vec<&'s str>>,
    /// Numbers must rise through a function, which they need not in a part of one.
    keeps_numbers: bool,
}

impl<'s> Frame<'s> {
    fn around(survey: &'s Survey<'s>) -> Frame<'s> {
        let defined: FxHashSet<_> = survey.defined.iter().copied().collect();
        let free = survey.used.iter().copied().filter(|(name, _)| !defined.contains(name));
        let params = sorted_by(free.unique_by(|&(name, _)| name), |(name, _)| order_of(name));

        let entering = || survey.edges.iter().copied().filter(|(from, _)| !defined.contains(from));
        let way_in = entering().find(|&(_, to)| to == survey.first_label).map(|(from, _)| from);
        // An entry block has a number but no label, and phis know it by that number.
        let implied = entering().map(|(from, _)| from).next().filter(|_| way_in.is_none());
        let first = survey.first_label.or(implied).unwrap_or(FIRST);
        let missing = entering().map(|(from, _)| from).chain(survey.targets.iter().copied());
        let stubs = missing
            .filter(|&name| !defined.contains(name) && name != first && Some(name) != way_in)
            .unique()
            .collect_vec();
        let mut exits = FxHashMap::<_, Vec<_>>::default();
        entering().for_each(|(from, to)| exits.entry(from).or_default().push(to.unwrap_or(first)));

        let added_label = survey.first_label.is_none().then_some(first);
        let opening = params.iter().map(|&(name, _)| name).chain(way_in).chain(added_label);
        let names = opening.chain(survey.defined.iter().copied()).chain(stubs.iter().copied());
        let keeps_numbers = names.filter_map(|name| name.parse::<u32>().ok()).is_sorted();
        Frame { survey, params, first, way_in, stubs, exits, keeps_numbers }
    }

    fn renames(&self, name: &str) -> bool {
        !self.keeps_numbers && name.parse::<u32>().is_ok()
    }

    fn spell(&self, name: &str) -> String {
        format!("{}{name}", if self.renames(name) { "v" } else { "" })
    }

    fn is_open(&self) -> bool {
        let terminators =
            "ret br switch indirectbr invoke callbr resume unreachable catchswitch catchret cleanupret";
        !terminators.split(' ').contains(&self.survey.last.0)
    }

    /// The value to return, if the fragment breaks off after one.
    fn last_value(&self) -> Option<&'s str> {
        self.survey.last.1.filter(|_| self.is_open() && self.survey.result.is_none())
    }

    /// The text before the fragment, and the text after it.
    fn text(&self, last_type: Option<&str>) -> (String, String) {
        let result = self.survey.result.or(last_type).unwrap_or("void");
        let leave = if result == "void" { "ret void".into() } else { format!("ret {result} undef") };
        let stub = |name: &str| {
            let labels = self
                .exits
                .get(name)
                .into_iter()
                .flatten()
                .map(|to| format!("label %{}", self.spell(to)))
                .collect_vec();
            let terminator = match &labels[..] {
                [] => leave.clone(),
                [only] => format!("br {only}"),
                [first, rest @ ..] => {
                    let cases = (1..).zip(rest).map(|(case, label)| format!("i32 {case}, {label}")).join(" ");
                    format!("switch i32 0, {first} [ {cases} ]")
                }
            };
            format!("{}:\n  {terminator}\n", self.spell(name))
        };

        let params = self.params.iter().map(|(name, ty)| format!("{ty} %{}", self.spell(name))).join(", ");
        let personality = if self.survey.has_pads { " personality i8 0" } else { "" };
        let mut header = format!("define {result} @{NAME}({params}){personality} {{\n");
        let head = self.way_in.unwrap_or(self.first);
        if self.survey.targets.contains(&head) {
            header += &format!("{START}:\n  br label %{}\n", self.spell(head));
        }
        header.extend(self.way_in.map(stub));
        if self.survey.first_label.is_none() {
            header += &format!("{}:\n", self.spell(self.first));
        }

        let mut footer = match self.last_value().zip(last_type) {
            Some((value, ty)) => format!("\n  ret {ty} %{}\n", self.spell(value)),
            None if self.is_open() => format!("\n  {leave}\n"),
            None => "\n".into(),
        };
        footer.extend(self.stubs.iter().map(|name| stub(name)));
        (header, footer + "}")
    }

    fn describe(&self) -> String {
        let list = |names: &mut dyn Iterator<Item = &str>| {
            let names = names.map(|name| format!("`%{name}`")).collect_vec();
            let more = if names.len() > 8 { ", ..." } else { "" };
            format!("{}{more}", names.iter().take(8).format(", "))
        };
        let mut message = format!("these instructions are in no function, so they were wrapped in `@{NAME}`");
        if !self.params.is_empty() {
            message += &format!(
                "; what they do not define became its parameters ({})",
                list(&mut self.params.iter().map(|param| param.0))
            );
        }
        if self.way_in.is_some() || !self.stubs.is_empty() {
            message += &format!(
                "; stubs stand for the missing blocks ({})",
                list(&mut self.way_in.into_iter().chain(self.stubs.iter().copied()))
            );
        }
        if self.is_open() {
            message += "; a `ret` was added";
        }
        if !self.keeps_numbers {
            message += "; numbers got a `v`, since they do not rise";
        }
        message
    }
}
