//! The upper half of the drawing: each member at its offset, under its name.

use oword::passes::coalesce::MemberPicture;
use oword::sort::sorted_by;
use oword::wording::shorten;

use super::lane_bytes;
use crate::pictures::canvas::{Area, Canvas, LINE, Shelves, text_width};
use crate::pictures::ruler::{Ruler, hull};

const MOST_ROWS: usize = 16;
const MOST_LINES_OF_NAMES: usize = 3;
const LONGEST_NAME: usize = 14;
const CELL: i32 = 22;

pub struct Placed<'a> {
    pub member: &'a MemberPicture,
    /// From its first byte to its last.
    pub area: Area,
    name: String,
    /// The middle of its name, unless there is no room for that.
    name_at: Option<(i32, i32)>,
}

/// Puts members that overlap in different rows, from `top` down. Those past the last row are left out.
pub fn place<'a>(members: &'a [MemberPicture], ruler: &Ruler, mut top: i32) -> Vec<Placed<'a>> {
    let extent = |member: &MemberPicture| hull(member.lanes.iter().map(lane_bytes));
    let mut shelves = Shelves::default();
    let rows: Vec<_> = members.iter().map(|member| shelves.put(extent(member), MOST_ROWS)).collect();

    let mut placed = Vec::new();
    for row in 0..shelves.rows() {
        let in_row = members.iter().zip(&rows).filter(|(_, its)| **its == Some(row));
        let in_row = sorted_by(in_row, |(member, _)| [extent(member).0]);
        let mut lines = Shelves::default();
        let first = placed.len();
        for (member, _) in in_row {
            let name = shorten(&member.name, LONGEST_NAME);
            let (area, half) = (ruler.area(extent(member), 0, CELL), text_width(&name) / 2 + 1);
            let x = if member.lanes.len() > 1 { area.left + half } else { area.middle() };
            // A name over the first or the last member moves inwards, where it is not cut off.
            let x = x.min(ruler.x(i64::MAX) + 6 - half).max(half);
            let line = lines.put(((x - half).into(), (x + half).into()), MOST_LINES_OF_NAMES);
            placed.push(Placed { member, area, name, name_at: line.map(|line| (x, line as i32)) });
        }
        top += lines.rows() as i32 * (LINE - 2) + 5;
        for one in &mut placed[first..] {
            one.area.top = top;
            one.name_at = one.name_at.map(|(x, line)| (x, top - 9 - line * (LINE - 2)));
        }
        top += CELL;
    }
    placed
}

impl Placed<'_> {
    pub fn draw(&self, canvas: &mut Canvas, ruler: &Ruler) {
        let (area, lanes) = (self.area, &self.member.lanes);
        if let Some((x, y)) = self.name_at {
            canvas.text("fixed middle name", x, y, &self.name);
        }
        if lanes.len() > 1 {
            canvas.line(
                "thread",
                (area.left + 2, area.top + CELL / 2),
                (area.right() - 2, area.top + CELL / 2),
            );
        }
        for (index, lane) in lanes.iter().enumerate() {
            let twins = || lanes.iter().enumerate().filter(|(_, other)| other.offset == lane.offset);
            if twins().any(|(other, _)| other < index) {
                continue;
            }
            let number = match twins().count() {
                _ if lanes.len() == 1 => String::new(),
                1 => index.to_string(),
                several => format!("×{several}"),
            };
            let class = if twins().any(|(_, twin)| twin.is_certain) { "used" } else { "maybe" };
            canvas.cell(class, ruler.area(lane_bytes(lane), area.top, CELL).inset(1, 0), &number);
        }
    }
}
