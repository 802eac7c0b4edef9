//! The world of a checked run. It plays its part from an input, and records what it sees.

use super::bench::Bench;
use super::exposure::{Exposure, is_open};
use super::input::{Input, Moment, Question};
use super::inventor::Inventor;
use super::trace::{Action, Event, Logged, Snapshot, Trace};
use crate::exec::{
    Cell, Ending, Fault, Lane, ObjectId, ObjectKind, OutsideCall, Purpose, Region, Reply, Result, Site,
};
use crate::exec::{State, Touch, Val, World};
use crate::ir::{Inst, Op, Ordering, Type};
use rustc_hash::FxHashMap;

/// The most bytes that the trace of one run may take.
const MAX_RECORD: u64 = 256 << 20;

pub struct Surroundings<'a> {
    pub bench: &'a Bench,
    pub source: Source<'a>,
    pub exposure: Exposure,
    pub trace: Trace,
    /// Where each question stands among the input's answers.
    pub answer_positions: FxHashMap<Question, usize>,
    /// How many of the input's writes have been made.
    played: usize,
    /// How many lanes the events hold.
    lanes_recorded: usize,
    /// Whether the last event is an update whose new value is still to come.
    is_updating: bool,
}

pub enum Source<'a> {
    Inventing(Box<Inventor<'a>>),
    Replaying(&'a Input),
}

/// The memory that the surroundings may read, or write, at one event.
pub struct Scope {
    pub objects: Vec<ObjectId>,
    /// Also all that is open to them or has been captured.
    pub is_general: bool,
}

impl Source<'_> {
    pub fn input(&self) -> &Input {
        match self {
            Source::Inventing(inventor) => &inventor.input,
            Source::Replaying(input) => input,
        }
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(bench: &'a Bench, source: Source<'a>) -> Surroundings<'a> {
        let (events, last, output, locals, accesses, glimpses, probed, traffic) = Default::default();
        let (ending, last_probe, guess, well_known) = (Ok(Ending::Stopped), None, None, None);
        let trace = Trace {
            events,
            ending,
            last,
            output,
            locals,
            accesses,
            glimpses,
            has_asked_anew: false,
            probed,
            last_probe,
            guess,
            has_used_undef: false,
            well_known,
            traffic,
            steps: 0,
            effort: 0,
        };
        let answer_positions = source.input().answers.iter().map(|answer| answer.question).zip(0..).collect();
        Surroundings {
            answer_positions,
            bench,
            source,
            exposure: Exposure::default(),
            trace,
            played: 0,
            lanes_recorded: 0,
            is_updating: false,
        }
    }

    pub fn moment(&self) -> Moment {
        self.trace.events.len() as Moment
    }

    pub fn is_open(&self, object: ObjectId) -> bool {
        is_open(self.bench, &self.source.input().buffers, object)
    }

    /// Makes the writes that the input has for this moment.
    pub fn play_writes(&mut self, state: &mut State) -> Result<()> {
        let Source::Replaying(input) = self.source else { return Ok(()) };
        while let Some(write) = input.writes.get(self.played).filter(|write| write.moment <= self.moment()) {
            self.played += 1;
            if let Some(object) = self.exposure.locals.object(write.owner) {
                if write.moment > 0 {
                    self.exposure.note_write(state, object)?;
                }
                write.apply(state, object)?;
            }
        }
        Ok(())
    }

    /// Records an event, and lets the surroundings take their turn.
    pub fn event(
        &mut self,
        state: &mut State,
        site: Site,
        action: Action,
        values: Vec<(Type, Val)>,
        mut reads: Scope,
        mut writes: Scope,
    ) -> Result<()> {
        state.spend(8)?;
        if reads.is_general || writes.is_general {
            let open = self.exposure.written().filter(|&object| self.is_open(object));
            let roots = reads.objects.iter().copied().chain(open).collect();
            let mut reached = self.exposure.reach(state, roots)?;
            // A `tail` call promises to leave its caller's stack alone.
            if site.function[site.inst]
                .op
                .as_call()
                .is_some_and(|call| matches!(call.tail, Some("tail" | "musttail")))
            {
                reached.retain(|&object| {
                    state.memory.object(object).is_some_and(|found| found.kind != ObjectKind::Stack)
                });
            }
            if writes.is_general {
                writes.objects.extend(reached.iter().filter(|&&object| self.exposure.is_captured(object)));
            }
            if reads.is_general {
                reads.objects = reached;
            }
        }
        reads.objects.retain(|&object| self.bench.is_comparable(object));
        let memory = self.exposure.snapshot(state, &reads.objects)?;
        let (site, printed, accesses) =
            ((site.function.clone(), site.inst), state.output.len(), self.trace.accesses.len());
        self.lanes_recorded +=
            values.iter().map(|(_, value)| 1 + value.lanes().len()).sum::<usize>() + memory.len();
        self.trace.events.push(Event { action, site, values, memory, printed, accesses });
        self.check_room()?;

        writes.objects.retain(|&object| self.bench.is_comparable(object));
        let moment = self.moment();
        if let Source::Inventing(inventor) = &mut self.source {
            inventor.chances.add(moment, &writes.objects, writes.is_general);
        }
        self.play_writes(state)
    }

    fn check_room(&self) -> Result<()> {
        let parts = [
            (self.trace.events.len() as u64, 4 * size_of::<Event>()),
            (self.trace.accesses.len() as u64, size_of::<Logged>()),
            (self.lanes_recorded as u64, size_of::<Lane>()),
            (self.exposure.cells_copied, size_of::<Cell>()),
        ];
        match parts.iter().map(|&(count, size)| count * size as u64).sum::<u64>() <= MAX_RECORD {
            true => Ok(()),
            false => Err(Fault::limit("has more effects than can be recorded")),
        }
    }

    /// An event at which other threads may look if it releases, and act if it acquires.
    fn synchronize(
        &mut self,
        state: &mut State,
        site: Site,
        action: Action,
        values: Vec<(Type, Val)>,
        [releases, acquires]: [bool; 2],
    ) -> Result<()> {
        let scope = |is_general| Scope { objects: Vec::new(), is_general };
        self.event(state, site, action, values, scope(releases), scope(acquires))
    }

    fn show_stored(&mut self, state: &mut State, value: &Val) {
        for object in value.lanes().iter().filter_map(|lane| lane.object) {
            self.exposure.show(state, object, false);
        }
    }

    fn ordered_access(
        &mut self,
        state: &mut State,
        touch: &Touch,
        is_volatile: bool,
        ordering: Option<Ordering>,
    ) -> Result<()> {
        let (object, request) = (touch.place.object, touch.request);
        let is_shared =
            self.bench.is_comparable(object) && (!object.is_local() || self.exposure.is_captured(object));
        let Some(found) = state.memory.object(object) else { return Ok(()) };
        let ordering =
            ordering.filter(|&ordering| ordering != Ordering::Unordered && is_shared && !found.is_constant());
        if !is_volatile && ordering.is_none() {
            return Ok(());
        }
        let address = is_shared.then(|| {
            (Type::Ptr(0), Lane::pointer(64, found.address + touch.place.offset, Some(object)).into())
        });
        let stored = request.shape.zip(request.value).map(|(shape, value)| (shape.ty, value.clone()));
        match &stored {
            Some((_, value)) => self.show_stored(state, value),
            None if request.shape.is_none() && !is_shared => {
                state.choices.note_guess("copies a volatile local, which may be done in pieces")
            }
            None => {}
        }
        let (purpose, size) = (request.purpose, request.size);
        let sides = [
            purpose.writes() && ordering.is_some_and(Ordering::releases),
            purpose.reads() && ordering.is_some_and(Ordering::acquires),
        ];
        let action = Action::Access { purpose, size, manner: manner(touch.site, is_volatile, ordering) };
        self.is_updating = purpose == Purpose::Update;
        self.synchronize(state, touch.site, action, address.into_iter().chain(stored).collect(), sides)
    }

    /// What memory holds for the caller, once the function has returned `result`.
    fn last_snapshot(&mut self, state: &mut State, result: &Val) -> Result<Snapshot> {
        let returned: Vec<_> = result.lanes().iter().filter_map(|lane| lane.object).collect();
        returned.iter().for_each(|&object| self.exposure.show(state, object, true));
        let buffers = &self.source.input().buffers;
        let is_kept = |object: &ObjectId| {
            self.bench.is_comparable(*object)
                && (object.region() != Region::Buffer || !buffers[object.index()].terms.is_scratch)
        };
        let roots = self
            .exposure
            .written()
            .chain(state.memory.freed_buffers())
            .chain(returned)
            .filter(is_kept)
            .collect();
        let mut reached = self.exposure.reach(state, roots)?;
        reached.retain(is_kept);
        self.exposure.snapshot(state, &reached)
    }

    pub fn finish(mut self, mut state: State, ending: Result<Ending>) -> (Trace, Source<'a>) {
        let steps = state.steps;
        state.limits.steps = u64::MAX;
        let last = match &ending {
            Ok(Ending::Returned(result)) => self.last_snapshot(&mut state, result),
            _ => Ok(Snapshot::new()),
        };
        let (last, ending) = match last {
            Ok(last) => (last, ending),
            Err(fault) => (Snapshot::new(), Err(fault)),
        };
        let effort = 100 + state.steps + state.memory.bytes_ever_touched() / 4;
        let (output, locals, guess, traffic) =
            (state.output, self.exposure.locals, state.choices.guess, state.traffic);
        let has_used_undef = state.choices.has_used_undef;
        (
            Trace {
                ending,
                last,
                output,
                locals,
                guess,
                has_used_undef,
                traffic,
                steps,
                effort,
                ..self.trace
            },
            self.source,
        )
    }
}

