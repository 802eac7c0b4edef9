//! Makes up an input while "before" runs, so that it fits what the function does.
//!
//! A pointer starts with a roomy, empty buffer behind it. A byte gets its value when it is first
//! read, by the type that it is read as. At the end each buffer shrinks to what was touched.

use super::bench::Bench;
use super::dice::{Dice, Numbers};
use super::input::{Buffer, Input, Moment, Owner, Terms, Write};
use crate::exec::{Cell, Fault, Lane, ObjectId, ObjectKind, Place, Promises, Purpose, Region, Result};
use crate::exec::{Shape, State, Touch, Val};
use crate::ir::{Int, Type};
use rustc_hash::FxHashMap;
use std::ops::Range;

const MAX_BUFFERS: usize = 200;

/// What a buffer holds where "before" never read it.
pub const FILLER: Cell = Cell::of(0xA5);

pub struct Inventor<'a> {
    bench: &'a Bench,
    pub dice: Dice<'a>,
    pub input: Input,
    /// One for each buffer.
    drafts: Vec<Draft>,
    /// For each byte of each object, one more than the moment at which it last got a value.
    settled: FxHashMap<ObjectId, Vec<Moment>>,
    /// When the surroundings could write all that is always open to them, and each other object.
    general_chances: Vec<Moment>,
    chances: FxHashMap<ObjectId, Vec<Moment>>,
    /// Pointers that another may alias, with their address spaces.
    targets: Vec<(Lane, u32)>,
    pub has_aliases: bool,
    seed: u64,
}

/// What has been asked of a buffer so far, in addresses.
struct Draft {
    used: Range<u64>,
    /// The strongest claim of alignment, and where it was made.
    claim: (u64, u64),
    freedom: Freedom,
}

#[derive(Clone, Copy, PartialEq)]
enum Freedom {
    Any,
    /// The program has chosen its address.
    Pinned,
    /// The user has typed it.
    Given,
}

