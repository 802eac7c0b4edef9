//! One instruction as text.

use super::constant::flags;
use crate::ir::{Access, Argument, Atomicity, Block, Call, DebugPart, DebugRecord};
use crate::ir::{Function, Inst, InstData, Name, Op, Type, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::fmt::{self, Display, Formatter, from_fn};

pub(super) struct Printer<'f> {
    pub f: &'f Function,
    /// New numbers for numbered values and blocks. Those not listed keep theirs.
    pub renumbered: FxHashMap<Name, Name>,
}

impl<'f> Printer<'f> {
    pub fn as_typed(f: &'f Function) -> Printer<'f> {
        Printer { f, renumbered: FxHashMap::default() }
    }

    pub fn name<'a>(&'a self, name: &'a Name) -> &'a Name {
        self.renumbered.get(name).unwrap_or(name)
    }

    pub fn operand(&self, value: Value) -> &dyn Display {
        match value {
            Value::Inst(inst) => self.name(self.f.name_of(inst)),
            Value::Param(param) => self.name(&self.f.param(param).name),
            Value::Const(id) => &self.f[id],
        }
    }

    pub fn typed(&self, value: Value) -> impl Display {
        from_fn(move |out| write!(out, "{} {}", self.f.type_of(value), self.operand(value)))
    }

    fn list<const N: usize>(&self, values: [Value; N]) -> impl Display {
        values.into_iter().map(|value| self.typed(value)).format(", ")
    }

    fn label(&self, block: Block) -> impl Display {
        from_fn(move |out| write!(out, "label {}", self.name(self.f.block_name(block))))
    }

    fn labels(&self, blocks: &[Block]) -> impl Display {
        blocks.iter().map(|&block| self.label(block)).format(", ")
    }

    fn unwind(&self, target: Option<Block>) -> impl Display {
        from_fn(move |out| match target {
            Some(block) => write!(out, "unwind {}", self.label(block)),
            None => out.write_str("unwind to caller"),
        })
    }

    fn arguments(&self, args: &[Argument]) -> impl Display {
        args.iter().format_with(", ", |arg, write| {
            let metadata = if arg.as_metadata { "metadata " } else { "" };
            write(&format_args!(
                "{metadata}{}{} {}",
                self.f.type_of(arg.value),
                arg.attributes,
                self.operand(arg.value)
            ))
        })
    }

    fn call(&self, call: &Call) -> impl Display {
        from_fn(move |out| {
            let ty = if call.ty.variadic { Type::Function(call.ty) } else { call.ty.result };
            let rest = match (call.forwards_varargs, call.args.is_empty()) {
                (false, _) => "",
                (true, true) => "...",
                (true, false) => ", ...",
            };
            let (callee, args) = (self.operand(call.callee), self.arguments(&call.args));
            write!(out, "{} {ty} {callee}({args}{rest}){}", call.prefix, call.attributes)?;
            if !call.bundles.is_empty() {
                let bundles = call
                    .bundles
                    .iter()
                    .map(|bundle| format!("{}({})", bundle.tag, self.arguments(&bundle.args)));
                write!(out, " [ {} ]", bundles.format(", "))?;
            }
            Ok(())
        })
    }

    pub fn debug_record(&self, record: &DebugRecord) -> impl Display {
        record.0.iter().format_with("", |part, write| match *part {
            DebugPart::Text(ref text) => write(text),
            DebugPart::Value(value) => match (self.f.surviving(value), self.f.type_of(value)) {
                (Some(heir), ty) if self.f.type_of(heir) == ty => write(&self.typed(heir)),

                (_, ty) => write(&format_args!("{ty} {}", self.f.dialect().poison(ty))),
            },
        })
    }

    /// Without its metadata. A `switch`, an `invoke` and a few others take several lines.
    pub fn instruction(&self, inst: Inst) -> impl Display {
        from_fn(move |out| {
            let data = &self.f[inst];
            if data.ty != Type::Void {
                write!(out, "{} = ", self.operand(inst.into()))?;
            }
            if let Some(tail) = data.op.as_call().and_then(|call| call.tail) {
                write!(out, "{tail} ")?;
            }
            write!(out, "{}{}", data.op.opcode(), flags(data.flags))?;
            self.after_opcode(out, data)
        })
    }

    fn after_opcode(&self, out: &mut Formatter, InstData { op, ty, .. }: &InstData) -> fmt::Result {
        const CONTINUED: &str = "\n          ";
        match *op {
            Op::Binary { lhs, rhs, .. } => write!(out, " {}, {}", self.typed(lhs), self.operand(rhs)),
            Op::FNeg(value) | Op::Freeze(value) | Op::Resume(value) | Op::Ret(Some(value)) => {
                write!(out, " {}", self.typed(value))
            }
            Op::Cast { value, .. } => write!(out, " {} to {ty}", self.typed(value)),
            Op::ICmp { predicate, lhs, rhs } => {
                write!(out, " {predicate} {}, {}", self.typed(lhs), self.operand(rhs))
            }
            Op::FCmp { predicate, lhs, rhs } => {
                write!(out, " {predicate} {}, {}", self.typed(lhs), self.operand(rhs))
            }
            Op::Select { condition: a, if_true: b, if_false: c }
            | Op::InsertElement { vector: a, element: b, index: c }
            | Op::ShuffleVector { first: a, second: b, mask: c } => write!(out, " {}", self.list([a, b, c])),
            Op::Phi(ref inputs) => {
                let inputs = inputs.iter().format_with(",", |input, write| {
                    write(&format_args!(
                        " [ {}, {} ]",
                        self.operand(input.value),
                        self.name(self.f.block_name(input.block))
                    ))
                });
                write!(out, " {ty}{inputs}")
            }
            Op::ExtractElement { vector, index } => write!(out, " {}", self.list([vector, index])),
            Op::ExtractValue { aggregate, ref indices } => {
                write!(out, " {}, {}", self.typed(aggregate), indices.iter().format(", "))
            }
            Op::InsertValue { aggregate, element, ref indices } => {
                write!(out, " {}, {}", self.list([aggregate, element]), indices.iter().format(", "))
            }
            Op::Alloca { ty: allocated, count, align, ref qualifiers } => {
                write!(out, "{qualifiers} {allocated}")?;
                count.iter().try_for_each(|&count| write!(out, ", {}", self.typed(count)))?;
                write!(out, "{}", alignment(align))?;
                ty.address_space()
                    .filter(|&space| space != 0)
                    .map_or(Ok(()), |space| write!(out, ", addrspace({space})"))
            }
            Op::Load { ptr, ref access } => {
                write!(out, "{} {ty}, {}{}", manner(access), self.typed(ptr), promises(access))
            }
            Op::Store { value, ptr, ref access } => {
                write!(out, "{} {}{}", manner(access), self.list([value, ptr]), promises(access))
            }
            Op::Gep { source, base, ref indices } => {
                write!(out, " {source}, {}", self.typed(base))?;
                indices.iter().try_for_each(|&index| write!(out, ", {}", self.typed(index)))
            }
            Op::Fence(ref atomic) => write!(out, "{}", ordering(Some(atomic))),
            Op::CmpXchg { ptr, expected, new, ref access, failure, weak } => {
                let (weak, volatile) = (keyword(weak, "weak"), keyword(access.volatile, "volatile"));
                let (operands, success) = (self.list([ptr, expected, new]), ordering(access.atomic.as_ref()));
                write!(out, "{weak}{volatile} {operands}{success} {failure}{}", alignment(access.align))
            }
            Op::AtomicRmw { op, ptr, value, ref access } => {
                write!(
                    out,
                    "{} {op} {}{}",
                    keyword(access.volatile, "volatile"),
                    self.list([ptr, value]),
                    promises(access)
                )
            }
            Op::VaArg(list) => write!(out, " {}, {ty}", self.typed(list)),
            Op::Call(ref call) => self.call(call).fmt(out),
            Op::LandingPad { cleanup, ref clauses } => {
                write!(out, " {ty}")?;
                if cleanup {
                    write!(out, "{CONTINUED}cleanup")?;
                }
                clauses.iter().try_for_each(|clause| {
                    let keyword = if clause.is_filter { "filter" } else { "catch" };
                    write!(out, "{CONTINUED}{keyword} {}", self.typed(clause.value))
                })
            }
            Op::CatchPad { within, ref args } | Op::CleanupPad { within, ref args } => {
                write!(out, " within {} [{}]", self.operand(within), self.arguments(args))
            }
            Op::Ret(None) => out.write_str(" void"),
            Op::Br(target) => write!(out, " {}", self.label(target)),
            Op::CondBr { condition, if_true, if_false } => {
                write!(out, " {}, {}", self.typed(condition), self.labels(&[if_true, if_false]))
            }
            Op::Switch { value, default, ref cases } => {
                writeln!(out, " {}, {} [", self.typed(value), self.label(default))?;
                for case in cases {
                    writeln!(out, "    i{} {}, {}", case.value.width(), case.value, self.label(case.target))?;
                }
                out.write_str("  ]")
            }
            Op::IndirectBr { address, ref targets } => {
                write!(out, " {}, [{}]", self.typed(address), self.labels(targets))
            }
            Op::Invoke { ref call, normal, unwind } => {
                write!(
                    out,
                    "{}{CONTINUED}to {} {}",
                    self.call(call),
                    self.label(normal),
                    self.unwind(Some(unwind))
                )
            }
            Op::CallBr { ref call, fallthrough, ref targets } => {
                write!(
                    out,
                    "{}{CONTINUED}to {} [{}]",
                    self.call(call),
                    self.label(fallthrough),
                    self.labels(targets)
                )
            }
            Op::CatchSwitch { within, ref handlers, unwind } => {
                write!(
                    out,
                    " within {} [{}] {}",
                    self.operand(within),
                    self.labels(handlers),
                    self.unwind(unwind)
                )
            }
            Op::CatchRet { from, target } => {
                write!(out, " from {} to {}", self.operand(from), self.label(target))
            }
            Op::CleanupRet { from, unwind } => {
                write!(out, " from {} {}", self.operand(from), self.unwind(unwind))
            }
            Op::Unreachable => Ok(()),
        }
    }
}

fn keyword(present: bool, word: &str) -> impl Display {
    from_fn(move |out| if present { write!(out, " {word}") } else { Ok(()) })
}

fn manner(access: &Access) -> impl Display {
    from_fn(|out| {
        write!(out, "{}{}", keyword(access.atomic.is_some(), "atomic"), keyword(access.volatile, "volatile"))
    })
}

fn promises(access: &Access) -> impl Display {
    from_fn(|out| write!(out, "{}{}", ordering(access.atomic.as_ref()), alignment(access.align)))
}

fn ordering(atomic: Option<&Atomicity>) -> impl Display {
    from_fn(move |out| match atomic {
        Some(Atomicity { ordering, scope: Some(scope) }) => write!(out, " syncscope({scope}) {ordering}"),
        Some(Atomicity { ordering, scope: None }) => write!(out, " {ordering}"),
        None => Ok(()),
    })
}

fn alignment(align: Option<u64>) -> impl Display {
    from_fn(move |out| align.map_or(Ok(()), |align| write!(out, ", align {align}")))
}
