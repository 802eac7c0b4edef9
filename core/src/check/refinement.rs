//! Whether one run refines another: it may do only what the other was allowed to do.

use super::bench::Bench;
use super::input::Owner;
use super::trace::{Event, Glimpse, Held, MAX_GLIMPSES, Snapshot, Trace};
use crate::exec::{Cell, Contents, Ending, FaultKind, Flaw, Lane, Region, Val};
use crate::ir::Type;
use itertools::Itertools;

/// The first way in which "after" departs from "before".
pub struct Departure {
    /// The index of the event at which it shows, or the number of events if that is at the end.
    pub event: usize,
    pub aspect: Aspect,
    /// Why it may be allowed all the same.
    pub doubt: Option<&'static str>,
}

pub enum Aspect {
    /// The two do different things next: an event with its values, a result, an exit or a fault.
    Course,
    Output,
    Memory {
        owner: Owner,
        offset: u64,
    },
    /// An object is freed on one side only, or has become smaller.
    Extent(Owner),
}

/// A value that is not the same.
struct Mismatch {
    doubt: Option<&'static str>,
}

const DIFFERS: Result<(), Mismatch> = Err(Mismatch { doubt: None });

const REPLACED: &str = "a local has been replaced by another object";
/// Undefined bits are tracked generously, and happen to hold one pattern, which may be the right one.
const UNDEFINED: &str = "\"after\" seems to depend on an uninitialised value, and \"before\" does not";

fn doubtful(reason: &'static str) -> Result<(), Mismatch> {
    Err(Mismatch { doubt: Some(reason) })
}

struct Judge<'a> {
    bench: &'a Bench,
    before: &'a Trace,
    after: &'a Trace,
}

/// `before` must have ended without a fault.
pub fn first_departure(bench: &Bench, before: &Trace, after: &Trace) -> Option<Departure> {
    let judge = Judge { bench, before, after };
    let mut pairs = before.events.iter().zip(&after.events).enumerate();
    let found = pairs.find_map(|(index, (old, new))| Some((index, judge.event(old, new).err()?)));
    let (event, (aspect, Mismatch { doubt })) = found.or_else(|| {
        Some((before.events.len().min(after.events.len()), judge.end().and_then(|()| judge.luck()).err()?))
    })?;
    // A read-only callee that is shown the original of a local copy would answer the same.
    let mut glimpsed = before.glimpses.iter().flat_map(|glimpse| &glimpse.memory);
    let is_redirected = after.has_asked_anew && glimpsed.any(|held| matches!(held.owner, Owner::Local(_)));
    Some(Departure { event, aspect, doubt: doubt.or(is_redirected.then_some(REPLACED)) })
}

type Finding = Result<(), (Aspect, Mismatch)>;

fn in_course(result: Result<(), Mismatch>) -> Finding {
    result.map_err(|mismatch| (Aspect::Course, mismatch))
}

/// The first certain mismatch, or else the first doubtful one.
fn worst<T>(results: impl Iterator<Item = Result<(), T>>, is_certain: impl Fn(&T) -> bool) -> Result<(), T> {
    results.filter_map(Result::err).find_or_first(is_certain).map_or(Ok(()), Err)
}

