//! The test bench: both sides of a rewrite, ready to run on invented inputs.

use super::Options;
use super::changes;
use super::contract::terms;
use super::dice::{Dice, Favourites, Numbers, Style};
use super::drafts::FILLER;
use super::input::Input;
use super::inventor::Inventor;
use super::launch::{self, Launch, Side};
use super::surroundings::{Source, Surroundings};
use super::trace::Trace;
use super::whole_module;
use crate::analysis::kernel::{Marking, Query};
use crate::exec::{
    Addresses, FaultKind, Lane, Limits, ObjectId, ObjectKind, Probes, Program, Promises, Region, Result,
};
use crate::exec::{Role, State, Val};
use crate::ir::{CastOp, Flags, Function, Module, Op, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

const MAX_BYTES: u64 = 8 << 20;

pub struct Bench {
    /// As it was before.
    pub function: Arc<Function>,
    pub before: Rc<Program>,
    pub after: Rc<Program>,
    pub launch: Box<dyn Launch>,
    pub shares_ids: bool,
    pub favourites: Favourites,
    /// The globals that a pointer argument may point to, with their address spaces.
    pub aliasable_globals: Vec<(Lane, u32)>,
    /// The width of the integers that the function turns into pointers, if it does.
    pub address_width: Option<u32>,
    /// How many times the values at each probe are recorded.
    pub rounds: usize,
    leeway: Flags,
    visibilities: RefCell<FxHashMap<ObjectId, Visibility>>,
}

/// How much of a global the surroundings know.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Public,
    /// Only the module can name it.
    Internal,
    /// Only the module can name it, and the rewrite has changed or removed it. So it need not
    /// hold the same on both sides.
    Rewritten,
}

/// An argument that is not to be invented.
#[derive(Clone)]
pub enum Given {
    Value(Val),
    /// A pointer this many bytes into a new buffer.
    Buffer(GivenBuffer, i64),
    /// The same, into the earlier buffer with this index.
    Alias(usize, i64),
}

#[derive(Clone, Default)]
pub struct GivenBuffer {
    /// Each with its offset.
    pub scalars: Vec<(u64, Type, Lane)>,
    pub size: u64,
    /// If it is to be no more aligned than this.
    pub align: Option<u64>,
}

/// How to make one input.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub launch: &'a dyn Launch,
    /// The seed.
    pub variant: u32,
    pub max_steps: u64,
    /// For the first parameters.
    pub given: &'a [Option<Given>],
    /// Whether it is the start of the program, where globals hold their initializers.
    pub is_program_start: bool,
    /// Whether the input is to be looked at, not to find bugs: no aliases, no poison, no huge numbers.
    pub is_calm: bool,
    /// Whether both sides must round alike, whatever their fast-math flags allow.
    pub is_exact: bool,
}

/// An input, and what "before" does on it.
pub struct Trial {
    pub input: Input,
    pub before: Trace,
    pub has_aliases: bool,
}

impl Bench {
    /// To run one function alone, give it as both sides.
    pub fn new(sides: [(&Module, &Arc<Function>); 2], options: &Options, probes: [Probes; 2]) -> Bench {
        let [(module, function), (new_module, new_function)] = sides;
        let launch = launch::choose([(module, function), (new_module, new_function)], options);
        let addresses = Rc::new(Addresses::new(&[module, new_module]));
        let program = |module, probes| {
            Rc::new(
                Program::at(module, &addresses)
                    .without_bodies(launch.intercepted())
                    .with_probes(function.name(), probes),
            )
        };
        let [old_probes, new_probes] = probes;
        let converts = function
            .all_insts()
            .any(|inst| matches!(function[inst].op, Op::Cast { op: CastOp::IntToPtr, .. }));
        let mut bench = Bench {
            function: function.clone(),
            before: program(module, old_probes),
            after: program(new_module, new_probes),
            launch,
            shares_ids: options.shares_ids,
            favourites: Favourites::of([&**function, new_function]),
            aliasable_globals: Vec::new(),
            address_width: converts.then(|| module.data_layout().pointer_bits(0)),
            rounds: 0,
            leeway: changes::leeway([(module, function), (new_module, new_function)], options.shares_ids),
            visibilities: RefCell::default(),
        };
        bench.aliasable_globals = bench.find_aliasable_globals();
        bench
    }

