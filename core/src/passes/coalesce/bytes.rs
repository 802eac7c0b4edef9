//! Ranges and sets of bytes, counted from a base.

use crate::sort::sorted_by;
use itertools::Itertools;

pub const OWORD: i64 = 16;

pub type Bytes = std::ops::Range<i64>;

pub fn length(bytes: &Bytes) -> i64 {
    bytes.end - bytes.start
}

pub fn encloses(outer: &Bytes, inner: &Bytes) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn show(bytes: &Bytes) -> String {
    format!("[{}, {})", bytes.start, bytes.end)
}

/// From the first byte of any of `ranges` to the last.
pub fn hull(ranges: impl IntoIterator<Item = Bytes>) -> Option<Bytes> {
    ranges.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// Ascending ranges that neither overlap nor touch.
pub struct ByteSet(Vec<Bytes>);

impl FromIterator<Bytes> for ByteSet {
    fn from_iter<I: IntoIterator<Item = Bytes>>(ranges: I) -> ByteSet {
        let join =
            |a: Bytes, b: Bytes| if b.start <= a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) };
        ByteSet(sorted_by(ranges, |range| [range.start]).into_iter().coalesce(join).collect())
    }
}

impl ByteSet {
    pub fn runs(&self) -> &[Bytes] {
        &self.0
    }

    pub fn count(&self) -> i64 {
        self.0.iter().map(length).sum()
    }

    /// How many of `bytes` are in the set.
    pub fn count_within(&self, bytes: &Bytes) -> i64 {
        let later = &self.0[self.0.partition_point(|run| run.end <= bytes.start)..];
        let overlapping = later.iter().take_while(|run| run.start < bytes.end);
        overlapping.map(|run| run.end.min(bytes.end) - run.start.max(bytes.start)).sum()
    }

    pub fn encloses(&self, bytes: &Bytes) -> bool {
        self.count_within(bytes) == length(bytes)
    }

    pub fn overlaps(&self, bytes: &Bytes) -> bool {
        self.count_within(bytes) > 0
    }
}
