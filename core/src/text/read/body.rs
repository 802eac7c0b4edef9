//! Reads the body of a function: its blocks, and the order of what is in them.

use super::constant::read_constant;
use super::scope::Scope;
use super::types::read_type;
use super::{Read, Shorthands};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Block, DebugPart, DebugRecord, Function, Module, Name, Position, Signature, Span, Type, Value,
};
use crate::sort::sorted_by;
use crate::text::grammar::{Children, Pair, Rule, error, first_word, name, parse, span};
use crate::text::scan::leading_name;
use itertools::Itertools;
use memchr::memchr_iter;
use std::sync::Arc;

pub(super) struct BodyReader<'m> {
    pub module: &'m Module,
    pub short: &'m Shorthands,
    pub f: Function,
    scope: Scope,
    /// The block that still lacks its terminator.
    open_block: Option<Block>,
    /// Waiting for the instruction that they precede.
    debug_records: Vec<DebugRecord>,
}

/// `text` runs from `{` to `}`. `address_taken` lists the blocks that a `blockaddress` names.
pub fn read_body(
    text: &Arc<str>,
    signature: Arc<Signature>,
    module: &Module,
    short: &Shorthands,
    address_taken: &[Name],
) -> Read<Function> {
    let statements = parse(Rule::body, text)?;
    let f = Function::new(signature, module.declarations().dialect, text.clone(), statements.len());
    let mut reader = BodyReader {
        module,
        short,
        scope: Scope::new(&f, statements.len())?,
        f,
        open_block: None,
        debug_records: Vec::new(),
    };
    for statement in statements {
        match statement.as_rule() {
            Rule::instruction => reader.statement(statement)?,
            Rule::debug_record => reader.debug_record(statement)?,
            Rule::label => {
                reader.end_block()?;
                let spelling = statement.as_str();
                let label = Some(name(&spelling[..spelling.len() - 1])).filter(|name| !name.is_empty());
                reader.start_block(label, span(&statement))?;
            }
            _ => {} // The order of uses means nothing to a program.
        }
    }
    reader.end_block()?;
    reader.scope.close()?;
    if reader.f.blocks().next().is_none() {
        return Err(Diagnostic::error(
            Span::new(0, 1),
            "a function needs at least one instruction, such as `ret void`",
        ));
    }
    for name in address_taken {
        let missing = || {
            Diagnostic::error(
                Span::new(0, 1),
                format!("a `blockaddress` names `{name}`, but this function has no such block"),
            )
        };
        reader.f.mark_address_taken(reader.scope.defined_block(name).ok_or_else(missing)?);
    }
    Ok(reader.f)
}

