//! A loop counter followed through vector instructions, lane by lane, to the scalar that replaces them.

use oword::graph::CHARACTER;
use oword::passes::scalarize_iv::{LaneCell, TracePicture, TraceRow};
use oword::sort::sorted_by;
use oword::wording::{counted, shorten};
use yew::prelude::*;

use super::canvas::{Area, Canvas, LINE, text_width};
use super::words::{AsText, heading};

const CELL: i32 = 22;
const PITCH: i32 = 38;
const BETWEEN_CELLS: i32 = 10;
const LONGEST_TEXT: usize = 18;

pub fn view(trace: &TracePicture, width: i32) -> Html {
    let extract = trace.rows.last().map_or("", |row| &row.name);
    let verdict = match &trace.defect {
        None => heading(
            "good",
            "scalarized",
            &format!("`{extract}` is just `{}`, so it needs no vector.", trace.result),
        ),
        Some(defect) => heading(
            "bad",
            defect,
            &format!("Upstream takes `{extract}` for `{}`, which is not what the lane holds.", trace.result),
        ),
    };
    let before = trace.rows.iter().map(|row| vec![format!("`{}`", row.text), describe_lanes(row)]);
    let after = trace.scalar.iter().map(|line| vec![format!("`{}`", line.text), "new scalar code".into()]);
    html! {
        <>
            { verdict }
            { draw(trace, width) }
            <AsText columns={&["Instruction", "Holds"][..]} rows={before.chain(after).collect::<Vec<_>>()} />
        </>
    }
}

fn describe_lanes(row: &TraceRow) -> String {
    let describe = |cell: &LaneCell| {
        let lane = row.lanes.map(|_| format!("lane {}: ", cell.lane)).unwrap_or_default();
        format!("{lane}{}{}", cell.text, if cell.is_followed { " (followed)" } else { "" })
    };
    row.cells.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// One row for each instruction, and one column for each lane that any of them shows.
struct Grid<'a> {
    rows: &'a [TraceRow],
    lanes: Vec<u32>,
    left: i32,
    cell_width: i32,
}

impl<'a> Grid<'a> {
    fn new(rows: &'a [TraceRow]) -> Self {
        let vectors = rows.iter().filter(|row| row.lanes.is_some());
        let mut lanes =
            sorted_by(vectors.flat_map(|row| &row.cells).map(|cell| cell.lane), |&lane| [lane.into()]);
        lanes.dedup();
        let width_of = |text: &String| text_width(&shorten(text, LONGEST_TEXT));
        let names = rows.iter().flat_map(|row| [&row.name, &row.opcode]).map(width_of);
        let texts = rows.iter().flat_map(|row| &row.cells).map(|cell| width_of(&cell.text));
        Grid { rows, lanes, left: names.fold(56, i32::max) + 8, cell_width: texts.fold(36, i32::max) + 10 }
    }

    fn column(&self, column: usize, row: usize) -> Area {
        let left = self.left + column as i32 * (self.cell_width + BETWEEN_CELLS);
        Area::new(left, LINE + 6 + row as i32 * PITCH, self.cell_width, CELL)
    }

    /// A scalar stands in the lane that it comes from, or else in the first that it goes to.
    fn cell(&self, row: usize, lane: u32) -> Area {
        let lane = if self.rows[row].lanes.is_some() {
            lane
        } else {
            let sources = self.rows[row].cells.iter().flat_map(|cell| &cell.from).map(|&(_, lane)| lane);
            let all = self.rows.iter().flat_map(|row| &row.cells);
            let users = all.filter(|cell| cell.is_followed && cell.from.iter().any(|from| from.0 == row));
            sources.chain(users.map(|cell| cell.lane)).next().unwrap_or(0)
        };
        self.column(self.lanes.binary_search(&lane).unwrap_or(0), row)
    }

    /// A line that skips rows runs down between the columns.
    fn connect(&self, canvas: &mut Canvas, class: &str, source: Area, target: Area) {
        let (from, to) = (source.middle(), target.middle());
        let (y, end) = (source.bottom(), target.top);
        if end - y <= PITCH {
            canvas.path(class, format!("M{from} {y}C{from} {} {to} {} {to} {end}", y + 12, end - 12));
        } else {
            let side = source.right() + BETWEEN_CELLS / 2;
            let turn = end - (PITCH - CELL) / 2;
            canvas
                .path(class, format!("M{} {}H{side}V{turn}H{}V{end}", source.right(), y - CELL / 2, to + 10));
        }
    }
}

fn draw(trace: &TracePicture, width: i32) -> Html {
    let grid = Grid::new(&trace.rows);
    let mut canvas = Canvas::default();
    for (column, lane) in grid.lanes.iter().enumerate() {
        canvas.text("dim middle", grid.column(column, 0).middle(), 6, &format!("lane {lane}"));
    }
    for (index, row) in trace.rows.iter().enumerate() {
        for cell in &row.cells {
            for &(source, lane) in cell.from.iter().filter(|from| cell.is_followed || from.0 + 1 == index) {
                let class = if cell.is_followed { "curve" } else { "rule" };
                grid.connect(&mut canvas, class, grid.cell(source, lane), grid.cell(index, cell.lane));
            }
        }
    }

    let beside = grid.column(grid.lanes.len().max(1), 0).left + 8;
    let room = ((width - beside - 4) / CHARACTER).max(0) as usize;
    for (index, row) in trace.rows.iter().enumerate() {
        canvas.mark(row.inst.as_slice(), format!("{}. {}", row.text, describe_lanes(row)), |canvas| {
            let y = grid.column(0, index).top + CELL / 2;
            canvas.text("fixed name", 0, y - 6, &shorten(&row.name, LONGEST_TEXT));
            canvas.text("dim", 0, if row.name.is_empty() { y } else { y + 7 }, &row.opcode);
            for cell in &row.cells {
                let class = if cell.is_followed { "used" } else { "plain" };
                canvas.cell(class, grid.cell(index, cell.lane), &shorten(&cell.text, LONGEST_TEXT));
            }
            if room >= 30 {
                canvas.text("fixed dim", beside, y, &shorten(&row.text, room));
            }
        });
    }
    if trace.omitted_rows > 0 {
        canvas.footnote(&format!("and {} more", counted(trace.omitted_rows, "step")));
    }
    draw_replacement(&mut canvas, trace, grid.left);
    canvas.legend(
        grid.left,
        width,
        &[("used", "on the way to the extract".into()), ("plain", "other lane".into())],
    );
    canvas.finish("The counter's way through the vector")
}

fn draw_replacement(canvas: &mut Canvas, trace: &TracePicture, left: i32) {
    let class = if trace.defect.is_some() { "mistaken" } else { "made" };
    let mut top = canvas.bottom() + 12;
    canvas.text("strong", 0, top + CELL / 2, "becomes");
    let lines = trace.scalar.iter().map(|line| (Some(line.inst), &line.text));
    for (inst, text) in lines.chain(trace.scalar.is_empty().then_some((None, &trace.result))) {
        canvas.mark(inst.as_slice(), format!("It becomes {text}"), |canvas| {
            canvas.cell(class, Area::new(left, top, text_width(text) + 16, CELL), text);
        });
        top += CELL + 4;
    }
}
