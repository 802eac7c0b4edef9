//! The world as a work-item sees it: the answers to its queries, and the group's own memory.

use super::races::Detector;
use super::{Grid, Races};
use crate::analysis::kernel::{AXES, ArgumentField, Builtin, Query};
use crate::exec::{Fault, Lane, ObjectId, ObjectKind, OutsideCall, Place, Region, Reply, Result};
use crate::exec::{Site, State, Touch, Val, World};
use crate::ir::{Inst, Ordering, Symbol, Type};
use rustc_hash::FxHashMap;

/// Holds the address of AdaptiveCpp's local memory.
const DYNAMIC_LOCAL_MEMORY: &str = "__acpp_cbs_sscp_dynamic_local_memory";
const DYNAMIC_LOCAL_BYTES: u64 = 1 << 16;
/// The address space of local memory on every GPU.
const LOCAL_SPACE: u32 = 3;

pub struct Group<'a> {
    outside: &'a mut dyn World,
    grid: &'a Grid,
    /// Of the work-item that is running.
    id: [u32; 3],
    launch_globals: Vec<(ObjectId, Query)>,
    /// For each global met so far, whether only the group can see it.
    is_hidden: FxHashMap<ObjectId, bool>,
    argument_blocks: Vec<(&'static [ArgumentField], ObjectId, u64)>,
    pub detector: Detector<'a>,
}

impl<'a> Group<'a> {
    pub fn new(
        state: &mut State,
        outside: &'a mut dyn World,
        grid: &'a Grid,
        races: Races,
    ) -> Result<Group<'a>> {
        let program = state.program.clone();
        let holding = |name: &str, bytes: Option<u64>| {
            let variable = program.module().global(name)?.as_variable()?;
            (program.module().alloc_size(variable.ty) == bytes)
                .then(|| program.addresses().global(&Symbol::new(name)))
        };
        let mut launch_globals = Vec::new();
        for (name, query) in Query::globals() {
            launch_globals.extend(holding(&name, Some(8)).transpose()?.map(|(object, _)| (object, query)));
        }
        let pointer = program.shape(Type::Ptr(0))?;
        if let Some((object, _)) = holding(DYNAMIC_LOCAL_MEMORY, Some(pointer.size)).transpose()? {
            let memory = state.memory.allocate(ObjectKind::Heap, DYNAMIC_LOCAL_BYTES, 128)?;
            let address = Lane::pointer(pointer.width(), memory.address, Some(memory.id));
            put(state, Place { object, offset: 0 }, address)?;
        }
        let (is_hidden, argument_blocks) = Default::default();
        let detector = Detector::new(grid, races);
        Ok(Group { outside, grid, id: [0; 3], launch_globals, is_hidden, argument_blocks, detector })
    }

    pub fn switch_to(&mut self, state: &mut State, id: [u32; 3]) -> Result<()> {
        self.id = id;
        self.detector.switch_to(id);
        self.launch_globals.iter().try_for_each(|&(object, query)| {
            put(state, Place { object, offset: 0 }, Lane::unsigned(64, self.grid.answer(query, id)))
        })
    }

    /// The constant memory behind an AMDGPU argument pointer. Only the known fields are defined.
    fn argument_block(
        &mut self,
        state: &mut State,
        fields: &'static [ArgumentField],
        width: u32,
    ) -> Result<Lane> {
        if let Some(&(_, object, address)) = self.argument_blocks.iter().find(|block| block.0 == fields) {
            return Ok(Lane::pointer(width, address, Some(object)));
        }
        let block = state.memory.allocate(ObjectKind::Constant, 256, 8)?;
        let (object, address) = (block.id, block.address);
        for (field, axis) in itertools::iproduct!(fields, 0..AXES.len()) {
            let answer = self.grid.answer(Query { quantity: field.quantity, axis }, self.id);
            let place = Place { object, offset: field.offset + axis as u64 * field.bytes };
            put(state, place, Lane::unsigned(8 * field.bytes as u32, answer))?;
        }
        self.argument_blocks.push((fields, object, address));
        Ok(Lane::pointer(width, address, Some(object)))
    }

    /// The launch is no input to vary, and local memory ends with the group.
    fn hides(&mut self, state: &State, object: ObjectId) -> bool {
        object.region() == Region::Global
            && *self.is_hidden.entry(object).or_insert_with(|| {
                let name = state.program.addresses().name(object);
                let is_local = state
                    .program
                    .module()
                    .global(name.as_str())
                    .is_some_and(|global| global.space == LOCAL_SPACE);
                is_local || name.as_str() == DYNAMIC_LOCAL_MEMORY || Query::of_global(name.as_str()).is_some()
            })
    }
}

/// Writes a scalar that is known to fit, with no checks.
fn put(state: &mut State, place: Place, value: Lane) -> Result<()> {
    let shape = state.program.shape(Type::Int(value.width()))?;
    state.memory.loaded(place.object)?;
    shape.encode(&value.into(), state.memory.cells(place, shape.size)?);
    Ok(())
}

impl World for Group<'_> {
    fn call(&mut self, state: &mut State, call: &OutsideCall) -> Result<Reply> {
        let named =
            call.name.and_then(|name| Some((name, Builtin::named(state.program.module(), name.as_str())?)));
        let Some((name, builtin)) = named else { return self.outside.call(state, call) };
        let query = match (builtin, call.args) {
            (Builtin::Barrier, _) => return Ok(Reply::Yield(Val::None)),
            (Builtin::ArgumentPointer(fields), _) if call.result.ty.is_pointer() => {
                return Ok(Reply::Return(self.argument_block(state, fields, call.result.width())?.into()));
            }
            (Builtin::Query(query), _) => query,
            (Builtin::QueryOnAxis(quantity), [Val::One(axis)]) => {
                let axis = state.choices.decide(axis, "asks about an axis given by")?.to_u64();
                Query { quantity, axis: axis.and_then(|axis| axis.try_into().ok()).unwrap_or(usize::MAX) }
            }
            _ => return Err(Fault::unsupported(format!("the collective operation {name}"))),
        };
        let answer = self.grid.answer(query, self.id);
        Ok(Reply::Return(call.result.fill(|width| Lane::unsigned(width, answer))))
    }

    fn access(&mut self, state: &mut State, access: &Touch) -> Result<()> {
        let object = state.memory.object(access.place.object);
        if object.is_some_and(|object| object.kind != ObjectKind::Stack && !object.is_constant()) {
            self.detector.access(access)?;
        }
        if self.hides(state, access.place.object) { Ok(()) } else { self.outside.access(state, access) }
    }

    fn updated(&mut self, state: &mut State, ty: Type, value: Val) {
        self.outside.updated(state, ty, value);
    }

    fn fence(&mut self, state: &mut State, site: Site, ordering: Ordering) -> Result<()> {
        self.detector.fence(ordering);
        self.outside.fence(state, site, ordering)
    }

    fn map(&mut self, state: &mut State, address: u64) {
        self.outside.map(state, address);
    }

    fn probe(&mut self, inst: Inst, values: &[Val]) {
        self.outside.probe(inst, values);
    }
}
