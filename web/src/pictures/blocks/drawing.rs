//! The ruler of a group, with its members above and its blocks below.

use oword::check::Culprit;
use oword::passes::coalesce::{BlockPicture, GroupPicture, MemberPicture};
use oword::wording::{counted, shorten};
use yew::Html;

use super::{
    alignment, block_bytes, describe_block, describe_member, fit, join, lane_bytes, members, noun, straddled,
};
use crate::pictures::canvas::{Area, Canvas, LINE, Shelves, text_width};
use crate::pictures::ruler::{RULER_HEAD, Ruler, hull, merge};
use crate::pictures::words::range;
use crate::widgets::paragraph;

const GUTTER: i32 = 100;
const BLOCK: i32 = 28;
/// The room that the last block's caption gets at least. The ruler ends early enough for that.
const LAST_CAPTION: i32 = 100;
const BETWEEN_HALVES: i32 = 38;
/// More shapes than this would stall the page, and nobody could read them.
const MOST_LANES: usize = 2048;

struct Drawing<'a> {
    group: &'a GroupPicture,
    ruler: Ruler,
    phase: i64,
    /// Each block that is not cut out of the ruler, with its place and the lines of its caption.
    blocks: Vec<(&'a BlockPicture, Area, Vec<String>)>,
    after_top: i32,
}

pub fn draw(group: &GroupPicture, culprit: Option<&Culprit>, phase: i64, width: i32) -> Html {
    // On a phone the names of the two halves stand above them.
    let has_gutter = width >= 480;
    let (left, heading) = if has_gutter { (GUTTER, 0) } else { (12, LINE + 3) };
    let lanes = group.members.iter().flat_map(|member| &member.lanes).map(lane_bytes);
    if lanes.clone().count() > MOST_LANES {
        return paragraph("muted", &format!("More than {MOST_LANES} accesses are too many to draw."));
    }
    let used_blocks = group.blocks.iter().filter(|block| block.is_used).map(block_bytes);
    let shown: Vec<_> = lanes.chain(used_blocks).collect();
    let extent = hull(group.blocks.iter().map(block_bytes).chain([group.used]));
    let mut ruler = Ruler::new(extent, &shown, left, width);
    for shorter in (1..=LAST_CAPTION / 10).map(|step| width - 10 * step) {
        if group.blocks.last().is_some_and(|last| ruler.x(last.offset) + LAST_CAPTION > width) {
            ruler = Ruler::new(extent, &shown, left, shorter);
        }
    }

    let placed = members::place(&group.members, &ruler, RULER_HEAD + 2 + heading);
    let before_bottom = placed.last().map_or(RULER_HEAD, |last| last.area.bottom());
    let after_top = before_bottom + BETWEEN_HALVES;
    let mut drawing = Drawing { group, ruler, phase, blocks: Vec::new(), after_top };
    let bottom = if group.blocks.is_empty() { before_bottom + 10 } else { drawing.place_blocks() };

    let mut canvas = Canvas::default();
    let ruled_to = drawing.blocks.iter().map(|(_, area, _)| area.bottom() + 3).max().unwrap_or(bottom);
    drawing.ruler.draw(&mut canvas, ruled_to, phase, true);
    canvas.grow_to(0, bottom - 8);
    drawing.draw_cut_blocks(&mut canvas);
    for (block, area, caption) in &drawing.blocks {
        canvas.mark(block.inst.as_slice(), join(describe_block(block, phase).map(Some)), |canvas| {
            drawing.draw_block(canvas, block, *area, caption);
        });
    }
    for one in &placed {
        canvas.mark(&[one.member.inst], join(describe_member(one.member).map(Some)), |canvas| {
            drawing.draw_descent(canvas, one.member, one.area.bottom());
            one.draw(canvas, &drawing.ruler);
        });
    }
    drawing.name_halves(&mut canvas, has_gutter, placed.first().map_or(0, |first| first.area.top));
    if let Some(culprit) = culprit {
        drawing.draw_object_ends(&mut canvas, culprit);
    }
    if placed.len() < group.members.len() {
        let hidden = group.members.len() - placed.len();
        canvas.footnote(&format!("{hidden} more overlap these: see the text."));
    }
    canvas.legend(left, width, &legend(group));
    canvas.finish(&format!("{} from {}", counted(group.members.len(), noun(group)), group.base))
}

