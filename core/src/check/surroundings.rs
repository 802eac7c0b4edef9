//! The world of a checked run. It plays its part from an input, and records what it sees.

use super::bench::Bench;
use super::contract::{Contract, Pointee, result_promises};
use super::exposure::{Exposure, is_open};
use super::input::{Input, Moment, Question};
use super::inventor::Inventor;
use super::trace::{Action, Event, Logged, Snapshot, Trace};
use crate::analysis::effects::{Effects, Memory};
use crate::exec::{
    Ending, Flaw, Lane, ObjectId, ObjectKind, OutsideCall, Purpose, Region, Reply, Result, Site,
};
use crate::exec::{State, Touch, Val, World};
use crate::ir::{ConstantKind, Function, Inst, Int, Ordering, Symbol, Type};
use itertools::Itertools;
use std::hash::{DefaultHasher, Hash, Hasher};

/// After this many events, the next call that need not return does not. So an endless loop ends.
const MAX_EVENTS: Moment = 100;

pub struct Surroundings<'a> {
    bench: &'a Bench,
    pub source: Source<'a>,
    exposure: Exposure,
    trace: Trace,
    /// How many of the input's writes have been made.
    played: usize,
}

pub enum Source<'a> {
    Inventing(Box<Inventor<'a>>),
    Replaying(&'a Input),
}

/// The memory that the surroundings may read, or write, at one event.
#[derive(Default)]
struct Scope {
    objects: Vec<ObjectId>,
    /// Also all that is open to them or has been captured.
    is_general: bool,
}

impl Source<'_> {
    fn input(&self) -> &Input {
        match self {
            Source::Inventing(inventor) => &inventor.input,
            Source::Replaying(input) => input,
        }
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(bench: &'a Bench, source: Source<'a>) -> Surroundings<'a> {
        let (events, last, output, locals, accesses, asked, probed, traffic) = Default::default();
        let (ending, last_probe, guess, well_known) = (Ok(Ending::Stopped), None, None, None);
        let trace = Trace {
            events,
            ending,
            last,
            output,
            locals,
            accesses,
            asked,
            probed,
            last_probe,
            guess,
            well_known,
            traffic,
            steps: 0,
            effort: 0,
        };
        Surroundings { bench, source, exposure: Exposure::default(), trace, played: 0 }
    }

    fn moment(&self) -> Moment {
        self.trace.events.len() as Moment
    }

    fn is_open(&self, object: ObjectId) -> bool {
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
    fn event(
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
        self.trace.events.push(Event { action, site, values, memory, printed, accesses });

        writes.objects.retain(|&object| self.bench.is_comparable(object));
        let moment = self.moment();
        if let Source::Inventing(inventor) = &mut self.source {
            inventor.chances.add(moment, &writes.objects, writes.is_general);
        }
        self.play_writes(state)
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
            Some((_, value)) => value
                .lanes()
                .iter()
                .filter_map(|lane| lane.object)
                .for_each(|object| self.exposure.show(state, object, false)),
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
        let action = Action::Access { purpose, size, is_volatile, ordering };
        self.synchronize(state, touch.site, action, address.into_iter().chain(stored).collect(), sides)
    }

    /// Tells the calls of pure functions apart in a way that holds on both sides.
    fn pure_question(&self, state: &mut State, name: Option<&Symbol>, values: &[(Type, Val)]) -> Question {
        let mut hasher = DefaultHasher::new();
        hasher.write(name.map_or("", Symbol::as_str).as_bytes());
        for (ty, lane) in
            values.iter().flat_map(|(ty, value)| value.lanes().iter().map(move |lane| (ty, lane)))
        {
            let object = if ty.is_pointer() {
                state.memory.target(lane)
            } else {
                lane.object.filter(|object| object.is_local())
            };
            match object.and_then(|object| state.memory.object(object)) {
                Some(found) if found.id.is_local() => {
                    lane.address().wrapping_sub(found.address).hash(&mut hasher)
                }
                Some(found) if found.id.region() == Region::Buffer => {
                    let origin = self.source.input().buffers[found.id.index()].origin;
                    (found.id, lane.address().wrapping_sub(origin)).hash(&mut hasher);
                }
                _ => lane.bits.zext_or_trunc(64).to_u64().unwrap_or_default().hash(&mut hasher),
            }
        }
        Question::Pure(hasher.finish())
    }

    fn answer(&mut self, state: &mut State, outside: &OutsideCall, question: Question) -> Val {
        self.trace.asked.insert(question, (outside.name.cloned(), outside.result.ty));
        if let Some(known) =
            self.source.input().answers.get(&question).filter(|known| outside.result.fits(known))
        {
            return known.clone();
        }
        match &mut self.source {
            Source::Inventing(inventor) => {
                let (promises, terms) = result_promises(state.program.module(), outside);
                let answer = inventor.value(state, outside.result, &promises, terms);
                inventor.input.answers.insert(question, answer.clone());
                answer
            }
            // "Before" never asked this, so any answer will do.
            Source::Replaying(_) => {
                let number = if let Question::Pure(hash) = question { hash % 100 } else { 0 };
                outside.result.fill(|width| Lane::unsigned(width, number))
            }
        }
    }

    /// Whether the call that has just been recorded is one that never returns.
    fn stops(&mut self, state: &State, site: Site, contract: &Contract) -> bool {
        let moment = self.moment();
        let must_return =
            |f: &Function| Effects::of_function(state.program.module(), f.signature()).terminates;
        if let Source::Inventing(inventor) = &mut self.source
            && (moment > MAX_EVENTS || inventor.dice.style.is_hostile && inventor.dice.one_in(4))
            && !contract.effects.terminates
            && !must_return(site.function)
            && !must_return(&self.bench.function)
        {
            inventor.input.stop = Some(moment);
        }
        contract.never_returns || self.source.input().stop == Some(moment)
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
        let roots = self.exposure.written().chain(state.memory.freed_buffers()).filter(is_kept).collect();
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
        (Trace { ending, last, output, locals, guess, traffic, steps, effort, ..self.trace }, self.source)
    }
}

impl World for Surroundings<'_> {
    fn call(&mut self, state: &mut State, outside: &OutsideCall) -> Result<Reply> {
        state.spend(20)?;
        let (site, contract) = (outside.site, Contract::of(state, outside));
        let assembly = site.function.as_constant(outside.call.callee).and_then(|callee| match &callee.kind {
            ConstantKind::InlineAsm(text) => Some(Symbol::new(&text.split_whitespace().join(" "))),
            _ => None,
        });
        let name = outside.name.cloned().or(assembly);
        // An optimiser drops the bodies that are `available_externally`.
        let has_body = |name| [&self.bench.before, &self.bench.after].iter().any(|side| side.has_body(name));
        if contract.is_well_known || outside.name.is_some_and(has_body) {
            self.trace.well_known.clone_from(&name);
        }
        let args = outside
            .call
            .args
            .iter()
            .map(|arg| site.function.type_of(arg.value))
            .zip(outside.args.iter().cloned());
        let values: Vec<_> =
            name.is_none().then(|| (Type::Ptr(0), outside.target.clone())).into_iter().chain(args).collect();
        let is_vague = values.iter().flat_map(|(_, value)| value.lanes()).any(|lane| lane.flaw().is_some());

        let question = if contract.is_event() {
            let Effects { reads, writes, .. } = contract.effects;
            if !Effects::of_function(state.program.module(), site.function.signature())
                .writes
                .contains(writes & Memory::OTHER)
            {
                state.choices.note_guess("makes a call that may break its own memory attributes");
            }
            contract
                .pointees
                .iter()
                .for_each(|pointee| self.exposure.show(state, pointee.object, pointee.is_captured));
            let scope = |kinds: Memory, is_touched: fn(&Pointee) -> bool| Scope {
                objects: contract
                    .pointees
                    .iter()
                    .filter(|pointee| is_touched(pointee))
                    .map(|pointee| pointee.object)
                    .collect(),
                is_general: kinds.contains(Memory::OTHER),
            };
            let (reads, writes) =
                (scope(reads, |pointee| pointee.is_read), scope(writes, |pointee| pointee.is_written));
            self.event(state, site, Action::Call(name), values, reads, writes)?;
            if self.stops(state, site, &contract) {
                return Ok(Reply::Stop);
            }
            Question::Event(self.moment())
        } else {
            self.pure_question(state, name.as_ref(), &values)
        };
        let answer = match contract.returned {
            Some(position) => outside.args[position].clone(),
            None if outside.result.lanes == 0 => Val::None,
            None => self.answer(state, outside, question),
        };
        // With other bits in an argument, a pure function would have given another result.
        let blur = |lane: &Lane| lane.clone().with_flaw(Flaw::Unsure, Int::all_ones(lane.width()));
        Ok(Reply::Return(if is_vague && !contract.is_event() { answer.map(blur) } else { answer }))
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
        Ok(())
    }

    fn fence(&mut self, state: &mut State, site: Site, ordering: Ordering) -> Result<()> {
        if !self.bench.shares_ids
            && self.trace.events.last().is_some_and(|last| matches!(last.action, Action::Fence(_)))
        {
            state.choices.note_guess("has fences in a row, which may be merged");
        }
        self.synchronize(
            state,
            site,
            Action::Fence(ordering),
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
