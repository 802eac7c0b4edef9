//! How the surroundings play a function that has no body.

use super::contract::{Contract, Pointee, result_promises};
use super::input::{Answer, Moment, Owner, Question};
use super::surroundings::{Scope, Source, Surroundings};
use super::trace::{Action, Glimpse, MAX_GLIMPSES};
use crate::analysis::effects::{Effects, Memory};
use crate::exec::{Flaw, Lane, OutsideCall, Region, Reply, Result, Site, State, Val};
use crate::ir::{ConstantKind, Function, Int, Symbol, Type};
use itertools::Itertools;
use std::hash::{DefaultHasher, Hash, Hasher};

/// After this many events, the next call that need not return does not. So an endless loop ends.
const MAX_EVENTS: Moment = 100;

impl Surroundings<'_> {
    pub fn play_callee(&mut self, state: &mut State, outside: &OutsideCall) -> Result<Reply> {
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
            let question = self.pure_question(state, name.as_ref(), &values);
            self.glimpse(state, question, &contract)?;
            question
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

    /// Records the memory that a pure callee may read, since its answer does not depend on that.
    fn glimpse(&mut self, state: &mut State, question: Question, contract: &Contract) -> Result<()> {
        if self.trace.glimpses.len() == MAX_GLIMPSES || contract.effects.reads.is_empty() {
            return Ok(());
        }
        let pointees =
            contract.pointees.iter().filter(|pointee| pointee.is_read).map(|pointee| pointee.object);
        let reads_all = contract.effects.reads.contains(Memory::OTHER);
        let open = self.exposure.written().filter(|&object| reads_all && self.is_open(object));
        let objects =
            pointees.chain(open).enumerate().filter(|&(_, object)| self.bench.is_comparable(object));
        let named = objects.map(|(place, object)| {
            (if object.is_local() { Owner::Local(place) } else { Owner::Fixed(object) }, object)
        });
        let memory = self.exposure.snapshot_as(state, named.collect())?;
        self.trace.glimpses.push(Glimpse { question, memory });
        Ok(())
    }

    fn answer(&mut self, state: &mut State, outside: &OutsideCall, question: Question) -> Val {
        let known = self.answer_positions.get(&question).map(|&at| &self.source.input().answers[at].value);
        if let Some(known) = known.filter(|known| outside.result.fits(known)) {
            return known.clone();
        }
        match &mut self.source {
            Source::Inventing(inventor) => {
                let (promises, terms) = result_promises(state.program.module(), outside);
                let value = inventor.value(state, outside.result, &promises, terms);
                let (answers, callee) = (&mut inventor.input.answers, outside.name.cloned());
                self.answer_positions.insert(question, answers.len());
                answers.push_mut(Answer { question, callee, ty: outside.result.ty, value }).value.clone()
            }
            // "Before" never asked this, so any answer will do.
            Source::Replaying(_) => {
                self.trace.has_asked_anew |= matches!(question, Question::Pure(_));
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
}