impl Drawing<'_> {
    /// Puts blocks that overlap in different rows, and returns the bottom of the last.
    fn place_blocks(&mut self) -> i32 {
        let mut shelves = Shelves::default();
        let mut rows = Vec::new();
        for block in &self.group.blocks {
            let (from, to) = block_bytes(block);
            if !self.ruler.cuts().any(|cut| cut.0 <= from && to <= cut.1) {
                let area = self.ruler.area((from, to), self.after_top, BLOCK);
                let room = self.room_under(block);
                rows.push(shelves.put((from, to), usize::MAX).unwrap_or_default() as i32);
                self.blocks.push((block, area, caption(block, room - 8)));
            }
        }
        // One line is kept free for "straddles", so that nothing jumps as the slider moves.
        let lines = self.blocks.iter().map(|(_, _, caption)| caption.len()).max().unwrap_or(0) as i32 + 1;
        let pitch = BLOCK + lines * LINE + 5;
        for ((_, area, _), row) in self.blocks.iter_mut().zip(rows) {
            area.top += row * pitch;
        }
        self.after_top + shelves.rows() as i32 * pitch
    }

    /// A caption may run on until the next block of its row, or the end of the ruler.
    fn room_under(&self, block: &BlockPicture) -> i32 {
        let blocks = &self.group.blocks;
        let next = blocks[blocks.partition_point(|other| other.offset < block_bytes(block).1)..].first();
        let room = self.ruler.x(next.map_or(i64::MAX, |next| next.offset)) - self.ruler.x(block.offset);
        if next.is_some() { room } else { room.max(LAST_CAPTION) }
    }

    fn draw_block(&self, canvas: &mut Canvas, block: &BlockPicture, area: Area, caption: &[String]) {
        let bytes = block_bytes(block);
        let mut shade_outside = |class: &str, (from, to): (i64, i64)| {
            for part in [(bytes.0, from.min(bytes.1)), (to.max(bytes.0), bytes.1)] {
                if part.0 < part.1 {
                    canvas.rect(class, self.ruler.area(part, area.top, BLOCK));
                }
            }
        };
        shade_outside("gap", (bytes.0, bytes.0));
        shade_outside("over hatched", self.group.used);
        shade_outside("unproven crossed", self.group.proven.unwrap_or((bytes.0, bytes.0)));

        let straddles = straddled(block, self.phase);
        let state = if self.group.rewritten { "" } else { " refused" };
        let tone = if straddles.is_some() { " straddling" } else { "" };
        canvas.rect(&format!("block{state}{tone}"), area.inset(2, 0));
        canvas.line("thread", (area.left + 2, area.bottom() - 3), (area.left + 2, area.bottom() + LINE));
        let mut y = area.bottom() + 11;
        for line in caption {
            let is_overclaimed = line.contains("proven)");
            canvas.text(if is_overclaimed { "fixed wrong" } else { "fixed" }, area.left + 6, y, line);
            y += LINE;
        }
        if let Some(touched) = straddles {
            let wordings =
                [format!("▲ straddles {touched} OWORDs"), format!("▲ {touched} OWORDs"), "▲".into()];
            let fitting = wordings
                .iter()
                .find(|words| text_width(words) <= self.room_under(block))
                .unwrap_or(&wordings[2]);
            canvas.text("caution", area.left + 6, y, fitting);
        }
    }

    /// One shape for all the unused blocks in each stretch that is cut out.
    fn draw_cut_blocks(&self, canvas: &mut Canvas) {
        for cut in self.ruler.cuts() {
            let all = self.group.blocks.iter().map(block_bytes);
            let inside: Vec<_> = all.filter(|block| cut.0 <= block.0 && block.1 <= cut.1).collect();
            if !inside.is_empty() {
                let number = inside.len();
                let bytes = hull(inside);
                canvas.mark(
                    &[],
                    format!("{} in {}", counted(number, "unused block"), range(bytes)),
                    |canvas| {
                        canvas.cell(
                            "gap several",
                            self.ruler.area(bytes, self.after_top, BLOCK),
                            &format!("×{number}"),
                        );
                    },
                );
            }
        }
    }

    /// A ribbon from each of the member's bytes down to where it ends up.
    fn draw_descent(&self, canvas: &mut Canvas, member: &MemberPicture, top: i32) {
        let lanes = merge(member.lanes.iter().map(lane_bytes).collect(), -1);
        for (mut from, to) in lanes.into_iter().filter(|_| !self.blocks.is_empty()) {
            let mut land = |part: (i64, i64), row: i32, inside: Option<Area>| {
                canvas.rect("ribbon", self.ruler.area(part, top, row - top).inset(1, 0));
                // Neighbours in a block run together, so that it reads as one piece.
                let cell = self.ruler.area(part, row, BLOCK).inset(0, 6);
                canvas.rect(
                    "used fetched",
                    inside.map_or(cell.inset(1, 0), |block| cell.within(block.inset(5, 0))),
                );
            };
            if member.stays {
                land((from, to), self.after_top, None);
                continue;
            }
            // A lane comes whole from one block if it can, and else in pieces.
            let holds = |block: &BlockPicture| block.offset <= from && to <= block_bytes(block).1;
            let whole = self.blocks.iter().position(|(block, ..)| holds(block));
            for (block, area, _) in &self.blocks[whole.unwrap_or(0)..] {
                let part = (from.max(block.offset), to.min(block_bytes(block).1));
                if part.0 < part.1 {
                    land(part, area.top, Some(*area));
                    from = part.1;
                }
            }
        }
    }

    fn name_halves(&self, canvas: &mut Canvas, has_gutter: bool, before_top: i32) {
        let (group, noun) = (self.group, noun(self.group));
        let staying = group.members.iter().filter(|member| member.stays).count();
        let before = counted(group.members.len(), noun);
        let mut after = counted(group.blocks.len(), &format!("block {noun}"));
        if staying > 0 {
            after += &format!(", {} alone", counted(staying, noun));
        }
        let halves = [
            ("Before", before, if has_gutter { before_top } else { RULER_HEAD + 10 }),
            (
                if group.rewritten { "After" } else { "Refused plan" },
                after,
                self.after_top - if has_gutter { 0 } else { 11 },
            ),
        ];
        for (name, number, y) in halves.iter().take(if group.blocks.is_empty() { 1 } else { 2 }) {
            if has_gutter {
                canvas.text("strong", 0, y + 6, name);
                for (line, part) in (1..).zip(number.split(", ")) {
                    canvas.text("dim", 0, y + 6 + line * LINE, part);
                }
            } else {
                canvas.text("strong halo", 16, *y, &format!("{name}: {number}"));
            }
        }
        if has_gutter {
            canvas.text("dim", 0, 6, "bytes from");
            canvas.text("fixed", 0, LINE + 6, &shorten(&group.base, 11));
        }
    }

    /// Marks where the check saw a block leave its object.
    fn draw_object_ends(&self, canvas: &mut Canvas, culprit: &Culprit) {
        let block = self.blocks.iter().find(|(block, ..)| block.inst == Some(culprit.inst));
        let Some(((block, area, _), overrun)) = block.zip(culprit.overrun.as_ref()) else { return };
        let start = block.offset - overrun.offset as i64;
        let end = start + overrun.object_size as i64;
        let ends = [("starts", start, start > block.offset), ("ends", end, end < block_bytes(block).1)];
        for (verb, offset, _) in ends.into_iter().filter(|&(.., is_passed)| is_passed) {
            let (x, y) = (self.ruler.x(offset), canvas.bottom() + 10);
            let words = format!("in the check, the object {verb} at {offset}");
            // The line skips the captions.
            canvas.line("limit", (x, RULER_HEAD - 3), (x, area.bottom() + 3));
            canvas.line("limit", (x, y - 12), (x, y + 6));
            if x > text_width(&words) {
                canvas.text("wrong strong end", x - 6, y, &words);
            } else {
                canvas.text("wrong strong", x + 6, y, &words);
            }
        }
    }
}

