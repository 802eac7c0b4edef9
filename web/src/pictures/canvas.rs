//! Shapes and text in whole pixels, and the legend below them.

use oword::graph::CHARACTER;
use oword::ir::Inst;
use yew::prelude::*;

use super::linked;
use crate::glossary;

/// The height of a line of text.
pub const LINE: i32 = 15;

/// About how wide `text` is drawn.
pub fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER
}

#[derive(Clone, Copy, Default)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Area {
        Area { left, top, width, height }
    }

    pub fn right(self) -> i32 {
        self.left + self.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.height
    }

    pub fn middle(self) -> i32 {
        self.left + self.width / 2
    }

    /// Cut off at the sides of `frame`, but never gone.
    pub fn within(self, frame: Area) -> Area {
        let left = self.left.max(frame.left);
        Area { left, width: (self.right().min(frame.right()) - left).max(2), ..self }
    }

    /// Smaller on each side, but never gone.
    pub fn inset(self, across: i32, down: i32) -> Area {
        let across = across.min((self.width - 2) / 2).max(0);
        Area::new(
            self.left + across,
            self.top + down,
            (self.width - 2 * across).max(2),
            self.height - 2 * down,
        )
    }
}

/// What is drawn later lies on top.
#[derive(Default)]
pub struct Canvas {
    shapes: Vec<Html>,
    right: i32,
    bottom: i32,
}

impl Canvas {
    pub fn bottom(&self) -> i32 {
        self.bottom
    }

    pub fn grow_to(&mut self, right: i32, bottom: i32) {
        (self.right, self.bottom) = (self.right.max(right), self.bottom.max(bottom));
    }

    /// The class `hatched` adds stripes, and `crossed` adds them both ways.
    pub fn rect(&mut self, class: &str, area: Area) {
        let [x, y, width, height] = [area.left, area.top, area.width, area.height].map(|n| n.to_string());
        self.shapes.push(html! { <rect class={class.to_owned()} {x} {y} {width} {height} /> });
        self.grow_to(area.right(), area.bottom());
        if class.contains("hatched") || class.contains("crossed") {
            self.path(&format!("stripes {class}"), stripes(area, class.contains("crossed")));
        }
    }

    pub fn path(&mut self, class: &str, d: String) {
        self.shapes.push(html! { <path class={class.to_owned()} {d} /> });
    }

    pub fn line(&mut self, class: &str, (x1, y1): (i32, i32), (x2, y2): (i32, i32)) {
        self.path(class, format!("M{x1} {y1}L{x2} {y2}"));
    }

    /// `y` is halfway up the text. It starts at `x`, unless its class is `middle` or `end`.
    pub fn text(&mut self, class: &str, x: i32, y: i32, text: &str) {
        let beyond = match class {
            _ if class.contains("end") => 0,
            _ if class.contains("middle") => text_width(text) / 2,
            _ if class.contains("fixed") => text_width(text),
            _ => prose_width(text),
        };
        self.grow_to(x + beyond, y + LINE / 2);
        let (x, y) = (x.to_string(), (y + 4).to_string());
        // Text in the fixed font is code, in which a term is somebody's name.
        let term = if class.contains("fixed") { None } else { glossary::terms(text).next() };
        let (term, meaning) = term.map(|(entry, ..)| entry).unzip();
        self.shapes.push(html! {
            <text class={class.to_owned()} {x} {y} data-term={term}>
                { text }
                if let Some(meaning) = meaning { <title>{ meaning }</title> }
            </text>
        });
    }

    /// A rectangle with `text` in its middle, if that fits.
    pub fn cell(&mut self, class: &str, area: Area, text: &str) {
        self.rect(class, area);
        if !text.is_empty() && text_width(text) + 2 <= area.width {
            self.text(&format!("fixed middle {class}"), area.middle(), area.top + area.height / 2, text);
        }
    }

    /// Shapes that stand for `insts` in the selection, with words for a tooltip and a screen reader.
    pub fn mark(&mut self, insts: &[Inst], description: String, draw: impl FnOnce(&mut Canvas)) {
        let outside = std::mem::take(&mut self.shapes);
        draw(self);
        let inside = std::mem::replace(&mut self.shapes, outside);
        self.shapes.push(html! {
            <g data-insts={linked::list(insts)} role="img" tabindex="-1">
                <title>{ description }</title>
                { for inside }
            </g>
        });
    }

    /// A line below all else.
    pub fn footnote(&mut self, text: &str) {
        self.text("dim", 0, self.bottom + 12, text);
    }

    /// A swatch of each class with its meaning, below all else, wrapped to `width`.
    pub fn legend(&mut self, left: i32, width: i32, entries: &[(&str, String)]) {
        let (mut x, mut y) = (left, self.bottom + 10);
        for (class, meaning) in entries {
            let needs = 20 + prose_width(meaning);
            if x > left && x + needs > width {
                (x, y) = (left, y + LINE + 3);
            }
            if class.contains("edge") {
                self.line(class, (x, y + 6), (x + 15, y + 6));
            } else if *class == "depth" {
                self.rect(class, Area::new(x + 6, y, 3, 12));
            } else {
                self.rect(class, Area::new(x, y, 14, 12));
            }
            self.text("dim", x + 20, y + 6, meaning);
            x += needs + 14;
        }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.right + 2, self.bottom + 2)
    }

    /// The Tab key stops at the drawing, and the arrow keys then go from mark to mark.
    pub fn into_svg(self, label: &str) -> Html {
        let (width, height) = self.size();
        html! {
            <svg
                class="drawing"
                role="group"
                tabindex="0"
                aria-label={label.to_owned()}
                viewBox={format!("-1 -1 {width} {height}")}
                style={format!("--width:{width}px")}
            >
                { for self.shapes }
            </svg>
        }
    }

    /// The drawing at full size, in a box that scrolls if it must.
    pub fn finish(self, label: &str) -> Html {
        html! { <div class="scroller">{ self.into_svg(label) }</div> }
    }
}

fn prose_width(text: &str) -> i32 {
    text_width(text) * 7 / 8
}

/// Diagonals, cut off at the sides. An SVG pattern would need an id that is unique in the page.
fn stripes(area: Area, both_ways: bool) -> String {
    let mut path = String::new();
    for start in (area.left - area.height + 3..area.right()).step_by(6) {
        let (from, to) = (start.max(area.left), (start + area.height).min(area.right()));
        let (skipped, run) = (from - start, to - from);
        path += &format!("M{from} {}l{run} {}", area.bottom() - skipped, -run);
        if both_ways {
            path += &format!("M{from} {}l{run} {run}", area.top + skipped);
        }
    }
    path
}

/// Stacks intervals: each goes into the first row in which it overlaps no other.
#[derive(Default)]
pub struct Shelves(Vec<Vec<(i64, i64)>>);

impl Shelves {
    /// The row that `[from, to)` gets, unless it would need more than `most` rows.
    pub fn put(&mut self, (from, to): (i64, i64), most: usize) -> Option<usize> {
        let has_room = |row: &Vec<(i64, i64)>| row.iter().all(|other| to <= other.0 || other.1 <= from);
        let row = self.0.iter().position(has_room).or((self.0.len() < most).then_some(self.0.len()))?;
        if row == self.0.len() {
            self.0.push(Vec::new());
        }
        self.0[row].push((from, to));
        Some(row)
    }

    pub fn rows(&self) -> usize {
        self.0.len()
    }
}

/// Breaks prose into lines of at most `width`.
pub fn wrap(text: &str, width: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if prose_width(line) + prose_width(word) + CHARACTER <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
