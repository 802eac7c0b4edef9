//! What an instruction may do besides giving its result. Whatever is not known is assumed to happen.

mod known;

use crate::ir::{Attribute, Call, ConstantKind, Function, Inst, Module, Op, Ordering, Signature};

bitflags::bitflags! {
    /// Kinds of memory, as the `memory(...)` attribute tells them apart.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memory: u8 {
        /// What the pointer operands are based on.
        const OPERANDS = 1;
        /// State that no load or store of the module can reach.
        const HIDDEN = 1 << 1;
        /// Globals, and whatever else has escaped.
        const OTHER = 1 << 2;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    pub reads: Memory,
    /// Freeing an object, and starting or ending its lifetime, count as writing it.
    pub writes: Memory,
    /// It neither exits nor runs for ever: `willreturn`.
    pub terminates: bool,
    pub may_unwind: bool,
    /// It may be, or contain, a fence or a volatile or atomic access.
    pub is_ordered: bool,
    /// It must not be made to depend on more conditions, as copying it into branches would.
    pub is_convergent: bool,
}

impl Effects {
    const NONE: Effects = Effects::touching(Memory::empty(), Memory::empty());
    const ANY: Effects = Effects {
        terminates: false,
        may_unwind: true,
        is_ordered: true,
        ..Effects::touching(Memory::all(), Memory::all())
    };

    const fn touching(reads: Memory, writes: Memory) -> Effects {
        Effects {
            reads,
            writes,
            terminates: true,
            may_unwind: false,
            is_ordered: false,
            is_convergent: false,
        }
    }

    pub fn of(module: &Module, f: &Function, inst: Inst) -> Effects {
        let (none, operands) = (Memory::empty(), Memory::OPERANDS);
        let op = &f[inst].op;
        let mut effects = match op {
            Op::Load { .. } => Effects::touching(operands, none),
            Op::Store { .. } => Effects::touching(none, operands),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => Effects::touching(operands, operands),
            Op::VaArg(_) => Effects::touching(Memory::all(), operands),
            Op::Fence(_) => Effects { terminates: true, may_unwind: false, ..Effects::ANY },
            Op::CatchPad { .. } | Op::CatchRet { .. } => Effects::ANY,
            Op::Resume(_) | Op::CleanupRet { unwind: None, .. } | Op::CatchSwitch { unwind: None, .. } => {
                Effects { may_unwind: true, ..Effects::NONE }
            }
            _ => op.as_call().map_or(Effects::NONE, |call| Effects::of_call(module, f, call)),
        };
        if let Some((_, access)) = op.as_access().filter(|(_, access)| !access.is_simple()) {
            effects.is_ordered = true;
            let ordering = access.atomic.as_ref().map(|atomic| atomic.ordering);
            if ordering.is_some_and(|ordering| ordering != Ordering::Unordered) {
                // Other threads may act here.
                (effects.reads, effects.writes) = (Memory::all(), Memory::all());
            } else if access.volatile {
                effects.writes |= Memory::HIDDEN;
            }
        }
        effects
    }

    /// What a function's own attributes let its body do.
    pub fn of_function(module: &Module, signature: &Signature) -> Effects {
        let mut effects = Effects::ANY;
        module.expand(&signature.attributes).for_each(|attribute| effects.promise(attribute));
        effects
    }

    fn of_call(module: &Module, f: &Function, call: &Call) -> Effects {
        let known = f.callee(call).and_then(|callee| known::effects(f, callee.as_str(), call));
        let mut effects = known.unwrap_or(Effects::ANY);
        module.call_attributes(f, call).for_each(|attribute| effects.promise(attribute));
        effects.is_ordered &= effects.touches_memory();
        let is_volatile_asm = f.as_constant(call.callee).is_some_and(
            |callee| matches!(&callee.kind, ConstantKind::InlineAsm(text) if text.contains("sideeffect")),
        );
        if is_volatile_asm {
            effects.writes |= Memory::HIDDEN;
        }
        if call.args.iter().any(|arg| arg.attributes.has("byval")) {
            effects.reads |= Memory::OPERANDS;
        }
        let is_inert = |tag: &str| matches!(tag.trim_matches('"'), "ptrauth" | "kcfi" | "convergencectrl");
        if known.is_none() && call.bundles.iter().any(|bundle| !is_inert(&bundle.tag)) {
            (effects.reads, effects.writes) = (Memory::all(), Memory::all());
        }
        effects
    }

