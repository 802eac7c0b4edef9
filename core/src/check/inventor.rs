//! Makes up an input while "before" runs, so that it fits what the function does: a byte gets its
//! value when it is first read, by the type that it is read as.

use super::bench::{Bench, GivenBuffer};
use super::chances::Chances;
use super::dice::Dice;
use super::drafts::{Drafts, Extent};
use super::input::{Input, Moment, Owner, Terms, Write};
use crate::exec::{
    Cell, Fault, Lane, ObjectId, ObjectKind, Place, Promises, Purpose, Region, Request, Result,
};
use crate::exec::{Shape, State, Touch, Val};
use crate::ir::{Int, Type};
use crate::sort::sorted_by;

/// The largest plain number as an argument, where it may be a trip count, and in memory.
const PLAIN_ARGUMENT: i64 = 9;
const PLAIN_DATA: i64 = 30;

/// With more buffers than this, pointers in memory are often null, so that lists and trees end.
const FEW_BUFFERS: usize = 6;

pub struct Inventor<'a> {
    bench: &'a Bench,
    pub dice: Dice<'a>,
    pub input: Input,
    pub chances: Chances,
    drafts: Drafts,
    /// Pointers that another may alias, with their address spaces.
    targets: Vec<(Lane, u32)>,
    pub has_aliases: bool,
    seed: u64,
}

