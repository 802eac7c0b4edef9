//! The bits of a switch's condition and cases, before and after.

use std::cmp::Ordering;

use oword::passes::switch::{Bits, BitsRow, SwitchPicture};
use oword::wording::{counted, shorten};
use yew::prelude::*;

use super::canvas::{Area, Canvas, LINE, text_width};
use super::words::{AsText, heading};

const ROW: i32 = 22;
const HEADING: i32 = 2 * LINE + 4;
const BETWEEN_SIDES: i32 = 32;
const NARROWEST_BIT: i32 = 11;
const WIDEST_BIT: i32 = 22;
const LONGEST_TEXT: usize = 16;
/// So many bits are shown at each end of a run that is folded.
const AROUND_FOLD: usize = 3;

pub fn view(switch: &SwitchPicture, width: i32) -> Html {
    let (old, new) = (switch.old_width, switch.new_width);
    let difference = counted(old.abs_diff(new), "bit");
    let verdict = match &switch.refusal {
        Some(refusal) => heading("muted", "left alone", refusal),
        None if new > old => heading(
            "good",
            "widened",
            &format!(
                "`i{old}` becomes `i{new}`. The sign is copied into {difference}, so each case keeps its signed value."
            ),
        ),
        None => heading(
            "good",
            "shrunk",
            &format!(
                "`i{old}` becomes `i{new}`. The condition and every case agree in the leading {difference}."
            ),
        ),
    };
    let as_text = |row: &BitsRow| {
        let target = row.target.clone().unwrap_or("condition".into());
        [&target, &row.before.value, &row.before.bits, &row.after.value, &row.after.bits]
            .map(|text| format!("`{text}`"))
            .to_vec()
    };
    html! {
        <>
            { verdict }
            { draw(switch, width) }
            <AsText columns={&["Case for", "Before", "Bits", "After", "Bits"][..]} rows={rows(switch).map(as_text).collect::<Vec<_>>()} />
        </>
    }
}

fn rows(switch: &SwitchPicture) -> impl Iterator<Item = &BitsRow> {
    [&switch.condition].into_iter().chain(&switch.cases)
}

/// The before or the after of every row.
struct Side<'a> {
    title: String,
    rows: Vec<&'a Bits>,
    /// Positions from the highest bit. `None` stands for a fold.
    columns: Vec<Option<usize>>,
    /// How many leading bits the other side lacks.
    extra: usize,
    /// The place of the first row's highest bit.
    first: Area,
}

impl<'a> Side<'a> {
    fn new(name: &str, rows: Vec<&'a Bits>, width: u32, other_width: u32) -> Self {
        let extra = width.saturating_sub(other_width) as usize;
        let is_alike = |&a: &usize, &b: &usize| {
            b != extra && rows.iter().all(|row| row.bits.get(a..=a) == row.bits.get(b..=b))
        };
        let mut columns = Vec::new();
        for run in (0..width as usize).collect::<Vec<_>>().chunk_by(is_alike) {
            let all = run.iter().copied().map(Some);
            if run.len() > 3 * AROUND_FOLD {
                columns.extend(
                    all.clone().take(AROUND_FOLD).chain([None]).chain(all.skip(run.len() - AROUND_FOLD)),
                );
            } else {
                columns.extend(all);
            }
        }
        Side { title: format!("{name}: i{width}"), rows, columns, extra, first: Area::default() }
    }

    fn draw_heading(&self, canvas: &mut Canvas) {
        let (first, lowest) = (self.first, self.rows[0].bits.len() - 1);
        canvas.text("strong", first.left, first.top - HEADING + 6, &self.title);
        for (position, column) in self.columns.iter().zip(0..) {
            if let Some(position) = position.filter(|position| [0, self.extra, lowest].contains(position)) {
                let x = first.middle() + column * first.width;
                canvas.text("dim middle", x, first.top - 10, &(lowest - position).to_string());
            }
        }
    }