impl Judge<'_> {
    fn event(&self, old: &Event, new: &Event) -> Finding {
        self.output(old.printed, new.printed)?;
        if old.action != new.action || old.values.len() != new.values.len() {
            return in_course(DIFFERS);
        }
        in_course(
            old.values.iter().zip(&new.values).try_for_each(|((_, old), (_, new))| self.value(old, new)),
        )?;
        self.memory(&old.memory, &new.memory)
    }

    fn end(&self) -> Finding {
        let (before, after) = (self.before, self.after);
        let has_as_many_events = before.events.len() == after.events.len();
        match (&before.ending, &after.ending) {
            (_, Err(fault))
                if fault.kind != FaultKind::Undefined && after.events.len() <= before.events.len() =>
            {
                let so_far = after.output.len();
                self.output(so_far.min(before.output.len()), so_far)?;
                in_course(doubtful("\"after\" did not finish"))
            }
            (Ok(Ending::Returned(old)), Ok(Ending::Returned(new))) if has_as_many_events => {
                self.output(before.output.len(), after.output.len())?;
                let findings = [in_course(self.value(old, new)), self.memory(&before.last, &after.last)];
                worst(findings.into_iter(), |(_, mismatch)| mismatch.doubt.is_none())
            }
            (Ok(old), Ok(new)) if has_as_many_events && old == new => {
                self.output(before.output.len(), after.output.len())
            }
            _ => in_course(DIFFERS),
        }
    }

    /// Whether the two may have agreed only by luck.
    fn luck(&self) -> Finding {
        let is_unlike_all = |new: &Glimpse| {
            let mut alike = self.before.glimpses.iter().filter(|old| old.question == new.question).peekable();
            alike.peek().is_some() && alike.all(|old| self.memory(&old.memory, &new.memory).is_err())
        };
        in_course(if self.after.has_used_undef {
            doubtful(UNDEFINED)
        } else if self.before.glimpses.len() < MAX_GLIMPSES && self.after.glimpses.iter().any(is_unlike_all) {
            doubtful("a read-only callee sees other memory in \"after\", and might answer otherwise")
        } else {
            Ok(())
        })
    }

    fn output(&self, old: usize, new: usize) -> Finding {
        if self.before.output[..old] == self.after.output[..new] {
            Ok(())
        } else {
            Err((Aspect::Output, Mismatch { doubt: None }))
        }
    }

    fn value(&self, old: &Val, new: &Val) -> Result<(), Mismatch> {
        if !old.lanes().iter().map(Lane::width).eq(new.lanes().iter().map(Lane::width)) {
            return doubtful("a value is passed as another type");
        }
        worst(old.lanes().iter().zip(new.lanes()).map(|(old, new)| self.lane(old, new)), |mismatch| {
            mismatch.doubt.is_none()
        })
    }

    fn lane(&self, old: &Lane, new: &Lane) -> Result<(), Mismatch> {
        let is_covered = old.bits.xor(&new.bits).and(&old.mask().not()).is_zero();
        let is_rewritten = |lane: &Lane| lane.object.is_some_and(|object| !self.bench.is_comparable(object));
        match old.flaw() {
            Some(Flaw::Poison) => Ok(()),
            Some(Flaw::UndefOrPoison) if new.is_poison() => Ok(()),
            Some(Flaw::Unsure) if old.bits != new.bits || new.is_poison() => {
                doubtful("a result differs where fast-math flags or a library leave room")
            }
            _ if new.is_poison() => DIFFERS,
            flaw if is_covered && flaw < Some(Flaw::Undef) && new.flaw().is_some_and(Flaw::is_undef) => {
                doubtful(UNDEFINED)
            }
            None if old.is_local_address() => self.local_address(old, new),
            _ if is_covered || old.is_local_address() => Ok(()),
            _ if is_rewritten(old) || is_rewritten(new) => doubtful("an internal global has been replaced"),
            _ => DIFFERS,
        }
    }

    /// Locals lie elsewhere on each side, so their addresses compare as numbers and offsets.
    fn local_address(&self, old: &Lane, new: &Lane) -> Result<(), Mismatch> {
        let locals = self.bench.before.addresses().range(Region::Local);
        let is_elsewhere = new.object.is_some() || locals.contains(&new.address());
        match (self.before.locals.locate(old), self.after.locals.locate(new)) {
            // Pieces of addresses, such as an upper half, are no offset from anything.
            _ if !locals.contains(&old.address()) => Ok(()),
            (None, _) => Ok(()),
            (old, new) if old == new => Ok(()),
            // A temporary may have become a part of the larger local that it was copied to or from.
            (Some((old, _)), Some((new, _)))
                if old == new && self.before.locals.size(old) == self.after.locals.size(new) =>
            {
                DIFFERS
            }
            _ if is_elsewhere => doubtful(REPLACED),
            _ => DIFFERS,
        }
    }

    fn memory(&self, old: &Snapshot, new: &Snapshot) -> Finding {
        let owner_of = |held: &Held| held.owner;
        let findings = old.iter().map(owner_of).merge(new.iter().map(owner_of)).dedup().map(|owner| {
            let Some([before, after]) = held(owner, old, new) else { return Ok(()) };
            let sides = || find(old, owner).into_iter().chain(find(new, owner));
            let size = sides().map(|held| held.size).min().unwrap_or(0);
            let (is_fixed, is_heap) = (matches!(owner, Owner::Fixed(_)), sides().all(|held| held.is_heap));
            let extent = match (before, after) {
                (Some(_), Some(_)) if !is_fixed && sides().next().is_some_and(|old| size < old.size) => {
                    if is_heap {
                        DIFFERS
                    } else {
                        doubtful(REPLACED)
                    }
                }
                (Some(before), Some(after)) => {
                    let found = self.contents(before, after, size);
                    return found.map_err(|(offset, mismatch)| (Aspect::Memory { owner, offset }, mismatch));
                }
                (Some(_), None) if is_fixed || is_heap => DIFFERS,
                (None, Some(_)) if is_fixed && std::ptr::eq(old, &self.before.last) => DIFFERS,
                _ => Ok(()),
            };
            extent.map_err(|mismatch| (Aspect::Extent(owner), mismatch))
        });
        worst(findings, |(_, mismatch)| mismatch.doubt.is_none())
    }

    fn contents(&self, old: &Contents, new: &Contents, size: u64) -> Result<(), (u64, Mismatch)> {
        let pointer_size = u64::from(self.bench.before.module().data_layout().pointer_bits(0) / 8);
        let end = size.min(1 + old.cells.len().max(new.cells.len()) as u64);
        let mut next = 0;
        let differences = std::iter::from_fn(|| {
            let is_same =
                |(old, new): (Cell, Cell)| old == new && !old.object.is_some_and(|object| object.is_local());
            let start = (next..end).find(|&at| !is_same((old.get(at), new.get(at))))?;
            // An address is compared whole.
            let object = old.get(start).object.filter(|object| object.is_local());
            let length = (start..end.min(start + pointer_size))
                .take_while(|&at| object.is_some() && old.get(at).object == object)
                .count() as u64;
            next = start + length.max(1);
            let shape = self.bench.before.shape(Type::Int(8 * length.max(1) as u32)).ok()?;
            let [before, after] = [old, new].map(|contents| shape.decode(&contents.copy(start, shape.size)));
            let is_fragment = (1..pointer_size.min(4)).contains(&length);
            Some(if is_fragment {
                Ok(())
            } else {
                self.lane(before.scalar(), after.scalar()).map_err(|mismatch| (start, mismatch))
            })
        });
        worst(differences, |(_, mismatch)| mismatch.doubt.is_none())
    }
}

/// What an object holds on each side, which is `None` where it is dead. A local that only one side
/// shows cannot be compared.
pub fn held<'s>(owner: Owner, old: &'s Snapshot, new: &'s Snapshot) -> Option<[Option<&'s Contents>; 2]> {
    match (find(old, owner), find(new, owner), owner) {
        (Some(old), Some(new), _) => Some([old.now.as_deref(), new.now.as_deref()]),
        (Some(old), None, Owner::Fixed(_)) => Some([old.now.as_deref(), Some(&old.start)]),
        (None, Some(new), Owner::Fixed(_)) => Some([Some(&new.start), new.now.as_deref()]),
        _ => None,
    }
}

fn find(snapshot: &Snapshot, owner: Owner) -> Option<&Held> {
    snapshot.binary_search_by_key(&owner, |held| held.owner).ok().map(|at| &snapshot[at])
}
