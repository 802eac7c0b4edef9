//! Runs one function by itself: on arguments that a user types, or to sample its values.

use super::bench::{Bench, Given, Recipe, Trial};
use super::input::{Input, Owner};
use super::launch::{Side, WholeProgram};
use super::refinement::first_departure;
use super::trace::{Held, Logged, Trace};
use super::words::{MAX_SCALARS, Words, culprit};
use super::{Binding, Options, Run, Runs, typed};
use crate::exec::{FaultKind, Probes, Val};
use crate::ir::{Function, Inst, Module, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const RUN_STEPS: u64 = 20_000_000;
/// For a run that only looks at the first few accesses or rounds.
const GLANCE_STEPS: u64 = 20_000;
const MAX_ATTEMPTS: u32 = 24;

fn bench(module: &Module, function: &Arc<Function>, options: &Options, probes: Probes) -> Bench {
    let options = Options { shares_ids: true, ..options.clone() };
    Bench::new([(module, function); 2], &options, [probes, Probes::default()])
}

/// Runs the function `name`. Each of `args` that is empty or missing is made up, and so is whatever
/// the function calls that has no body. The error says which argument cannot be read.
pub fn run(module: &Module, name: &str, args: &[String], options: &Options) -> Result<Run, String> {
    let bench = bench(module, &definition(module, name)?, options, Probes::default());
    let (recipe, trial) = on_arguments(&bench, args, RUN_STEPS)?;
    Ok(describe(&bench, recipe, &trial.input, &trial.before))
}

/// Like [`run`], and then runs what passes made of the function on the very same input.
pub fn run_both(
    before: &Module,
    after: &Module,
    name: &str,
    args: &[String],
    options: &Options,
) -> Result<Runs, String> {
    let sides = [(before, &definition(before, name)?), (after, &definition(after, name)?)];
    let bench = Bench::new(sides, options, Default::default());
    let (recipe, Trial { input, before, .. }) = on_arguments(&bench, args, RUN_STEPS)?;
    let after = bench.replay(&bench.after, Side::After, recipe, &input);
    Ok(Runs {
        before: describe(&bench, recipe, &input, &before),
        after: describe(&bench, recipe, &input, &after),
    })
}

/// Whether [`run_both`] shows a difference on `args`, within `max_steps`.
pub fn shows_difference(bench: &Bench, args: &[String], max_steps: u64) -> bool {
    on_arguments(bench, args, max_steps).is_ok_and(|(recipe, Trial { input, before, .. })| {
        let after = bench.replay(&bench.after, Side::After, recipe, &input);
        before.ending.is_ok()
            && first_departure(bench, &before, &after).is_some_and(|departure| departure.doubt.is_none())
    })
}

fn definition(module: &Module, name: &str) -> Result<Arc<Function>, String> {
    module.body(name).ok_or_else(|| format!("@{name} has no valid definition"))
}

/// Makes up an input around `args`, and runs "before" on it. The recipe serves to replay it.
fn on_arguments<'b>(
    bench: &'b Bench,
    args: &[String],
    max_steps: u64,
) -> Result<(Recipe<'b>, Trial), String> {
    let glance = bench.invent(bench.recipe(0, GLANCE_STEPS));
    let (mut given, mut buffers) = (Vec::new(), 0);
    for (position, (param, text)) in bench.function.signature().params.iter().zip(args).enumerate() {
        let read =
            |text| typed::argument(&bench.before, param.ty, element_type(&glance, position), buffers, text);
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        let arg = given
            .push_mut(text.map(read).transpose().map_err(|problem| format!("{}: {problem}", param.name))?);
        buffers += usize::from(param.ty.is_pointer() && matches!(arg, None | Some(Given::Buffer(..))));
    }
    let mut plain = Recipe { is_program_start: true, ..bench.recipe(0, max_steps) };
    if bench.is_main() && given.iter().all(Option::is_none) {
        plain.launch = &WholeProgram;
    }
    // What was made up should not be the cause of a fault, so other choices get a short try.
    let recipe = Recipe { given: &given, ..plain };
    let first = bench.invent(recipe);
    let is_undefined = first.before.ending.as_ref().is_err_and(|fault| fault.kind == FaultKind::Undefined);
    let others = (1..MAX_ATTEMPTS).filter(|_| is_undefined && first.before.steps < GLANCE_STEPS);
    let mut others = others.map(|variant| {
        (variant, bench.invent(Recipe { variant, max_steps: GLANCE_STEPS, is_calm: true, ..recipe }))
    });
    let (variant, trial) = others.find(|(_, trial)| trial.before.ending.is_ok()).unwrap_or((0, first));
    Ok((Recipe { variant, ..plain }, trial))
}

