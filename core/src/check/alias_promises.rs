//! Promises about aliasing that the interpreter does not enforce, but an optimiser may rely on.
//!
//! They are looked into only once an input has shown a difference.

use super::bench::{Bench, Trial};
use super::input::Owner;
use super::trace::Logged;
use crate::exec::ObjectId;
use rustc_hash::FxHashMap;

/// Whether the input may break `!tbaa`, `!noalias`, `!invariant.load` or a callee's `noalias`.
pub fn may_be_broken(bench: &Bench, trial: &Trial) -> bool {
    let tag = |access: &Logged, kind| {
        access.site.0[access.site.1].metadata.get(kind).map(|attachment| attachment.node())
    };
    let is_scoped = |access: &Logged| {
        let f = &access.site.0;
        let has_noalias = f.signature().params.iter().any(|param| param.attributes.has("noalias"));
        tag(access, "noalias").is_some() || has_noalias && f.name() != bench.function.name()
    };
    let accesses = &trial.before.accesses;
    if trial.has_aliases && accesses.iter().any(is_scoped) {
        return true;
    }

    #[derive(Default)]
    struct Byte {
        tbaa: Option<Option<u32>>,
        is_contested: bool,
        is_written: bool,
    }
    let mut bytes: FxHashMap<(ObjectId, u64), Byte> = FxHashMap::default();
    for access in accesses {
        let tbaa = tag(access, "tbaa");
        let is_invariant = tag(access, "invariant.load").or(tag(access, "invariant.group")).is_some();
        for offset in access.place.offset..access.place.offset + access.size {
            let byte = bytes.entry((access.place.object, offset)).or_default();
            byte.is_contested |= is_invariant || byte.tbaa.zip(tbaa).is_some_and(|(old, new)| old != new);
            byte.is_written |= access.purpose.writes();
            byte.tbaa = tbaa.or(byte.tbaa);
        }
    }
    let is_contested = |object, offset| bytes.get(&(object, offset)).is_some_and(|byte| byte.is_contested);
    let mut later_writes = trial.input.writes.iter().filter(|write| write.moment > 0);
    bytes.values().any(|byte| byte.is_contested && byte.is_written)
        || later_writes
            .any(|write| matches!(write.owner, Owner::Fixed(object) if is_contested(object, write.offset)))
}