impl<'a> Inventor<'a> {
    pub fn new(bench: &'a Bench, mut dice: Dice<'a>) -> Inventor<'a> {
        let (input, drafts, settled, general_chances, chances) = Default::default();
        let (targets, seed) = (bench.aliasable_globals.clone(), dice.random.u64(..));
        Inventor {
            bench,
            dice,
            input,
            drafts,
            settled,
            general_chances,
            chances,
            targets,
            has_aliases: false,
            seed,
        }
    }

    /// An argument, or the result of a call.
    pub fn value(&mut self, state: &mut State, shape: &Shape, promises: &Promises, terms: Terms) -> Val {
        if self.dice.style.is_hostile && !promises.noundef && self.dice.one_in(12) {
            return shape.fill(Lane::poison);
        }
        // Masks come as `i1` lanes or as wider ones that are 0 or -1, and are often all on.
        let is_mask = shape.ty.is_vector() && shape.ty.scalar().is_int() && self.dice.one_in(4);
        let is_all_on = self.dice.one_in(2);
        let lanes = shape.lane_parts().map(|part| match is_mask {
            true => Lane::new(Int::new(part.width, -i64::from(is_all_on || self.dice.one_in(2)))),
            false => self.lane(state, part.ty, part.width, promises, terms, 9),
        });
        shape.collect(lanes)
    }

    fn lane(
        &mut self,
        state: &mut State,
        ty: Type,
        width: u32,
        promises: &Promises,
        terms: Terms,
        plain_limit: i64,
    ) -> Lane {
        let is_address = self.bench.address_width == Some(width) && ty.is_int() && self.dice.one_in(2);
        if !ty.is_pointer() && !is_address {
            return Lane::new(self.dice.number(ty, width, promises, plain_limit));
        }
        let space = ty.address_space().unwrap_or(0);
        if self.dice.style.is_hostile
            && !promises.nonnull
            && promises.dereferenceable == 0
            && self.dice.one_in(6)
        {
            return Lane::unsigned(width, 0);
        }
        let may_alias = self.dice.style.aliases && !terms.is_private && !self.dice.one_in(4);
        let alias =
            may_alias.then(|| self.dice.pick(&self.targets)).flatten().filter(|(_, home)| *home == space);
        if let Some((target, _)) = alias {
            self.has_aliases = true;
            let step = promises.align.max([4, 4, 8, 16][self.dice.position(4)]);
            let address = target.address() + step * [0, 0, 0, 1, 1, 2, 3, 8][self.dice.position(8)];
            self.widen(target.object, address..address);
            return Lane::pointer(width, address, target.object);
        }
        let room = state.program.addresses().open_size();
        let pointer = self
            .add_buffer(state, None, room, terms, Freedom::Any)
            .map(|(id, origin)| Lane::pointer(width, origin, Some(id)));
        self.targets.extend(pointer.clone().filter(|_| !terms.is_private).map(|pointer| (pointer, space)));
        pointer.unwrap_or_else(|| Lane::unsigned(width, 0))
    }

    /// The id and the origin of a new buffer, unless there is no room for one.
    fn add_buffer(
        &mut self,
        state: &mut State,
        at: Option<u64>,
        size: u64,
        terms: Terms,
        freedom: Freedom,
    ) -> Option<(ObjectId, u64)> {
        let addresses = state.program.addresses();
        let (region, stride) = (addresses.range(Region::Buffer), 2 * addresses.open_size());
        let slot = region.start + stride * self.drafts.len() as u64;
        (self.drafts.len() < MAX_BUFFERS && slot + stride <= region.end).then_some(())?;
        let address = at.unwrap_or(slot + stride / 4);
        // Leave some room below the pointer, for negative offsets.
        let origin = address + if freedom == Freedom::Any { size / 256 } else { 0 };
        self.input.buffers.push(Buffer { address, size, origin, terms });
        self.drafts.push(Draft { used: origin..origin, claim: (1, origin), freedom });
        let kind = if freedom == Freedom::Any { ObjectKind::Draft } else { ObjectKind::Buffer };
        Some((state.memory.add_buffer(kind, address, size, FILLER), origin))
    }

    /// A pointer of `width` bits to a buffer that holds exactly `elements`.
    pub fn given_buffer(&mut self, state: &mut State, width: u32, elements: &[(Type, Lane)]) -> Result<Lane> {
        let module = self.bench.before.module();
        let (mut offsets, mut size) = (Vec::new(), 0u64);
        for &(ty, _) in elements {
            let offset = *offsets.push_mut(size.next_multiple_of(module.abi_align(ty).unwrap_or(1)));
            size = offset + module.alloc_size(ty).unwrap_or(0);
        }
        let buffer = self.add_buffer(state, None, size, Terms::default(), Freedom::Given);
        let (object, origin) = buffer
            .filter(|_| size <= state.program.addresses().open_size())
            .ok_or_else(|| Fault::limit("is given too large a buffer"))?;
        for ((ty, lane), offset) in elements.iter().zip(offsets) {
            self.write(
                state,
                Write { moment: 0, owner: Owner::Fixed(object), offset, ty: *ty, lane: lane.clone() },
                object,
            )?;
        }
        self.settled.insert(object, vec![1; size as usize]);
        Ok(Lane::pointer(width, origin, Some(object)))
    }

    /// Puts a page of memory at an address that the program has made up, such as a device's.
    pub fn map(&mut self, state: &mut State, address: u64) {
        const PAGE: u64 = 4096;
        let addresses = state.program.addresses();
        let is_taken = [Region::Global, Region::Buffer, Region::Local]
            .iter()
            .any(|&region| addresses.range(region).contains(&address));
        let next =
            self.input.buffers.iter().map(|buffer| buffer.address).filter(|&start| start > address).min();
        if !is_taken && (PAGE..u64::MAX - 2 * PAGE).contains(&address) {
            self.add_buffer(
                state,
                Some(address),
                next.map_or(PAGE, |next| PAGE.min(next - address)),
                Terms::default(),
                Freedom::Pinned,
            );
        }
    }

    fn widen(&mut self, object: Option<ObjectId>, range: Range<u64>) -> Option<&mut Draft> {
        let draft = &mut self.drafts[object.filter(|id| id.region() == Region::Buffer)?.index()];
        draft.used = draft.used.start.min(range.start)..draft.used.end.max(range.end);
        Some(draft)
    }

    /// Notes that at `moment` the surroundings may write `objects`, and if `is_general` also
    /// whatever is always open to them.
    pub fn allow_writes(&mut self, moment: Moment, objects: &[ObjectId], is_general: bool) {
        self.general_chances.extend(is_general.then_some(moment));
        objects.iter().for_each(|&object| self.chances.entry(object).or_default().push(moment));
    }

    /// Notes what an access asks of its object, and fills in the bytes that it is about to read.
    pub fn prepare(&mut self, state: &mut State, touch: &Touch, owner: Owner, is_open: bool) -> Result<()> {
        let (Place { object, offset }, request) = (touch.place, touch.request);
        let Some(found) = state
            .memory
            .object(object)
            .filter(|found| !matches!(found.kind, ObjectKind::Constant | ObjectKind::Code))
        else {
            return Ok(());
        };
        let (address, kind) = (found.address + offset, found.kind);
        if let Some(draft) = self
            .widen(Some(object), address..address + request.size)
            .filter(|draft| request.align > draft.claim.0)
        {
            draft.claim = (request.align, address);
        }
        if request.purpose == Purpose::Promise {
            return Ok(());
        }
        state.spend_on_bytes(request.size)?;
        let is_blank = state.memory.cells(touch.place, request.size)?.contains(&Cell::UNDEF);
        let (start, end) = (offset as usize, (offset + request.size) as usize);
        let settled = self.settled.entry(object).or_default();
        settled.resize(end.max(settled.len()), 0);
        if request.purpose.reads()
            && let Some(moment) = self.last_write(object, kind, is_open, is_blank)
        {
            self.fill(state, touch, owner, moment)?;
        }
        let now = 1 + self
            .general_chances
            .last()
            .max(self.chances.get(&object).and_then(|chances| chances.last()))
            .unwrap_or(&0);
        self.settled.entry(object).or_default()[start..end].fill(now);
        Ok(())
    }

    /// The last moment at which the surroundings chose to write `object`. They never pass up the
    /// chance to fill a blank, which is what an output parameter is for.
    fn last_write(
        &self,
        object: ObjectId,
        kind: ObjectKind,
        is_open: bool,
        is_blank: bool,
    ) -> Option<Moment> {
        let style = self.dice.style;
        let is_unchanging = kind == ObjectKind::External { is_constant: true }
            || object.region() == Region::Buffer && self.input.buffers[object.index()].terms.is_unchanging;
        let meddles = |moment: &&Moment| {
            let toss =
                fastrand::Rng::with_seed(self.seed ^ u64::from(**moment) << 32 ^ object.index() as u64)
                    .u8(..4);
            is_blank && object.is_local() || toss < style.meddling
        };
        let last_of = |chances: &[Moment]| chances.iter().rev().take(16).find(meddles).copied();
        let (own, general) =
            (self.chances.get(&object).and_then(|own| last_of(own)), last_of(&self.general_chances));
        let starts_unknown = match kind {
            ObjectKind::Stack | ObjectKind::Heap => false,
            ObjectKind::Variable => style.scrambles_globals && self.bench.visibility(object).is_comparable(),
            _ => true,
        };
        own.max(general.filter(|_| is_open)).filter(|_| !is_unchanging).or(starts_unknown.then_some(0))
    }

    /// Gives values to those bytes of a read that have had none since `moment`.
    fn fill(&mut self, state: &mut State, touch: &Touch, owner: Owner, moment: Moment) -> Result<()> {
        let (Place { object, offset }, request) = (touch.place, touch.request);
        let stale = |settled: &FxHashMap<ObjectId, Vec<Moment>>, start: u64, size: u64| {
            (start..start + size).filter(|&at| settled[&object][at as usize] <= moment).collect::<Vec<_>>()
        };
        if stale(&self.settled, offset, request.size).is_empty() {
            return Ok(());
        }
        let instruction = &touch.site.function[touch.site.inst];
        let promises = Promises::of(state.program.module(), instruction.ty, [], Some(&instruction.metadata));
        let no_promises = Promises::default();
        for (start, ty) in self.scalars(state, touch)? {
            let shape = state.program.shape(ty)?;
            let bytes = stale(&self.settled, offset + start, shape.size);
            let is_whole = bytes.len() as u64 == shape.size;
            let (ty, width) = if is_whole { (ty, shape.width()) } else { (Type::I8, 8) };
            let promises = if ty == instruction.ty.scalar() { &promises } else { &no_promises };
            for offset in bytes.into_iter().take(if is_whole { 1 } else { usize::MAX }) {
                let lane =
                    self.lane(state, ty, width, promises, Terms::default(), if width == 8 { 9 } else { 30 });
                // Lists and strings must end somewhere.
                let may_end = ty.is_pointer() && self.drafts.len() > 6 || ty == Type::I8;
                let lane =
                    if may_end && !promises.nonnull && self.dice.one_in(if ty == Type::I8 { 8 } else { 2 }) {
                        Lane::unsigned(width, 0)
                    } else {
                        lane
                    };
                self.write(state, Write { moment, owner, offset, ty, lane }, object)?;
            }
        }
        Ok(())
    }

    /// The scalars that an access covers, each with its offset.
    fn scalars(&self, state: &State, touch: &Touch) -> Result<Vec<(u64, Type)>> {
        let Some(shape) = touch.request.shape else {
            let size = touch.request.size;
            let chunk = state.program.shape(if self.dice.style.copies_pointers {
                Type::Ptr(0)
            } else {
                Type::I32
            })?;
            let whole = (0..size / chunk.size).map(|index| (index * chunk.size, chunk.ty));
            return Ok(whole
                .chain((size - size % chunk.size..size).map(|offset| (offset, Type::I8)))
                .collect());
        };
        let scalars = shape.parts.iter().flat_map(|part| {
            let (ty, count) = if part.is_packed() {
                (Type::Int(part.width * part.lanes as u32), 1)
            } else {
                (part.ty, part.lanes as u64)
            };
            (0..count).map(move |index| (part.offset + index * part.size() / count, ty))
        });
        Ok(scalars.collect())
    }

    fn write(&mut self, state: &mut State, write: Write, object: ObjectId) -> Result<()> {
        state.spend(4)?;
        self.input.writes.push_mut(write).apply(state, object)
    }

    /// The input as it was run, and the same with each buffer no larger and no more aligned than
    /// it has to be.
    pub fn finish(mut self) -> (Input, Input) {
        self.input.writes.sort_by_key(|write| write.moment);
        let mut tight = self.input.clone();
        let mut shifts = Vec::new();
        for (buffer, Draft { used, claim: (align, claimed), freedom }) in
            tight.buffers.iter_mut().zip(self.drafts)
        {
            let multiple = if self.dice.style.numbers == Numbers::Plain {
                1
            } else {
                [1, 3, 2, 0][self.dice.position(4)]
            };
            let shift = if freedom == Freedom::Any {
                claimed.next_multiple_of(4 * align) + multiple * align - claimed
            } else {
                0
            };
            let used =
                if freedom == Freedom::Given { buffer.address..buffer.address + buffer.size } else { used };
            shifts.push((shift, used.start - buffer.address));
            *buffer = Buffer {
                address: used.start + shift,
                size: used.end - used.start,
                origin: buffer.origin + shift,
                terms: buffer.terms,
            };
        }
        let shift_of = |object: Option<ObjectId>| {
            object.filter(|id| id.region() == Region::Buffer).map_or((0, 0), |id| shifts[id.index()])
        };
        tight.update_lanes(|lane| match shift_of(lane.object) {
            (0, _) => lane.clone(),
            (shift, _) => Lane::pointer(lane.width(), lane.address() + shift, lane.object),
        });
        for write in &mut tight.writes {
            if let Owner::Fixed(object) = write.owner {
                write.offset -= shift_of(Some(object)).1;
            }
        }
        (self.input, tight)
    }
}
