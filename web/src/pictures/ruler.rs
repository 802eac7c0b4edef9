//! A ruler of bytes with OWORD lines. Where all of it cannot fit, long empty stretches are cut out.

use oword::sort::sorted_by;

use super::canvas::{Area, Canvas, LINE, text_width};

pub const OWORD: i64 = 16;

/// Two lines of labels stand above the ruled part.
pub const RULER_HEAD: i32 = 2 * LINE + 2;

/// In pixels.
const NARROWEST_OWORD: i32 = 24;
const WIDEST_OWORD: i32 = 416;
const NARROWEST_ACCESS: i64 = 5;
const NARROWEST_CUT: i32 = 14;
const WIDEST_CUT: i32 = 56;

pub struct Ruler {
    /// Each piece between two stops is in turn ruled and cut out. A stop is an offset and its place.
    stops: Vec<(i64, i32)>,
    oword_width: i32,
}

impl Ruler {
    /// A ruler over `extent` that shows all of `ranges`, between `left` and `right` if it can.
    pub fn new(extent: (i64, i64), ranges: &[(i64, i64)], left: i32, right: i32) -> Ruler {
        let smallest = ranges.iter().map(|(from, to)| to - from).min().unwrap_or(OWORD).max(1);
        let narrowest = NARROWEST_OWORD.max((NARROWEST_ACCESS * OWORD / smallest) as i32);
        // The last label is centred on the end.
        let room = i64::from(right - left - text_width(&whole_owords(extent).1.to_string()) / 2 - 6);
        let owords = |pieces: &[(i64, i64)]| pieces.iter().map(|(from, to)| (to - from) / OWORD).sum::<i64>();

        let mut pieces = vec![whole_owords(extent)];
        if owords(&pieces) * i64::from(narrowest) > room {
            let ends = [(extent.0, extent.0 + 1), (extent.1 - 1, extent.1)];
            pieces = merge(ranges.iter().chain(&ends).copied().map(whole_owords).collect(), OWORD);
        }
        let cuts = pieces.len() as i64 - 1;
        let cut_width = (room / (3 * cuts).max(1)).clamp(NARROWEST_CUT.into(), WIDEST_CUT.into());
        let oword_width =
            ((room - cuts * cut_width) / owords(&pieces)).clamp(narrowest.into(), WIDEST_OWORD.into());

        let mut stops = Vec::new();
        let mut x = i64::from(left);
        for (from, to) in pieces {
            let end = x + (to - from) / OWORD * oword_width;
            stops.extend([(from, x as i32), (to, end as i32)]);
            x = end + cut_width;
        }
        Ruler { stops, oword_width: oword_width as i32 }
    }

    pub fn x(&self, offset: i64) -> i32 {
        let next = self.stops.partition_point(|stop| stop.0 <= offset).clamp(1, self.stops.len() - 1);
        let ((from, left), (to, right)) = (self.stops[next - 1], self.stops[next]);
        left + ((offset.clamp(from, to) - from) * i64::from(right - left) / (to - from)) as i32
    }

    pub fn area(&self, (from, to): (i64, i64), top: i32, height: i32) -> Area {
        Area::new(self.x(from), top, self.x(to) - self.x(from), height)
    }

    /// The stretches that are cut out.
    pub fn cuts(&self) -> impl Iterator<Item = (i64, i64)> {
        self.stops[1..].chunks_exact(2).map(|pair| (pair[0].0, pair[1].0))
    }

    /// Draws it down to `bottom`, for a base address that is `phase` bytes past an OWORD boundary.
    pub fn draw(&self, canvas: &mut Canvas, bottom: i32, phase: i64, names_owords: bool) {
        let height = bottom - RULER_HEAD;
        let (mut names, mut ticks) = (Labels::default(), Labels::default());
        for piece in self.stops.chunks_exact(2) {
            let (from, to) = (piece[0].0, piece[1].0);
            for index in (from + phase).div_euclid(OWORD)..=(to + phase).div_euclid(OWORD) {
                let start = index * OWORD - phase;
                let area = self.area((start.max(from), (start + OWORD).min(to)), RULER_HEAD, height);
                if index % 2 == 0 {
                    canvas.rect("band", area);
                }
                if start >= from {
                    canvas.line("rule", (area.left, RULER_HEAD - 3), (area.left, bottom));
                    ticks.put(canvas, "fixed middle", (area.left, LINE + 6), &start.to_string());
                }
                let name =
                    if self.oword_width >= 66 { format!("OWORD {index}") } else { format!("#{index}") };
                if names_owords && text_width(&name) <= area.width + 4 {
                    names.put(canvas, "dim middle", (area.middle(), 6), &name);
                }
            }
        }
        for (from, to) in self.cuts() {
            let area = self.area((from, to), RULER_HEAD, height);
            let zigzag = "l4 4l-4 4".repeat(height as usize / 8);
            canvas.path("cut", format!("M{} {RULER_HEAD}{zigzag}m4 0", area.middle() - 2));
            let length = format!("{} B", to - from);
            if names_owords && text_width(&length) <= area.width {
                canvas.text("dim middle", area.middle(), 6, &length);
            }
        }
    }
}

/// A line of labels, written from left to right, that leaves out any that would touch the last.
#[derive(Default)]
struct Labels {
    right: Option<i32>,
}

impl Labels {
    fn put(&mut self, canvas: &mut Canvas, class: &str, (x, y): (i32, i32), text: &str) {
        let half = text_width(text) / 2 + 5;
        if self.right <= Some(x - half) {
            canvas.text(class, x, y, text);
            self.right = Some(x + half);
        }
    }
}

fn whole_owords((from, to): (i64, i64)) -> (i64, i64) {
    (from - from.rem_euclid(OWORD), to + (-to).rem_euclid(OWORD))
}

/// Sorts ranges, and joins those that are at most `slack` apart.
pub fn merge(ranges: Vec<(i64, i64)>, slack: i64) -> Vec<(i64, i64)> {
    let mut ranges = sorted_by(ranges, |range| [range.0]);
    ranges.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1 + slack;
        if joins {
            kept.1 = kept.1.max(next.1);
        }
        joins
    });
    ranges
}

/// The least range that holds all of `ranges`.
pub fn hull(ranges: impl IntoIterator<Item = (i64, i64)>) -> (i64, i64) {
    ranges.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, OWORD))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_span_is_drawn_whole_from_oword_to_oword() {
        let ruler = Ruler::new((-20, 36), &[(-20, -16), (32, 36)], 100, 613);
        assert_eq!([ruler.x(-32), ruler.x(0), ruler.x(48)], [100, 300, 600]);
        assert_eq!(ruler.cuts().count(), 0);
    }

    #[test]
    fn a_sparse_span_is_cut_to_fit() {
        let far = 1 << 47;
        let ruler = Ruler::new((0, far + 4), &[(0, 4), (4092, 4096), (far, far + 4)], 0, 700);
        assert_eq!(ruler.cuts().collect::<Vec<_>>(), [(16, 4080), (4096, far)]);
        assert!(ruler.x(far + 16) <= 700 && ruler.area((4092, 4096), 0, 1).width >= 40);
    }
}
