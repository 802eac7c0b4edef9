//! GPU kernels, as AdaptiveCpp, OpenCL, NVPTX and AMDGPU spell them.
//!
//! A kernel is written for one work-item. It learns which item it is through *queries*, and waits
//! for the other items of its work-group at *barriers*.

mod builtins;
mod marking;
mod requests;

pub(crate) use builtins::{
    ArgumentField, Builtin, Quantity, Query, has_body, is_library_function, split_mangled,
};
pub use marking::{Convention, Marking};
pub(crate) use requests::{Request, requests};

use crate::ir::{Function, Metadata, Module};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub const AXES: [&str; 3] = ["x", "y", "z"];

/// The number of work-items along each axis.
pub type GroupSize = [u32; 3];

pub(crate) struct Kernel {
    pub marking: Marking,
    /// What `get_work_dim` answers.
    pub dimensions: usize,
    /// How many axes may be longer than 1. A linear id reads all three, whatever else is asked for.
    pub axes: usize,
    /// Whether it asks for an id within the group. If not, all its work-items do the same.
    pub tells_items_apart: bool,
    /// From `!reqd_work_group_size`.
    pub required_size: Option<GroupSize>,
    /// Every function with a body that direct calls lead to, in the order met.
    pub callees: Vec<Arc<Function>>,
}

impl Kernel {
    /// For an ordinary function, this looks at no instruction.
    pub fn of(module: &Module, f: &Function) -> Option<Kernel> {
        let marking = Marking::of(module, f.signature())?;
        let required_size = required_size(module, f);
        let callees = callees(module, f);

        let mut asked = required_size.and_then(|size| size.iter().rposition(|&len| len > 1)).unwrap_or(0) + 1;
        let (mut asks_for_linear_id, mut tells_items_apart) = (false, false);
        let bodies = std::iter::once(f).chain(callees.iter().map(|callee| &**callee));
        for (_, request) in bodies.flat_map(|body| requests(module, body)) {
            tells_items_apart |= request.depends_on_the_item();
            match request {
                Request::Query(Query { quantity, axis }) => match quantity {
                    Quantity::LocalLinearId | Quantity::GlobalLinearId => asks_for_linear_id = true,
                    Quantity::GroupId | Quantity::GroupCount | Quantity::GlobalOffset => {}
                    _ if axis < AXES.len() => asked = asked.max(axis + 1),
                    _ => {}
                },
                Request::Unclear(_) => asked = AXES.len(),
                _ => {}
            }
        }
        let dimensions = marking.dimensions.unwrap_or(asked);
        let axes = if asks_for_linear_id && marking.dimensions.is_none() { AXES.len() } else { dimensions };
        Some(Kernel { marking, dimensions, axes, tells_items_apart, required_size, callees })
    }

    /// The size to launch it with: the required one, else `chosen`, else a small one.
    pub fn group_size(&self, chosen: Option<GroupSize>) -> GroupSize {
        let usual = [[8, 1, 1], [4, 4, 1], [4, 2, 2]][self.axes - 1];
        let size = self.required_size.or(chosen).unwrap_or(usual);
        std::array::from_fn(|axis| if axis < self.axes { size[axis].max(1) } else { 1 })
    }
}

/// The local id of each work-item, with x changing fastest.
pub(crate) fn work_items([width, height, depth]: GroupSize) -> impl Iterator<Item = [u32; 3]> {
    itertools::iproduct!(0..depth, 0..height, 0..width).map(|(z, y, x)| [x, y, z])
}

/// Every function with a body that direct calls from `root` lead to, built-ins aside.
fn callees(module: &Module, root: &Function) -> Vec<Arc<Function>> {
    let mut seen = FxHashSet::default();
    let mut visit = |f: &Function| -> Vec<_> {
        let names = f.all_insts().filter_map(|inst| f.callee(f[inst].op.as_call()?));
        let new = names.filter(|&name| seen.insert(name.clone())).map(|name| name.as_str());
        new.filter(|name| Builtin::named(module, name).is_none())
            .filter_map(|name| module.body(name))
            .collect()
    };
    let mut found = visit(root);
    let mut visited = 0;
    while let Some(next) = found.get(visited) {
        found.extend(visit(next));
        visited += 1;
    }
    found
}

fn required_size(module: &Module, f: &Function) -> Option<GroupSize> {
    let node = f.signature().metadata.get("reqd_work_group_size")?.node()?;
    let Metadata::Tuple(lengths) = module.metadata(node)? else { return None };
    let length = |axis: usize| lengths.get(axis).map_or(Some(1), marking::number).filter(|&len| len > 0);
    Some([length(0)?, length(1)?, length(2)?])
}
