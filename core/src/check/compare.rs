//! The check itself: invent an input, run both sides, compare, and again.

use super::bench::{Bench, Recipe, Trial};
use super::changes::{self, Sides};
use super::counterexample::Difference;
use super::launch::{Side, WholeProgram};
use super::refinement::{Departure, first_departure};
use super::tally::{MAX_STEP_LIMIT, Tally};
use super::trace::Trace;
use super::words::Words;
use super::{Comparison, Cost, Counterexample, Options, Verdict, alias_promises};
use crate::exec::{FaultKind, Probes, Program};
use crate::ir::{Function, Inst, Module, Op, Type};
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// How many more inputs are tried after the first difference, in the hope of a simpler one.
const SECOND_THOUGHTS: u32 = 24;

/// Runs the function `name` of both modules on the same inputs, to see whether "after" refines "before".
pub fn compare(before: &Module, after: &Module, name: &str, options: &Options) -> Comparison {
    let only = |verdict| Comparison { verdict, unreached: Vec::new(), cost: None };
    let (Some(old), Some(new)) = (before.body(name), after.body(name)) else {
        let side = if before.body(name).is_none() { "before" } else { "after" };
        return only(Verdict::CouldNotTell { reason: format!("\"{side}\" has no valid definition of it") });
    };
    let sides = [(before, &*old), (after, &*new)];
    if Arc::ptr_eq(&old, &new) || changes::is_unchanged(sides) {
        return only(Verdict::Unchanged);
    }
    if let Some(reason) = obstacle(sides) {
        return only(Verdict::CouldNotTell { reason: reason.into() });
    }
    let changed = changes::changed_insts(&old, &new, options.shares_ids);
    let probes =
        |insts: &mut dyn Iterator<Item = Inst>| insts.map(|inst| (inst, Vec::new())).collect::<Probes>();
    let returns = new.all_insts().filter(|&inst| matches!(new[inst].op, Op::Ret(_)));
    let probes = [probes(&mut old.all_insts().take(1)), probes(&mut changed.iter().copied().chain(returns))];
    let bench = Bench::new([(before, &old), (after, &new)], options, probes);
    // An optimiser that sees all callers of a function may fit it to them, and then marks its header.
    let is_specialised = !options.shares_ids
        && before.global(name).is_some_and(changes::is_internal)
        && !changes::has_same_signature(sides);
    let unreached = changed.iter().copied().collect();
    Check {
        bench: &bench,
        rewritten: new,
        changed,
        unreached,
        is_specialised,
        tally: Tally::default(),
        cost: None,
    }
    .run()
}

/// Why the two cannot be run on the same input.
fn obstacle([(old_module, old), (new_module, new)]: Sides) -> Option<&'static str> {
    let machine = |module: &Module| (module.data_layout().big_endian, module.data_layout().pointer_bits(0));
    let sizes = |module: &Module, f: &Function| {
        let types = f.signature().params.iter().map(|param| param.ty).chain([f.signature().result]);
        types
            .map(|ty| {
                Some(
                    Program::new(module)
                        .shape(ty)
                        .ok()?
                        .lane_parts()
                        .map(|part| part.width)
                        .collect::<Vec<_>>(),
                )
            })
            .collect::<Vec<_>>()
    };
    if machine(old_module) != machine(new_module) {
        return Some("the two modules have different byte orders or pointer sizes");
    }
    let [old_type, new_type] = [old, new].map(|f| Type::Function(f.signature().ty()));
    (!old_type.matches(new_type) || sizes(old_module, old) != sizes(new_module, new))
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
}

