//! Reads one instruction. Each arm takes the children that the grammar's `form` gives its opcode.

use super::Read;
use super::attributes::{read_attributes, stated_space};
use super::body::BodyReader;
use super::types::{read_address_space, read_type};
use crate::ir::{
    Access, Argument, Atomicity, Attachment, Attachments, Attributes, Block, Bundle, Call, Case,
};
use crate::ir::{Clause, Constant, ConstantKind, Flags, FunctionType, Incoming, InstData, Op, Type, Value};
use crate::suggest::did_you_mean;
use crate::text::grammar::{Children, Pair, Rule, error, first_word, number};
use crate::text::scan::tidied;
use internment::Intern;
use smallvec::SmallVec;
use std::iter::from_fn;
use std::str::FromStr;
use std::sync::Arc;
use strum::VariantNames;

impl BodyReader<'_> {
    /// `text` is the instruction's text from its opcode on.
    pub(super) fn instruction(&mut self, pair: &Pair, text: &str, mut children: Children) -> Read<InstData> {
        let flags =
            from_fn(|| children.eat(Rule::flag)).filter_map(|flag| Flags::from_word(flag.as_str())).collect();
        let (op, ty) = self.operation(pair, first_word(text), &mut children)?;
        let mut data = InstData { op, ty, flags, metadata: Attachments::default() };
        for extra in children {
            match (extra.as_rule(), &mut data.op) {
                (Rule::attachment, _) => data.metadata.0.push(Attachment::parse(&tidied(extra.as_str()))),
                (
                    Rule::align,
                    Op::Alloca { align, .. }
                    | Op::Load { access: Access { align, .. }, .. }
                    | Op::Store { access: Access { align, .. }, .. }
                    | Op::CmpXchg { access: Access { align, .. }, .. }
                    | Op::AtomicRmw { access: Access { align, .. }, .. },
                ) => *align = Some(number(&extra)?),
                (Rule::address_space, Op::Alloca { ty, .. }) => {
                    data.ty = self.f.dialect().pointer_to(*ty, read_address_space(extra, self.short)?);
                }
                (_, op) => {
                    return Err(error(
                        &extra,
                        format!("`{}` does not take `{}`", op.opcode(), extra.as_str()),
                    ));
                }
            }
        }
        Ok(data)
    }

    fn operation(&mut self, pair: &Pair, opcode: &str, c: &mut Children) -> Read<(Op, Type)> {
        let modifiers: SmallVec<[&str; 2]> =
            from_fn(|| c.eat(Rule::modifier)).map(|word| word.as_str()).collect();
        let access = |c: &mut Children| -> Read<Access> {
            let atomic = atomicity(c);
            if matches!(opcode, "load" | "store") && atomic.is_some() != modifiers.contains(&"atomic") {
                return Err(error(
                    pair,
                    format!("an atomic `{opcode}` needs both the word `atomic` and an ordering"),
                ));
            }
            Ok(Access { align: None, volatile: modifiers.contains(&"volatile"), atomic })
        };
        Ok(match opcode {
            "load" => {
                let ty = read_type(c.demand(), self.short)?;
                (Op::Load { ptr: self.typed(c)?, access: access(c)? }, ty)
            }
            "store" => {
                (Op::Store { value: self.typed(c)?, ptr: self.typed(c)?, access: access(c)? }, Type::Void)
            }
            "call" | "tail" | "musttail" | "notail" => {
                let tail = ["tail", "musttail", "notail"].into_iter().find(|&marker| marker == opcode);
                let call = self.call(c, tail)?;
                let ty = call.ty.result;
                (Op::Call(call), ty)
            }
            "getelementptr" => {
                let (source, base) = (read_type(c.demand(), self.short)?, self.typed(c)?);
                let indices: SmallVec<_> =
                    from_fn(|| c.at(Rule::ty).then(|| self.typed(c))).collect::<Read<_>>()?;
                // Indices that do not fit are the verifier's to explain, and an undefined struct is no error.
                let ty = self.module.gep_type(&self.f, source, base, &indices);
                let ty = ty.unwrap_or(Type::Ptr(self.f.type_of(base).address_space().unwrap_or(0)));
                (Op::Gep { source, base, indices }, ty)
            }
            "alloca" => {
                let ty = read_type(c.demand(), self.short)?;
                let count = c.at(Rule::ty).then(|| self.typed(c)).transpose()?;
                let op = Op::Alloca { ty, count, align: None, qualifiers: Attributes::of(&modifiers) };
                (op, self.f.dialect().pointer_to(ty, 0))
            }
            "icmp" | "fcmp" => {
                let word = c.demand();
                let (lhs, rhs, ty) = self.two_of_one_type(c)?;
                let op = match opcode {
                    "icmp" => Op::ICmp { predicate: keyword(&word, opcode)?, lhs, rhs },
                    _ => Op::FCmp { predicate: keyword(&word, opcode)?, lhs, rhs },
                };
                (op, ty.with_scalar(Type::I1))
            }
            "phi" => {
                let (ty, mut inputs) = (read_type(c.demand(), self.short)?, Vec::new());
                while c.peek().is_some_and(|next| {
                    !matches!(next.as_rule(), Rule::attachment | Rule::align | Rule::address_space)
                }) {
                    inputs.push(Incoming {
                        value: self.value(c.demand(), ty)?,
                        block: self.block(c.demand())?,
                    });
                }
                (Op::Phi(inputs), ty)
            }
            "select" => {
                let (condition, if_true, if_false) = (self.typed(c)?, self.typed(c)?, self.typed(c)?);
                (Op::Select { condition, if_true, if_false }, self.f.type_of(if_true))
            }
            "fneg" | "freeze" => {
                let value = self.typed(c)?;
                (if opcode == "fneg" { Op::FNeg(value) } else { Op::Freeze(value) }, self.f.type_of(value))
            }
            "extractelement" => {
                let (vector, index) = (self.typed(c)?, self.typed(c)?);
                (Op::ExtractElement { vector, index }, self.f.type_of(vector).scalar())
            }
            "insertelement" => {
                let (vector, element, index) = (self.typed(c)?, self.typed(c)?, self.typed(c)?);
                (Op::InsertElement { vector, element, index }, self.f.type_of(vector))
            }
            "shufflevector" => {
                let (first, second, mask) = (self.typed(c)?, self.typed(c)?, self.typed(c)?);
                (
                    Op::ShuffleVector { first, second, mask },
                    self.f.type_of(mask).with_scalar(self.f.type_of(first).scalar()),
                )
            }
            "extractvalue" => {
                let aggregate = self.typed(c)?;
                let (mut ty, mut indices) = (self.f.type_of(aggregate), SmallVec::new());
                while let Some(pair) = c.eat(Rule::integer) {
                    let index: u32 = number(&pair)?;
                    let unknown = || error(&pair, self.module.no_such_member(ty, &index));
                    ty = self.module.member_type(ty, index.into()).ok_or_else(unknown)?;
                    indices.push(index);
                }
                (Op::ExtractValue { aggregate, indices }, ty)
            }
            "insertvalue" => {
                let (aggregate, element) = (self.typed(c)?, self.typed(c)?);
                let indices =
                    from_fn(|| c.eat(Rule::integer)).map(|index| number(&index)).collect::<Read<_>>()?;
                (Op::InsertValue { aggregate, element, indices }, self.f.type_of(aggregate))
            }
            "fence" => (Op::Fence(atomicity(c).expect("the grammar requires an ordering")), Type::Void),
            "atomicrmw" => {
                let (op, ptr, value) = (keyword(&c.demand(), opcode)?, self.typed(c)?, self.typed(c)?);
                (Op::AtomicRmw { op, ptr, value, access: access(c)? }, self.f.type_of(value))
            }
            "cmpxchg" => {
                let (ptr, expected, new, access) =
                    (self.typed(c)?, self.typed(c)?, self.typed(c)?, access(c)?);
                let (failure, weak) = (keyword(&c.demand(), opcode)?, modifiers.contains(&"weak"));
                let ty = Type::structure(vec![self.f.type_of(expected), Type::I1], false);
                (Op::CmpXchg { ptr, expected, new, access, failure, weak }, ty)
            }
            "va_arg" => (Op::VaArg(self.typed(c)?), read_type(c.demand(), self.short)?),
            "landingpad" => self.landing_pad(c)?,
            "catchpad" => (Op::CatchPad { within: self.token(c)?, args: self.arguments(c)? }, Type::Token),
            "cleanuppad" => {
                (Op::CleanupPad { within: self.token(c)?, args: self.arguments(c)? }, Type::Token)
            }
            _ => {
                if let Ok(op) = opcode.parse() {
                    let (lhs, rhs, ty) = self.two_of_one_type(c)?;
                    (Op::Binary { op, lhs, rhs }, ty)
                } else if let Ok(op) = opcode.parse() {
                    (Op::Cast { op, value: self.typed(c)? }, read_type(c.demand(), self.short)?)
                } else {
                    let op = self.terminator(opcode, c)?;
                    let ty = if opcode == "catchswitch" {
                        Type::Token
                    } else {
                        op.as_call().map_or(Type::Void, |call| call.ty.result)
                    };
                    (op, ty)
                }
            }
        })
    }

    fn terminator(&mut self, opcode: &str, c: &mut Children) -> Read<Op> {
        Ok(match opcode {
            "br" if c.at(Rule::local) => Op::Br(self.block(c.demand())?),
            "br" => Op::CondBr {
                condition: self.typed(c)?,
                if_true: self.block(c.demand())?,
                if_false: self.block(c.demand())?,
            },
            "ret" => Op::Ret(c.at(Rule::ty).then(|| self.typed(c)).transpose()?),
            "switch" => self.switch(c)?,
            "invoke" => Op::Invoke {
                call: self.call(c, None)?,
                normal: self.block(c.demand())?,
                unwind: self.block(c.demand())?,
            },
            "callbr" => Op::CallBr {
                call: self.call(c, None)?,
                fallthrough: self.block(c.demand())?,
                targets: self.blocks(c)?,
            },
            "indirectbr" => Op::IndirectBr { address: self.typed(c)?, targets: self.blocks(c)? },
            "resume" => Op::Resume(self.typed(c)?),
            "catchret" => Op::CatchRet { from: self.token(c)?, target: self.block(c.demand())? },
            "cleanupret" | "catchswitch" => {
                let (token, mut blocks) = (self.token(c)?, self.blocks(c)?);
                let unwind = if c.eat(Rule::to_caller).is_some() { None } else { blocks.pop() };
                match opcode {
                    "cleanupret" => Op::CleanupRet { from: token, unwind },
                    _ => Op::CatchSwitch { within: token, handlers: blocks, unwind },
                }
            }
            _ => Op::Unreachable,
        })
    }

    fn two_of_one_type(&mut self, c: &mut Children) -> Read<(Value, Value, Type)> {
        let ty = read_type(c.demand(), self.short)?;
        Ok((self.value(c.demand(), ty)?, self.value(c.demand(), ty)?, ty))
    }

    fn token(&mut self, c: &mut Children) -> Read<Value> {
        self.value(c.demand(), Type::Token)
    }

    fn blocks(&mut self, c: &mut Children) -> Read<Vec<Block>> {
        from_fn(|| c.eat(Rule::local)).map(|label| self.block(label)).collect()
    }

    fn switch(&mut self, c: &mut Children) -> Read<Op> {
        let (value, default, mut cases) = (self.typed(c)?, self.block(c.demand())?, Vec::new());
        while let Some(ty) = c.eat(Rule::ty) {
            let literal = c.demand();
            let case = self.value(literal.clone(), read_type(ty, self.short)?)?;
            let case = self
                .f
                .as_int(case)
                .cloned()
                .ok_or_else(|| error(&literal, "a case must be an integer constant"))?;
            cases.push(Case { value: case, target: self.block(c.demand())? });
        }
        Ok(Op::Switch { value, default, cases })
    }

    fn landing_pad(&mut self, c: &mut Children) -> Read<(Op, Type)> {
        let (ty, mut cleanup, mut clauses) = (read_type(c.demand(), self.short)?, false, Vec::new());
        while let Some(clause) = c.eat(Rule::clause) {
            match first_word(clause.as_str()) {
                "cleanup" => cleanup = true,
                word => clauses.push(Clause {
                    is_filter: word == "filter",
                    value: self.typed(&mut Children::of(clause))?,
                }),
            }
        }
        Ok((Op::LandingPad { cleanup, clauses }, ty))
    }

    fn call(&mut self, c: &mut Children, tail: Option<&'static str>) -> Read<Box<Call>> {
        let (prefix, stated, callee) =
            (read_attributes(c, self.short)?, read_type(c.demand(), self.short)?, c.demand());
        let args = self.arguments(c)?;
        let forwards_varargs = c.eat(Rule::ellipsis).is_some();
        let attributes = read_attributes(c, self.short)?;
        let mut bundles = Vec::new();
        while let Some(mut bundle) = c.eat(Rule::bundle).map(Children::of) {
            bundles.push(Bundle { tag: bundle.demand().as_str().into(), args: self.arguments(&mut bundle)? });
        }
        // Usually only the result's type is written, and the arguments give the rest.
        let ty = match stated {
            Type::Function(ty) => ty,
            result => Intern::new(FunctionType {
                result,
                params: args.iter().map(|arg| self.f.argument_type(arg)).collect(),
                variadic: false,
            }),
        };
        let space = stated_space(&prefix, self.short).unwrap_or(self.module.data_layout().program_space);
        let callee = self.value(callee, self.f.dialect().pointer_to(Type::Function(ty), space))?;
        Ok(Box::new(Call { tail, prefix, ty, callee, args, forwards_varargs, attributes, bundles }))
    }

    fn arguments(&mut self, c: &mut Children) -> Read<Vec<Argument>> {
        let mut args = Vec::new();
        loop {
            if let Some(ty) = c.eat(Rule::ty) {
                let (ty, attributes) = (read_type(ty, self.short)?, read_attributes(c, self.short)?);
                args.push(Argument { value: self.value(c.demand(), ty)?, attributes, as_metadata: false });
            } else if let Some(argument) = c.eat(Rule::metadata_argument) {
                args.push(self.metadata_argument(Children::of(argument))?);
            } else {
                return Ok(args);
            }
        }
    }

    fn metadata_argument(&mut self, mut c: Children) -> Read<Argument> {
        if c.at(Rule::ty) {
            return Ok(Argument { as_metadata: true, ..self.typed(&mut c)?.into() });
        }
        let node = c.demand();
        if node.as_rule() == Rule::argument_list {
            return Err(error(&node, "`!DIArgList` belongs only in debug information"));
        }
        Ok(self
            .f
            .constant(Constant { ty: Type::Metadata, kind: ConstantKind::Metadata(node.as_str().into()) })
            .into())
    }
}

fn atomicity(c: &mut Children) -> Option<Atomicity> {
    let scope = c.eat(Rule::string).map(|scope| Arc::new(scope.as_str().into()));
    Some(Atomicity { ordering: c.eat(Rule::ordering)?.as_str().parse().ok()?, scope })
}

/// One of the words, such as a predicate, that say what kind of `opcode` this is.
fn keyword<K: FromStr + VariantNames>(pair: &Pair, opcode: &str) -> Read<K> {
    let word = pair.as_str();
    word.parse().map_err(|_| {
        let hint = match K::VARIANTS.iter().filter(|known| known[1..] == *word).collect::<Vec<_>>()[..] {
            [one, other] => format!("; choose `{one}` or `{other}`"),
            _ => format!(
                " (it has {}){}",
                K::VARIANTS.join(", "),
                did_you_mean(word, K::VARIANTS.iter().copied())
            ),
        };
        error(pair, format!("`{opcode}` has no `{word}`{hint}"))
    })
}
