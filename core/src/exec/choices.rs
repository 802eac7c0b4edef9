//! Where LLVM allows several outcomes, a run takes one. This keeps track of what else was allowed.

use super::{Fault, Flaw, Lane, Result};
use crate::ir::{Flags, Int};

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// To see what the program does.
    Alone,
    /// To learn all that a rewritten program may do: every open choice is marked as a flaw.
    /// `leeway` holds the fast-math flags that the rewrite may have used.
    Before { leeway: Flags },
    /// To see one thing that the rewritten program does. Flaws are tracked generously, so an
    /// undefined bit is no proof of a fault here, and its concrete value is used instead.
    After,
}

pub struct Choices {
    role: Role,
    /// Why the whole run is only one of several that the program allows, if it is.
    pub guess: Option<&'static str>,
    /// Whether "after" has gone on with undefined bits where a proper value is needed.
    pub has_used_undef: bool,
}

impl Choices {
    pub(super) fn new(role: Role) -> Choices {
        Choices { role, guess: None, has_used_undef: false }
    }

    /// `reason` finishes the sentence "The program ...".
    pub fn note_guess(&mut self, reason: &'static str) {
        self.guess.get_or_insert(reason);
    }

    /// Whether `flags` allow a result other than the exact one.
    #[inline]
    pub(super) fn may_use(&self, flags: Flags) -> bool {
        matches!(self.role, Role::Before { leeway } if leeway.intersects(flags))
    }

    /// Whether `lane` is a local's address plus a distance, so that "before" finds anything else there
    /// only by chance.
    pub(super) fn ties_to_local(&self, lane: &Lane) -> bool {
        matches!(self.role, Role::Before { .. }) && lane.is_local_address()
    }

    /// Notes that the bits of `mask` were the interpreter's choice.
    pub(super) fn leave_open(&self, lane: Lane, flaw: Flaw, mask: Int) -> Lane {
        if matches!(self.role, Role::Before { .. }) { lane.with_flaw(flaw, mask) } else { lane }
    }

    pub(super) fn leave_all_open(&self, lane: Lane, flaw: Flaw) -> Lane {
        let mask = Int::all_ones(lane.width());
        self.leave_open(lane, flaw, mask)
    }

    /// `lane` as a mere number, which it is hardly more than by chance if it is a local's address.
    pub(super) fn as_number(&self, lane: &Lane) -> Lane {
        let mut number = lane.clone();
        number.object = None;
        if lane.is_local_address() { self.leave_all_open(number, Flaw::Chosen) } else { number }
    }

    /// `result`, with every bit as flawed as the worst of the `operands` that it was computed from.
    pub(super) fn derive<'l>(&self, result: Lane, operands: impl IntoIterator<Item = &'l Lane>) -> Lane {
        let flaws = operands
            .into_iter()
            .filter(|lane| !lane.is_plain())
            .filter_map(|lane| self.as_number(lane).flaw());
        let width = result.width();
        match flaws.max() {
            None => result,
            Some(Flaw::Poison) => Lane::poison(width),
            Some(flaw) => result.with_flaw(flaw.risking_poison(), Int::all_ones(width)),
        }
    }

    /// It is undefined behaviour if `lane` is not a proper value. `action` is what needs one, such
    /// as "branches on".
    pub fn require_defined(&mut self, lane: &Lane, action: &str) -> Result<()> {
        match lane.flaw() {
            Some(Flaw::Poison) => Err(Fault::undefined(format!("{action} poison"))),
            Some(flaw) if flaw.is_undef() && self.role == Role::After => {
                self.has_used_undef = true;
                Ok(())
            }
            Some(flaw) if flaw.is_undef() => {
                Err(Fault::undefined(format!("{action} an uninitialised value")))
            }
            _ => Ok(()),
        }
    }

    /// The bits of a pointer on which the course of the run depends.
    #[inline(always)]
    pub fn follow<'l>(&mut self, pointer: &'l Lane, action: &str) -> Result<&'l Int> {
        if pointer.flaw().is_some() {
            self.require_defined(pointer, action)?;
            self.note_guess("depends on a value that LLVM leaves open");
        }
        Ok(&pointer.bits)
    }

    /// The bits of a number on which the course of the run depends.
    #[inline(always)]
    pub fn decide<'l>(&mut self, lane: &'l Lane, action: &str) -> Result<&'l Int> {
        if lane.is_local_address() {
            self.note_guess("depends on the address of a local");
        }
        self.follow(lane, action)
    }
}
