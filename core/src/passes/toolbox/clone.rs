//! Copying blocks, within a function or from another one.

use crate::ir::{
    Attachment, Attachments, Block, Const, Constant, Cursor, DebugRecord, Function, Inst, InstData, Name, Op,
    Value,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Promises that accesses do not overlap. They hold within one run of their scope, so between a
/// block and its copy they would be false.
const SCOPED_KINDS: [&str; 2] = ["alias.scope", "noalias"];
const SCOPE_START: &str = "llvm.experimental.noalias.scope.decl";
/// These refer to the debug information of the function that they stand in.
const LOCAL_KINDS: [&str; 3] = ["dbg", "DIAssignID", "llvm.loop"];

/// What stands for each value and block in a copy. Anything that is not listed stands for itself.
#[derive(Clone, Default)]
pub struct Mapping {
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    pub fn value(&self, value: impl Into<Value>) -> Value {
        let value = value.into();
        *self.values.get(&value).unwrap_or(&value)
    }

    pub fn block(&self, block: Block) -> Block {
        *self.blocks.get(&block).unwrap_or(&block)
    }
}

/// Some blocks as they once were, ready to be pasted any number of times.
pub struct Template {
    blocks: Vec<(Block, Name, Vec<Line>)>,
    /// The pool of the function that they come from, if that is another one.
    constants: Vec<(Const, Constant)>,
}

struct Line {
    inst: Inst,
    name: Name,
    data: InstData,
    origins: Arc<[Inst]>,
    records: Vec<DebugRecord>,
}

impl Template {
    /// For copies within `f`. The originals lose their scoped `noalias` promises too.
    pub fn of(f: &mut Function, blocks: &[Block]) -> Template {
        let is_scoped = |&inst: &Inst| SCOPED_KINDS.iter().any(|kind| f[inst].metadata.get(kind).is_some());
        for inst in blocks.iter().flat_map(|&block| f.insts(block)).filter(is_scoped).collect_vec() {
            f.edit(inst, |data| remove_kinds(&mut data.metadata, &SCOPED_KINDS));
        }
        Template::capture(f, blocks, |line| {
            line.origins = f.input_behind(&[line.inst]);
            line.records = f.debug_records(line.inst).to_vec();
            for record in &mut line.records {
                record.map_values(|value| f.surviving(value).unwrap_or(value));
            }
        })
    }

    /// For inlining the whole of `callee` at `call` in `f`. Each copy stands for the call and has
    /// its source location. Paste it with a mapping that gives each parameter its argument.
    pub fn of_callee(callee: &Function, f: &Function, call: Inst) -> Template {
        let (origins, location) = (f.input_behind(&[call]), location_of_copies(f, call));
        let template = Template::capture(callee, &callee.blocks().collect_vec(), |line| {
            line.origins = origins.clone();
            remove_kinds(&mut line.data.metadata, &SCOPED_KINDS);
            remove_kinds(&mut line.data.metadata, &LOCAL_KINDS);
            line.data.metadata.0.insert_many(0, location.clone());
        });
        Template {
            constants: callee.constants().map(|(id, constant)| (id, constant.clone())).collect(),
            ..template
        }
    }

    fn capture(f: &Function, blocks: &[Block], complete: impl Fn(&mut Line)) -> Template {
        let starts_scope = |inst: Inst| {
            matches!(f[inst].op, Op::Call(_))
                && f.direct_call(inst).is_some_and(|(name, _)| name == SCOPE_START)
        };
        let line = |inst| {
            let (name, data) = (f.name_of(inst).clone(), f[inst].clone());
            let mut line = Line { inst, name, data, origins: Arc::default(), records: Vec::new() };
            complete(&mut line);
            line
        };
        let lines = |block| f.insts(block).filter(|&inst| !starts_scope(inst)).map(line).collect();
        let blocks = blocks.iter().map(|&block| (block, f.block_name(block).clone(), lines(block))).collect();
        Template { blocks, constants: Vec::new() }
    }

    /// Puts a copy before `next` or else last, with `suffix` on its names, and returns `mapping` with
    /// every block and instruction added. An instruction that it maps already is not copied.
    ///
    /// Edges into and out of the copy are the caller's job: phis keep their inputs from outside, and
    /// the blocks that it branches out to get none.
    pub fn paste(
        &self,
        f: &mut Function,
        mut mapping: Mapping,
        suffix: &str,
        next: Option<Block>,
    ) -> Mapping {
        for (id, constant) in &self.constants {
            mapping.values.insert(Value::Const(*id), f.constant(constant.clone()));
        }
        // Operands may point forwards, so every instruction gets its id before any gets its operation.
        let mut copies = Vec::new();
        for (block, name, lines) in &self.blocks {
            let copy = f.add_block(name.with_suffix(suffix), next);
            mapping.blocks.insert(*block, copy);
            let mut cursor = Cursor::at_end(f, copy);
            for line in lines {
                mapping.values.entry(line.inst.into()).or_insert_with(|| {
                    let copy = cursor.insert(Op::Unreachable, line.data.ty);
                    copies.push((copy, line));
                    copy.into()
                });
            }
        }
        for (copy, line) in copies {
            let (mut data, mut records) = (line.data.clone(), line.records.clone());
            data.op.map_operands(|value| mapping.value(value));
            data.op.map_blocks(|block| mapping.block(block));
            records.iter_mut().for_each(|record| record.map_values(|value| mapping.value(value)));
            f.edit(copy, |placeholder| *placeholder = data);
            f.set_debug_records(copy, records);
            f.set_origins(copy, line.origins.clone());
            if !line.name.is_empty() {
                f.set_name(copy, line.name.with_suffix(suffix));
            }
        }
        mapping
    }
}

/// In a function with debug information, LLVM requires a location on a call of another such function.
fn location_of_copies(f: &Function, call: Inst) -> Option<Attachment> {
    f[call].metadata.get("dbg").cloned().or_else(|| {
        let scope = f.signature().metadata.get("dbg")?.node()?;
        Some(Attachment::new("dbg", &format!("!DILocation(line: 0, scope: !{scope})")))
    })
}

fn remove_kinds(metadata: &mut Attachments, kinds: &[&str]) {
    kinds.iter().for_each(|kind| metadata.remove(kind));
}
