//! The few functions of the C library that small programs use, and the intrinsics named after them.

use super::masked::displaced;
use super::{Builtin, Candidate, builtin, float, printf};
use crate::exec::{
    Cell, Ending, Fault, Flaw, Lane, Life, Machine, ObjectKind, Purpose, Request, Result, Val,
};
use crate::ir::{Access, CastOp, Flags, Int, Type};

/// What `malloc` promises on the usual 64-bit systems.
const HEAP_ALIGN: u64 = 16;

pub(super) fn function(call: &Candidate, name: &str) -> Option<Builtin> {
    let result = call.shape(call.result)?;
    let width = result.width();
    let number = move |value: usize| Ok(result.fill(|width| Lane::unsigned(width, value as u64)));
    // Old code declares these with no result.
    let prints = |params: &str| call.is(&format!("i{params}")) || call.is(&format!("v{params}"));
    match name {
        "printf" if prints("p*") => {
            let types = call.params[1..].to_vec();
            builtin(move |machine, args| {
                let text = printf::format(machine, args[0].scalar(), &args[1..], &types)?;
                machine.state.print(&text).and(number(text.len()))
            })
        }
        "puts" if prints("p") => builtin(move |machine, args| {
            let mut text = machine.string(args[0].scalar(), usize::MAX)?;
            text.push(b'\n');
            machine.state.print(&text).and(number(text.len()))
        }),
        "putchar" if prints("i") => builtin(move |machine, args| {
            let byte = machine.number(&args[0])? as u8;
            machine.state.print(&[byte]).and(number(byte.into()))
        }),
        "strlen" if call.is("ip") => {
            builtin(move |machine, args| number(machine.string(args[0].scalar(), usize::MAX)?.len()))
        }
        "strcmp" if call.is("ipp") => builtin(move |machine, args| {
            let (a, b) = (
                machine.string(args[0].scalar(), usize::MAX)?,
                machine.string(args[1].scalar(), usize::MAX)?,
            );
            Ok(machine.order(width, a.into_iter().chain([0]).zip(b.into_iter().chain([0]))))
        }),
        "memcmp" | "bcmp" if call.is("ippi") => builtin(move |machine, args| {
            let size = machine.number(&args[2])?;
            let (a, b) = (
                machine.defined_bytes(args[0].scalar(), size)?,
                machine.defined_bytes(args[1].scalar(), size)?,
            );
            Ok(machine.order(width, a.into_iter().zip(b)))
        }),
        "memcpy" | "memmove" if call.is("pppi") => block(call, name),
        "memset" if call.is("ppii") => block(call, name),
        // The mangled names are C++'s `new` and `delete`.
        "malloc" | "_Znwm" | "_Znam" | "_Znwj" | "_Znaj" if call.is("pi") => builtin(move |machine, args| {
            let size = machine.number(&args[0])?;
            machine.malloc(size, Cell::UNDEF, width)
        }),
        "calloc" if call.is("pii") => builtin(move |machine, args| {
            let size = machine.number(&args[0])?.saturating_mul(machine.number(&args[1])?);
            machine.malloc(size, Cell::of(0), width)
        }),
        "realloc" if call.is("ppi") => builtin(move |machine, args| {
            let (old, size) = (args[0].scalar(), machine.number(&args[1])?);
            let kept = old
                .object
                .and_then(|id| machine.state.memory.object(id))
                .map_or(0, |object| object.size.min(size));
            let new = machine.malloc(size, Cell::UNDEF, width)?;
            let cells = machine.bytes(old, Request::bytes(Purpose::Read, kept, 1))?.to_vec();
            machine.bytes(new.scalar(), Request::bytes(Purpose::Write, kept, 1))?.copy_from_slice(&cells);
            machine.free(old).and(Ok(new))
        }),
        "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" if call.is("vp*") => {
            builtin(|machine, args| machine.free(args[0].scalar()))
        }
        "exit" if call.is("vi") => builtin(|machine, args| {
            let status = machine.number(&args[0])? as i32;
            machine.end(Ending::Exited(status))
        }),
        "abort" => builtin(|machine, _| machine.end(Ending::Aborted)),
        _ if call.result == Type::FLOAT => float::mathematical(call, name.strip_suffix('f')?),
        _ if call.result == Type::DOUBLE => float::mathematical(call, name),
        _ => None,
    }
}

pub(super) fn intrinsic(call: &Candidate, family: &str) -> Option<Builtin> {
    matches!(family, "memcpy" | "memmove" | "memset").then(|| block(call, family))?
}

