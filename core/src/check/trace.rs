//! All that can be observed of one run.

use super::exposure::Locals;
use super::input::{Owner, Question};
use crate::exec::{Contents, Ending, Place, Purpose, Result, Traffic, Val};
use crate::ir::{Function, Inst, Symbol, Type};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

pub type Site = (Arc<Function>, Inst);

pub const MAX_GLIMPSES: usize = 64;

pub struct Trace {
    pub events: Vec<Event>,
    pub ending: Result<Ending>,
    /// Memory, if the function returned.
    pub last: Snapshot,
    pub output: Vec<u8>,
    pub locals: Locals,
    /// Each access to an object that the surroundings know.
    pub accesses: Vec<Logged>,
    /// What the first calls of read-only callees could see.
    pub glimpses: Vec<Glimpse>,
    /// Whether it made a pure call that the input has no answer for.
    pub has_asked_anew: bool,
    /// For each probe that was reached, its values in the first rounds.
    pub probed: FxHashMap<Inst, Vec<Vec<Val>>>,
    /// The last probe that was reached.
    pub last_probe: Option<Inst>,
    /// Why this run is only one of several that the program allows.
    pub guess: Option<&'static str>,
    /// Whether it has gone on with undefined bits where a proper value is needed.
    pub has_used_undef: bool,
    /// A callee that was treated as unknown, although compilers know what it does.
    pub well_known: Option<Symbol>,
    pub traffic: Traffic,
    pub steps: u64,
    /// The steps, and what it took to set up memory.
    pub effort: u64,
}

/// Something whose place in the order of effects matters.
pub struct Event {
    pub action: Action,
    pub site: Site,
    /// A call's arguments, or an access's address and what it stores.
    pub values: Vec<(Type, Val)>,
    /// What the surroundings may read at this moment.
    pub memory: Snapshot,
    /// How many bytes of output, and how many accesses, came before it.
    pub printed: usize,
    pub accesses: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// With no name, the first value is the address that is called.
    Call(Option<Symbol>),
    /// `manner` is as in `volatile, syncscope("agent"), acquire`.
    Access {
        purpose: Purpose,
        size: u64,
        manner: String,
    },
    Fence {
        manner: String,
    },
}

pub struct Glimpse {
    pub question: Question,
    /// Here a local is numbered by its place among the objects that the arguments point into.
    pub memory: Snapshot,
}

/// In the order of the owners.
pub type Snapshot = Vec<Held>;

pub struct Held {
    pub owner: Owner,
    /// `None` once the object is dead.
    pub now: Option<Rc<Contents>>,
    /// What a global or a buffer holds on a side that has not written it.
    pub start: Rc<Contents>,
    pub size: u64,
    pub is_heap: bool,
}

pub struct Logged {
    pub site: Site,
    pub place: Place,
    pub size: u64,
    pub purpose: Purpose,
    pub ty: Option<Type>,
}