    /// Returns the middle of the row's right end.
    fn draw_row(&self, canvas: &mut Canvas, index: usize, widens: bool) -> (i32, i32) {
        let row = self.rows[index];
        let top = self.first.top + index as i32 * ROW + if index > 0 { 6 } else { 0 };
        let (mut area, y) = (Area { top, ..self.first }, top + self.first.height / 2);
        canvas.text("fixed name end", area.left - 6, y, &shorten(&row.value, LONGEST_TEXT));
        for column in &self.columns {
            if let Some(position) = *column {
                let bit = row.bits.get(position..=position).unwrap_or_default();
                let class = match (position.cmp(&self.extra), widens, bit) {
                    (Ordering::Less, true, _) => "copy",
                    (Ordering::Less, false, _) => "spare",
                    (Ordering::Equal, true, _) => "used",
                    (.., "?") => "plain",
                    _ => "gap",
                };
                canvas.cell(class, area.inset(1, 0), bit);
            } else {
                canvas.text("dim middle", area.middle(), y, "⋯");
            }
            area.left += area.width;
        }
        (area.left, y)
    }

    fn value_width(&self) -> i32 {
        self.rows.iter().map(|row| text_width(&shorten(&row.value, LONGEST_TEXT))).fold(0, i32::max) + 8
    }
}

fn draw(switch: &SwitchPicture, width: i32) -> Html {
    let (old, new) = (switch.old_width, switch.new_width);
    let after = if switch.refusal.is_some() { "Refused" } else { "After" };
    let mut sides = [
        Side::new("Before", rows(switch).map(|row| &row.before).collect(), old, new),
        Side::new(after, rows(switch).map(|row| &row.after).collect(), new, old),
    ];
    let name = |row: &BitsRow| match &row.target {
        Some(target) => format!("to {}", shorten(target, LONGEST_TEXT)),
        None => "condition".into(),
    };
    let gutter = rows(switch).map(|row| text_width(&name(row))).fold(0, i32::max) + 6;
    arrange(&mut sides, gutter, width);

    let mut canvas = Canvas::default();
    for side in &sides {
        side.draw_heading(&mut canvas);
    }
    for (index, row) in rows(switch).enumerate() {
        let BitsRow { before, after, .. } = row;
        let name = name(row);
        let insts: Vec<_> = [Some(switch.switch), before.inst, after.inst].into_iter().flatten().collect();
        let change = format!("{} ({}) becomes {} ({})", before.value, before.bits, after.value, after.bits);
        canvas.mark(&insts, format!("{name}: {change}"), |canvas| {
            let [first, second] = sides.each_ref().map(|side| side.draw_row(canvas, index, new > old));
            let class = if index == 0 { "strong" } else { "fixed dim" };
            canvas.text(class, 0, first.1, &name);
            if first.1 == second.1 {
                canvas.text("dim middle", first.0 + BETWEEN_SIDES / 2, first.1, "→");
            } else {
                canvas.text(class, 0, second.1, &name);
            }
        });
    }
    if switch.omitted_cases > 0 {
        canvas.footnote(&format!("and {} more", counted(switch.omitted_cases, "case")));
    }
    let mut legend = match new > old {
        true => vec![("used", "sign bit".to_owned()), ("copy", "copy of the sign".into())],
        false => vec![("spare", "known and the same in all, so not needed".into())],
    };
    legend.extend([("gap", "known bit".into()), ("plain", "? not known".into())]);
    canvas.legend(0, width, &legend);
    canvas.finish(&format!("A switch on i{old} and on i{new}"))
}

/// Puts the sides next to each other if they fit, and else one under the other with bit 0 in line.
fn arrange([before, after]: &mut [Side; 2], gutter: i32, width: i32) {
    let (old, new) = (before.columns.len() as i32, after.columns.len() as i32);
    let beside =
        (width - gutter - before.value_width() - after.value_width() - BETWEEN_SIDES - 4) / (old + new);
    if beside >= NARROWEST_BIT {
        let bit = beside.min(WIDEST_BIT);
        before.first = Area::new(gutter + before.value_width(), HEADING, bit, ROW - 3);
        let left = before.first.left + old * bit + BETWEEN_SIDES + after.value_width();
        after.first = Area { left, ..before.first };
    } else {
        let left = gutter + before.value_width().max(after.value_width());
        let bit = ((width - left - 4) / old.max(new)).clamp(NARROWEST_BIT, WIDEST_BIT);
        let right = left + old.max(new) * bit;
        before.first = Area::new(right - old * bit, HEADING, bit, ROW - 3);
        let top = 2 * HEADING + before.rows.len() as i32 * ROW + LINE;
        after.first = Area::new(right - new * bit, top, bit, ROW - 3);
    }
}
