//! The bits of a switch's condition and cases, before and after.

use oword::graph::shorten;
use oword::passes::switch::{Bits, BitsRow, SwitchPicture};
use oword::wording::counted;
use yew::prelude::*;

use super::canvas::{Area, Canvas, LINE, text_width};
use super::words::{AsText, heading};

const ROW: i32 = 22;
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
        Side { title: format!("{name}: i{width}"), rows, columns, extra }
    }

    fn value_width(&self) -> i32 {
        self.rows.iter().map(|row| text_width(&shorten(&row.value, LONGEST_TEXT))).fold(0, i32::max) + 8
    }
}

fn draw(switch: &SwitchPicture, width: i32) -> Html {
    let (old, new) = (switch.old_width, switch.new_width);
    let after = if switch.refusal.is_some() { "Refused" } else { "After" };
    let sides = [
        Side::new("Before", rows(switch).map(|row| &row.before).collect(), old, new),
        Side::new(after, rows(switch).map(|row| &row.after).collect(), new, old),
    ];
    let names: Vec<_> = rows(switch)
        .map(|row| {
            row.target
                .as_ref()
                .map_or("condition".into(), |target| format!("to {}", shorten(target, LONGEST_TEXT)))
        })
        .collect();
    let gutter = names.iter().map(|name| text_width(name)).fold(0, i32::max) + 6;
    let fixed = gutter + sides.iter().map(Side::value_width).sum::<i32>() + 36;
    let cell = ((width - fixed) / (sides[0].columns.len() + sides[1].columns.len()) as i32).clamp(13, 22);
    let top = |row: usize| 2 * LINE + 4 + row as i32 * ROW + if row > 0 { 6 } else { 0 };
    let first = gutter + sides[0].value_width();
    let arrow = first + (sides[0].columns.len() as i32 * cell).max(40) + 16;
    let lefts = [first, arrow + 16 + sides[1].value_width()];

    let mut canvas = Canvas::default();
    for (side, left) in sides.iter().zip(lefts) {
        canvas.text("strong", left, 6, &side.title);
        let bits = side.rows[0].bits.len();
        for (column, position) in side.columns.iter().enumerate() {
            if let Some(position) = position.filter(|&position| [0, side.extra, bits - 1].contains(&position))
            {
                canvas.text(
                    "dim middle",
                    left + column as i32 * cell + cell / 2,
                    LINE + 9,
                    &(bits - 1 - position).to_string(),
                );
            }
        }
    }
    for (index, (row, name)) in rows(switch).zip(&names).enumerate() {
        let insts = if index == 0 {
            [row.before.inst, row.after.inst, Some(switch.switch)]
        } else {
            [Some(switch.switch), None, None]
        };
        let description = format!(
            "{name}: {} ({}) becomes {} ({})",
            row.before.value, row.before.bits, row.after.value, row.after.bits
        );
        canvas.mark(&insts.into_iter().flatten().collect::<Vec<_>>(), description, |canvas| {
            let y = top(index) + ROW / 2 - 1;
            canvas.text(if index == 0 { "strong" } else { "fixed dim" }, 0, y, name);
            canvas.text("dim middle", arrow, y, "→");
            for (side, left) in sides.iter().zip(lefts) {
                canvas.text("fixed name end", left - 6, y, &shorten(&side.rows[index].value, LONGEST_TEXT));
                draw_bits(
                    canvas,
                    side,
                    side.rows[index],
                    new > old,
                    Area::new(left, top(index), cell, ROW - 3),
                );
            }
        });
    }
    if switch.omitted_cases > 0 {
        canvas.text(
            "dim",
            0,
            canvas.bottom() + 12,
            &format!("and {} more", counted(switch.omitted_cases, "case")),
        );
    }
    let mut legend = match new > old {
        true => vec![("used", "sign bit".to_owned()), ("copy", "copy of the sign".into())],
        false => vec![("spare", "known and the same in all, so not needed".into())],
    };
    legend.extend([("gap", "known bit".into()), ("plain", "? not known".into())]);
    canvas.legend(0, width, &legend);
    canvas.finish(&format!("A switch on i{old} and on i{new}"))
}

fn draw_bits(canvas: &mut Canvas, side: &Side, row: &Bits, widens: bool, mut area: Area) {
    for column in &side.columns {
        if let Some(position) = *column {
            let bit = row.bits.get(position..=position).unwrap_or_default();
            let class = match position {
                _ if position < side.extra => {
                    if widens {
                        "copy"
                    } else {
                        "spare"
                    }
                }
                _ if position == side.extra && widens => "used",
                _ => {
                    if bit == "?" {
                        "plain"
                    } else {
                        "gap"
                    }
                }
            };
            canvas.cell(class, area.inset(1, 0), bit);
        } else {
            canvas.text("dim middle", area.middle(), area.top + area.height / 2, "⋯");
        }
        area.left += area.width;
    }
}
