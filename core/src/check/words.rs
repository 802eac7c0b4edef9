//! Puts an input, and what one run did with it, into words.

use super::bench::Bench;
use super::input::{Input, Owner, Question};
use super::results::{Binding, Culprit};
use super::trace::{Action, Event, Site, Trace};
use crate::analysis::arithmetic::float;
use crate::exec::{Ending, Flaw, Lane, ObjectId, Overrun, Purpose, Region, Val};
use crate::ir::{FloatKind, Symbol, Type};
use crate::sort::sorted_by;
use crate::text::print;
use crate::wording::counted;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The most members of a list that are shown.
const MAX_SHOWN: usize = 16;

#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub bench: &'a Bench,
    pub input: &'a Input,
    pub trace: &'a Trace,
}

impl Words<'_> {
    pub fn arguments(self) -> Vec<Binding> {
        let pairs = self.bench.function.signature().params.iter().zip(&self.input.args);
        pairs
            .map(|(param, value)| Binding {
                name: param.name.to_string(),
                value: self.value(param.ty, value),
            })
            .collect()
    }

    /// "%p = &A, %n = 4"
    pub fn summary(self) -> String {
        self.arguments().iter().join(", ")
    }

    /// Each buffer, and each global that the input sets, as they are at the start.
    pub fn memory(self) -> Vec<Binding> {
        let initial = self.input.writes.iter().filter(|write| write.moment == 0);
        let mut by_owner: BTreeMap<Owner, Vec<_>> = BTreeMap::new();
        initial.for_each(|write| {
            by_owner.entry(write.owner).or_default().push((write.offset, write.ty, write.lane.clone()))
        });
        let buffers = self.input.buffers.iter().enumerate().map(|(index, buffer)| {
            let is_this = |owner: &Owner| matches!(owner, Owner::Fixed(id) if id.region() == Region::Buffer && id.index() == index);
            let scalars = by_owner.iter().find(|(owner, _)| is_this(owner)).map(|(_, scalars)| self.listing(scalars.clone()) + " ");
            let (size, align) = (counted(buffer.size, "byte"), 1u64 << buffer.address.trailing_zeros().min(8));
            (buffer.size > 0).then(|| Binding { name: buffer_name(index), value: format!("{}({size}, align {align})", scalars.unwrap_or_default()) })
        });
        let globals = by_owner
            .iter()
            .filter(|(owner, _)| matches!(owner, Owner::Fixed(id) if id.region() == Region::Global));
        let globals = globals.map(|(&owner, scalars)| Binding {
            name: self.name(owner),
            value: self.listing(scalars.clone()),
        });
        buffers.flatten().chain(globals).take(MAX_SHOWN).collect()
    }

    /// What the surroundings do in the first `events` events, a sentence each.
    pub fn surroundings(self, events: usize) -> Vec<String> {
        let mut sentences = Vec::new();
        let answer = |question| {
            let ((name, ty), value) = self.trace.asked.get(question).zip(self.input.answers.get(question))?;
            Some((callee(name.as_ref()), self.value(*ty, value)))
        };
        let pure = self.trace.asked.keys().filter(|question| matches!(question, Question::Pure(_)));
        sentences.extend(pure.filter_map(answer).map(|(callee, value)| format!("{callee} returns {value}")));
        for (moment, event) in (1..).zip(self.trace.events.iter().take(events)) {
            let writes = self.input.writes.iter().filter(|write| write.moment == moment);
            let writes = writes.map(|write| {
                format!(
                    "{} at {}",
                    self.typed(write.ty, &write.lane.clone().into()),
                    self.place(write.owner, write.offset as i64)
                )
            });
            let writes =
                Some(shortened(writes)).filter(|list| !list.is_empty()).map(|list| format!("writes {list}"));
            let result = self
                .trace
                .asked
                .get_key_value(&Question::Event(moment))
                .and_then(|(question, _)| answer(question));
            let stop = (self.input.stop == Some(moment)).then(|| "never returns".to_owned());
            let deeds = writes
                .into_iter()
                .chain(result.map(|(_, value)| format!("returns {value}")))
                .chain(stop)
                .join(" and ");
            let actor = match &event.action {
                Action::Call(name) => callee(name.as_ref()),
                _ => format!("at the {} another thread", event.site.0[event.site.1].op.opcode()),
            };
            sentences.extend((!deeds.is_empty()).then(|| format!("{actor} {deeds}")));
            if sentences.len() >= MAX_SHOWN {
                break;
            }
        }
        sentences.truncate(MAX_SHOWN);
        sentences
    }

    /// `float [1.0, 2.0]` for a row of one type from the start, and else `{4: i32 1, 8: ptr &B}`.
    pub fn listing(self, scalars: Vec<(u64, Type, Lane)>) -> String {
        let scalars = sorted_by(scalars, |(offset, ..)| [*offset as i64]);
        let Some(&(_, first, _)) = scalars.first() else { return "[]".into() };
        let stride = self.bench.before.module().alloc_size(first).unwrap_or(0);
        if (0..).zip(&scalars).all(|(index, (offset, ty, _))| *ty == first && *offset == index * stride) {
            return format!(
                "{first} [{}]",
                shortened(scalars.iter().map(|(_, ty, lane)| self.lane(*ty, lane)))
            );
        }
        format!(
            "{{{}}}",
            shortened(
                scalars.iter().map(|(offset, ty, lane)| format!("{offset}: {ty} {}", self.lane(*ty, lane)))
            )
        )
    }

    pub fn name(self, owner: Owner) -> String {
        match owner {
            Owner::Fixed(id) if id.region() == Region::Buffer => buffer_name(id.index()),
            Owner::Fixed(id) => self.bench.before.addresses().name(id).to_string(),
            Owner::Local(number) => format!("local{}", number + 1),
        }
    }

    /// "A+8"
    pub fn place(self, owner: Owner, offset: i64) -> String {
        if offset == 0 { self.name(owner) } else { format!("{}{offset:+}", self.name(owner)) }
    }

    pub fn typed(self, ty: Type, value: &Val) -> String {
        format!("{ty} {}", self.value(ty, value))
    }

    pub fn value(self, ty: Type, value: &Val) -> String {
        let Ok(shape) = self.bench.before.shape(ty) else { return "a value".into() };
        let lanes =
            shortened(shape.lane_parts().zip(value.lanes()).map(|(part, lane)| self.lane(part.ty, lane)));
        match ty {
            Type::Vector(_) => format!("<{lanes}>"),
            _ if ty.is_aggregate() => format!("{{{lanes}}}"),
            _ => lanes,
        }
    }

    /// Whether `lane` is a whole address in `object`, and not just some of its bytes.
    fn is_address(self, ty: Type, lane: &Lane, object: ObjectId) -> bool {
        ty.is_pointer()
            || ty.is_int() && self.bench.before.addresses().range(object.region()).contains(&lane.address())
    }

    fn lane(self, ty: Type, lane: &Lane) -> String {
        match (lane.flaw(), lane.object, ty) {
            (Some(Flaw::Poison), ..) => "poison".into(),
            (Some(Flaw::Undef), ..) if lane.mask().is_all_ones() => "undef".into(),
            (_, Some(object), _) if self.is_address(ty, lane, object) => match object.region() {
                Region::Local => match self.trace.locals.locate(lane) {
                    Some((number, offset)) => format!("&{}", self.place(Owner::Local(number), offset)),
                    None => "the address of a local".into(),
                },
                Region::Buffer => {
                    let offset = lane.address().wrapping_sub(self.input.buffers[object.index()].address);
                    format!("&{}", self.place(Owner::Fixed(object), offset as i64))
                }
                Region::Global => {
                    let addresses = self.bench.before.addresses();
                    let start = addresses.global(&addresses.name(object)).map_or(0, |(_, start)| start);
                    self.place(Owner::Fixed(object), lane.address().wrapping_sub(start) as i64)
                }
            },
            (.., Type::Float(kind))
                if float::is_nan(kind, &lane.bits)
                    && lane.flaw().is_none()
                    && lane.bits != float::from_f64(kind, f64::NAN) =>
            {
                format!("NaN ({:#x})", lane.bits.to_unsigned())
            }
            (.., Type::Float(kind @ (FloatKind::Half | FloatKind::BFloat | FloatKind::Float))) => {
                format!("{:?}", float::to_f64(kind, &lane.bits) as f32)
            }
            (.., Type::Float(kind)) => format!("{:?}", float::to_f64(kind, &lane.bits)),
            _ if ty.is_pointer() && lane.bits.is_zero() => "null".into(),
            _ if ty.is_pointer() => format!("{:#x}", lane.address()),
            _ => lane.bits.to_string(),
        }
    }

    /// What the run does at its event `index`, or how it ends if it has no more events.
    pub fn course(self, index: usize) -> String {
        match (self.trace.events.get(index), &self.trace.ending) {
            (Some(event), _) => self.event(event),
            (_, Ok(Ending::Returned(Val::None))) => "returns".into(),
            (_, Ok(Ending::Returned(value))) => {
                format!("returns {}", self.value(self.bench.function.signature().result, value))
            }
            (_, Ok(Ending::Exited(status))) => format!("exits with status {status}"),
            (_, Ok(Ending::Aborted)) => "aborts".into(),
            (_, Ok(Ending::Stopped)) => match self.trace.events.last() {
                Some(event) => format!("{}, which never returns", self.event(event)),
                None => "stops".into(),
            },
            (_, Err(fault)) => fault.cause.clone(),
        }
    }

    fn event(self, event: &Event) -> String {
        let values = event.values.iter().map(|(ty, value)| self.value(*ty, value)).collect_vec();
        match &event.action {
            Action::Call(Some(name)) => {
                format!("calls {}({})", callee(Some(name)), shortened(values.into_iter()))
            }
            Action::Call(None) => {
                format!("calls {}({})", values[0], shortened(values.iter().skip(1).cloned()))
            }
            Action::Fence(ordering) => format!("has a fence ({ordering})"),
            Action::Access { purpose, size, is_volatile, ordering } => {
                let manner = is_volatile
                    .then(|| "volatile".to_owned())
                    .into_iter()
                    .chain(ordering.map(|ordering| ordering.to_string()))
                    .join(", ");
                let verb = match purpose {
                    Purpose::Read => "loads",
                    Purpose::Write => "stores",
                    _ => "updates",
                };
                let details =
                    if values.is_empty() { String::new() } else { format!("; {}", values.join(" ← ")) };
                format!("{verb} {} ({manner}{details})", counted(size, "byte"))
            }
        }
    }
}

pub fn culprit((f, inst): &Site, overrun: Option<Overrun>) -> Culprit {
    Culprit { function: f.name().as_str().into(), inst: *inst, text: print::instruction(f, *inst), overrun }
}

/// Inline assembly goes by its text.
fn callee(name: Option<&Symbol>) -> String {
    match name {
        Some(name) if name.as_str().starts_with("asm ") => "inline assembly".into(),
        Some(name) => name.to_string(),
        None => "an indirect callee".into(),
    }
}

/// A to Z, then A1 and so on.
fn buffer_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{letter}{}", index / 26) }
}

fn shortened(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(MAX_SHOWN).join(", ");
    if items.next().is_some() { shown + ", …" } else { shown }
}