impl Check<'_> {
    fn run(mut self) -> Comparison {
        let is_main = self.bench.is_main();
        let from_main = if is_main { None } else { self.try_main() };
        let mut simplest: Option<(u64, Counterexample)> = None;
        let mut last_attempt = u32::MAX;
        while self.tally.attempts < last_attempt && self.tally.wants_more(self.unreached.is_empty()) {
            let (variant, max_steps) = self.tally.next_attempt();
            let recipe = self.bench.recipe(variant, max_steps);
            let recipe = if is_main {
                Recipe { launch: &WholeProgram, is_program_start: true, ..recipe }
            } else {
                recipe
            };
            let trial = self.bench.invent(recipe);
            if let Some(example) = self.attempt(recipe, &trial) {
                last_attempt = last_attempt.min(self.tally.attempts + SECOND_THOUGHTS);
                let weight = trial.input.weight();
                simplest = simplest.filter(|(least, _)| *least <= weight).or(Some((weight, example)));
            }
        }
        // Fast-math in a callee may have hidden a difference that `main` makes by itself.
        let from_main = if is_main && simplest.is_none() && self.tally.has_guesses() {
            self.try_main()
        } else {
            from_main
        };
        let verdict = match simplest.map(|(_, example)| example).or(from_main) {
            Some(example) => Verdict::Differs(example.into()),
            None => self.tally.verdict(self.unreached.is_empty()),
        };
        self.changed
            .retain(|inst| matches!(verdict, Verdict::Agreed { .. }) && self.unreached.contains(inst));
        Comparison { verdict, unreached: self.changed, cost: self.cost.map(|(_, cost)| cost) }
    }

    /// Runs "after" on an input, if "before" is defined on it.
    fn attempt(&mut self, recipe: Recipe, trial: &Trial) -> Option<Counterexample> {
        let Trial { input, before, .. } = trial;
        self.tally.effort += before.effort;
        let has_no_choice = input.args.is_empty()
            && input.buffers.is_empty()
            && before.events.is_empty()
            && before.asked.is_empty()
            && (recipe.is_program_start || before.accesses.is_empty() && recipe.launch.describe(0).is_none());
        self.tally.is_closed =
            has_no_choice && before.ending.as_ref().err().is_none_or(|fault| fault.kind != FaultKind::Limit);
        if let Err(fault) = &before.ending {
            self.tally.drop_faulty(fault);
            return None;
        }
        self.tally.note_length(before.steps);
        let (after, departure) = self.run_after(&self.bench.after, recipe, trial);
        let Some(departure) = departure else {
            self.agree(recipe, trial, &after);
            self.note_cost(recipe, trial, &after);
            return None;
        };
        self.is_certain(trial, &after, &departure).then_some(())?;
        if self.is_specialised {
            self.tally.doubt = Some("it is internal, and seems to have been fitted to its callers".into());
            return None;
        }
        Some(self.explain(recipe, trial, &after, &departure))
    }

    /// Runs the module's `@main` on both sides, if it reaches the function.
    fn try_main(&mut self) -> Option<Counterexample> {
        let (bench, module) = (self.bench, self.bench.before.module());
        let has_main =
            [&bench.before, &bench.after].iter().all(|program| program.module().body("main").is_some());
        (has_main && !bench.is_kernel()).then_some(())?;
        let is_exact = changes::is_exact(&bench.function, &self.rewritten);
        let recipe = Recipe {
            launch: &WholeProgram,
            is_program_start: true,
            is_exact,
            ..bench.recipe(0, MAX_STEP_LIMIT)
        };
        let trial = Some(bench.invent(recipe))
            .filter(|trial| trial.before.ending.is_ok() && !trial.before.probed.is_empty())?;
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
        self.is_certain(&trial, &after, &departure).then(|| self.explain(recipe, &trial, &after, &departure))
    }

    fn run_after(
        &mut self,
        program: &Rc<Program>,
        recipe: Recipe,
        trial: &Trial,
    ) -> (Trace, Option<Departure>) {
        let max_steps = 10 * trial.before.steps + 50_000;
        let after = self.bench.replay(program, Side::After, Recipe { max_steps, ..recipe }, &trial.input);
        self.tally.effort += after.effort;
        let departure = first_departure(self.bench, &trial.before, &after);
        (after, departure)
    }

    fn agree(&mut self, recipe: Recipe, trial: &Trial, after: &Trace) {
        let mut hasher = DefaultHasher::new();
        (&trial.input, recipe.launch.describe(recipe.variant)).hash(&mut hasher);
        self.tally.agree(hasher.finish());
        self.unreached.retain(|inst| !after.probed.contains_key(inst));
    }

    fn note_cost(&mut self, recipe: Recipe, trial: &Trial, after: &Trace) {
        if self.cost.as_ref().is_none_or(|(most, _)| after.probed.len() > *most) {
            let arguments = Words { bench: self.bench, input: &trial.input, trace: &trial.before }.summary();
            let parts =
                [Some(arguments).filter(|text| !text.is_empty()), recipe.launch.describe(recipe.variant)];
            let input = itertools::join(parts.into_iter().flatten(), ", ");
            self.cost = Some((
                after.probed.len(),
                Cost { input, before: trial.before.traffic, after: after.traffic },
            ));
        }
    }

    /// Whether a departure is surely a fault of the rewrite. If not, the tally learns why.
    fn is_certain(&mut self, trial: &Trial, after: &Trace, departure: &Departure) -> bool {
        let is_foreign = !self.bench.shares_ids;
        let well_known =
            trial.before.well_known.as_ref().or(after.well_known.as_ref()).filter(|_| is_foreign);
        let unfinished = after.ending.as_ref().err().filter(|fault| {
            fault.kind != FaultKind::Undefined
                && departure.event == after.events.len()
                && departure.doubt.is_some()
        });
        let doubt = if let Some(guess) = trial.before.guess {
            self.tally.drop_guess(guess);
            return false;
        } else if is_foreign && alias_promises::may_be_broken(self.bench, trial) {
            match trial.has_aliases {
                true => self.tally.drop("the input breaks a promise about aliasing".into()),
                false => self.tally.drop_guess("may break a promise about aliasing"),
            }
            return false;
        } else if let Some(fault) = unfinished {
            format!("\"after\" {fault}")
        } else if let Some(name) = well_known {
            format!("the two differ, but a compiler may know more about {name} than the interpreter does")
        } else if let Some(doubt) = departure.doubt {
            doubt.into()
        } else {
            return true;
        };
        self.tally.doubt.get_or_insert(doubt);
        false
    }

    fn explain(&self, recipe: Recipe, trial: &Trial, after: &Trace, departure: &Departure) -> Counterexample {
        let difference = Difference { bench: self.bench, trial, after, departure };
        difference.explain(&self.rewritten, &self.changed, recipe.launch.describe(recipe.variant))
    }
}