    /// Takes a function attribute at its word, in the spelling of any version of LLVM.
    fn promise(&mut self, attribute: &Attribute) {
        let only = |memory| (memory, memory);
        let (reads, writes) = match attribute.name() {
            "memory" => memory_attribute(attribute.argument()),
            "readnone" => only(Memory::empty()),
            "readonly" => (Memory::all(), Memory::empty()),
            "writeonly" => (Memory::empty(), Memory::all()),
            "argmemonly" => only(Memory::OPERANDS),
            "inaccessiblememonly" => only(Memory::HIDDEN),
            "inaccessiblemem_or_argmemonly" => only(Memory::OPERANDS | Memory::HIDDEN),
            name => {
                self.terminates |= name == "willreturn";
                self.may_unwind &= name != "nounwind";
                self.is_ordered &= name != "nosync";
                self.is_convergent |= name == "convergent";
                return;
            }
        };
        self.reads &= reads;
        self.writes &= writes;
    }

    pub fn touches_memory(self) -> bool {
        !(self.reads | self.writes).is_empty()
    }

    /// Whether control is certain to go on past it.
    pub fn returns(self) -> bool {
        self.terminates && !self.may_unwind
    }

    /// Whether running it can be noticed other than through its result.
    pub fn has_side_effects(self) -> bool {
        !self.writes.is_empty() || !self.returns()
    }
}

/// Whether `inst` may be deleted once nothing uses it.
pub fn is_deletable(module: &Module, f: &Function, inst: Inst) -> bool {
    let op = &f[inst].op;
    !op.is_terminator() && !op.is_exception_pad() && !Effects::of(module, f, inst).has_side_effects()
}

/// Whether `call` is an intrinsic or pseudo operation that reads or writes through its pointers,
/// and neither keeps nor passes on any of them.
pub fn only_accesses_operands(f: &Function, call: &Call) -> bool {
    let known = f.callee(call).and_then(|callee| known::effects(f, callee.as_str(), call));
    // In a vector, pointers may be the data as well as the addresses.
    let may_move_pointers =
        call.args.iter().map(|arg| f.type_of(arg.value)).any(|ty| ty.is_vector() && ty.scalar().is_pointer());
    known.is_some_and(|effects| effects.reads | effects.writes == Memory::OPERANDS) && !may_move_pointers
}

/// What `memory(read, argmem: readwrite)` lets a call read and write.
fn memory_attribute(argument: &str) -> (Memory, Memory) {
    let (mut reads, mut writes) = (Memory::empty(), Memory::empty());
    for part in argument.split(',') {
        let (place, access) = part.split_once(':').unwrap_or(("", part));
        let (memory, is_whole) = match place.trim() {
            "" => (Memory::all(), true),
            "argmem" => (Memory::OPERANDS, true),
            "inaccessiblemem" => (Memory::HIDDEN, true),
            // `errnomem` and its kin are only a part of a kind, so they can add but not take away.
            _ => (Memory::OTHER, false),
        };
        for (allowed, word) in [(&mut reads, "read"), (&mut writes, "write")] {
            if is_whole || access.contains(word) {
                allowed.set(memory, access.contains(word));
            }
        }
    }
    (reads, writes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_overrides_the_default_access() {
        let (all, none) = (Memory::all(), Memory::empty());
        assert_eq!(memory_attribute("none"), (none, none));
        assert_eq!(memory_attribute("read, argmem: readwrite"), (all, Memory::OPERANDS));
        assert_eq!(memory_attribute("write, inaccessiblemem: none"), (none, all - Memory::HIDDEN));
        assert_eq!(memory_attribute("readwrite, target_mem0: none"), (all, all));
        assert_eq!(memory_attribute("errnomem: write"), (none, Memory::OTHER));
    }
}
