//! Turns a departure into a counterexample that a person can follow.

use super::bench::{Bench, Trial};
use super::chances::Chances;
use super::changes::nearest_change;
use super::input::Owner;
use super::refinement::{Aspect, Departure, held};
use super::results::Counterexample;
use super::solo::shows_difference;
use super::trace::{Logged, Site, Trace};
use super::words::{Words, culprit, shortened};
use crate::exec::{Contents, Place, Region};
use crate::ir::{Function, Inst, Op, Type};
use crate::wording::counted;
use std::sync::Arc;

/// The most characters of output that are quoted.
const MAX_QUOTED: usize = 80;

pub struct Difference<'a> {
    pub bench: &'a Bench,
    pub trial: &'a Trial,
    pub after: &'a Trace,
    pub departure: &'a Departure,
}

impl Difference<'_> {
    /// `changed` holds the changed instructions of `rewritten`. `launch` says how it was started.
    pub fn explain(
        &self,
        rewritten: &Arc<Function>,
        changed: &[Inst],
        launch: Option<String>,
    ) -> Counterexample {
        let (bench, input, index) = (self.bench, &self.trial.input, self.departure.event);
        let sides = [&self.trial.before, self.after].map(|trace| Words { bench, input, trace });
        let mut site = self.after.events.get(index).map(|event| event.site.clone());
        let [before, after] = match self.departure.aspect {
            Aspect::Course => courses(sides, index),
            Aspect::Output => self.outputs(),
            Aspect::Memory { owner, offset } => {
                site = self.last_write(self.after, owner, offset).map(|write| write.site.clone()).or(site);
                self.contents(sides, owner, offset)
            }
            Aspect::Extent(owner) => [0, 1].map(|side| {
                let name = sides[0].name(owner);
                match (self.held(owner)[side], owner) {
                    (None, _) => format!("frees {name}"),
                    (_, Owner::Fixed(_)) => format!("keeps {name}"),
                    (_, Owner::Local(number)) => {
                        format!("has {} in {name}", counted(sides[side].trace.locals.size(number), "byte"))
                    }
                }
            }),
        };
        let fault = self.after.ending.as_ref().err().filter(|_| index == self.after.events.len());
        let culprit = match fault.and_then(|fault| Some((fault.site.as_ref()?, fault.overrun))) {
            Some((site, overrun)) => Some(culprit(site, overrun)),
            None => self.blame(site, rewritten, changed).map(|site| culprit(&site, None)),
        };
        let events = index + usize::from(matches!(self.departure.aspect, Aspect::Course));
        let mut surroundings: Vec<_> = launch.into_iter().chain(sides[0].surroundings(events)).collect();
        let strays = if fault.is_some() { Vec::new() } else { self.stray_reads() };
        if !strays.is_empty() {
            let places =
                strays.iter().map(|place| sides[0].place(Owner::Fixed(place.object), place.offset as i64));
            surroundings.push(format!("only \"after\" reads at {}", shortened(places)));
        }
        let padded: Vec<_> = strays.iter().map(|place| place.object).collect();
        let typed = sides[0].typed_arguments();
        Counterexample {
            arguments: sides[0].arguments(),
            memory: sides[0].memory(&padded),
            surroundings,
            before,
            after,
            replay: shows_difference(bench, &typed, 2 * self.trial.before.steps.max(self.after.steps) + 100)
                .then_some(typed),
            culprit,
        }
    }

    /// Where "after" reads bytes of a buffer that the input gives no value.
    fn stray_reads(&self) -> Vec<Place> {
        let (input, mut strays) = (&self.trial.input, Vec::new());
        let mut known = Chances::default();
        for write in &input.writes {
            if let (Owner::Fixed(object), Ok(shape)) = (write.owner, self.bench.before.shape(write.ty)) {
                known.settle(Place { object, offset: write.offset }, shape.size);
            }
        }
        for access in
            self.after.accesses.iter().filter(|access| access.place.object.region() == Region::Buffer)
        {
            let offset =
                known.stale(access.place, access.size, 0).first().copied().filter(|_| access.purpose.reads());
            strays.extend(offset.map(|offset| Place { offset, ..access.place }));
            known.settle(access.place, access.size);
        }
        strays
    }

    /// The change that most likely led to a wrong value at `site`, or else to a wrong result.
    fn blame(&self, site: Option<Site>, f: &Arc<Function>, changed: &[Inst]) -> Option<Site> {
        if site.as_ref().is_some_and(|(function, _)| function.name() != f.name()) {
            return site;
        }
        let reached: Vec<Inst> =
            changed.iter().copied().filter(|inst| self.after.probed.contains_key(inst)).collect();
        let returned = self.after.last_probe.filter(|&inst| matches!(f[inst].op, Op::Ret(_)));
        let start = site.map(|(_, inst)| inst).or(returned);
        let inst = start
            .and_then(|start| nearest_change(f, start, &reached))
            .or(reached.first().copied())
            .or(start)?;
        Some((f.clone(), inst))
    }

    /// The first line of output that differs, on each side.
    fn outputs(&self) -> [String; 2] {
        let printed = [&self.trial.before, self.after].map(|trace| {
            &trace.output
                [..trace.events.get(self.departure.event).map_or(trace.output.len(), |event| event.printed)]
        });
        let common = printed[0].iter().zip(printed[1]).take_while(|(old, new)| old == new).count();
        let line_start =
            printed[0][..common].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        printed.map(|text| {
            let rest = &text[line_start.max(common.saturating_sub(MAX_QUOTED / 2))..];
            match rest.split_inclusive(|&byte| byte == b'\n').next() {
                Some(line) => {
                    format!("prints {:?}", String::from_utf8_lossy(&line[..line.len().min(MAX_QUOTED)]))
                }
                None => "prints nothing there".into(),
            }
        })
    }

    fn held(&self, owner: Owner) -> [Option<&Contents>; 2] {
        let [old, new] = [&self.trial.before, self.after]
            .map(|trace| trace.events.get(self.departure.event).map_or(&trace.last, |event| &event.memory));
        held(owner, old, new).unwrap_or_default()
    }

    fn last_write<'t>(&self, trace: &'t Trace, owner: Owner, offset: u64) -> Option<&'t Logged> {
        let so_far = &trace.accesses
            [..trace.events.get(self.departure.event).map_or(trace.accesses.len(), |event| event.accesses)];
        let object = trace.locals.object(owner)?;
        let covers = |access: &Logged| {
            access.place.object == object && offset.wrapping_sub(access.place.offset) < access.size
        };
        so_far.iter().rfind(|access| access.purpose.writes() && covers(access))
    }

    /// The scalar around the byte that differs, in the type that it was stored as, or else as an `i32`.
    fn contents(&self, sides: [Words; 2], owner: Owner, offset: u64) -> [String; 2] {
        let stored =
            sides.iter().filter_map(|side| self.last_write(side.trace, owner, offset)).find_map(|write| {
                let lane =
                    self.bench.before.shape(write.ty.filter(|ty| !ty.is_aggregate())?.scalar()).ok()?;
                Some((offset - (offset - write.place.offset) % lane.size, lane))
            });
        let word = || Some((offset - offset % 4, self.bench.before.shape(Type::I32).ok()?));
        let Some((start, shape)) = stored.or_else(word) else { return Default::default() };
        let when = match self.departure.event < self.after.events.len() {
            true => format!(" when it {}", sides[0].course(self.departure.event)),
            false => String::new(),
        };
        let [old, new] = [0, 1].map(|side| {
            let cells = self.held(owner)[side].map(|contents| contents.copy(start, shape.size));
            cells.map(|cells| sides[side].typed(shape.ty, &shape.decode(&cells))).unwrap_or_default()
        });
        // Bytes that a side has not written may hold a filler that the input does not show.
        let is_idle = |side: Words| {
            matches!(owner, Owner::Fixed(object) if object.region() == Region::Buffer)
                && self.last_write(side.trace, owner, offset).is_none()
        };
        let place = sides[0].place(owner, start as i64);
        [
            if is_idle(sides[0]) {
                format!("has not written {place}{when}")
            } else {
                format!("leaves {old} at {place}{when}")
            },
            if is_idle(sides[1]) { "has not written there".into() } else { format!("leaves {new} there") },
        ]
    }
}

/// What each side does at its event `index`. A long value is cut short, so the lane that differs may need naming.
fn courses(sides: [Words; 2], index: usize) -> [String; 2] {
    let mut texts = sides.map(|side| side.course(index));
    if texts[0] == texts[1] {
        let [old, new] = sides.map(|side| side.lanes(index));
        let is_open = |text: &str| matches!(text, "poison" | "undef");
        if let Some(((lane, old), (_, new))) =
            old.iter().zip(&new).find(|(old, new)| old != new && !is_open(&old.1))
        {
            texts[0] += &format!(", with {old} in lane {lane}");
            texts[1] += &format!(", with {new} there");
        }
    }
    texts
}