    /// The public variables that the function or its direct callees name.
    fn find_aliasable_globals(&self) -> Vec<(Lane, u32)> {
        let module = self.before.module();
        let own = changes::named_globals(&self.function);
        let callees = own.iter().filter_map(|name| module.body(name.as_str())).take(16);
        let mut seen = FxHashSet::default();
        let names = own.iter().cloned().chain(callees.flat_map(|callee| changes::named_globals(&callee)));
        let pointer = |name: Symbol| {
            let global = module
                .global(name.as_str())
                .filter(|global| global.as_variable().is_some_and(|variable| !variable.is_constant))?;
            // A kernel's launch and its local memory are not the caller's to point at.
            (Query::of_global(name.as_str()).is_none()
                && global.space <= 1
                && !name.as_str().starts_with("__acpp_"))
            .then_some(())?;
            let pointer = self.before.address_of(&name, 64).ok()?;
            (self.visibility(pointer.object?) == Visibility::Public).then_some((pointer, global.space))
        };
        names.filter(|name| seen.insert(name.clone())).filter_map(pointer).take(16).collect()
    }

    /// Whether both sides have a `@main` that starts a program. A kernel or a shader may have that name too.
    pub fn has_program(&self) -> bool {
        let starts_program = |side: &Rc<Program>| {
            side.module().body("main").is_some_and(|main| {
                let mut types = main.signature().params.iter().map(|param| param.ty);
                types.next().is_none_or(Type::is_int)
                    && types.all(Type::is_pointer)
                    && Marking::of(side.module(), main.signature()).is_none()
            })
        };
        !self.launch.is_work_group() && starts_program(&self.before) && starts_program(&self.after)
    }

    /// Whether the function is that `@main`, and gives an exit status.
    pub fn is_main(&self) -> bool {
        self.function.name().as_str() == "main"
            && self.function.signature().result.is_int()
            && self.has_program()
    }

    pub fn visibility(&self, global: ObjectId) -> Visibility {
        // Our own passes work on one function, and assume nothing about the rest of the module.
        if self.shares_ids {
            return Visibility::Public;
        }
        *self.visibilities.borrow_mut().entry(global).or_insert_with(|| {
            let name = self.before.addresses().name(global);
            let sides = [&self.before, &self.after].map(|program| program.module().global(name.as_str()));
            match sides {
                // A label vanishes with its block.
                [None, None] if name.as_str().contains(" %") => Visibility::Rewritten,
                _ if !sides.into_iter().flatten().any(changes::is_internal) => Visibility::Public,
                [Some(old), Some(new)] if whole_module::is_kept(&self.before, old, new) => {
                    Visibility::Internal
                }
                _ => Visibility::Rewritten,
            }
        })
    }

    /// Whether `object` must hold the same on both sides.
    pub fn is_comparable(&self, object: ObjectId) -> bool {
        object.region() != Region::Global || self.visibility(object) != Visibility::Rewritten
    }

