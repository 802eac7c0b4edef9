//! The check itself: invent an input, run both sides, compare, and again.

use super::bench::{Bench, Recipe, Trial};
use super::changes::{self, Sides};
use super::counterexample::Difference;
use super::launch::WholeProgram;
use super::refinement::{Departure, first_departure};
use super::rehearsal::{Rehearsal, Testimony};
use super::tally::Tally;
use super::trace::Trace;
use super::words::Words;
use super::{Comparison, Cost, Options, Verdict, alias_promises, whole_module};
use crate::exec::work_group::hazard;
use crate::exec::{Fault, FaultKind, Lane, Probes, Program};
use crate::ir::{Function, Inst, Module, Op, Type};
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// How many more inputs are tried after the first difference, in the hope of a simpler one.
const SECOND_THOUGHTS: u32 = 24;

/// Runs the function `name` of both modules on the same inputs, to see whether "after" refines "before".
pub fn compare(before: &Module, after: &Module, name: &str, options: &Options) -> Comparison {
    compare_after(None, before, after, name, options)
}

/// The same for one of many functions, where a `rehearsal` saves running `@main` for each.
pub fn compare_after(
    rehearsal: Option<&Rehearsal>,
    before: &Module,
    after: &Module,
    name: &str,
    options: &Options,
) -> Comparison {
    let (Some(old), Some(new)) = (before.body(name), after.body(name)) else {
        let side = if before.body(name).is_none() { "before" } else { "after" };
        return Verdict::CouldNotTell { reason: format!("\"{side}\" has no valid definition of it") }.into();
    };
    let sides = [(before, &*old), (after, &*new)];
    if Arc::ptr_eq(&old, &new) || changes::is_unchanged(sides) {
        return Verdict::Unchanged.into();
    }
    if let Some(reason) = obstacle(sides) {
        return Verdict::CouldNotTell { reason: reason.into() }.into();
    }
    let changed = changes::changed_insts(&old, &new, options.shares_ids);
    let probes =
        |insts: &mut dyn Iterator<Item = Inst>| insts.map(|inst| (inst, Vec::new())).collect::<Probes>();
    let returns = new.all_insts().filter(|&inst| matches!(new[inst].op, Op::Ret(_)));
    let probes = [probes(&mut old.all_insts().take(1)), probes(&mut changed.iter().copied().chain(returns))];
    let bench = Bench::new([(before, &old), (after, &new)], options, probes);
    let is_specialised = !options.shares_ids && whole_module::is_fitted_to_callers(sides);
    let unreached = changed.iter().copied().collect();
    Check {
        bench: &bench,
        rewritten: new,
        changed,
        unreached,
        is_specialised,
        tally: Tally::default(),
        cost: None,
        is_main_untraced: false,
    }
    .run(&|| rehearsal.map_or(Testimony::Unsettled, |rehearsal| rehearsal.on(old.name(), options)))
}

/// Why the two cannot be run on the same input.
fn obstacle([(old_module, old), (new_module, new)]: Sides) -> Option<&'static str> {
    let machine = |module: &Module| (module.data_layout().big_endian, module.data_layout().pointer_bits(0));
    let widths = |module: &Module, f: &Function| {
        let program = Program::new(module);
        let types = f.signature().params.iter().map(|param| param.ty).chain([f.signature().result]);
        types
            .filter_map(|ty| program.shape(ty).ok())
            .map(|shape| shape.fill(Lane::poison))
            .collect::<Vec<_>>()
    };
    if machine(old_module) != machine(new_module) {
        return Some("the two modules have different byte orders or pointer sizes");
    }
    let [old_type, new_type] = [old, new].map(|f| Type::Function(f.signature().ty()));
    (!old_type.matches(new_type) || widths(old_module, old) != widths(new_module, new))
        .then_some("its parameters or its result have other types in \"after\"")
}

struct Check<'a> {
    bench: &'a Bench,
    rewritten: Arc<Function>,
    changed: Vec<Inst>,
    unreached: FxHashSet<Inst>,
    is_specialised: bool,
    tally: Tally,
    /// From the input that has reached the most changed instructions, with their number.
    cost: Option<(usize, Cost)>,
    /// Whether `@main` counts as an input, but what it reaches is not yet taken from `unreached`.
    is_main_untraced: bool,
}

/// An input on which the two surely differ.
struct Failure<'a> {
    recipe: Recipe<'a>,
    trial: Trial,
    after: Trace,
    departure: Departure,
}

