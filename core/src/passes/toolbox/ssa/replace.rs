//! Replacing many instructions at once, so that a phi with thousands of inputs is edited only once.

use crate::ir::{Function, Inst, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Replacements {
    order: Vec<Inst>,
    heirs: FxHashMap<Inst, Value>,
}

impl Replacements {
    /// `new` may be replaced in its turn, as long as that does not lead back to `old`.
    pub fn insert(&mut self, old: Inst, new: Value) {
        self.order.push(old);
        self.heirs.insert(old, new);
    }

    /// Deletes the old instructions.
    pub fn apply(mut self, f: &mut Function) {
        let users = self.order.iter().flat_map(|&old| f.users(old));
        let users = users.filter(|user| !self.heirs.contains_key(user)).unique().collect_vec();
        for user in users {
            f.edit(user, |data| data.op.map_operands(|value| self.resolve(value)));
        }
        self.order.iter().for_each(|&old| f.remove(old));
        for old in std::mem::take(&mut self.order) {
            // No uses are left, but debug records follow.
            f.replace_uses(old, self.resolve(old.into()));
        }
    }

    /// What `value` will be in the end. Shortens the way there for the next time.
    fn resolve(&mut self, mut value: Value) -> Value {
        let chain = std::iter::successors(Some(value), |value| self.heirs.get(&value.as_inst()?).copied());
        let last = chain.last().unwrap_or(value);
        while let Some(heir) = value.as_inst().and_then(|old| self.heirs.get_mut(&old)) {
            value = std::mem::replace(heir, last);
        }
        last
    }
}

/// Replaces each of `phis` whose inputs, itself apart, are all one value. They must be reachable.
pub fn remove_trivial_phis(f: &mut Function, phis: &[Inst]) {
    // For each phi that is left, the others that take it, now or once the replacements are made.
    let mut takers: FxHashMap<Inst, Vec<Inst>> =
        phis.iter().map(|&phi| (phi, f.users(phi).collect())).collect();
    let mut replacements = Replacements::default();
    let mut pending = phis.to_vec();
    while !pending.is_empty() {
        for phi in std::mem::take(&mut pending).into_iter().unique() {
            let inputs = f.incoming(phi).iter().map(|input| replacements.resolve(input.value));
            if let Ok(value) = inputs.filter(|&value| value != phi.into()).all_equal_value()
                && let Some(mut affected) = takers.remove(&phi)
            {
                replacements.insert(phi, value);
                affected.retain(|taker| takers.contains_key(taker));
                pending.extend(&affected);
                if let Some(inherited) = value.as_inst().and_then(|heir| takers.get_mut(&heir)) {
                    inherited.extend(affected);
                }
            }
        }
    }
    replacements.apply(f);
}

/// Deletes those of `phis` that nothing needs but the others.
pub fn remove_dead_phis(f: &mut Function, phis: &[Inst]) {
    let mut dead: FxHashSet<Inst> = phis.iter().copied().filter(|&phi| f.contains(phi)).collect();
    let is_needed = |&phi: &Inst| f.users(phi).any(|user| !dead.contains(&user));
    let mut needed = phis.iter().copied().filter(is_needed).collect_vec();
    while let Some(phi) = needed.pop() {
        if dead.remove(&phi) {
            needed.extend(f.incoming(phi).iter().filter_map(|input| input.value.as_inst()));
        }
    }
    phis.iter().filter(|phi| dead.contains(phi)).for_each(|&phi| f.remove(phi));
}
