//! What a running instruction can reach, and the checks on its way to memory.

use super::{Cell, Fault, Lane, Life, Marks, Object, ObjectId, ObjectKind, Overrun, Place, Purpose, Request};
use super::{Choices, Result, Shape, Site, State, Touch, Val, World};
use crate::analysis::effects::Memory as Kinds;
use crate::ir::Symbol;
use smallvec::SmallVec;

pub struct Machine<'a> {
    pub state: &'a mut State,
    pub(super) world: &'a mut dyn World,
    pub(super) stack: &'a mut Stack,
    pub(super) site: Site<'a>,
}

/// What a thread's calls have piled up, outermost first.
#[derive(Default)]
pub(super) struct Stack {
    pub allocas: Vec<ObjectId>,
    pub permits: Vec<Permit>,
    /// The steps at which the last load and the last store were counted.
    counted: [u64; 2],
}

/// The memory that the attributes of a running function let it touch.
pub(super) struct Permit {
    pub function: Symbol,
    pub reads: Kinds,
    pub writes: Kinds,
    /// What its pointer arguments point into.
    pub arguments: SmallVec<[ObjectId; 4]>,
    /// Locals that are younger than this are its own affair.
    pub births: u64,
}

impl Machine<'_> {
    pub fn load(&mut self, pointer: &Lane, shape: &Shape, align: u64) -> Result<Val> {
        self.read(pointer, shape, Request::typed(Purpose::Read, shape, align))
    }

    #[inline(always)]
    pub(super) fn read(&mut self, pointer: &Lane, shape: &Shape, request: Request) -> Result<Val> {
        let place = self.touch(pointer, request)?;
        Ok(shape.decode(self.state.memory.cells(place, shape.size)?))
    }

    pub fn store(&mut self, pointer: &Lane, shape: &Shape, align: u64, value: &Val) -> Result<()> {
        self.write(pointer, shape, value, Request::typed(Purpose::Write, shape, align))
    }

    #[inline(always)]
    pub(super) fn write(
        &mut self,
        pointer: &Lane,
        shape: &Shape,
        value: &Val,
        request: Request,
    ) -> Result<()> {
        let place = self.touch(pointer, Request { value: Some(value), ..request })?;
        shape.encode(value, self.state.memory.cells(place, shape.size)?);
        Ok(())
    }

    /// Replaces a value in memory by what `change` makes of it, and returns the old one.
    pub(super) fn update(
        &mut self,
        pointer: &Lane,
        shape: &Shape,
        request: Request,
        change: &mut dyn FnMut(&mut Choices, &Val) -> Result<Val>,
    ) -> Result<Val> {
        let place = self.touch(pointer, request)?;
        let cells = self.state.memory.cells(place, shape.size)?;
        let old = shape.decode(cells);
        let new = change(&mut self.state.choices, &old)?;
        shape.encode(&new, cells);
        self.world.updated(self.state, shape.ty, new);
        Ok(old)
    }

    /// The cells that an access of no type reads or writes.
    pub(super) fn bytes(&mut self, pointer: &Lane, request: Request) -> Result<&mut [Cell]> {
        if request.size == 0 {
            return Ok(&mut []);
        }
        let place = self.touch(pointer, request)?;
        self.state.spend_on_bytes(request.size)?;
        self.state.memory.cells(place, request.size)
    }

    /// Checks an access, counts it and shows it to the world.
    #[inline(always)]
    pub(super) fn touch(&mut self, pointer: &Lane, request: Request) -> Result<Place> {
        let Request { purpose, size, align, .. } = request;
        self.state.choices.follow(pointer, "uses as an address")?;
        let address = pointer.address();
        let id = match pointer.object {
            Some(id) => id,
            None => self.find_by_address(pointer, request)?,
        };
        let object = self.state.memory.loaded(id)?.filter(|object| object.life != Life::Dead);
        let object = object.ok_or_else(|| {
            refusal(request, "of an object that has been freed or whose function has returned")
        })?;
        let offset = address.wrapping_sub(object.address);
        if offset > object.size || size > object.size - offset {
            return Err(overrun(request, offset as i64, object.size));
        }
        if address & (align - 1) != 0 && object.kind != ObjectKind::Draft {
            return Err(misaligned(request, address));
        }
        if purpose.writes() && (object.is_constant() || object.life == Life::Dormant) {
            return Err(refusal(
                request,
                if object.is_constant() { "of a constant" } else { "of a local whose lifetime has ended" },
            ));
        }
        if !pointer.marks.is_empty() || !self.stack.permits.is_empty() {
            check_permission(&self.stack.permits, pointer, object, request)?;
        }
        self.count(purpose, size);
        let place = Place { object: id, offset };
        self.world.access(self.state, &Touch { site: self.site, place, request })?;
        Ok(place)
    }

    #[cold]
    fn find_by_address(&mut self, pointer: &Lane, request: Request) -> Result<ObjectId> {
        if pointer.marks.contains(Marks::FROM_INTEGER) && self.state.memory.target(pointer).is_none() {
            self.world.map(self.state, pointer.address());
        }
        self.state.memory.target(pointer).ok_or_else(|| match pointer.address() {
            0 => refusal(request, "through a null pointer"),
            address => refusal(request, &format!("at address {address:#x}, which is in no object")),
        })
    }

    #[inline]
    fn count(&mut self, purpose: Purpose, size: u64) {
        let State { traffic, steps, .. } = self.state;
        let mut is_new =
            |way: usize| u64::from(std::mem::replace(&mut self.stack.counted[way], *steps) != *steps);
        if purpose.reads() {
            traffic.loads += is_new(0);
            traffic.bytes_loaded += size;
        }
        if purpose.writes() {
            traffic.stores += is_new(1);
            traffic.bytes_stored += size;
        }
    }

    /// A pointer of `width` bits to a new object that dies when the running function returns.
    pub(super) fn alloca(&mut self, size: u64, align: u64, width: u32) -> Result<Lane> {
        let object = self.state.memory.allocate(ObjectKind::Stack, size, align)?;
        self.stack.allocas.push(object.id);
        Ok(Lane::pointer(width, object.address, Some(object.id)))
    }

    /// Ends the life of all allocas but the first `count`.
    pub(super) fn pop_allocas(&mut self, count: usize) {
        for id in self.stack.allocas.drain(count.min(self.stack.allocas.len())..).rev() {
            self.state.memory.release(id);
        }
    }
}

