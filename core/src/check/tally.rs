//! Counts how the inputs went, and says when to stop and what that amounts to.

use super::results::Verdict;
use crate::exec::work_group::is_unsynchronised;
use crate::exec::{Fault, FaultKind};
use crate::wording::counted;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The different inputs that a check aims for, and the fewest that it calls agreement.
const WANTED: usize = 64;
const FEWEST: usize = 8;
const MAX_ATTEMPTS: u32 = 400;

/// The steps after which a check settles for what it has, and those after which it gives up.
const USUAL_EFFORT: u64 = 1_000_000;
const MAX_EFFORT: u64 = 8_000_000;

/// The steps of one run of "before", unless earlier ones have ended only with more.
const USUAL_STEP_LIMIT: u64 = 4_000;
pub const MAX_STEP_LIMIT: u64 = 2_000_000;
/// While most runs reach their limit, each of these is tried once.
const HIGHER_LIMITS: [u64; 6] = [30_000, 30_000, 30_000, 250_000, 250_000, MAX_STEP_LIMIT];

#[derive(Default)]
pub struct Tally {
    pub attempts: u32,
    pub effort: u64,
    /// The hashes of the inputs on which both sides agreed.
    agreed: FxHashSet<u64>,
    /// How often such an input came again.
    repeats: usize,
    /// Whether the function has only one input.
    pub is_closed: bool,
    /// Why inputs did not count, and how many for each reason. The key ignores a fault's numbers.
    dropped: BTreeMap<String, (usize, String)>,
    /// The inputs that differed where "before" had a choice.
    guesses: usize,
    /// The inputs on which a kernel had a data race or a divergent barrier, and the first such reason.
    unsynchronised: Option<(usize, String)>,
    timeouts: usize,
    /// The most steps that one of the first defined runs has taken.
    longest_run: u64,
    higher_limits_tried: usize,
    /// Why a difference was seen that may or may not be allowed.
    pub doubt: Option<String>,
}

impl Tally {
    /// Counts an attempt, and gives its number and its limit on steps.
    pub fn next_attempt(&mut self) -> (u32, u64) {
        let is_starved =
            self.timeouts > self.agreed.len() + self.repeats && self.longest_run < USUAL_STEP_LIMIT;
        let higher = HIGHER_LIMITS.get(self.higher_limits_tried).filter(|_| is_starved);
        self.higher_limits_tried += usize::from(higher.is_some());
        self.attempts += 1;
        (
            self.attempts - 1,
            higher.copied().unwrap_or((2 * self.longest_run).clamp(USUAL_STEP_LIMIT, MAX_STEP_LIMIT)),
        )
    }

    pub fn note_length(&mut self, steps: u64) {
        if self.agreed.len() < FEWEST {
            self.longest_run = self.longest_run.max(steps);
        }
    }

    pub fn agree(&mut self, input: u64) {
        self.repeats += usize::from(!self.agreed.insert(input));
    }

    /// Drops an input on which "before" has a fault.
    pub fn drop_faulty(&mut self, fault: &Fault) {
        self.timeouts += usize::from(fault.kind == FaultKind::Limit);
        let reason = format!(
            "\"before\" {}",
            if fault.kind == FaultKind::Limit { fault.cause.clone() } else { fault.to_string() }
        );
        if is_unsynchronised(fault) {
            self.unsynchronised.get_or_insert_with(|| (0, reason.clone())).0 += 1;
        }
        self.drop(reason);
    }

    /// Drops an input that differs, although "before" might have done the same as "after".
    pub fn drop_guess(&mut self, guess: &str) {
        self.guesses += 1;
        self.drop(format!("the two differ, but \"before\" {guess}"));
    }

    pub fn drop(&mut self, reason: String) {
        let entry = self.dropped.entry(reason.replace(char::is_numeric, "")).or_default();
        *entry = (entry.0 + 1, reason);
    }

    pub fn has_guesses(&self) -> bool {
        self.guesses > 0
    }

    pub fn wants_more(&self, has_reached_all: bool) -> bool {
        let is_plenty = self.agreed.len() >= WANTED && (has_reached_all || self.attempts >= MAX_ATTEMPTS / 2);
        let budget =
            if self.agreed.len() >= FEWEST || self.doubt.is_some() { USUAL_EFFORT } else { MAX_EFFORT };
        !self.is_closed && !is_plenty && self.attempts < MAX_ATTEMPTS && self.effort < budget
    }

    /// The verdict, given that no certain difference was found.
    pub fn verdict(self, has_reached_all: bool) -> Verdict {
        let (inputs, dropped) =
            (self.agreed.len(), self.dropped.values().map(|(count, _)| count).sum::<usize>());
        // A function of one `i1` has no more than two inputs.
        let has_no_more = inputs > 0 && (self.is_closed || self.repeats >= FEWEST.max(dropped));
        let commonest = self.dropped.into_values().max_by_key(|(count, _)| *count).map(|(_, reason)| reason);
        // Odd arguments make many a good kernel race, so that alone is no reason to withhold agreement.
        let hazard = self.unsynchronised.filter(|(count, _)| !has_reached_all && 4 * count > inputs);
        let is_hazardous = hazard.is_some();
        let reason = match (self.doubt, hazard.map(|(_, reason)| reason).or(commonest)) {
            (Some(doubt), _) => doubt,
            _ if (inputs >= FEWEST || has_no_more) && 2 * self.guesses <= inputs && !is_hazardous => {
                return Verdict::Agreed { inputs: inputs as u32 };
            }
            (_, Some(reason)) if inputs == 0 => reason,
            (_, Some(reason)) => {
                format!("only {} could be compared; on others, {reason}", counted(inputs, "input"))
            }
            (_, None) => format!("there was time for only {}", counted(inputs, "input")),
        };
        Verdict::CouldNotTell { reason }
    }
}