fn describe(bench: &Bench, recipe: Recipe, input: &Input, trace: &Trace) -> Run {
    let words = Words { bench, input, trace };
    let launch = bench.launch.describe(recipe.variant);
    let fault = trace.ending.as_ref().err();
    Run {
        arguments: words.arguments(),
        memory: words.memory(&[]),
        surroundings: launch.into_iter().chain(words.surroundings(usize::MAX)).collect(),
        outcome: words.course(trace.events.len()),
        culprit: fault.and_then(|fault| Some(culprit(fault.site.as_ref()?, fault.overrun))),
        written: written(words),
        output: String::from_utf8_lossy(&trace.output).into_owned(),
        steps: trace.steps,
        traffic: trace.traffic,
    }
}

/// The scalar type of the first access through the argument at `position`.
fn element_type(trial: &Trial, position: usize) -> Option<Type> {
    let object = trial.input.args.get(position)?.lanes().first()?.object?;
    let mut accesses = trial.before.accesses.iter().filter(|access| access.place.object == object);
    accesses.find_map(|access| access.ty.filter(|ty| !ty.is_aggregate())).map(Type::scalar)
}

/// What the run leaves in the buffers and globals that it wrote, in the types that it used.
fn written(words: Words) -> Vec<Binding> {
    let Words { bench, input, trace } = words;
    let binding = |held: &Held| {
        let (owner @ Owner::Fixed(object), Some(contents)) = (held.owner, &held.now) else { return None };
        let is_write = |access: &&Logged| access.place.object == object && access.purpose.writes();
        trace.accesses.iter().find(is_write)?;
        // The type of the scalar that starts at each byte.
        let mut types = vec![None; contents.cells.len()];
        for write in input.writes.iter().filter(|write| write.owner == owner) {
            if let Some(ty) = types.get_mut(write.offset as usize) {
                *ty = Some(write.ty);
            }
        }
        for write in trace.accesses.iter().filter(is_write) {
            let covered =
                types.get_mut(write.place.offset as usize..(write.place.offset + write.size) as usize)?;
            // A copy has no type of its own, so it keeps any that is known.
            if write.ty.is_some() || covered.first() == Some(&None) {
                let lane = write.ty.filter(|ty| !ty.is_aggregate()).map_or(Type::I8, Type::scalar);
                covered
                    .iter_mut()
                    .step_by(bench.before.shape(lane).ok()?.size as usize)
                    .for_each(|ty| *ty = Some(lane));
            }
        }
        let scalars = (0..).zip(types).filter_map(|(offset, ty)| {
            let shape = bench.before.shape(ty?).ok()?;
            Some((offset, shape.ty, shape.decode(&contents.copy(offset, shape.size)).scalar().clone()))
        });
        Some(Binding {
            name: words.name(owner),
            value: words.listing(scalars.take(MAX_SCALARS + 1).collect()),
        })
    };
    trace.last.iter().filter_map(binding).collect()
}

/// The values that a function's instructions took in one defined run.
pub struct Sample {
    /// The arguments, as in "%p = &A, %n = 4".
    pub input: String,
    /// For each probe that was reached, its values in each round.
    pub values: FxHashMap<Inst, Vec<Vec<Val>>>,
}

/// Looks for an input on which `function` reaches each of `probes` up to `rounds` times. Among equals, it
/// prefers one on which some probe sees values that are `telling`.
pub fn sample(
    module: &Module,
    function: &Arc<Function>,
    probes: Probes,
    rounds: usize,
    telling: &dyn Fn(&[Val]) -> bool,
) -> Option<Sample> {
    let wanted = probes.len() * rounds;
    let mut bench = bench(&module.clone().with_body(function.clone()), function, &Options::default(), probes);
    bench.rounds = rounds;
    let shortfall = |trial: &Trial| {
        let seen = || trial.before.probed.values().flatten();
        (wanted - seen().count(), !seen().any(|values| telling(values)))
    };
    let trials = (0..MAX_ATTEMPTS)
        .map(|variant| bench.invent(Recipe { is_calm: true, ..bench.recipe(variant, GLANCE_STEPS) }));
    let defined = trials
        .filter(|trial| trial.before.ending.is_ok())
        .take_while_inclusive(|trial| shortfall(trial) != (0, false));
    let best = defined.min_by_key(shortfall)?;
    let input = Words { bench: &bench, input: &best.input, trace: &best.before }.summary();
    Some(Sample { input, values: best.before.probed })
}