/// The block's name, range, type and alignment on as few lines as fit into `room`.
fn caption(block: &BlockPicture, room: i32) -> Vec<String> {
    let parts = [shorten(&block.name, 16), range(block_bytes(block)), block.ty.clone(), alignment(block)];
    let mut lines: Vec<String> = Vec::new();
    for part in parts.into_iter().chain(fit(block).map(String::from)) {
        match lines.last_mut() {
            _ if text_width(&part) > room => {}
            Some(line) if text_width(line) + text_width(&part) + 14 <= room => *line += &format!("  {part}"),
            _ => lines.push(part),
        }
    }
    lines
}

fn legend(group: &GroupPicture) -> Vec<(&'static str, String)> {
    let bytes = group.bytes;
    let (over_read, proof) = match bytes.unproven {
        0 => ("over hatched", ", proven in bounds"),
        _ if group.proven.is_some_and(|proven| hull([proven, group.used]) != group.used) => {
            ("over hatched", "")
        }
        _ => ("unproven crossed", ", not proven to exist"),
    };
    let is_masked = group.members.iter().flat_map(|member| &member.lanes).any(|lane| !lane.is_certain);
    let entries = [
        Some(("used", format!("used {} B", bytes.used))),
        (bytes.gap > 0).then(|| ("gap", format!("gap {} B", bytes.gap))),
        (bytes.over_read > 0).then(|| (over_read, format!("over-read {} B{proof}", bytes.over_read))),
        (bytes.unproven > 0 && (proof.is_empty() || bytes.unproven != bytes.over_read))
            .then(|| ("unproven crossed", format!("not proven to exist {} B", bytes.unproven))),
        is_masked.then(|| ("maybe", "lane that may be off".into())),
    ];
    entries.into_iter().flatten().collect()
}