impl<'a> Check<'a> {
    fn run(mut self, testimony: &dyn Fn() -> Testimony) -> Comparison {
        // The arguments of a `@main` are varied like those of any other function.
        let is_main = self.bench.is_main() && self.bench.function.signature().params.is_empty();
        let from_main =
            if is_main || !self.bench.has_program() { None } else { self.consult_main(testimony()) };
        let mut simplest: Option<(u64, Failure)> = None;
        let mut last_attempt = u32::MAX;
        while self.tally.attempts < last_attempt && self.wants_more() {
            let (variant, max_steps) = self.tally.next_attempt();
            let recipe = self.bench.recipe(variant, max_steps);
            let recipe = if is_main {
                Recipe { launch: &WholeProgram, is_program_start: true, ..recipe }
            } else {
                recipe
            };
            let trial = self.bench.invent(recipe);
            if let Some(failure) = self.attempt(recipe, trial) {
                last_attempt = last_attempt.min(self.tally.attempts + SECOND_THOUGHTS);
                let weight = failure.trial.input.weight();
                simplest = simplest.filter(|(least, _)| *least <= weight).or(Some((weight, failure)));
            }
        }
        // Fast-math in a callee may have hidden a difference that `main` makes by itself.
        let from_main = if is_main && simplest.is_none() && self.tally.guess.is_some() {
            self.try_main()
        } else {
            from_main
        };
        let caveat = self.tally.caveat();
        let verdict = match simplest.map(|(_, failure)| failure).or(from_main) {
            Some(Failure { recipe, trial, after, departure }) => {
                self.cost = None;
                self.note_cost(recipe, &trial, &after);
                let difference =
                    Difference { bench: self.bench, trial: &trial, after: &after, departure: &departure };
                let launch = recipe.launch.describe(recipe.variant);
                Verdict::Differs(difference.explain(&self.rewritten, &self.changed, launch).into())
            }
            None => self.tally.verdict(self.unreached.is_empty()),
        };
        let is_agreed = matches!(verdict, Verdict::Agreed { .. });
        self.changed.retain(|inst| is_agreed && self.unreached.contains(inst));
        Comparison {
            verdict,
            unreached: self.changed,
            caveat: caveat.filter(|_| is_agreed),
            cost: self.cost.map(|(_, cost)| cost),
        }
    }

    fn wants_more(&mut self) -> bool {
        // Other inputs mostly reach everything, and then the long run is not needed.
        if !self.tally.wants_more(true)
            && std::mem::take(&mut self.is_main_untraced)
            && !self.unreached.is_empty()
            && let Some((recipe, trial)) = self.bench.start_program(true)
        {
            self.note_reached(&self.bench.follow(&self.bench.after, recipe, &trial));
        }
        self.tally.wants_more(self.unreached.is_empty())
    }

    /// Runs "after" on an input, if "before" is defined on it.
    fn attempt(&mut self, recipe: Recipe<'a>, owned: Trial) -> Option<Failure<'a>> {
        let trial @ Trial { input, before, .. } = &owned;
        self.tally.effort += before.effort;
        let has_no_choice = input.args.is_empty()
            && input.buffers.is_empty()
            && before.events.is_empty()
            && input.answers.is_empty()
            && (recipe.is_program_start || before.accesses.is_empty() && !recipe.launch.is_work_group());
        self.tally.is_closed =
            has_no_choice && before.ending.as_ref().err().is_none_or(|fault| fault.kind != FaultKind::Limit);
        if let Err(fault) = &before.ending {
            self.drop_faulty(recipe, trial, fault);
            return None;
        }
        self.tally.note_length(before.steps);
        let (after, departure) = self.run_after(&self.bench.after, recipe, trial);
        let Some(departure) = departure else {
            self.agree(recipe, trial, &after);
            self.note_cost(recipe, trial, &after);
            return None;
        };
        self.is_certain(recipe, trial, &after, &departure).then_some(())?;
        if self.is_specialised {
            self.tally.doubt = Some("it is internal, and seems to have been fitted to its callers".into());
            return None;
        }
        Some(Failure { recipe, trial: owned, after, departure })
    }

    fn drop_faulty(&mut self, recipe: Recipe, trial: &Trial, fault: &Fault) {
        self.tally.drop_faulty(fault);
        if let Some(hazard) = hazard(fault) {
            let words = match trial.has_aliases {
                true => format!("\"before\" {hazard} where its buffers overlap"),
                false => format!("\"before\" {fault}, on {}", self.summary(recipe, trial)),
            };
            self.tally.note_hazard(words, trial.has_aliases);
        }
    }

    fn consult_main(&mut self, testimony: Testimony) -> Option<Failure<'a>> {
        self.is_main_untraced = testimony == Testimony::Agrees;
        if self.is_main_untraced {
            // It is unlike any other input, so any hash will do.
            self.tally.agree(0);
        }
        (testimony == Testimony::Unsettled).then(|| self.try_main())?
    }