impl<'a> Inventor<'a> {
    pub fn new(bench: &'a Bench, mut dice: Dice<'a>) -> Inventor<'a> {
        let (input, chances, drafts) = Default::default();
        let (targets, seed) = (bench.aliasable_globals.clone(), dice.random.u64(..));
        Inventor { bench, dice, input, chances, drafts, targets, has_aliases: false, seed }
    }

    /// An argument, or the result of a call.
    pub fn value(&mut self, state: &mut State, shape: &Shape, promises: &Promises, terms: Terms) -> Val {
        if self.dice.style.is_hostile && !promises.noundef && self.dice.one_in(12) {
            return shape.fill(Lane::poison);
        }
        // Masks come as `i1` lanes or as wider ones that are 0 or -1, and are often all on.
        let is_mask = shape.ty.is_vector() && shape.ty.scalar().is_int() && self.dice.one_in(4);
        let is_all_on = self.dice.one_in(2);
        shape.collect(shape.lane_parts().map(|part| match part.ty {
            _ if is_mask => Lane::new(Int::new(part.width, -i64::from(is_all_on || self.dice.one_in(2)))),
            ty if self.is_address(ty) => self.pointer(state, ty, part.width, promises, terms),
            ty => Lane::new(self.dice.number(ty, part.width, promises, PLAIN_ARGUMENT)),
        }))
    }

    /// A scalar in memory. Strings, like lists, must end somewhere.
    fn datum(&mut self, state: &mut State, ty: Type, width: u32, promises: &Promises) -> Lane {
        let is_end = ty == Type::I8 && self.dice.one_in(8)
            || ty.is_pointer() && self.input.buffers.len() > FEW_BUFFERS && !self.dice.one_in(3);
        match ty {
            _ if is_end && promises.allow(&Int::zero(width)) => Lane::unsigned(width, 0),
            _ if self.is_address(ty) => self.pointer(state, ty, width, promises, Terms::default()),
            _ => Lane::new(self.dice.number(ty, width, promises, PLAIN_DATA)),
        }
    }

    /// An integer is sometimes an address too, if the function makes pointers of integers.
    fn is_address(&mut self, ty: Type) -> bool {
        ty.is_pointer() || self.bench.address_width.map(Type::Int) == Some(ty) && self.dice.one_in(2)
    }

    fn pointer(
        &mut self,
        state: &mut State,
        ty: Type,
        width: u32,
        promises: &Promises,
        terms: Terms,
    ) -> Lane {
        let (space, null) = (ty.address_space().unwrap_or(0), Lane::unsigned(width, 0));
        let may_be_null = !promises.nonnull && promises.dereferenceable == 0;
        if self.dice.style.is_hostile && may_be_null && self.dice.one_in(6) {
            return null;
        }
        let alias = if terms.is_private { None } else { self.alias(space, promises.align) };
        let place = alias.or_else(|| self.drafts.add(state, &mut self.input, Extent::Open, terms));
        let Some((object, address)) = place else { return null };
        let pointer = Lane::pointer(width, address, Some(object));
        self.targets.extend((!terms.is_private).then(|| (pointer.clone(), space)));
        pointer
    }

    /// A place at or a little after an earlier pointer: often the last one, as in a begin and an end.
    fn alias(&mut self, space: u32, align: u64) -> Option<(ObjectId, u64)> {
        (self.dice.style.aliases && !self.dice.one_in(4)).then_some(())?;
        let target =
            if self.dice.one_in(3) { self.targets.last().cloned() } else { self.dice.pick(&self.targets) };
        let (target, _) = target.filter(|(_, home)| *home == space)?;
        let step = align.max([4, 4, 8, 16][self.dice.position(4)]);
        let address = target.address() + step * [0, 0, 0, 1, 1, 2, 3, 8][self.dice.position(8)];
        self.drafts.require(target.object, address..address, 1);
        self.has_aliases = true;
        Some((target.object?, address))
    }

    /// Adds a buffer that the user has typed, and returns its index.
    pub fn add_given(&mut self, state: &mut State, given: &GivenBuffer) -> Result<usize> {
        let extent = Extent::Exactly { size: given.size, align: given.align };
        let buffer = self.drafts.add(state, &mut self.input, extent, Terms::default());
        let (object, _) = buffer.ok_or_else(|| Fault::limit("is given too large a buffer"))?;
        for (offset, ty, lane) in given.scalars.iter().cloned() {
            let write = Write { moment: 0, owner: Owner::Fixed(object), offset, ty, lane };
            self.input.writes.push_mut(write).apply(state, object)?;
        }
        self.chances.settle(Place { object, offset: 0 }, given.size);
        Ok(object.index())
    }

    /// A pointer of `width` bits into the buffer with this index, or null if there is none.
    pub fn pointer_into(&self, index: usize, offset: i64, width: u32) -> Lane {
        let object = ObjectId::new(Region::Buffer, index, 0);
        self.input.buffers.get(index).map_or(Lane::unsigned(width, 0), |buffer| {
            Lane::pointer(width, buffer.origin.wrapping_add_signed(offset), Some(object))
        })
    }

    pub fn map(&mut self, state: &mut State, address: u64) {
        self.drafts.add(state, &mut self.input, Extent::At(address), Terms::default());
    }

    /// Notes what an access asks of its object, and fills in the bytes that it is about to read.
    pub fn prepare(&mut self, state: &mut State, touch: &Touch, owner: Owner, is_open: bool) -> Result<()> {
        let (place, Request { purpose, size, align, .. }) = (touch.place, touch.request);
        let Some(object) = state.memory.object(place.object) else { return Ok(()) };
        let (address, kind) = (object.address + place.offset, object.kind);
        self.drafts.require(Some(place.object), address..address + size, align);
        if purpose == Purpose::Promise || matches!(kind, ObjectKind::Constant | ObjectKind::Code) {
            return Ok(());
        }
        let is_blank = state.memory.cells(place, size)?.contains(&Cell::UNDEF);
        if purpose.reads()
            && let Some(moment) = self.last_write(place.object, kind, is_open, is_blank)
            && !self.chances.stale(place, size, moment).is_empty()
        {
            self.fill(state, touch, owner, moment)?;
        }
        self.chances.settle(place, size);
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
        let toss = |moment| {
            fastrand::Rng::with_seed(self.seed ^ u64::from(moment) << 32 ^ object.index() as u64).u8(..4)
        };
        let is_taken =
            |moment| !is_unchanging && (is_blank && object.is_local() || toss(moment) < style.meddling);
        let starts_unknown = match kind {
            ObjectKind::Stack | ObjectKind::Heap => false,
            ObjectKind::Variable => style.scrambles_globals && self.bench.is_comparable(object),
            _ => true,
        };
        self.chances.last(object, is_open, is_taken).or(starts_unknown.then_some(0))
    }

    /// Gives values to those bytes of a read that have had none since `moment`.
    fn fill(&mut self, state: &mut State, touch: &Touch, owner: Owner, moment: Moment) -> Result<()> {
        let (Place { object, offset }, reader) = (touch.place, &touch.site.function[touch.site.inst]);
        let promised = Promises::of(state.program.module(), reader.ty, [], Some(&reader.metadata));
        for (start, ty) in self.scalars(state, touch.request)? {
            let shape = state.program.shape(ty)?;
            let mut bytes = self.chances.stale(Place { object, offset: offset + start }, shape.size, moment);
            // A scalar that is partly known is completed byte by byte.
            let (ty, width) =
                if bytes.len() as u64 == shape.size { (ty, shape.width()) } else { (Type::I8, 8) };
            bytes.truncate(if ty == shape.ty { 1 } else { bytes.len() });
            let promises = if ty == reader.ty.scalar() { &promised } else { &Promises::default() };
            for offset in bytes {
                state.spend(8)?;
                let lane = self.datum(state, ty, width, promises);
                self.input.writes.push_mut(Write { moment, owner, offset, ty, lane }).apply(state, object)?;
            }
        }
        Ok(())
    }

    /// The scalars that an access covers, each with its offset.
    fn scalars(&self, state: &State, Request { shape, size, .. }: Request) -> Result<Vec<(u64, Type)>> {
        let Some(shape) = shape else {
            let ty = if self.dice.style.copies_pointers { Type::Ptr(0) } else { Type::I32 };
            let chunk = state.program.shape(ty)?.size;
            let whole = (0..size / chunk).map(|index| (index * chunk, ty));
            return Ok(whole.chain((size - size % chunk..size).map(|offset| (offset, Type::I8))).collect());
        };
        let scalars = shape.parts.iter().flat_map(|part| {
            let packed = part.is_packed().then(|| (Type::Int(part.width * part.lanes as u32), 1));
            let (ty, count) = packed.unwrap_or((part.ty, part.lanes as u64));
            (0..count).map(move |index| (part.offset + index * part.size() / count, ty))
        });
        Ok(scalars.collect())
    }

    /// The input as it was run, and the same with tight buffers.
    pub fn finish(mut self) -> (Input, Input) {
        self.input.writes = sorted_by(self.input.writes, |write| [write.moment.into()]);
        let mut tight = self.input.clone();
        self.drafts.tighten(&mut tight, &mut self.dice);
        (self.input, tight)
    }
}
