//! The launch of one work-group, and what each query gives in it.

use crate::analysis::kernel::{GroupSize, Quantity, Query};
use crate::wording::counted;
use itertools::Itertools;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub size: GroupSize,
    /// Which group runs, and how many there are.
    pub group: [u32; 3],
    pub groups: [u32; 3],
    /// What `get_work_dim` answers.
    pub dimensions: usize,
}

impl Grid {
    pub(super) fn answer(&self, Query { quantity, axis }: Query, id: [u32; 3]) -> u64 {
        let along = |values: [u32; 3], beyond: u64| values.get(axis).map_or(beyond, |&value| value.into());
        let linear = |index, extent| {
            let ask = |quantity, axis| self.answer(Query { quantity, axis }, id);
            (0..3).rev().fold(0, |outer: u64, axis| {
                outer.wrapping_mul(ask(extent, axis)).wrapping_add(ask(index, axis))
            })
        };
        match quantity {
            Quantity::LocalId => along(id, 0),
            Quantity::LocalSize => along(self.size, 1),
            Quantity::GroupId => along(self.group, 0),
            Quantity::GroupCount => along(self.groups, 1),
            Quantity::GlobalId => along(self.group, 0) * along(self.size, 1) + along(id, 0),
            Quantity::GlobalSize => along(self.groups, 1) * along(self.size, 1),
            Quantity::GlobalOffset => 0,
            Quantity::LocalLinearId => linear(Quantity::LocalId, Quantity::LocalSize),
            Quantity::GlobalLinearId => linear(Quantity::GlobalId, Quantity::GlobalSize),
            Quantity::Dimensions => self.dimensions as u64,
        }
    }

    /// "work-item 3", "work-item (3, 1)"
    pub(super) fn name_of(&self, id: [u32; 3]) -> String {
        format!("work-item {}", self.coordinates(id))
    }

    fn coordinates(&self, point: [u32; 3]) -> String {
        match self.axes() {
            1 => point[0].to_string(),
            axes => format!("({})", point[..axes].iter().format(", ")),
        }
    }

    /// How many axes are worth mentioning.
    fn axes(&self) -> usize {
        (1..3).rfind(|&axis| self.size[axis] > 1 || self.groups[axis] > 1).map_or(1, |last| last + 1)
    }
}

/// "group 1 of 2 runs with 8 work-items"
impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [groups, size] = [self.groups, self.size].map(|extent| extent[..self.axes()].iter().join("×"));
        write!(
            out,
            "group {} of {groups} runs with {}",
            self.coordinates(self.group),
            counted(size, "work-item")
        )
    }
}
