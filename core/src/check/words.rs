//! Puts an input, and what one run did with it, into words.

use super::bench::Bench;
use super::drafts::FILLER;
use super::input::{Answer, Input, Owner, Question, Write};
use super::results::{Binding, Culprit};
use super::trace::{Action, Event, Site, Trace};
use crate::analysis::arithmetic::float;
use crate::exec::{Ending, Flaw, Lane, ObjectId, Overrun, Purpose, Region, Val};
use crate::ir::{FloatKind, Symbol, Type};
use crate::sort::sorted_by;
use crate::text::print;
use crate::wording::counted;
use itertools::Itertools;

/// The most members of a list that are shown.
const MAX_SHOWN: usize = 16;
/// The most scalars that are shown of one object.
pub const MAX_SCALARS: usize = 64;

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

    /// Each buffer, and each global that the input sets, as they are at the start. What fills the other
    /// bytes is said of the buffers that are `padded`.
    pub fn memory(self, padded: &[ObjectId]) -> Vec<Binding> {
        let buffers = (0..self.input.buffers.len()).filter(|&index| self.input.buffers[index].size > 0);
        let buffers = buffers.map(|index| self.buffer(index, padded));
        let mut globals = Vec::new();
        for Write { owner, .. } in self.input.writes.iter().filter(|write| write.moment == 0) {
            let is_global = matches!(owner, Owner::Fixed(id) if id.region() == Region::Global);
            globals.extend(
                (is_global && globals.len() < MAX_SHOWN && !globals.contains(owner)).then_some(*owner),
            );
        }
        let globals = globals
            .into_iter()
            .filter_map(|owner| Some(Binding { name: self.name(owner), value: self.initial(owner)? }));
        buffers.chain(globals).take(MAX_SHOWN).collect()
    }

    fn buffer(self, index: usize, padded: &[ObjectId]) -> Binding {
        let (buffer, id) = (&self.input.buffers[index], ObjectId::new(Region::Buffer, index, 0));
        let scalars = self.initial(Owner::Fixed(id)).map(|scalars| scalars + " ").unwrap_or_default();
        let align = 1u64 << buffer.address.trailing_zeros().min(8);
        let rest =
            if padded.contains(&id) { format!(", the rest {:#X}", FILLER.byte) } else { String::new() };
        Binding {
            name: buffer_name(index),
            value: format!("{scalars}({}, align {align}{rest})", counted(buffer.size, "byte")),
        }
    }

    /// What the input puts into an object at the start, if anything.
    fn initial(self, owner: Owner) -> Option<String> {
        let writes = self.input.writes.iter().filter(|write| write.moment == 0 && write.owner == owner);
        let scalars = writes.map(|write| (write.offset, write.ty, write.lane.clone())).collect_vec();
        (!scalars.is_empty()).then(|| self.listing(scalars))
    }

    /// The arguments as one would type them, each buffer with the first pointer into it.
    pub fn typed_arguments(self) -> Vec<String> {
        let mut next = 0;
        let typed =
            self.arguments().into_iter().zip(&self.input.args).map(
                |(Binding { value, .. }, arg)| match arg {
                    Val::One(Lane { object: Some(id), .. })
                        if id.region() == Region::Buffer && id.index() == next =>
                    {
                        next += 1;
                        format!("{value}, {}", self.buffer(id.index(), &[]))
                    }
                    _ => value,
                },
            );
        typed.collect()
    }

    /// What the surroundings do in the first `events` events, a sentence each.
    pub fn surroundings(self, events: usize) -> Vec<String> {
        let answers = || self.input.answers.iter();
        let returns = |answer: &Answer| format!("returns {}", self.value(answer.ty, &answer.value));
        let pure = answers().filter(|answer| matches!(answer.question, Question::Pure(_))).take(MAX_SHOWN);
        let mut sentences = pure
            .map(|answer| format!("{} {}", callee(answer.callee.as_ref()), returns(answer)))
            .collect_vec();
        // The answers and the writes both come in the order of their moments.
        let mut later = answers().filter(|answer| matches!(answer.question, Question::Event(_))).peekable();
        let mut all_writes = self.input.writes.iter().skip_while(|write| write.moment == 0).peekable();
        for (moment, event) in (1..).zip(self.trace.events.iter().take(events)) {
            let writes = all_writes.peeking_take_while(|write| write.moment == moment).collect_vec();
            let writes = writes.into_iter().map(|write| {
                format!(
                    "{} at {}",
                    self.typed(write.ty, &write.lane.clone().into()),
                    self.place(write.owner, write.offset as i64)
                )
            });
            let writes =
                Some(shortened(writes)).filter(|list| !list.is_empty()).map(|list| format!("writes {list}"));
            let result = later.next_if(|answer| answer.question == Question::Event(moment));
            let stop = (self.input.stop == Some(moment)).then(|| "never returns".to_owned());
            let deeds = writes.into_iter().chain(result.map(returns)).chain(stop).join(" and ");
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

    /// `float [1.0, 2.0]` for a row of one type from the start, and else `{byte 4: i32 1, byte 8: ptr &B}`.
    pub fn listing(self, scalars: Vec<(u64, Type, Lane)>) -> String {
        let scalars = sorted_by(scalars, |(offset, ..)| [*offset as i64]);
        let Some(&(_, first, _)) = scalars.first() else { return "[]".into() };
        let stride = self.bench.before.module().alloc_size(first).unwrap_or(0);
        if (0..).zip(&scalars).all(|(index, (offset, ty, _))| *ty == first && *offset == index * stride) {
            return format!(
                "{first} [{}]",
                first_of(&mut scalars.iter().map(|(_, ty, lane)| self.lane(*ty, lane)), MAX_SCALARS)
            );
        }
        format!(
            "{{{}}}",
            first_of(
                &mut scalars
                    .iter()
                    .map(|(offset, ty, lane)| format!("byte {offset}: {ty} {}", self.lane(*ty, lane))),
                MAX_SCALARS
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

    /// Each lane of what the run passes at its event `index`, or else returns, with its position in its value.
    pub fn lanes(self, index: usize) -> Vec<(usize, String)> {
        let values = match (self.trace.events.get(index), &self.trace.ending) {
            (Some(event), _) => event.values.clone(),
            (_, Ok(Ending::Returned(value))) => vec![(self.bench.function.signature().result, value.clone())],
            _ => Vec::new(),
        };
        let mut lanes = Vec::new();
        for (ty, value) in values {
            let Ok(shape) = self.bench.before.shape(ty) else { continue };
            lanes.extend(
                shape
                    .lane_parts()
                    .zip(value.lanes())
                    .map(|(part, lane)| self.lane(part.ty, lane))
                    .enumerate(),
            );
        }
        lanes
    }

    /// "&A+8", if `lane` is a whole address near its object, and not some of its bytes or a sum with it.
    fn address(self, ty: Type, lane: &Lane) -> Option<String> {
        let (object, addresses) = (lane.object.filter(|_| !ty.is_float())?, self.bench.before.addresses());
        let from = |start| (Owner::Fixed(object), lane.address().wrapping_sub(start) as i64);
        let (sign, (owner, offset)) = match (object.region(), self.trace.locals.locate(lane)) {
            (Region::Local, Some((number, offset))) => ("&", (Owner::Local(number), offset)),
            (Region::Local, None) => {
                return addresses
                    .range(Region::Local)
                    .contains(&lane.address())
                    .then(|| "the address of a local".into());
            }
            (Region::Buffer, _) => ("&", from(self.input.buffers[object.index()].address)),
            (Region::Global, _) => ("", from(addresses.global(&addresses.name(object)).ok()?.1)),
        };
        (offset.unsigned_abs() <= 4 * addresses.open_size())
            .then(|| format!("{sign}{}", self.place(owner, offset)))
    }

    fn lane(self, ty: Type, lane: &Lane) -> String {
        match (lane.flaw(), self.address(ty, lane), ty) {
            (Some(Flaw::Poison), ..) => "poison".into(),
            (Some(flaw), ..) if flaw.is_undef() && lane.mask().is_all_ones() => "undef".into(),
            (_, Some(address), _) => address,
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
            Action::Fence { manner } => format!("has a fence ({manner})"),
            Action::Access { purpose, size, manner } => {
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
pub fn buffer_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{letter}{}", index / 26) }
}

pub fn shortened(mut items: impl Iterator<Item = String>) -> String {
    first_of(&mut items, MAX_SHOWN)
}

fn first_of(items: &mut dyn Iterator<Item = String>, count: usize) -> String {
    let shown = items.take(count).join(", ");
    if items.next().is_some() { shown + ", …" } else { shown }
}
