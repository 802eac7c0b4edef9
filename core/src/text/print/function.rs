//! A whole function as text, with the comments that it was typed with.

use super::instruction::Printer;
use super::prototype;
use crate::ir::{Attachment, Block, Function, Inst, Name, Span};
use crate::text::scan::{comments, skip_space};
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For LLVM: numbered values count up without gaps.
    Output,
    /// For diffs: numbered values keep the numbers that they were typed with.
    Listing { hide_debug: bool },
}

/// What a piece of a printed function shows. Keys are the same before and after a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LineKey {
    Header,
    Label(Block),
    /// The comments and debug records above an instruction.
    Above(Inst),
    Inst(Inst),
    End,
}

/// One line, or the few that belong together, with no line break at the end.
pub struct Line {
    pub key: LineKey,
    pub text: String,
}

pub fn function(f: &Function) -> String {
    lines(f, Style::Output).iter().map(|line| &line.text).join("\n")
}

pub fn lines(f: &Function, style: Style) -> Vec<Line> {
    let printer =
        Printer { f, renumbered: if style == Style::Output { renumber(f) } else { FxHashMap::default() } };
    let shows_debug = style != Style::Listing { hide_debug: true };
    let is_shown =
        |attachment: &&Attachment| shows_debug || !matches!(attachment.kind(), "dbg" | "DIAssignID");

    let signature = f.signature();
    let prototype = prototype(signature, |param| {
        let is_left_out = param.is_name_implied && param.name.number().is_some();
        (!is_left_out).then(|| printer.name(&param.name).clone())
    });
    let metadata =
        signature.metadata.iter().filter(is_shown).map(|attachment| format!(" {attachment}")).join("");
    let opening = comment_after(f, Some(Span::new(0, 1)));
    let mut lines =
        vec![Line { key: LineKey::Header, text: format!("define{prototype}{metadata} {{{opening}") }];

    for block in f.blocks() {
        let (name, span) = (printer.name(f.block_name(block)), f.block_span(block));
        // LLVM before version 9 cannot read numbered labels, so one that was left out stays out.
        let is_implied = span.is_none() && name.number().is_some();
        if !(is_implied && block == f.entry()) {
            let gap = if block == f.entry() { "" } else { "\n" };
            let above = comments_above(f, span).into_iter().map(|comment| format!("{comment}\n")).join("");
            let label = if is_implied {
                format!("; <label>:{}:", name.as_str())
            } else {
                format!("{}:", name.as_str())
            };
            let text = format!("{gap}{above}{label}{}", comment_after(f, span));
            lines.push(Line { key: LineKey::Label(block), text });
        }
        for inst in f.insts(block) {
            let span = f.comment_span(inst);
            let records = f.debug_records(inst).iter().filter(|_| shows_debug);
            // An instruction is printed afresh, so the comments among its lines move above it.
            let inside =
                comments(&f.source()[span.unwrap_or_default().range()]).map(|comment| format!("  {comment}"));
            let above = comments_above(f, span).into_iter().map(String::from).chain(inside);
            let above =
                above.chain(records.map(|record| printer.debug_record(record).to_string())).join("\n");
            if !above.is_empty() {
                lines.push(Line { key: LineKey::Above(inst), text: above });
            }
            let metadata = f[inst]
                .metadata
                .iter()
                .filter(is_shown)
                .format_with("", |node, write| write(&format_args!(", {node}")));
            let text = format!("  {}{metadata}{}", printer.instruction(inst), comment_after(f, span));
            lines.push(Line { key: LineKey::Inst(inst), text });
        }
    }
    let end = f.source().len();
    let closing = comments_above(f, Some(Span::new(end.saturating_sub(1), end)));
    lines.push(Line { key: LineKey::End, text: closing.into_iter().chain(["}"]).join("\n") });
    lines
}

/// The numbered blocks that a `blockaddress` names and that the output numbers differently.
pub fn renumbered_blocks(f: &Function) -> Vec<(Name, Name)> {
    let taken =
        f.blocks().filter(|&block| f.is_address_taken(block)).map(|block| f.block_name(block)).collect_vec();
    let renumbered = if taken.is_empty() { FxHashMap::default() } else { renumber(f) };
    taken.into_iter().filter_map(|old| Some((old.clone(), renumbered.get(old)?.clone()))).collect()
}

/// LLVM before version 19 insists that numbers count up from 0 in text order.
fn renumber(f: &Function) -> FxHashMap<Name, Name> {
    let params = f.signature().params.iter().map(|param| &param.name);
    let body = f.blocks().flat_map(|block| {
        [f.block_name(block)].into_iter().chain(f.insts(block).map(|inst| f.name_of(inst)))
    });
    let numbered = params.chain(body).filter_map(|name| Some((name, name.number()?))).zip(0..);
    numbered
        .filter(|((_, old), new)| old != new)
        .map(|((name, _), new)| (name.clone(), Name::numbered(new)))
        .collect()
}

/// The comment that ends the line of `span`, with the space before it. LLVM's own list of
/// predecessors would go stale, so it is dropped.
fn comment_after(f: &Function, span: Option<Span>) -> &str {
    let rest = span.and_then(|span| f.source().get(span.end as usize..)).unwrap_or_default();
    let comment = rest.trim_start_matches([' ', '\t']);
    let is_kept = comment.starts_with([';', '/'])
        && !comment.starts_with("; preds =")
        && !comment.starts_with("; No pred");
    is_kept.then(|| rest.lines().next()).flatten().filter(|line| has_only_comments(line)).unwrap_or_default()
}

/// The lines of comment between `span` and the code above it.
fn comments_above(f: &Function, span: Option<Span>) -> Vec<&str> {
    let before = span.and_then(|span| f.source().get(..span.start as usize)).unwrap_or_default();
    let Some(above) = before.trim_end_matches([' ', '\t']).strip_suffix('\n') else { return Vec::new() };
    let gap = above.rsplit('\n').take_while(|line| has_only_comments(line)).map(str::trim_end);
    let mut lines = gap.filter(|line| !line.is_empty() && !line.starts_with("; <label>:")).collect_vec();
    lines.reverse();
    lines
}

/// And none that goes on past its end.
fn has_only_comments(line: &str) -> bool {
    let is_whole = |comment: &str| comment.starts_with(';') || comment[2..].ends_with("*/");
    skip_space(line).is_empty() && comments(line).all(is_whole)
}
