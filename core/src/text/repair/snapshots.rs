//! Texts that hold IR among other things, perhaps several times over: Markdown with code blocks, and
//! the logs of `-print-after-all` and its kin.

use super::{Edit, Repaired};
use crate::text::lines::{holds_ir, is_definition, lines, marked};
use crate::text::{Kind, is_closed, outline};
use crate::wording::abridged;
use itertools::Itertools;
use std::ops::Range;

const FENCE: &str = "```";
/// Markdown's other fence. Compilers also underline with tildes, but indented, or around a `^`.
const WAVY_FENCE: &str = "~~~";

struct Snapshot {
    title: String,
    /// The fence or banner, for a note to point at.
    heading: Range<usize>,
    content: Range<usize>,
}

/// What lies before, between and after `headings`, if it is `wanted`.
fn cut(text: &str, headings: &[Range<usize>], wanted: fn(&str) -> bool) -> Vec<Snapshot> {
    let ends = headings.iter().map(|heading| heading.start).chain([text.len()]);
    let snapshot = |(heading, end): (Range<usize>, usize)| {
        let (words, content) = (text[heading.clone()].trim_end(), heading.end..end);
        (!content.is_empty() && wanted(&text[content.clone()])).then(|| Snapshot {
            title: title(words),
            content,
            heading: heading.start..heading.start + words.len(),
        })
    };
    std::iter::once(0..0).chain(headings.iter().cloned()).zip(ends).filter_map(snapshot).collect()
}

/// The names, as typed, of the functions that `text` defines.
fn defined(text: &str) -> impl Iterator<Item = &str> {
    let headers = lines(text).filter(|(_, line)| is_definition(line));
    headers.filter_map(|(_, line)| line.split_once('@')?.1.split('(').next())
}

/// Offers the choice among `snapshots`, unless an earlier step has offered one.
fn choose(draft: &mut Repaired, snapshots: &[Snapshot], wanted: Option<usize>, default: usize) -> usize {
    if snapshots.len() == 1 || !draft.dumps.is_empty() {
        return default;
    }
    draft.dumps = snapshots.iter().map(|snapshot| snapshot.title.clone()).collect();
    draft.dump = wanted.filter(|&index| index < snapshots.len()).unwrap_or(default);
    draft.dump
}

/// A selection may have lost a fence, so the contents tell which side of a fence is code.
pub fn take_code_block(draft: &mut Repaired, wanted: Option<usize>) {
    let text = &*draft.text;
    let mut marks = marked(text, FENCE, &[""]);
    if marks.is_empty() {
        marks = marked(text, WAVY_FENCE, &[""]);
        marks.retain(|line| text[line.clone()].starts_with('~') && !text[line.clone()].contains('^'));
    }
    let fences = marks.into_iter().map(|line| fence(text, line)).collect_vec();
    let Some(first_fence) = fences.first().cloned() else { return };
    let mut blocks = cut(text, &fences, holds_ir);
    for (block, number) in blocks.iter_mut().zip(1..) {
        block.title = format!("Code block {number}");
    }
    if blocks.is_empty() {
        return;
    }
    // A report shows its input first.
    let first_whole = blocks.iter().position(|block| defined(&text[block.content.clone()]).next().is_some());
    let index = choose(draft, &blocks, wanted, first_whole.unwrap_or(0));
    let Snapshot { heading, content, .. } = &blocks[index];
    let place = if heading.is_empty() { first_fence } else { heading.clone() };
    match blocks.len() {
        1 => draft.note(place, "only the IR in this Markdown code block was read"),
        count => {
            draft.note(place, format!("{count} Markdown code blocks hold IR; number {} was read", index + 1))
        }
    }
    // In chat tools, the closing fence may end the last line of the code.
    let last_line =
        lines(&draft.text[content.clone()]).find(|(_, line)| line.ends_with(FENCE) && !line.contains(';'));
    let end = last_line.map_or(content.end, |(line, _)| content.start + line.end - FENCE.len());
    draft.keep(content.start..end);
}

