//! What attributes and metadata promise about a value: `noundef`, `nonnull`, `range` and their kin.

use super::{Fault, Lane, Machine, Marks, ObjectKind, Purpose, Request, Result, Val};
use crate::analysis::arithmetic::float;
use crate::ir::{Attachments, Attribute, Int, Metadata, Module, Type};
use itertools::Itertools;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Promises {
    pub noundef: bool,
    pub nonnull: bool,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// The value lies in one of these. Each runs up to its end, and may wrap around.
    pub ranges: Vec<(Int, Int)>,
    /// In the bits of `llvm.is.fpclass`.
    banned_classes: u32,
    marks: Marks,
    /// The size of what `byval` copies.
    pub by_value: Option<u64>,
    /// Of one lane.
    ty: Option<Type>,
}

impl Promises {
    /// `metadata` is that of the load or the call that gives the value, if one does.
    pub fn of<'a>(
        module: &Module,
        ty: Type,
        attributes: impl IntoIterator<Item = &'a Attribute>,
        metadata: Option<&Attachments>,
    ) -> Promises {
        let mut promises = Promises::default();
        attributes.into_iter().for_each(|attribute| promises.add_attribute(module, ty.scalar(), attribute));
        for attachment in metadata.into_iter().flat_map(Attachments::iter) {
            let members = match attachment.node().and_then(|node| module.metadata(node)) {
                Some(Metadata::Tuple(members)) => &members[..],
                _ => &[],
            };
            let mut numbers = members.iter().filter_map(|member| match member {
                Metadata::Constant(constant) => constant.as_int().cloned(),
                _ => None,
            });
            match attachment.kind() {
                "range" => promises.ranges = numbers.tuples().collect(),
                kind => promises.add(kind, numbers.next().and_then(|number| number.to_u64())),
            }
        }
        promises
            .ranges
            .retain(|(start, end)| Type::Int(start.width()) == ty.scalar() && start.width() == end.width());
        promises.noundef |= promises.dereferenceable.max(promises.dereferenceable_or_null) > 0;
        if !ty.is_pointer() {
            let Promises { noundef, ranges, banned_classes, .. } = promises;
            promises = Promises { noundef, ranges, banned_classes, ..Promises::default() };
        }
        promises.ty = (promises != Promises::default()).then_some(ty.scalar());
        promises
    }

    fn add_attribute(&mut self, module: &Module, ty: Type, attribute: &Attribute) {
        let pointee_size = || attribute.ty.and_then(|ty| module.alloc_size(ty));
        match attribute.name() {
            "range" => {
                self.ranges.extend(ty.int_width().and_then(|width| range(width, attribute.argument())))
            }
            "nofpclass" => {
                self.banned_classes |=
                    attribute.argument().split_whitespace().map(classes).fold(0, |a, b| a | b)
            }
            "byval" => self.by_value = pointee_size(),
            "sret" | "byref" => self.add("dereferenceable", pointee_size()),
            name => self.add(name, attribute.number()),
        }
    }

    fn add(&mut self, name: &str, number: Option<u64>) {
        let raise = |old: &mut u64| *old = number.unwrap_or(0).max(*old);
        match name {
            "noundef" => self.noundef = true,
            "nonnull" => self.nonnull = true,
            "align" if number.is_some_and(u64::is_power_of_two) => raise(&mut self.align),
            "dereferenceable" => raise(&mut self.dereferenceable),
            "dereferenceable_or_null" => raise(&mut self.dereferenceable_or_null),
            "readonly" => self.marks |= Marks::NO_WRITE,
            "writeonly" => self.marks |= Marks::NO_READ,
            "readnone" => self.marks |= Marks::NO_READ | Marks::NO_WRITE,
            _ => {}
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ty.is_none()
    }

    /// Whether a lane with these bits keeps the promises that do not concern memory.
    #[inline]
    pub fn allow(&self, bits: &Int) -> bool {
        let is_within = |(start, end): &(Int, Int)| bits.sub(start).cmp_unsigned(&end.sub(start)).is_lt();
        let is_banned = |kind| self.banned_classes >> float::class_bit(kind, bits) & 1 == 1;
        !(self.nonnull && bits.is_zero()
            || !self.ranges.is_empty() && !self.ranges.iter().any(is_within)
            || matches!(self.ty, Some(Type::Float(kind)) if self.banned_classes != 0 && is_banned(kind)))
    }
}

