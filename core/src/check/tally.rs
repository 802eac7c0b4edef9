//! Counts how the inputs went, and says when to stop and what that amounts to.

use super::results::Verdict;
use crate::exec::{Fault, FaultKind};
use crate::wording::counted;
use rustc_hash::FxHashSet;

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
    /// Why inputs did not count, and how many for each reason. Reasons that differ only in their numbers are one.
    dropped: Vec<(usize, String)>,
    /// Why an input that differed proves nothing: "before" had a choice.
    pub guess: Option<String>,
    /// The inputs on which a kernel had a data race or a divergent barrier.
    hazards: usize,
    /// The first of those, in words, and whether its buffers overlap. One whose buffers do not says more.
    hazard: Option<(String, bool)>,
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
        self.drop(reason);
    }

    pub fn note_hazard(&mut self, words: String, has_aliases: bool) {
        self.hazards += 1;
        self.hazard.take_if(|(_, overlaps)| *overlaps && !has_aliases);
        self.hazard.get_or_insert((words, has_aliases));
    }

    /// What agreement leaves out, if a kernel was not synchronised on every input.
    pub fn caveat(&self) -> Option<String> {
        self.hazard.as_ref().map(|(words, _)| format!("{} more did not count: {words}", self.hazards))
    }

    pub fn drop(&mut self, reason: String) {
        let is_letter = |byte: &u8| !byte.is_ascii_digit();
        let is_alike = |known: &str| known.bytes().filter(is_letter).eq(reason.bytes().filter(is_letter));
        match self.dropped.iter_mut().find(|(_, known)| is_alike(known)) {
            // The longest has the largest numbers, such as the highest limit that was tried.
            Some((count, known)) if reason.len() > known.len() => (*count, *known) = (*count + 1, reason),
            Some((count, _)) => *count += 1,
            None => self.dropped.push((1, reason)),
        }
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
            (self.agreed.len(), self.dropped.iter().map(|(count, _)| count).sum::<usize>());
        // A function of one `i1` has no more than two inputs.
        let has_no_more = inputs > 0 && (self.is_closed || self.repeats >= FEWEST.max(dropped));
        let commonest = self.dropped.into_iter().max_by_key(|(count, _)| *count).map(|(_, reason)| reason);
        // Odd arguments make many a good kernel race, so that alone is no reason to withhold agreement.
        let hazard = self.hazard.filter(|_| !has_reached_all && 4 * self.hazards > inputs);
        let is_hazardous = hazard.is_some();
        let reason = match (self.doubt.or(self.guess), hazard.map(|(words, _)| words).or(commonest)) {
            (Some(doubt), _) => doubt,
            _ if (inputs >= FEWEST || has_no_more) && !is_hazardous => {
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