/// In chat tools, the code may start on the line of its fence.
fn fence(text: &str, line: Range<usize>) -> Range<usize> {
    let rest = text[line.clone()].trim_start_matches([' ', '\t', '`']);
    if rest.starts_with(';') || holds_ir(rest) { line.start..line.end - rest.len() } else { line }
}

pub fn take_dump(draft: &mut Repaired, wanted: Option<usize>) {
    let text = &*draft.text;
    let mut banners =
        marked(text, "*** IR ", &["", "; ", "# "]).into_iter().map(|line| banner(text, line)).collect_vec();
    if banners.is_empty() {
        return;
    }
    keep_outside_bodies(text, &mut banners);
    let content = |dump: &Snapshot| &text[dump.content.clone()];
    let is_loop = |dump: &Snapshot| {
        ["; Preheader:", "; Loop:"].iter().any(|start| content(dump).trim_start().starts_with(start))
    };
    let (machine, mut dumps): (Vec<_>, Vec<_>) =
        cut(text, &banners, |dump| is_machine_code(dump) || holds_ir(dump))
            .into_iter()
            .partition(|dump| is_machine_code(content(dump)));
    // The start of a log is often cut off, and with it the start of a function.
    dumps.retain(|dump| !dump.heading.is_empty() || defined(content(dump)).next().is_some());
    let Some(last) = dumps.len().checked_sub(1) else { return };

    if machine.is_empty()
        && !dumps.iter().any(is_loop)
        && dumps.iter().flat_map(|dump| defined(content(dump))).all_unique()
    {
        return drop_bare_banners(draft, banners);
    }
    let last_whole = dumps.iter().rposition(|dump| !is_loop(dump));
    let index = choose(draft, &dumps, wanted, last_whole.unwrap_or(last));
    let Snapshot { title, heading, content } = &dumps[index];
    let mut message = match dumps.len() {
        1 => "this is a compiler's log; its one dump of IR was read".into(),
        count => format!("this log holds {count} dumps of IR; number {}, \"{title}\", was read", index + 1),
    };
    if !machine.is_empty() {
        message += &format!(", and Machine IR was skipped ({} of the log's dumps)", machine.len());
    }
    draft.note(heading.clone(), message);
    draft.keep(content.clone());
}

/// Inside a whole function, what looks like a banner is only a comment.
fn keep_outside_bodies(text: &str, banners: &mut Vec<Range<usize>>) {
    let bodies = outline(text)
        .into_iter()
        .filter(|(kind, range)| *kind == Kind::Body && is_closed(&text[range.clone()]));
    let mut bodies = bodies.map(|(_, range)| range).peekable();
    banners.retain(|banner| {
        while bodies.next_if(|body| body.end <= banner.start).is_some() {}
        let is_inside = bodies.peek().is_some_and(|body| body.start < banner.start);
        !is_inside || !text[banner.clone()].trim_start().starts_with(';')
    });
}

fn is_machine_code(dump: &str) -> bool {
    dump.trim_start().starts_with("# Machine code")
}

/// Old versions of LLVM start a module on the line of its banner.
fn banner(text: &str, line: Range<usize>) -> Range<usize> {
    text[line.clone()].find("; ModuleID").map_or(line.clone(), |at| line.start..line.start + at)
}

fn title(banner: &str) -> String {
    let words = banner.trim_matches([';', '#', '*', ' ', ':']);
    abridged(
        if words.is_empty() { "Before the first banner" } else { words.trim_start_matches("IR Dump ") }
            .into(),
    )
}

/// Dumps of different functions make one module.
fn drop_bare_banners(draft: &mut Repaired, mut banners: Vec<Range<usize>>) {
    banners.retain(|banner| !draft.text[banner.clone()].trim_start().starts_with(';'));
    if let Some(first) = banners.first() {
        let end = first.start + draft.text[first.clone()].trim_end().len();
        draft.note(first.start..end, "this is a compiler's log; its banners were skipped");
        draft.edit(banners.into_iter().map(Edit::delete).collect());
    }
}