impl World for Surroundings<'_> {
    fn call(&mut self, state: &mut State, outside: &OutsideCall) -> Result<Reply> {
        self.play_callee(state, outside)
    }

    #[inline]
    fn access(&mut self, state: &mut State, touch: &Touch) -> Result<()> {
        let (place, request) = (touch.place, touch.request);
        if let Some(manner) = request.manner {
            self.ordered_access(
                state,
                touch,
                manner.volatile,
                manner.atomic.as_ref().map(|atomic| atomic.ordering),
            )?;
        }
        let Some(owner) = self.exposure.locals.owner(place.object) else { return Ok(()) };
        let is_open = self.is_open(place.object);
        if let Source::Inventing(inventor) = &mut self.source {
            inventor.prepare(state, touch, owner, is_open)?;
        }
        if request.purpose.writes() {
            self.exposure.note_write(state, place.object)?;
        }
        if request.purpose != Purpose::Promise {
            let (site, ty) =
                ((touch.site.function.clone(), touch.site.inst), request.shape.map(|shape| shape.ty));
            self.trace.accesses.push(Logged {
                site,
                place,
                size: request.size,
                purpose: request.purpose,
                ty,
            });
        }
        self.check_room()
    }

    fn updated(&mut self, state: &mut State, ty: Type, value: Val) {
        if std::mem::take(&mut self.is_updating) {
            self.show_stored(state, &value);
            self.trace.events.last_mut().expect("the update is an event").values.push((ty, value));
        }
    }

    fn fence(&mut self, state: &mut State, site: Site, ordering: Ordering) -> Result<()> {
        if !self.bench.shares_ids
            && self.trace.events.last().is_some_and(|last| matches!(last.action, Action::Fence { .. }))
        {
            state.choices.note_guess("has fences in a row, which may be merged");
        }
        self.synchronize(
            state,
            site,
            Action::Fence { manner: manner(site, false, Some(ordering)) },
            Vec::new(),
            [ordering.releases(), ordering.acquires()],
        )
    }

    fn map(&mut self, state: &mut State, address: u64) {
        if let Source::Inventing(inventor) = &mut self.source {
            inventor.map(state, address);
        }
    }

    fn probe(&mut self, inst: Inst, values: &[Val]) {
        self.trace.last_probe = Some(inst);
        let rounds = self.trace.probed.entry(inst).or_default();
        if rounds.len() < self.bench.rounds {
            rounds.push(values.to_vec());
        }
    }
}

/// All that a fence or an access at `site` says about its order.
fn manner(site: Site, is_volatile: bool, ordering: Option<Ordering>) -> String {
    let mut words: Vec<String> = is_volatile.then(|| "volatile".into()).into_iter().collect();
    if let Some(ordering) = ordering {
        let op = &site.function[site.inst].op;
        let atomicity = if let Op::Fence(it) = op {
            Some(it)
        } else {
            op.as_access().and_then(|(_, it)| it.atomic.as_ref())
        };
        let scope = atomicity.and_then(|it| it.scope.as_ref()).filter(|scope| scope.as_str() != "\"\"");
        words.extend(scope.map(|scope| format!("syncscope({scope})")));
        words.push(ordering.to_string());
        if let Op::CmpXchg { failure, weak, .. } = op {
            words.push(format!("{failure} if it fails{}", if *weak { ", weak" } else { "" }));
        }
    }
    words.join(", ")
}