    /// Runs the module's `@main` on both sides, if it reaches the function.
    fn try_main(&mut self) -> Option<Failure<'a>> {
        let (bench, module) = (self.bench, self.bench.before.module());
        let is_exact = changes::is_exact(&bench.function, &self.rewritten);
        let (recipe, trial) =
            bench.start_program(is_exact).filter(|(_, trial)| !trial.before.probed.is_empty())?;
        let effort = self.tally.effort;
        let (mut after, mut departure) = self.run_after(&bench.after, recipe, &trial);
        if departure.is_some() && !bench.shares_ids {
            // Any of the changed functions may be to blame, so change this one alone.
            let mixed =
                Program::at(module, bench.before.addresses()).with_guest(self.rewritten.name(), &bench.after);
            (after, departure) = self.run_after(&Rc::new(mixed), recipe, &trial);
        }
        self.tally.effort = effort;
        let Some(departure) = departure else {
            self.agree(recipe, &trial, &after);
            return None;
        };
        self.is_certain(recipe, &trial, &after, &departure).then_some(Failure {
            recipe,
            trial,
            after,
            departure,
        })
    }

    fn run_after(
        &mut self,
        program: &Rc<Program>,
        recipe: Recipe,
        trial: &Trial,
    ) -> (Trace, Option<Departure>) {
        let after = self.bench.follow(program, recipe, trial);
        self.tally.effort += after.effort;
        let departure = first_departure(self.bench, &trial.before, &after);
        (after, departure)
    }

    fn agree(&mut self, recipe: Recipe, trial: &Trial, after: &Trace) {
        let mut hasher = DefaultHasher::new();
        (&trial.input, recipe.launch.describe(recipe.variant)).hash(&mut hasher);
        self.tally.agree(hasher.finish());
        self.note_reached(after);
    }

    fn note_reached(&mut self, after: &Trace) {
        self.unreached.retain(|inst| !after.probed.contains_key(inst));
    }

    fn note_cost(&mut self, recipe: Recipe, trial: &Trial, after: &Trace) {
        if self.cost.as_ref().is_none_or(|(most, _)| after.probed.len() > *most) {
            let input = self.summary(recipe, trial);
            self.cost = Some((
                after.probed.len(),
                Cost { input, before: trial.before.traffic, after: after.traffic },
            ));
        }
    }

    /// The arguments and the launch of an input.
    fn summary(&self, recipe: Recipe, trial: &Trial) -> String {
        let arguments = Words { bench: self.bench, input: &trial.input, trace: &trial.before }.summary();
        let parts = [Some(arguments).filter(|text| !text.is_empty()), recipe.launch.describe(recipe.variant)];
        itertools::join(parts.into_iter().flatten(), ", ")
    }

    /// Whether a departure is surely a fault of the rewrite. If not, the tally learns why.
    fn is_certain(&mut self, recipe: Recipe, trial: &Trial, after: &Trace, departure: &Departure) -> bool {
        let is_foreign = !self.bench.shares_ids;
        let well_known =
            trial.before.well_known.as_ref().or(after.well_known.as_ref()).filter(|_| is_foreign);
        let unfinished = after.ending.as_ref().err().filter(|fault| {
            fault.kind != FaultKind::Undefined
                && departure.event == after.events.len()
                && departure.doubt.is_some()
        });
        let doubt = if let Some(guess) = trial.before.guess {
            self.drop_guess(guess, trial.input.has_poison());
            return false;
        } else if is_foreign && alias_promises::may_be_broken(self.bench, trial) {
            let is_meddled_with = trial.input.writes.iter().any(|write| write.moment > 0);
            self.drop_guess("may break a promise about aliasing", trial.has_aliases || is_meddled_with);
            return false;
        } else if let Some(fault) = unfinished {
            format!("\"after\" {fault}")
        } else if let Some(name) = well_known {
            format!("the two differ, but a compiler may know more about {name} than the interpreter does")
        } else if let Some(doubt) = departure.doubt {
            doubt.into()
        } else if is_foreign
            && !recipe.is_program_start
            && let Some(doubt) = whole_module::doubt(self.bench, trial, after, departure)
        {
            doubt
        } else {
            return true;
        };
        self.tally.doubt.get_or_insert(doubt);
        false
    }

    /// Drops an input that differs, although "before" might have done the same as "after". That rules out
    /// agreement, unless it is the input that `is_odd` and has left "before" the choice.
    fn drop_guess(&mut self, guess: &str, is_odd: bool) {
        let reason = format!("the two differ, but \"before\" {guess}");
        if is_odd { self.tally.drop(reason) } else { self.tally.guess = Some(reason) }
    }
}
