//! The surroundings of a run: whatever the module calls but does not define, and whoever watches.

use super::{Place, Result, Shape, State, Val};
use crate::ir::{Access, Call, Function, Inst, Ordering, Symbol, Type};
use std::sync::Arc;

pub trait World {
    /// Answers a call of a function that has no body and is not built in.
    fn call(&mut self, state: &mut State, call: &OutsideCall) -> Result<Reply>;

    /// Sees each access that has passed its checks, just before it happens.
    fn access(&mut self, _state: &mut State, _access: &Touch) -> Result<()> {
        Ok(())
    }

    /// Sees what the last access, an update, has stored.
    fn updated(&mut self, _state: &mut State, _ty: Type, _value: Val) {}

    fn fence(&mut self, _state: &mut State, _site: Site, _ordering: Ordering) -> Result<()> {
        Ok(())
    }

    /// May add a buffer at an address that was made from an integer and lies in no object.
    fn map(&mut self, _state: &mut State, _address: u64) {}

    /// Called just before an instruction that has a probe, or just after a phi that has one.
    fn probe(&mut self, _inst: Inst, _values: &[Val]) {}
}

/// The instruction that is running.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub function: &'a Arc<Function>,
    pub inst: Inst,
}

pub struct OutsideCall<'a> {
    pub site: Site<'a>,
    pub call: &'a Call,
    /// The name of the function that is called, directly or not. Inline assembly has none, nor has
    /// an address that the surroundings gave.
    pub name: Option<&'a Symbol>,
    /// The address that is called, if the call is not direct.
    pub target: &'a Val,
    pub args: &'a [Val],
    pub result: &'a Shape,
}

pub enum Reply {
    Return(Val),
    /// Returns the value, and suspends the thread.
    Yield(Val),
    /// Never returns: the run ends as `Ending::Stopped`.
    Stop,
}

/// One access to memory. A gather or a scatter makes one for each lane.
pub struct Touch<'a> {
    pub site: Site<'a>,
    pub place: Place,
    pub request: Request<'a>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub purpose: Purpose,
    pub size: u64,
    /// As claimed.
    pub align: u64,
    /// Absent for `memcpy` and its kin, which move bytes of no type.
    pub shape: Option<&'a Shape>,
    /// Present if it is volatile or atomic.
    pub manner: Option<&'a Access>,
    /// What a store writes.
    pub value: Option<&'a Val>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Write,
    /// `atomicrmw` and `cmpxchg`.
    Update,
    /// Nothing is moved: an attribute promises that the bytes exist, or that they are aligned.
    Promise,
}

impl Purpose {
    pub fn reads(self) -> bool {
        matches!(self, Purpose::Read | Purpose::Update)
    }

    pub fn writes(self) -> bool {
        matches!(self, Purpose::Write | Purpose::Update)
    }
}

impl<'a> Request<'a> {
    pub fn bytes(purpose: Purpose, size: u64, align: u64) -> Request<'a> {
        Request { purpose, size, align, shape: None, manner: None, value: None }
    }

    #[inline]
    pub fn typed(purpose: Purpose, shape: &'a Shape, align: u64) -> Request<'a> {
        Request { shape: Some(shape), ..Request::bytes(purpose, shape.size, align) }
    }
}