impl Machine<'_> {
    /// Makes `value` poison where it breaks a promise, or faults if that is undefined behaviour.
    /// `action` is what the instruction does with it: "passes", "returns" or "loads".
    #[inline]
    pub(super) fn enforce(&mut self, promises: &Promises, value: &mut Val, action: &str) -> Result<()> {
        if promises.is_empty() { Ok(()) } else { self.enforce_all(promises, value, action) }
    }

    fn enforce_all(&mut self, promises: &Promises, value: &mut Val, action: &str) -> Result<()> {
        let is_aligned = match value {
            Val::One(pointer) if promises.ty.is_some_and(Type::is_pointer) => {
                self.enforce_on_pointer(promises, pointer)?
            }
            _ => true,
        };
        if !is_aligned || !value.lanes().iter().all(|lane| promises.allow(&lane.bits)) {
            if promises.noundef && value.lanes().iter().all(|lane| lane.flaw().is_none()) {
                return Err(Fault::undefined(format!(
                    "{action} a value that its attributes or metadata rule out"
                )));
            }
            *value = value.map(|lane| {
                if is_aligned && promises.allow(&lane.bits) {
                    lane.clone()
                } else {
                    Lane::poison(lane.width())
                }
            });
        }
        if value.lanes().iter().all(|lane| lane.flaw().is_none()) {
            return Ok(());
        }
        // Undefined bits might have broken a promise.
        *value = value.map(|lane| lane.clone().or_poison());
        if promises.noundef {
            let action = format!("breaks `noundef`: it {action}");
            value.lanes().iter().try_for_each(|lane| self.state.choices.require_defined(lane, &action))?;
        }
        Ok(())
    }

    /// Returns whether the pointer is as aligned as promised.
    fn enforce_on_pointer(&mut self, promises: &Promises, pointer: &mut Lane) -> Result<bool> {
        if let Some(size) = promises.by_value {
            let cells = self.bytes(pointer, Request::bytes(Purpose::Read, size, 1))?.to_vec();
            *pointer = self.alloca(size, promises.align.max(16), pointer.width())?;
            self.bytes(pointer, Request::bytes(Purpose::Write, size, 1))?.copy_from_slice(&cells);
            return Ok(true);
        }
        let if_not_null = if pointer.bits.is_zero() { 0 } else { promises.dereferenceable_or_null };
        let (size, align) = (promises.dereferenceable.max(if_not_null), promises.align.max(1));
        let object = pointer.object.filter(|_| align > 1).and_then(|id| self.state.memory.object(id));
        let is_draft = object.is_some_and(|object| object.kind == ObjectKind::Draft);
        if size > 0 || is_draft {
            self.touch(pointer, Request::bytes(Purpose::Promise, size, if is_draft { align } else { 1 }))?;
        }
        pointer.marks |= promises.marks;
        Ok(is_draft || pointer.address().is_multiple_of(align))
    }
}

/// Reads `i32 0, 10`.
fn range(width: u32, argument: &str) -> Option<(Int, Int)> {
    let bounds = argument.split([' ', ',']).filter_map(|word| word.parse().ok());
    bounds.map(|bound| Int::from_big(width, bound)).collect_tuple()
}

/// The bits of `llvm.is.fpclass` that one word of `nofpclass` names.
fn classes(word: &str) -> u32 {
    const BITS: [&str; 10] =
        ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let named = (0..).zip(BITS).filter(|&(_, name)| word == "all" || word == name || word == &name[1..]);
    word.parse().unwrap_or_else(|_| named.map(|(bit, _)| 1 << bit).sum())
}
