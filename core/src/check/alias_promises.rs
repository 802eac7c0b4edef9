//! Promises about aliasing that the interpreter does not enforce, but an optimiser may rely on.
//!
//! They are looked into only once an input has shown a difference.

use super::bench::{Bench, Trial};
use super::input::Owner;
use super::trace::Logged;
use crate::exec::ObjectId;
use crate::ir::{MAX_NESTING, Metadata, Module};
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
    let (accesses, module) = (&trial.before.accesses, bench.before.module());
    if trial.has_aliases && accesses.iter().any(is_scoped) {
        return true;
    }

    #[derive(Default)]
    struct Byte {
        tbaa: Vec<Option<u32>>,
        is_contested: bool,
        is_written: bool,
    }
    let mut bytes: FxHashMap<(ObjectId, u64), Byte> = FxHashMap::default();
    for access in accesses {
        let tbaa = tag(access, "tbaa");
        let is_invariant = tag(access, "invariant.load").or(tag(access, "invariant.group")).is_some();
        for offset in access.place.offset..access.place.offset + access.size {
            let byte = bytes.entry((access.place.object, offset)).or_default();
            byte.is_contested |= is_invariant;
            byte.is_written |= access.purpose.writes();
            if let Some(new) = tbaa.filter(|new| !byte.tbaa.contains(new)) {
                let may_alias = |old| encloses(module, old, new).or(encloses(module, new, old)).is_some();
                byte.is_contested |= !byte.tbaa.iter().copied().all(may_alias);
                byte.tbaa.push(new);
            }
        }
    }
    let is_contested = |object, offset| bytes.get(&(object, offset)).is_some_and(|byte| byte.is_contested);
    let mut later_writes = trial.input.writes.iter().filter(|write| write.moment > 0);
    bytes.values().any(|byte| byte.is_contested && byte.is_written)
        || later_writes
            .any(|write| matches!(write.owner, Owner::Fixed(object) if is_contested(object, write.offset)))
}

/// `Some` if the place that the `!tbaa` tag `outer` names is also one that `inner` names.
///
/// A tag holds a type and an offset in it. A type holds a name, then its members, each with its
/// offset. A scalar's one member is the more general type that it also counts as, such as `char`.
fn encloses(module: &Module, outer: Option<u32>, inner: Option<u32>) -> Option<()> {
    let tuple =
        |node| if let Metadata::Tuple(parts) = module.metadata(node)? { Some(&parts[..]) } else { None };
    let position = |ty: &Metadata, offset: &Metadata| match (ty, offset) {
        (Metadata::Node(ty), Metadata::Constant(offset)) => Some((*ty, offset.as_int()?.to_u64()?)),
        _ => None,
    };
    let start = |tag: Option<u32>| tuple(tag?).and_then(|parts| position(parts.first()?, parts.get(2)?));
    let descend = |&(ty, offset): &(u32, u64)| {
        let mut members =
            tuple(ty)?.get(1..)?.chunks_exact(2).filter_map(|pair| position(&pair[0], &pair[1]));
        members.rfind(|&(_, start)| start <= offset).map(|(member, start)| (member, offset - start))
    };
    let goal = start(inner)?;
    std::iter::successors(start(outer), descend).take(MAX_NESTING).any(|place| place == goal).then_some(())
}