/// Holds an access against the attributes of its pointer, and of the innermost and the outermost
/// function that have any.
fn check_permission(permits: &[Permit], pointer: &Lane, object: &Object, request: Request) -> Result<()> {
    let (reads, writes) = (request.purpose.reads() && !object.is_constant(), request.purpose.writes());
    if reads && pointer.marks.contains(Marks::NO_READ) || writes && pointer.marks.contains(Marks::NO_WRITE) {
        return Err(refusal(request, "through a parameter whose attributes forbid that"));
    }
    for permit in
        permits.first().into_iter().chain(permits.last()).filter(|permit| object.birth <= permit.births)
    {
        // An argument's object may also be reached in some other way.
        let kinds =
            if permit.arguments.contains(&object.id) { Kinds::OPERANDS | Kinds::OTHER } else { Kinds::OTHER };
        if reads && !permit.reads.intersects(kinds) || writes && !permit.writes.intersects(kinds) {
            return Err(refusal(
                request,
                &format!("that the memory attributes of {} rule out", permit.function),
            ));
        }
    }
    Ok(())
}

#[cold]
fn refusal(request: Request, circumstance: &str) -> Box<Fault> {
    let verb = match request.purpose {
        Purpose::Read => "reads",
        Purpose::Write | Purpose::Update => "writes",
        Purpose::Promise => "promises",
    };
    let unit = if request.size == 1 { "byte" } else { "bytes" };
    Fault::undefined(format!("{verb} {} {unit} {circumstance}", request.size))
}

#[cold]
fn misaligned(request: Request, address: u64) -> Box<Fault> {
    let (claimed, real) = (request.align, 1u64 << address.trailing_zeros());
    refusal(request, &format!("with `align {claimed}` at an address that is only aligned to {real}"))
}

#[cold]
fn overrun(request: Request, offset: i64, object_size: u64) -> Box<Fault> {
    let mut fault =
        refusal(request, &format!("at offset {offset} of an object of {object_size}, out of bounds"));
    if let (Ok(object_size), Ok(offset), Ok(size)) =
        (object_size.try_into(), offset.try_into(), request.size.try_into())
    {
        fault.overrun = Some(Overrun { object_size, offset, size });
    }
    fault
}
