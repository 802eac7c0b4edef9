//! An MVE gather or scatter: how each lane's address is made, and where it lands.

use oword::passes::mve::{AccessPicture, Form, Lane};
use oword::wording::{counted, shorten};
use yew::prelude::*;

use super::canvas::{Area, Canvas, LINE, text_width};
use super::linked;
use super::ruler::{RULER_HEAD, Ruler, hull};
use super::words::{AsText, heading};
use crate::glossary::prose;
use crate::widgets::paragraph;

const ROW: i32 = 19;
/// Where the sums start, after the numbers of the lanes.
const SUMS: i32 = 52;

pub fn view(access: &AccessPicture, width: i32) -> Html {
    let verb = if access.is_scatter { "writes" } else { "reads" };
    let mut sentence = format!(
        "`{}`: each of {} lanes {verb} {} at `{}`",
        access.intrinsic,
        access.lanes,
        counted(access.lane_bytes, "byte"),
        formula(access, access.base.as_deref(), &access.offsets),
    );
    sentence += &match access.form {
        Form::WriteBack => format!(", which the access itself advances by {} each round.", access.immediate),
        _ => ".".into(),
    };
    let rows = access.rounds.iter().zip(1..).flat_map(|(round, number): (_, u32)| {
        round.lanes.iter().enumerate().map(move |(index, lane)| {
            vec![
                number.to_string(),
                index.to_string(),
                format!("`{}`", sum(access, lane)),
                state(lane).1.into(),
            ]
        })
    });
    html! {
        <>
            { heading("good", &format!("{} form", access.form), &sentence) }
            if let Some(arguments) = &access.sample {
                { heading("warn", "sample run", &format!("Only a run can tell the lanes. These are for `{arguments}`.")) }
            }
            if access.rounds.is_empty() {
                { paragraph("muted", "The offsets are known only at run time, and no sample run reached this access.") }
            } else {
                { draw(access, width) }
            }
            <dl class="reasons">
                if !access.moved.is_empty() {
                    <dt>{ "Moved out of the loop" }</dt>
                    for moved in &access.moved {
                        <dd data-insts={linked::list(&[moved.inst])} tabindex="0"><code>{ &moved.text }</code></dd>
                    }
                }
                for alike in access.refused.chunk_by(|a, b| a.reason == b.reason) {
                    <dt>{ "Not " }{ alike.iter().map(|one| one.form.to_string()).collect::<Vec<_>>().join(" or ") }</dt>
                    <dd>{ prose(&alike[0].reason) }</dd>
                }
            </dl>
            if !access.rounds.is_empty() {
                <AsText columns={&["Round", "Lane", "Address", "State"][..]} rows={rows.collect::<Vec<_>>()} />
            }
        </>
    }
}

/// The first round has a row and a sum for each lane. Each later round has one row.
fn draw(access: &AccessPicture, width: i32) -> Html {
    let bytes =
        |lane: &Lane| (i64::from(lane.address), i64::from(lane.address) + i64::from(access.lane_bytes));
    let all_lanes = || access.rounds.iter().flat_map(|round| &round.lanes);
    let (first, later) = (&access.rounds[0].lanes, &access.rounds[1..]);
    let sums: Vec<_> = first.iter().map(|lane| sum(access, lane)).collect();
    // Where the words would crowd the ruler out, they stand above their cells.
    let words = SUMS + sums.iter().map(|sum| text_width(sum)).fold(50, i32::max) + 14;
    let (left, drop) = if 5 * words <= 2 * width { (words, 0) } else { (12, LINE + 2) };
    let ranges: Vec<_> = all_lanes().map(bytes).collect();
    let ruler = Ruler::new(hull(ranges.iter().copied()), &ranges, left, width);
    let top =
        |row: usize| RULER_HEAD + 5 + row as i32 * (ROW + drop) + if row >= first.len() { 6 } else { 0 };

    let mut canvas = Canvas::default();
    ruler.draw(&mut canvas, top(first.len() + later.len()) - 4, 0, false);
    let origin = access.base.as_deref().map_or("the lowest address".into(), |base| shorten(base, 16));
    canvas.text(
        "dim",
        0,
        6,
        &format!("bytes from {origin}{}", if later.is_empty() { "" } else { ", round 1" }),
    );

    let cell = |canvas: &mut Canvas, row: usize, index: usize, lane: &Lane| -> Area {
        let area = ruler.area(bytes(lane), top(row) + drop, ROW - 3).inset(1, 0);
        let number = if lane.is_on == Some(false) { String::new() } else { index.to_string() };
        canvas.cell(state(lane).0, area, &number);
        area
    };
    let insts = [access.access, access.lowered];
    for (index, (lane, sum)) in first.iter().zip(&sums).enumerate() {
        canvas.mark(&insts, format!("Lane {index}: {sum}, {}", state(lane).1), |canvas| {
            let (area, y) = (cell(canvas, index, index, lane), top(index) + ROW / 2 - 1);
            canvas.text("dim halo", 0, y, &format!("lane {index}"));
            canvas.text(if lane.is_on == Some(false) { "fixed struck" } else { "fixed halo" }, SUMS, y, sum);
            canvas.line("leader", (left.min(SUMS + 6 + text_width(sum)), y + drop), (area.left, y + drop));
        });
    }
    for (index, round) in later.iter().enumerate() {
        let (name, row) = (format!("round {}", index + 2), first.len() + index);
        let addresses: Vec<_> = round.lanes.iter().map(|lane| lane.address.to_string()).collect();
        canvas.mark(&insts, format!("In {name}: {}", addresses.join(", ")), |canvas| {
            canvas.text("dim halo", 0, top(row) + ROW / 2 - 1, &name);
            for (index, lane) in round.lanes.iter().enumerate() {
                cell(canvas, row, index, lane);
            }
        });
    }
    let states = [Some(true), Some(false), None].map(|is_on| all_lanes().find(|lane| lane.is_on == is_on));
    let legend =
        states.into_iter().flatten().map(state).map(|(class, words)| (class, format!("lane {words}")));
    canvas.legend(0, width, &legend.collect::<Vec<_>>());
    canvas.finish(&format!("The lanes of {}", access.intrinsic))
}

/// `base + (offset << shift) + immediate`, without the parts that do nothing.
fn formula(access: &AccessPicture, base: Option<&str>, offset: &str) -> String {
    let base = base.map(|base| format!("{base} + ")).unwrap_or_default();
    let scaled = if access.shift == 0 { offset.into() } else { format!("({offset} << {})", access.shift) };
    match access.form {
        Form::Immediate if access.immediate < 0 => {
            format!("{base}{scaled} - {}", access.immediate.unsigned_abs())
        }
        Form::Immediate => format!("{base}{scaled} + {}", access.immediate),
        _ => format!("{base}{scaled}"),
    }
}

/// `%src + (3 << 2) = +12`
fn sum(access: &AccessPicture, lane: &Lane) -> String {
    let base = access.base.as_deref().map(|base| shorten(base, 8));
    let formula = formula(access, base.as_deref(), &lane.offset.to_string());
    if formula == lane.address.to_string() { formula } else { format!("{formula} = {:+}", lane.address) }
}

/// The class of a lane's cell, and its meaning.
fn state(lane: &Lane) -> (&'static str, &'static str) {
    match lane.is_on {
        Some(true) => ("used", "on"),
        Some(false) => ("inactive hatched", "switched off"),
        None => ("maybe", "on or off at run time"),
    }
}