    /// A recipe that leaves everything to chance.
    pub fn recipe(&self, variant: u32, max_steps: u64) -> Recipe<'_> {
        Recipe {
            launch: &*self.launch,
            variant,
            max_steps,
            given: &[],
            is_program_start: false,
            is_calm: false,
            is_exact: false,
        }
    }

    fn state(&self, program: &Rc<Program>, side: Side, recipe: Recipe) -> State {
        let leeway = if recipe.is_exact { Flags::NSZ } else { self.leeway };
        let role = if side == Side::Before { Role::Before { leeway } } else { Role::After };
        State::new(program, role, Limits { steps: recipe.max_steps, bytes: MAX_BYTES })
    }

    /// Makes up an input, and runs "before" on it.
    pub fn invent(&self, recipe: Recipe) -> Trial {
        let mut state = self.state(&self.before, Side::Before, recipe);
        let mut dice = Dice::new(recipe.variant, &self.favourites);
        if recipe.is_calm {
            dice.style = Style { numbers: dice.style.numbers.min(Numbers::Varied), ..Style::default() };
        }
        dice.style.scrambles_globals &= !recipe.is_program_start;
        let mut inventor = Inventor::new(self, dice);
        let args = if recipe.launch.takes_arguments() {
            self.arguments(&mut state, &mut inventor, recipe.given)
        } else {
            Ok(Vec::new())
        };
        inventor.input.args = args.clone().unwrap_or_default();
        let mut world = Surroundings::new(self, Source::Inventing(inventor.into()));
        let ending = args
            .and_then(|args| recipe.launch.run(Side::Before, recipe.variant, &mut state, &mut world, &args));
        let (draft, Source::Inventing(inventor)) = world.finish(state, ending) else {
            unreachable!("the source stays")
        };
        let has_aliases = inventor.has_aliases;
        let (roomy, tight) = inventor.finish();
        if draft.ending.is_err() || tight.buffers.is_empty() && tight.writes.is_empty() {
            return Trial { input: tight, before: draft, has_aliases };
        }
        let mut trial = Trial {
            before: self.replay(&self.before, Side::Before, recipe, &tight),
            input: tight,
            has_aliases,
        };
        trial.before.effort += draft.effort;
        // An `inbounds` address may lie past all that is touched, and so need a larger buffer.
        if trial.before.ending.as_ref().is_err_and(|fault| fault.kind == FaultKind::Undefined) {
            let before = self.replay(&self.before, Side::Before, recipe, &roomy);
            trial = Trial {
                before: Trace { effort: trial.before.effort + before.effort, ..before },
                input: roomy,
                has_aliases,
            };
        }
        trial
    }

    fn arguments(
        &self,
        state: &mut State,
        inventor: &mut Inventor,
        given: &[Option<Given>],
    ) -> Result<Vec<Val>> {
        let params = self.function.signature().params.iter().enumerate();
        let args = params.map(|(position, param)| {
            let shape = self.before.shape(param.ty)?;
            Ok(match given.get(position).and_then(Option::as_ref) {
                Some(Given::Value(value)) => value.clone(),
                Some(&Given::Buffer(ref buffer, offset)) => {
                    let index = inventor.add_given(state, buffer)?;
                    inventor.pointer_into(index, offset, shape.width()).into()
                }
                Some(&Given::Alias(index, offset)) => {
                    inventor.pointer_into(index, offset, shape.width()).into()
                }
                None => {
                    let promises =
                        Promises::of(self.before.module(), param.ty, param.attributes.iter(), None);
                    inventor.value(state, &shape, &promises, terms(param.attributes.iter()))
                }
            })
        });
        args.collect()
    }

    /// Runs `program` as "after" on the input of `trial`, for ten times as long at most.
    pub fn follow(&self, program: &Rc<Program>, recipe: Recipe, trial: &Trial) -> Trace {
        let max_steps = 10 * trial.before.steps + 50_000;
        self.replay(program, Side::After, Recipe { max_steps, ..recipe }, &trial.input)
    }

    pub fn replay(&self, program: &Rc<Program>, side: Side, recipe: Recipe, input: &Input) -> Trace {
        let mut state = self.state(program, side, recipe);
        for buffer in &input.buffers {
            state.memory.add_buffer(ObjectKind::Buffer, buffer.address, buffer.size, FILLER);
        }
        let mut world = Surroundings::new(self, Source::Replaying(input));
        let ending = world
            .play_writes(&mut state)
            .and_then(|()| recipe.launch.run(side, recipe.variant, &mut state, &mut world, &input.args));
        world.finish(state, ending).0
    }
}
