//! Where objects lie. Every address fits in 32 bits, or in the pointers of a smaller machine.
//!
//! An object is never more aligned than it was promised to be, so that a false claim is caught.

use super::{Fault, ObjectId, Region, Result};
use crate::ir::{Module, Symbol, Type};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;

/// The gap after each object, so that no address belongs to two.
pub(super) const GAP: u64 = 64;

/// The ids and addresses of globals, given out on first mention. Both sides of a check share one.
pub struct Addresses {
    modules: Vec<Module>,
    /// How many bits pointers lack of 32.
    shrink: u32,
    globals: RefCell<Globals>,
}

#[derive(Default)]
struct Globals {
    ids: FxHashMap<Symbol, ObjectId>,
    /// By index, and so by address.
    places: Vec<(Symbol, Range<u64>)>,
}

impl Addresses {
    pub fn new(modules: &[&Module]) -> Addresses {
        let shrink = 32u32.saturating_sub(modules[0].data_layout().pointer_bits(0));
        Addresses { modules: modules.iter().copied().cloned().collect(), shrink, globals: RefCell::default() }
    }

    pub fn range(&self, region: Region) -> Range<u64> {
        let (start, end) = match region {
            Region::Global => (0x0100_0000, 0x3000_0000),
            Region::Buffer => (0x3000_0000, 0x3800_0000),
            Region::Local => (0x6000_0000, 0xF000_0000),
        };
        start >> self.shrink..end >> self.shrink
    }

    /// The room for an object whose size nobody states.
    pub fn open_size(&self) -> u64 {
        (1 << 18 >> self.shrink).max(128)
    }

    /// The size of a global variable, unless `module` leaves it open, as `external global [0 x i8]` does.
    pub(super) fn stated_size(module: &Module, name: &str) -> Option<u64> {
        let variable = module.global(name)?.as_variable()?;
        module.alloc_size(variable.ty).filter(|&size| size > 0 || variable.initializer.is_some())
    }

    /// The id and the address of a global, which need not be declared.
    pub fn global(&self, name: &Symbol) -> Result<(ObjectId, u64)> {
        let mut globals = self.globals.borrow_mut();
        if let Some(&id) = globals.ids.get(name) {
            return Ok((id, globals.places[id.index()].1.start));
        }
        let needs = self.modules.iter().filter_map(|module| {
            let Some(variable) = module.global(name.as_str())?.as_variable() else { return Some((0, 16)) };
            let align =
                variable.attributes.number("align").unwrap_or_else(|| usual_align(module, variable.ty));
            Some((Addresses::stated_size(module, name.as_str()).unwrap_or(self.open_size()), align))
        });
        let (size, align) =
            needs.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or((self.open_size(), 64));
        let last_end = globals.places.last().map(|(_, place)| place.end);
        let address = self.place(Region::Global, globals.places.len(), last_end, size, align)?;
        let id = ObjectId::new(Region::Global, globals.places.len(), 0);
        globals.ids.insert(name.clone(), id);
        globals.places.push((name.clone(), address..address + size));
        Ok((id, address))
    }

    /// The name and the room of the global with this index, if it has been mentioned.
    pub(super) fn nth_global(&self, index: usize) -> Option<(Symbol, Range<u64>)> {
        self.globals.borrow().places.get(index).cloned()
    }

    pub fn name(&self, global: ObjectId) -> Symbol {
        self.globals.borrow().places[global.index()].0.clone()
    }

    /// An address for the object number `index` of a region, whose last one ended at `last_end`.
    pub(super) fn place(
        &self,
        region: Region,
        index: usize,
        last_end: Option<u64>,
        size: u64,
        align: u64,
    ) -> Result<u64> {
        let range = self.range(region);
        let address = exactly_aligned(last_end.unwrap_or(range.start) + GAP, align);
        match address.saturating_add(size) <= range.end {
            _ if index >= 1 << ObjectId::INDEX_BITS => {
                Err(Fault::limit(format!("has more than {index} objects at once")))
            }
            true => Ok(address),
            false => Err(Fault::limit("runs out of addresses for so large an object")),
        }
    }
}

/// The first address from `start` on that is a multiple of `align`, but not of twice that.
fn exactly_aligned(start: u64, align: u64) -> u64 {
    let align = align.clamp(1, 1 << 32);
    start.next_multiple_of(align) | align
}

/// The most that LLVM may assume of an object with no `align`.
pub(super) fn usual_align(module: &Module, ty: Type) -> u64 {
    let by_size = module.alloc_size(ty).unwrap_or(16).clamp(if ty.is_aggregate() { 8 } else { 1 }, 16);
    module.abi_align(ty).unwrap_or(1).max(by_size.next_power_of_two())
}
