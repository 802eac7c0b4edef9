//! One run of `@main` on both sides, which the checks of all of a module's functions share.

use super::Options;
use super::bench::{Bench, Recipe, Trial};
use super::launch::WholeProgram;
use super::refinement::first_departure;
use super::tally::MAX_STEP_LIMIT;
use crate::ir::{Module, Symbol};
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

pub struct Rehearsal {
    /// In "after", every function has been rewritten.
    sides: [Module; 2],
    /// It is run when the first check asks. `None` if "before" does not end well.
    outcome: OnceLock<Option<Outcome>>,
}

struct Outcome {
    entered: FxHashSet<Symbol>,
    agrees: bool,
}

/// What a run of `@main` has to say about one function.
#[derive(PartialEq)]
pub enum Testimony {
    Nothing,
    Agrees,
    /// It takes a run for that function alone.
    Unsettled,
}

impl Rehearsal {
    pub fn new(before: &Module, after: Module) -> Rehearsal {
        Rehearsal { sides: [before.clone(), after], outcome: OnceLock::new() }
    }

    pub(super) fn on(&self, function: &Symbol, options: &Options) -> Testimony {
        match self.outcome.get_or_init(|| self.run(options)) {
            Some(Outcome { entered, agrees }) if entered.contains(function) => {
                if *agrees {
                    Testimony::Agrees
                } else {
                    Testimony::Unsettled
                }
            }
            _ => Testimony::Nothing,
        }
    }

    fn run(&self, options: &Options) -> Option<Outcome> {
        let [before, after] = &self.sides;
        let sides = [(before, &before.body("main")?), (after, &after.body("main")?)];
        let bench = Bench::new(sides, options, Default::default());
        // Exact rounding asks the most, so agreement holds for every function.
        let (recipe, trial) = bench.start_program(true)?;
        let after = bench.follow(&bench.after, recipe, &trial);
        let agrees = first_departure(&bench, &trial.before, &after).is_none();
        Some(Outcome { entered: bench.before.entered(), agrees })
    }
}

impl Bench {
    /// Runs `@main` of "before", if there is one and it ends well.
    pub fn start_program(&self, is_exact: bool) -> Option<(Recipe<'_>, Trial)> {
        self.has_program().then_some(())?;
        let recipe = Recipe {
            launch: &WholeProgram,
            is_program_start: true,
            is_exact,
            ..self.recipe(0, MAX_STEP_LIMIT)
        };
        Some((recipe, self.invent(recipe))).filter(|(_, trial)| trial.before.ending.is_ok())
    }
}