impl BodyReader<'_> {
    fn start_block(&mut self, label: Option<Name>, span: Span) -> Read<Block> {
        let typed_at = label.is_some().then_some(span);
        let (block, name) = self.scope.define_block(&mut self.f, label, span)?;
        self.f.set_block_label(block, name, typed_at);
        self.f.move_block(block, None);
        Ok(*self.open_block.insert(block))
    }

    fn end_block(&self) -> Read<()> {
        let Some(block) = self.open_block else { return Ok(()) };
        let (name, label) = (self.f.block_name(block), self.f.block_span(block));
        Err(match self.f.last_inst(block).and_then(|last| self.f.span(last)) {
            Some(last) => {
                let message = "a block must end in a terminator such as `br` or `ret`; it never falls through to the next";
                Diagnostic::error(last, message).with(label, format!("`{name}` starts here"))
            }
            None => Diagnostic::error(
                label.unwrap_or_default(),
                format!("the block `{name}` is empty; it needs at least a `br` or a `ret`"),
            ),
        })
    }

    fn statement(&mut self, pair: Pair) -> Read<()> {
        let (whole, mut text) = (span(&pair), pair.as_str());
        let block = self.open_block.map_or_else(|| self.start_block(None, whole), Ok)?;
        let mut children = Children::of(pair.clone());
        let result = children.eat(Rule::result).map(|result| {
            text = &text[result.as_str().len()..];
            leading_name(&result.as_str()[1..])
        });
        if result.is_none() && is_debug_call(&pair) {
            return self.debug_record(pair);
        }
        let data = self.instruction(&pair, text, children)?;
        if data.op.is_terminator() {
            self.open_block = None;
        }
        let at_name =
            result.map_or(whole, |result| Span { end: whole.start + 1 + result.len() as u32, ..whole });
        let (inst, name) = match (data.ty, result) {
            (Type::Void, None) => (self.f.create(data), Name::default()),
            (Type::Void, Some(_)) => {
                return Err(Diagnostic::error(
                    at_name,
                    format!("this `{}` gives no result, so there is nothing to name", data.op.opcode()),
                ));
            }
            _ => self.scope.define_value(
                &mut self.f,
                result.map(name).filter(|name| !name.is_empty()),
                data,
                at_name,
            )?,
        };
        self.f.set_label(inst, name, whole);
        self.f.move_to(inst, Position::End(block));
        if !self.debug_records.is_empty() {
            self.f.set_debug_records(inst, std::mem::take(&mut self.debug_records));
        }
        Ok(())
    }

    /// Keeps the text, and reads only the local values in it.
    fn debug_record(&mut self, pair: Pair) -> Read<()> {
        let (text, mut at) = (pair.get_input(), pair.as_span().start());
        let (end, mut parts) = (pair.as_span().end(), vec![DebugPart::Text("  ".into())]);
        let mut pending = vec![pair];
        let mut locals = Vec::new();
        while let Some(parent) = pending.pop() {
            let children = parent.into_inner().collect_vec();
            let is_local =
                |(ty, value): &(&Pair, &Pair)| ty.as_rule() == Rule::ty && value.as_rule() == Rule::local;
            locals.extend(
                children
                    .iter()
                    .tuple_windows()
                    .filter(is_local)
                    .map(|(ty, value)| (ty.clone(), value.clone())),
            );
            pending.extend(
                children
                    .into_iter()
                    .filter(|child| matches!(child.as_rule(), Rule::metadata_argument | Rule::argument_list)),
            );
        }
        for (ty, local) in sorted_by(locals, |(ty, _)| [span(ty).start.into()]) {
            parts.push(DebugPart::Text(text[at..ty.as_span().start()].into()));
            at = local.as_span().end();
            parts.push(DebugPart::Value(self.value(local, read_type(ty, self.short)?)?));
        }
        parts.push(DebugPart::Text(text[at..end].into()));
        self.debug_records.push(DebugRecord(parts));
        Ok(())
    }

    pub(super) fn value(&mut self, pair: Pair, ty: Type) -> Read<Value> {
        match pair.as_rule() {
            Rule::local if ty == Type::Label => {
                Err(error(&pair, "oword reads a block only as the target of a branch"))
            }
            Rule::local => self.scope.value(&mut self.f, name(&pair.as_str()[1..]), ty, span(&pair)),
            _ => Ok(self.f.constant(read_constant(pair, ty, self.short)?)),
        }
    }

    /// A type and the value after it.
    pub(super) fn typed(&mut self, children: &mut Children) -> Read<Value> {
        let ty = read_type(children.demand(), self.short)?;
        self.value(children.demand(), ty)
    }

    pub(super) fn block(&mut self, pair: Pair) -> Read<Block> {
        self.scope.block(&mut self.f, name(&pair.as_str()[1..]), span(&pair))
    }
}

fn is_debug_call(pair: &Pair) -> bool {
    let text = pair.as_str();
    let is_debug = |name: &str| name.starts_with("@llvm.dbg.");
    let callee = || pair.clone().into_inner().find(|child| child.as_rule() == Rule::global);
    memchr_iter(b'@', text.as_bytes()).any(|at| is_debug(&text[at..]))
        && matches!(first_word(text), "call" | "tail" | "notail")
        && callee().is_some_and(|callee| is_debug(callee.as_str()))
}
