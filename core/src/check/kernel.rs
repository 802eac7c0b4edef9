//! Checking kernels, and the functions that `subcfg-formation` makes of them.
//!
//! A side that is a kernel runs as a work-group. A side that is not gets one call, with the launch
//! globals set. The inputs take turns among several sizes of group.

use super::Options;
use super::launch::{Launch, Side};
use crate::analysis::kernel::{Builtin, GroupSize, Kernel, Request, requests};
use crate::exec::work_group::{Grid, Races, call_for_work_group, run_work_group};
use crate::exec::{Ending, Result, State, Val, World};
use crate::ir::{Function, Module, Op, Symbol};

/// By number of axes. Powers of two come most often, since many kernels work for no other size.
/// A group of one is left out: it never races, so a kernel that always does would seem fine.
const SIZES: [[GroupSize; 5]; 3] = [
    [[4, 1, 1], [8, 1, 1], [3, 1, 1], [2, 1, 1], [16, 1, 1]],
    [[2, 2, 1], [4, 4, 1], [2, 3, 1], [4, 2, 1], [3, 3, 1]],
    [[2, 2, 2], [4, 2, 2], [3, 2, 2], [2, 1, 3], [1, 4, 2]],
];

pub struct KernelLaunch {
    function: Symbol,
    /// For "before" and "after".
    is_kernel: [bool; 2],
    sizes: Vec<GroupSize>,
    dimensions: usize,
    /// What counts as a fault in "after".
    races_after: Races,
    builtins: Vec<Symbol>,
}

impl KernelLaunch {
    /// `None` if neither side is a kernel or reads a launch global.
    pub fn of(sides: [(&Module, &Function); 2], options: &Options) -> Option<KernelLaunch> {
        let kernels = sides.map(|(module, f)| Kernel::of(module, f));
        let (sizes, dimensions) = match kernels.iter().flatten().next() {
            Some(kernel) => (sizes_for(kernel, options), kernel.dimensions),
            None => {
                let axes = sides.into_iter().filter_map(axes_read).max()?;
                (options.group_size.map_or(SIZES[axes - 1].into(), |size| vec![size]), axes)
            }
        };
        let globals = sides
            .into_iter()
            .flat_map(|(module, _)| module.globals().map(move |global| (module, &global.name)));
        let builtins = globals.filter(|(module, name)| Builtin::named(module, name.as_str()).is_some());
        Some(KernelLaunch {
            function: sides[0].1.name().clone(),
            is_kernel: kernels.map(|kernel| kernel.is_some()),
            sizes,
            dimensions,
            // No pass moves a barrier, but one may load more bytes than it uses.
            races_after: if options.shares_ids { Races::BetweenWrites } else { Races::All },
            builtins: builtins.map(|(_, name)| name.clone()).collect(),
        })
    }

    fn grid(&self, variant: u32) -> Grid {
        let size = self.sizes[variant as usize % self.sizes.len()];
        let (group, groups) = match variant % 3 {
            0 => ([0; 3], [1; 3]),
            1 => ([1, 0, 0], [2, 1, 1]),
            _ => ([2, 1, 1], [3, 2, 4]),
        };
        Grid { size, group, groups, dimensions: self.dimensions }
    }
}

fn sizes_for(kernel: &Kernel, options: &Options) -> Vec<GroupSize> {
    if options.group_size.or(kernel.required_size).is_some() {
        return vec![kernel.group_size(options.group_size)];
    }
    // If work-items cannot tell each other apart, any store of theirs is a race.
    let alone = (!kernel.tells_items_apart).then_some([1; 3]);
    alone.into_iter().chain(SIZES[kernel.axes - 1]).collect()
}

/// How many axes the launch globals that `f` loads span.
fn axes_read((module, f): (&Module, &Function)) -> Option<usize> {
    let axes = requests(module, f).into_iter().filter_map(|(inst, request)| match (request, &f[inst].op) {
        (Request::Query(query), Op::Load { ptr, .. }) if f.as_constant(*ptr).is_some() => {
            Some(query.axis + 1)
        }
        _ => None,
    });
    axes.max()
}

impl Launch for KernelLaunch {
    fn run(
        &self,
        side: Side,
        variant: u32,
        state: &mut State,
        world: &mut dyn World,
        args: &[Val],
    ) -> Result<Ending> {
        let (call, grid) = ((&self.function, args), self.grid(variant));
        match side {
            _ if !self.is_kernel[side as usize] => call_for_work_group(state, world, call, &grid),
            Side::Before => run_work_group(state, world, call, &grid, Races::All),
            Side::After => run_work_group(state, world, call, &grid, self.races_after),
        }
    }

    fn describe(&self, variant: u32) -> Option<String> {
        Some(self.grid(variant).to_string())
    }

    fn is_work_group(&self) -> bool {
        true
    }

    fn intercepted(&self) -> Vec<Symbol> {
        self.builtins.clone()
    }
}
