//! The buffers of an input that is being invented.
//!
//! Each starts roomy and empty, and in the end shrinks to what "before" has touched.

use super::dice::{Dice, Numbers};
use super::input::{Buffer, Input, Owner, Terms};
use crate::exec::{Cell, Lane, ObjectId, ObjectKind, Region, State};
use std::ops::Range;

const MAX_BUFFERS: usize = 200;
const PAGE: u64 = 4096;

/// What a buffer holds where "before" never read it.
pub const FILLER: Cell = Cell::of(0xA5);

#[derive(Default)]
pub struct Drafts(Vec<Draft>);

/// What has been asked of a buffer so far, in addresses.
struct Draft {
    used: Range<u64>,
    /// The strongest claim of alignment, and where it was made.
    claim: (u64, u64),
    is_movable: bool,
}

#[derive(Clone, Copy)]
pub enum Extent {
    /// To be found out.
    Open,
    /// From this address on, which the program has made up, as for a device.
    At(u64),
    /// As the user has typed it.
    Exactly { size: u64, align: Option<u64> },
}

impl Drafts {
    /// The id and the origin of a new buffer, unless there is no room for it.
    pub fn add(
        &mut self,
        state: &mut State,
        input: &mut Input,
        extent: Extent,
        terms: Terms,
    ) -> Option<(ObjectId, u64)> {
        let addresses = state.program.addresses();
        let (region, room) = (addresses.range(Region::Buffer), addresses.open_size());
        let slot = region.start + 2 * room * self.0.len() as u64;
        (self.0.len() < MAX_BUFFERS && slot + 2 * room <= region.end).then_some(())?;
        let start = slot + room / 2;
        let (address, size, used) = match extent {
            // Some room lies below the pointer, for negative offsets.
            Extent::Open => (start - room / 256, room, start..start),
            Extent::Exactly { size, align } => {
                let start = start + align.filter(|&align| align < room / 2).unwrap_or(0);
                (size <= room).then_some((start, size, start..start + size))?
            }
            Extent::At(address) => {
                let regions = [Region::Global, Region::Buffer, Region::Local];
                let is_taken = regions.iter().any(|&region| addresses.range(region).contains(&address));
                let gaps = input.buffers.iter().filter_map(|buffer| buffer.address.checked_sub(address));
                let is_free = !is_taken && (PAGE..u64::MAX - 2 * PAGE).contains(&address);
                is_free.then(|| (address, gaps.fold(PAGE, u64::min), address..address))?
            }
        };
        let (origin, is_movable) = (used.start, matches!(extent, Extent::Open));
        input.buffers.push(Buffer { address, size, origin, terms });
        self.0.push(Draft { used, claim: (1, origin), is_movable });
        let kind = if is_movable { ObjectKind::Draft } else { ObjectKind::Buffer };
        Some((state.memory.add_buffer(kind, address, size, FILLER), origin))
    }

    /// Notes that `range` is needed, with this alignment, if `object` is a buffer.
    pub fn require(&mut self, object: Option<ObjectId>, range: Range<u64>, align: u64) {
        let Some(buffer) = object.filter(|id| id.region() == Region::Buffer) else { return };
        let draft = &mut self.0[buffer.index()];
        draft.used = draft.used.start.min(range.start)..draft.used.end.max(range.end);
        if align > draft.claim.0 {
            draft.claim = (align, range.start);
        }
    }

    /// Makes each buffer of `input` no larger and no more aligned than it has to be.
    pub fn tighten(self, input: &mut Input, dice: &mut Dice) {
        // How far each buffer moves, and how many bytes it loses at its start.
        let mut changes = Vec::new();
        for (buffer, Draft { used, claim: (align, claimed), is_movable }) in
            input.buffers.iter_mut().zip(self.0)
        {
            let multiple =
                if dice.style.numbers == Numbers::Plain { 1 } else { [1, 3, 2, 0][dice.position(4)] };
            let shift =
                if is_movable { claimed.next_multiple_of(4 * align) + multiple * align - claimed } else { 0 };
            changes.push((shift, used.start - buffer.address));
            (buffer.address, buffer.size) = (used.start + shift, used.end - used.start);
            buffer.origin += shift;
        }
        let change = |object: Option<ObjectId>| {
            object.filter(|id| id.region() == Region::Buffer).map_or((0, 0), |id| changes[id.index()])
        };
        input.update_lanes(|lane| match change(lane.object) {
            (0, _) => lane.clone(),
            (shift, _) => Lane::pointer(lane.width(), lane.address() + shift, lane.object),
        });
        for write in &mut input.writes {
            if let Owner::Fixed(object) = write.owner {
                write.offset -= change(Some(object)).1;
            }
        }
    }
}
