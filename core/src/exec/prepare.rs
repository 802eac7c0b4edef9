//! Turns a function into [`Code`]. What cannot be run becomes a step that fails if it is reached.

use super::addresses::usual_align;
use super::builtins;
use super::code::{Action, CallStep, Callee, Code, Edge, Moves, Operand, Step, Transfer};
use super::gep::Gep;
use super::shape::unsized_type;
use super::{Fault, Program, Promises, Result, Shape, Val};
use crate::analysis::effects::Effects;
use crate::analysis::masked::MaskedAccess;
use crate::ir::{
    Access, Attribute, Attributes, BinOp, Block, Call, CastOp, Const, ConstantKind, FloatKind, Function,
    GlobalKind,
};
use crate::ir::{Inst, InstData, Module, Op, Symbol, Type, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// The cost of `frem` beyond `double`, which may go through thousands of exponents one by one.
const WIDE_REMAINDER: u64 = 40_000;

struct Preparation<'a> {
    program: &'a Program,
    f: &'a Function,
    slot_of: SecondaryMap<Inst, Operand>,
    slots: Operand,
    constants: Vec<Val>,
    constant_operands: FxHashMap<Const, Operand>,
    moves: FxHashMap<(Block, Block), Moves>,
    steps: Vec<Step>,
}

pub(super) fn prepare(program: &Program, function: Arc<Function>) -> Code {
    let (f, module, signature) = (&*function, program.module(), function.signature());
    let unused = f.params().len() as Operand;
    let (mut slot_of, mut slots) = (SecondaryMap::with_default(unused), unused + 1);
    for inst in f.all_insts().filter(|&inst| f[inst].ty != Type::Void) {
        (slot_of[inst], slots) = (slots, slots + 1);
    }
    let (constants, constant_operands, moves, steps) = Default::default();
    let mut preparation =
        Preparation { program, f, slot_of, slots, constants, constant_operands, moves, steps };

    let phi_faults: Vec<_> = f.blocks().map(|block| preparation.add_moves(block).err()).collect();
    let mut starts = vec![0; f.block_bound()];
    for (block, fault) in f.blocks().zip(phi_faults) {
        starts[block.index()] = preparation.steps.len();
        if let Some((phi, fault)) = f.phis(block).next().zip(fault) {
            preparation.push(phi, 1, Action::Fail(fault));
        }
        f.insts(block).for_each(|inst| preparation.add(inst));
    }

    let Preparation { steps, constants, .. } = preparation;
    let promises = |ty, attributes: &Attributes| Promises::of(module, ty, attributes.iter(), None);
    let types = signature.params.iter().map(|param| param.ty).chain(f.all_insts().map(|inst| f[inst].ty));
    let room = |shape: &Shape| shape.lanes + shape.size as usize / 16;
    Code {
        lanes: types
            .filter_map(|ty| program.shape(ty).ok())
            .map(|shape| room(&shape))
            .fold(1, usize::saturating_add),
        steps,
        starts,
        slots: slots as usize,
        constants,
        params: signature.params.iter().map(|param| promises(param.ty, &param.attributes)).collect(),
        result: promises(signature.result, &signature.prefix),
        effects: Effects::of_function(module, signature),
        never_returns: module.expand(&signature.attributes).any(|attribute| attribute.name() == "noreturn"),
        convention: convention(&signature.prefix),
        function: function.clone(),
    }
}

