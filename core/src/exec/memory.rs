//! All the objects of a run.

use super::addresses::GAP;
use super::state::{BYTES_PER_STEP, Limits};
use super::{Cell, Contents, Fault, Lane, Life, Object, ObjectId, ObjectKind, Program, Region, Result};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Memory {
    program: Rc<Program>,
    /// By region, then by index.
    objects: [Vec<Object>; 3],
    /// For each local, its room and its alignment. A dead one passes them on with its address.
    classes: Vec<(u64, u64)>,
    dead: FxHashMap<(u64, u64), Vec<usize>>,
    births: u64,
    bytes_ever_touched: u64,
    bytes_forgotten: u64,
    limits: Limits,
}

/// A byte of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub object: ObjectId,
    pub offset: u64,
}

impl Memory {
    pub(super) fn new(program: Rc<Program>, limits: Limits) -> Memory {
        let (objects, classes, dead) = Default::default();
        Memory {
            program,
            objects,
            classes,
            dead,
            births: 0,
            bytes_ever_touched: 0,
            bytes_forgotten: 0,
            limits,
        }
    }

    /// `None` for a local that is so long dead that another has taken its place.
    #[inline(always)]
    pub fn object(&mut self, id: ObjectId) -> Option<&mut Object> {
        if id.index() >= self.objects[id.region() as usize].len() {
            self.add_globals();
        }
        self.objects[id.region() as usize].get_mut(id.index()).filter(|object| object.id == id)
    }

    /// Catches up with the globals that have been mentioned.
    #[cold]
    fn add_globals(&mut self) {
        let globals = &mut self.objects[Region::Global as usize];
        globals.extend((globals.len()..).map_while(|index| self.program.global_object(index)));
    }

    /// The object that `pointer` was derived from, or else the one at or just before its address.
    #[inline]
    pub fn target(&mut self, pointer: &Lane) -> Option<ObjectId> {
        pointer.object.or_else(|| self.object_near(pointer.address()))
    }

    fn object_near(&mut self, address: u64) -> Option<ObjectId> {
        self.add_globals();
        let [globals, buffers, locals] = &self.objects;
        let sorted = [globals, locals].into_iter().filter_map(|objects| {
            objects[..objects.partition_point(|object| object.address <= address)].last()
        });
        let near =
            sorted.chain(buffers).filter(|object| address.wrapping_sub(object.address) < object.size + GAP);
        near.max_by_key(|object| object.address).map(|object| object.id)
    }

    /// A new object on the stack or the heap, with undefined contents.
    pub fn allocate(&mut self, kind: ObjectKind, size: u64, align: u64) -> Result<&mut Object> {
        let class = (size.min(1 << 62).next_power_of_two(), align);
        let locals = &mut self.objects[Region::Local as usize];
        self.births += 1;
        if let Some(index) = self.dead.get_mut(&class).and_then(Vec::pop) {
            let object = &mut locals[index];
            (object.id, object.kind, object.life) = (object.id.successor(), kind, Life::Alive);
            (object.size, object.birth, object.contents.rest) = (size, self.births, Cell::UNDEF);
            return Ok(object);
        }
        let last_end = locals.last().zip(self.classes.last()).map(|(last, (room, _))| last.address + room);
        let address =
            self.program.addresses().place(Region::Local, locals.len(), last_end, class.0, align)?;
        let (id, contents) = (ObjectId::new(Region::Local, locals.len(), 0), Contents::filled(Cell::UNDEF));
        self.classes.push(class);
        Ok(locals.push_mut(Object {
            id,
            kind,
            life: Life::Alive,
            address,
            size,
            contents,
            birth: self.births,
        }))
    }

    /// Buffers get their ids in the order in which they are added.
    pub fn add_buffer(&mut self, kind: ObjectKind, address: u64, size: u64, fill: Cell) -> ObjectId {
        let buffers = &mut self.objects[Region::Buffer as usize];
        let id = ObjectId::new(Region::Buffer, buffers.len(), 0);
        buffers.push(Object {
            id,
            kind,
            life: Life::Alive,
            address,
            size,
            contents: Contents::filled(fill),
            birth: 0,
        });
        id
    }

    pub fn freed_buffers(&self) -> impl Iterator<Item = ObjectId> {
        self.objects[Region::Buffer as usize]
            .iter()
            .filter(|buffer| buffer.life == Life::Dead)
            .map(|buffer| buffer.id)
    }

    /// Ends an object's life.
    pub(super) fn release(&mut self, id: ObjectId) {
        let Some(object) = self.object(id).filter(|object| object.life != Life::Dead) else { return };
        object.life = Life::Dead;
        self.forget(id, Cell::UNDEF);
        if id.is_local() {
            self.dead.entry(self.classes[id.index()]).or_default().push(id.index());
        }
    }

    /// Replaces all of an object's contents by `blank`.
    pub(super) fn forget(&mut self, id: ObjectId, blank: Cell) {
        let contents = &mut self.objects[id.region() as usize][id.index()].contents;
        self.bytes_forgotten += contents.cells.len() as u64;
        contents.cells.clear();
        contents.cells.shrink_to(GAP as usize);
        contents.rest = blank;
    }

    /// The object, with its initializer in place if it is a global.
    #[inline(always)]
    pub fn loaded(&mut self, id: ObjectId) -> Result<Option<&mut Object>> {
        if id.region() == Region::Global && self.object(id).is_some_and(|object| object.life == Life::Unread)
        {
            self.initialize(id)?;
        }
        Ok(self.object(id))
    }

    #[cold]
    fn initialize(&mut self, global: ObjectId) -> Result<()> {
        let contents = self.program.initial_contents(global)?;
        self.claim(contents.cells.len() as u64)?;
        let object = &mut self.objects[Region::Global as usize][global.index()];
        (object.contents, object.life) = ((*contents).clone(), Life::Alive);
        Ok(())
    }

    /// `size` bytes that are known to lie inside a loaded object. Nothing is checked or counted.
    #[inline(always)]
    pub fn cells(&mut self, Place { object, offset }: Place, size: u64) -> Result<&mut [Cell]> {
        let (region, index) = (object.region() as usize, object.index());
        let held = self.objects[region][index].contents.cells.len() as u64;
        if offset + size > held {
            self.claim(offset + size - held)?;
        }
        Ok(self.objects[region][index].contents.slice(offset, size))
    }

    fn claim(&mut self, bytes: u64) -> Result<()> {
        if self.bytes_ever_touched - self.bytes_forgotten + bytes > self.limits.bytes {
            return Err(Fault::limit(format!("needs more than {} MB of memory", self.limits.bytes >> 20)));
        }
        // One store far into a fresh object takes as long as filling it.
        if self.bytes_forgotten.saturating_sub(self.limits.bytes) / BYTES_PER_STEP > self.limits.steps {
            return Err(Fault::limit("spends too long on setting up fresh memory"));
        }
        self.bytes_ever_touched += bytes;
        Ok(())
    }

    /// The size of all objects so far, each up to its last byte that was touched.
    pub fn bytes_ever_touched(&self) -> u64 {
        self.bytes_ever_touched
    }

    pub(super) fn births(&self) -> u64 {
        self.births
    }
}