/// `memcpy`, `memmove` or `memset`. The C functions also return their first argument.
fn block(call: &Candidate, name: &str) -> Option<Builtin> {
    let (is_fill, may_overlap) = (name == "memset", name == "memmove");
    let flag = call.call.args.get(3..)?.last().and_then(|arg| call.f.as_int(arg.value));
    let manner = flag.is_some_and(Int::is_one).then(|| Access { volatile: true, ..Access::default() });
    // A pointer that breaks its `align` attribute is already poison when it gets here.
    builtin(move |machine, args| {
        let (target, source, size) = (args[0].scalar(), args[1].scalar(), machine.number(&args[2])?);
        let request = |purpose| Request { manner: manner.as_ref(), ..Request::bytes(purpose, size, 1) };
        if is_fill {
            let byte = machine.state.choices.cast(
                CastOp::Trunc,
                Flags::empty(),
                Type::Int(source.width()),
                Type::I8,
                source,
            );
            machine.bytes(target, request(Purpose::Write))?.fill(Cell::from_lane(&byte));
            return Ok(args[0].clone());
        }
        let cells = machine.bytes(source, request(Purpose::Read))?.to_vec();
        if !may_overlap && (1..size).contains(&target.address().abs_diff(source.address())) {
            return Err(Fault::undefined("copies between ranges that overlap"));
        }
        if cells.iter().any(|cell| cell.flaw == Some(Flaw::Poison)) {
            // Compilers copy small structs as integers, and so spread poison to the other fields.
            machine.state.choices.note_guess("copies poison");
        }
        machine.bytes(target, request(Purpose::Write))?.copy_from_slice(&cells);
        Ok(args[0].clone())
    })
}

impl Machine<'_> {
    pub(super) fn end(&mut self, ending: Ending) -> Result<Val> {
        self.state.ending = Some(ending);
        Ok(Val::None)
    }

    fn number(&mut self, arg: &Val) -> Result<u64> {
        self.state.choices.decide(arg.scalar(), "passes")?;
        Ok(arg.scalar().address())
    }

    /// The bytes before the first zero, but no more than `limit`.
    pub(super) fn string(&mut self, start: &Lane, limit: usize) -> Result<Vec<u8>> {
        let (mut text, byte) = (Vec::new(), self.state.program.shape(Type::I8)?);
        while text.len() < limit {
            let next = self.transfer(&displaced(start, text.len() as u64), &byte, 1, None)?;
            if self.state.choices.decide(&next, "reads a string that holds")?.is_zero() {
                break;
            }
            text.push(next.address() as u8);
        }
        self.state.spend(text.len() as u64)?;
        Ok(text)
    }

    fn defined_bytes(&mut self, start: &Lane, size: u64) -> Result<Vec<u8>> {
        let cells = self.bytes(start, Request::bytes(Purpose::Read, size, 1))?.to_vec();
        cells
            .iter()
            .map(|cell| self.state.choices.decide(&cell.to_lane(), "compares").map(|_| cell.byte))
            .collect()
    }

    /// The result of `strcmp` or `memcmp`, of which only the sign, and whether it is zero, is certain.
    fn order(&self, width: u32, mut pairs: impl Iterator<Item = (u8, u8)>) -> Val {
        let Some((a, b)) = pairs.find(|(a, b)| a != b) else { return Lane::unsigned(width, 0).into() };
        let difference = Int::new(width, i64::from(a) - i64::from(b));
        let certain = difference.and(&difference.neg()).or(&Int::signed_min(width));
        self.state.choices.leave_open(Lane::new(difference), Flaw::Unsure, certain.not()).into()
    }

    fn malloc(&mut self, size: u64, fill: Cell, width: u32) -> Result<Val> {
        let object = self.state.memory.allocate(ObjectKind::Heap, size, HEAP_ALIGN)?;
        object.contents.rest = fill;
        Ok(Lane::pointer(width, object.address, Some(object.id)).into())
    }

    fn free(&mut self, pointer: &Lane) -> Result<Val> {
        if self.state.choices.follow(pointer, "frees")?.is_zero() {
            return Ok(Val::None);
        }
        let memory = &mut self.state.memory;
        let object = memory
            .target(pointer)
            .and_then(|id| memory.object(id))
            .filter(|object| object.life != Life::Dead);
        let id = match object.map(|object| (object.id, object.kind, object.address == pointer.address())) {
            Some((id, ObjectKind::Heap, true) | (id, ObjectKind::Buffer | ObjectKind::Draft, _)) => id,
            Some(_) => return Err(Fault::undefined("frees a pointer that `malloc` did not give")),
            None => return Err(Fault::undefined("frees an object twice, or something that is no object")),
        };
        memory.release(id);
        Ok(Val::None)
    }
}