impl Preparation<'_> {
    fn push(&mut self, inst: Inst, cost: u32, action: Action) {
        self.steps.push(Step { inst, result: self.slot_of[inst], flags: self.f[inst].flags, cost, action });
    }

    fn operand(&mut self, value: Value) -> Result<Operand> {
        Ok(match value {
            Value::Inst(inst) => self.slot_of[inst],
            Value::Param(param) => param.index() as Operand,
            Value::Const(id) => match self.constant_operands.get(&id) {
                Some(&known) => known,
                None => {
                    let operand = self.slots + self.constants.len() as Operand;
                    self.constants.push(self.program.constant(&self.f[id])?);
                    *self.constant_operands.entry(id).or_insert(operand)
                }
            },
        })
    }

    /// Works out what each edge into `block` puts into its phis.
    fn add_moves(&mut self, block: Block) -> Result<()> {
        let mut by_source: FxHashMap<Block, Vec<(Operand, Operand)>> = FxHashMap::default();
        for phi in self.f.phis(block) {
            for input in self.f.incoming(phi) {
                let (moves, step) = (
                    by_source.entry(input.block).or_default(),
                    (self.slot_of[phi], self.operand(input.value)?),
                );
                if moves.last() != Some(&step) {
                    moves.push(step);
                }
            }
        }
        self.moves.extend(by_source.into_iter().map(|(source, moves)| ((source, block), moves.into())));
        Ok(())
    }

    fn edge(&self, from: Inst, to: Block) -> Edge {
        Edge {
            block: to.as_u32(),
            moves: self.moves.get(&(self.f.block_of(from), to)).cloned().unwrap_or_default(),
        }
    }

    fn add(&mut self, inst: Inst) {
        let f = self.f;
        if let Some(values) = self.program.probes(f.name()).and_then(|probes| probes.get(&inst)) {
            let operands = values.iter().map(|&value| self.operand(value)).collect::<Result<_>>();
            self.push(inst, 0, operands.map_or_else(Action::Fail, Action::Probe));
        }
        if let (Op::Phi(_), Type::Float(kind)) = (&f[inst].op, f[inst].ty.scalar())
            && !f[inst].flags.is_empty()
        {
            self.push(inst, 0, Action::FastMath(kind));
        }
        if f[inst].op.is_phi() || f.direct_call(inst).is_some_and(|(name, _)| name.starts_with("llvm.dbg.")) {
            return;
        }
        match self.cost(inst).and_then(|cost| Ok((cost, self.action(inst)?))) {
            Ok((cost, action)) => self.push(inst, cost, action),
            Err(fault) => self.push(inst, 1, Action::Fail(fault)),
        }
        if let Op::Invoke { normal, .. } = f[inst].op {
            self.push(inst, 0, Action::Jump(self.edge(inst, normal)));
        }
    }

    /// Long vectors and wide integers take longer. This also makes sure that each value has a shape.
    fn cost(&self, inst: Inst) -> Result<u32> {
        let types = self.f[inst].op.operands().into_iter().map(|operand| self.f.type_of(operand));
        let is_remainder = matches!(self.f[inst].op, Op::Binary { op: BinOp::FRem, .. });
        types.chain([self.f[inst].ty]).try_fold(1, |cost: u32, ty| {
            let shape = self.program.shape(ty)?;
            let words = u64::from(shape.parts.iter().map(|part| part.width / 65).max().unwrap_or(0));
            let each = if is_remainder && words > 0 { WIDE_REMAINDER } else { 1 + words * (8 + words) };
            Ok(cost.max((shape.lanes as u64 * each).div_ceil(2).try_into().unwrap_or(u32::MAX)))
        })
    }

    fn action(&mut self, inst: Inst) -> Result<Action> {
        let (f, program, module) = (self.f, self.program, self.program.module());
        let InstData { ref op, ty, flags, ref metadata } = f[inst];
        Ok(match *op {
            Op::Binary { op, lhs, rhs } => {
                Action::Binary { op, lane: ty.scalar(), a: self.operand(lhs)?, b: self.operand(rhs)? }
            }
            Op::FNeg(value) => Action::FNeg(float_kind(ty), self.operand(value)?),
            Op::Freeze(value) => Action::Freeze(self.operand(value)?),
            Op::Cast { op: CastOp::Bitcast, value } if ty.lanes() == f.type_of(value).lanes() => {
                Action::Copy(self.operand(value)?)
            }
            Op::Cast { op: CastOp::Bitcast, value } => Action::Bitcast(ty, self.operand(value)?),
            Op::Cast { op, value } => {
                let (from, to) = (program.number_type(f.type_of(value))?, program.number_type(ty)?);
                Action::Cast { op, from, to, value: self.operand(value)? }
            }
            Op::ICmp { predicate, lhs, rhs } => {
                Action::ICmp { predicate, a: self.operand(lhs)?, b: self.operand(rhs)? }
            }
            Op::FCmp { predicate, lhs, rhs } => Action::FCmp {
                predicate,
                kind: float_kind(f.type_of(lhs)),
                a: self.operand(lhs)?,
                b: self.operand(rhs)?,
            },
            Op::Select { condition, if_true, if_false } => Action::Select {
                lane: ty.scalar(),
                condition: self.operand(condition)?,
                if_true: self.operand(if_true)?,
                if_false: self.operand(if_false)?,
            },
            Op::ExtractElement { vector, index } => {
                Action::ExtractElement { vector: self.operand(vector)?, index: self.operand(index)? }
            }
            Op::InsertElement { vector, element, index } => Action::InsertElement {
                vector: self.operand(vector)?,
                element: self.operand(element)?,
                index: self.operand(index)?,
            },
            Op::ShuffleVector { first, second, mask } => Action::Shuffle {
                first: self.operand(first)?,
                second: self.operand(second)?,
                mask: self.operand(mask)?,
            },
            Op::ExtractValue { aggregate, ref indices } => {
                let lanes = self.member_lanes(f.type_of(aggregate), indices)?;
                Action::ExtractValue { aggregate: self.operand(aggregate)?, lanes, shape: program.shape(ty)? }
            }
            Op::InsertValue { aggregate, element, ref indices } => {
                let first_lane = self.member_lanes(ty, indices)?.start;
                Action::InsertValue {
                    aggregate: self.operand(aggregate)?,
                    element: self.operand(element)?,
                    first_lane,
                }
            }
            Op::Alloca { ty: element, count, align, .. } => Action::Alloca {
                size: module.alloc_size(element).ok_or_else(|| unsized_type(element))?,
                count: count.map(|count| self.operand(count)).transpose()?,
                align: align.unwrap_or_else(|| usual_align(module, element)),
                width: program.shape(ty)?.width(),
            },
            Op::Gep { source, base, ref indices } => {
                let form =
                    indices.iter().copied().find(|&index| f.type_of(index).is_vector()).unwrap_or(base);
                let indices = indices.iter().map(|&index| Ok((self.operand(index)?, f.as_constant(index))));
                let gep = Gep::new(module, flags, source, ty, indices.collect::<Result<Vec<_>>>()?)?;
                Action::Gep { gep: gep.into(), base: self.operand(base)?, form: self.operand(form)? }
            }
            Op::Load { ptr, ref access } => Action::Load(
                self.transfer(ptr, ty, access)?,
                Promises::of(module, ty, [], Some(metadata)).into(),
            ),
            Op::Store { value, ptr, ref access } => {
                Action::Store(self.transfer(ptr, f.type_of(value), access)?, self.operand(value)?)
            }
            Op::AtomicRmw { op, ptr, value, ref access } => {
                Action::AtomicRmw(self.transfer(ptr, ty, access)?, op, self.operand(value)?)
            }
            Op::CmpXchg { ptr, expected, new, ref access, .. } => Action::CmpXchg {
                transfer: self.transfer(ptr, f.type_of(new), access)?,
                expected: self.operand(expected)?,
                new: self.operand(new)?,
            },
            Op::Fence(ref atomicity) => Action::Fence(atomicity.ordering),
            Op::Call(ref call) | Op::Invoke { ref call, .. } => Action::Call(self.call(inst, call)?.into()),
            Op::Br(target) => Action::Jump(self.edge(inst, target)),
            Op::CondBr { condition, if_true, if_false } => Action::Branch {
                condition: self.operand(condition)?,
                if_true: self.edge(inst, if_true),
                if_false: self.edge(inst, if_false),
            },
            Op::Switch { value, default, ref cases } => Action::Switch {
                value: self.operand(value)?,
                cases: Box::new(
                    cases.iter().map(|case| (case.value.clone(), self.edge(inst, case.target))).collect(),
                ),
                default: Some(self.edge(inst, default)),
            },
            Op::IndirectBr { address, ref targets } => {
                let width = program.shape(f.type_of(address))?.width();
                let case = |&target| {
                    Ok((
                        program.label_address(f.name(), f.block_name(target), width)?.bits,
                        self.edge(inst, target),
                    ))
                };
                let cases = Box::new(targets.iter().map(case).collect::<Result<_>>()?);
                Action::Switch { value: self.operand(address)?, cases, default: None }
            }
            Op::Ret(value) => Action::Return(value.map(|value| self.operand(value)).transpose()?),
            Op::Unreachable => return Err(Fault::undefined("reaches `unreachable`")),
            _ => return Err(Fault::unsupported(format!("`{}`", op.opcode()))),
        })
    }

    fn transfer(&mut self, pointer: Value, ty: Type, access: &Access) -> Result<Box<Transfer>> {
        Ok(Box::new(Transfer {
            pointer: self.operand(pointer)?,
            shape: self.program.shape(ty)?,
            align: access.align.or_else(|| self.program.module().abi_align(ty)).unwrap_or(1).max(1),
            manner: (!access.is_simple()).then(|| access.clone()),
        }))
    }

    /// Where the member that `indices` lead to lies among the lanes of an aggregate.
    fn member_lanes(&self, mut ty: Type, indices: &[u32]) -> Result<Range<usize>> {
        let module = self.program.module();
        let lanes = |ty| self.program.shape(ty).map(|shape| shape.lanes);
        let mut start = 0;
        for &index in indices {
            let member = module.member_type(ty, index.into()).ok_or_else(|| unsized_type(ty))?;
            start += match module.struct_body(ty) {
                Some(body) => {
                    body.fields[..index as usize].iter().map(|&field| lanes(field)).sum::<Result<usize>>()?
                }
                None => index as usize * lanes(member)?,
            };
            ty = member;
        }
        Ok(start..start + lanes(ty)?)
    }

    fn call(&mut self, inst: Inst, call: &Call) -> Result<CallStep> {
        let (f, program, module) = (self.f, self.program, self.program.module());
        let is_alias = |name: &Symbol| {
            module.global(name.as_str()).is_some_and(|global| matches!(global.kind, GlobalKind::Alias { .. }))
        };
        let is_assembly = f
            .as_constant(call.callee)
            .is_some_and(|callee| matches!(callee.kind, ConstantKind::InlineAsm(_)));
        let callee = match f.callee(call).filter(|name| !is_alias(name)) {
            Some(name) if program.has_body(name) => Callee::Defined(program.addresses().global(name)?.0),
            Some(name) => builtins::find(program, f, inst, name.as_str())
                .map_or_else(|| Callee::Outside(Some(name.clone())), Callee::Builtin),
            None if is_assembly => Callee::Outside(None),
            None => Callee::Indirect(self.operand(call.callee)?),
        };
        // A function with a body enforces its own attributes.
        let declaration = module.callee_signature(f, call).filter(|_| !matches!(callee, Callee::Defined(_)));
        let mut args = Vec::with_capacity(call.args.len());
        for (index, arg) in call.args.iter().enumerate() {
            let declared = declaration
                .and_then(|callee| callee.params.get(index))
                .into_iter()
                .flat_map(|param| param.attributes.iter());
            let (ty, align) = (f.type_of(arg.value), old_style_align(module, f, inst, index));
            args.push((
                self.operand(arg.value)?,
                ty,
                Promises::of(module, ty, arg.attributes.iter().chain(declared).chain(&align), None),
            ));
        }
        let attributes =
            call.prefix.iter().chain(declaration.into_iter().flat_map(|callee| callee.prefix.iter()));
        let promises = Promises::of(module, f[inst].ty, attributes, Some(&f[inst].metadata));
        Ok(CallStep {
            callee,
            args,
            result: program.shape(f[inst].ty)?,
            promises,
            convention: convention(&call.prefix),
        })
    }
}

/// Old memory intrinsics take an alignment as an argument. This is the attribute that it has become.
fn old_style_align(module: &Module, f: &Function, inst: Inst, index: usize) -> Option<Attribute> {
    let (name, call) = f.direct_call(inst)?;
    let align = match MaskedAccess::of(module, f, inst) {
        Some(access) => (call.args[index].value == access.address).then_some(access.align)?,
        None if name.starts_with("llvm.mem") && call.args.len() == 5 => {
            f.as_int(call.args[3].value)?.to_u64()?
        }
        None => return None,
    };
    Some(Attribute::new(&format!("align {align}")))
}

fn float_kind(ty: Type) -> FloatKind {
    let Type::Float(kind) = ty.scalar() else { unreachable!("the verifier wants a float here") };
    kind
}

/// The calling convention among the words before a result type, unless it is the default one.
fn convention(prefix: &Attributes) -> Option<String> {
    let starts = ["spir_", "ptx_", "amdgpu_", "cc"];
    let is_convention =
        |name: &str| name.ends_with("cc") || starts.iter().any(|start| name.starts_with(start));
    prefix
        .iter()
        .find(|word| word.name() != "ccc" && is_convention(word.name()))
        .map(|word| word.as_str().replace(' ', ""))
}
