//! Choosing the form of one access: the first that applies, from the best to the plainest.

use super::address::{Split, lane_bits, shift, split, uncast};
use super::counter::{Counter, has_room, has_two_uses, stepped};
use super::refusal::Refusal;
use super::{Flow, Form, REGISTER_BITS, defects};
use crate::analysis::loops::Loop;
use crate::analysis::masked::{MaskedAccess, Transfer};
use crate::ir::{CastOp, Constant, ConstantKind, Function, Inst, Int, Op, Type, Value};
use crate::passes::{Context, Defect};
use itertools::chain;
use std::cell::LazyCell;

/// An immediate has a sign and seven bits, and counts words.
pub const MAX_IMMEDIATE: i64 = 508;

pub struct Plan {
    pub access: MaskedAccess,
    pub addressing: Addressing,
    /// The bits of a lane in memory. Narrow data travels in wider lanes.
    pub memory_bits: u32,
    /// The `sext` or `zext` that a narrow gather does on the way.
    pub absorbed: Option<(CastOp, Inst)>,
    pub is_predicated: bool,
    /// The value for switched-off lanes, unless the 0 that MVE gives will do.
    pub passthru: Option<Value>,
    pub refused: Vec<(Form, Refusal)>,
}

#[derive(Clone, Copy)]
pub enum Addressing {
    /// `counter` comes to hold addresses, and each access adds `immediate` to them.
    WriteBack {
        base: Value,
        counter: Counter,
        shift: u32,
        immediate: i64,
    },
    Immediate {
        base: Value,
        offsets: Value,
        shift: u32,
        immediate: i64,
    },
    Offset {
        base: Value,
        offsets: Value,
        shift: u32,
    },
    /// The offset form, with whole addresses as offsets from `null`, and why nothing nearer would do.
    NullBase(Refusal),
    VectorBase,
}

/// Why an access stays as it is.
pub enum Stays {
    Shape,
    Alignment { needed: u64 },
    NoForm(Vec<(Form, Refusal)>),
}

pub fn plan(f: &Function, cx: &Context, flow: &Flow, access: MaskedAccess) -> Result<Plan, Stays> {
    let memory_bits = match (access.lanes, access.ty.scalar().primitive_bits()) {
        (4 | 8 | 16, Some(bits @ (8 | 16 | 32))) if bits as u32 <= lane_bits(access.lanes) => bits as u32,
        _ => return Err(Stays::Shape),
    };
    let needed = (memory_bits / 8).into();
    if access.align < needed {
        return Err(Stays::Alignment { needed });
    }

    let planner = Planner { f, cx, flow, access, memory_bits };
    let split = LazyCell::new(|| split(f, cx, &access));
    let mut refused = Vec::new();
    for form in [Form::WriteBack, Form::Immediate, Form::Offset, Form::VectorBase] {
        let addressing = match form {
            Form::WriteBack => planner.loop_around().and_then(|around| planner.write_back(around, (*split)?)),
            Form::Immediate => planner.loop_around().and_then(|_| planner.immediate((*split)?)),
            Form::Offset => planner.carried_in_lanes().and_then(|()| planner.offset(*split)),
            Form::VectorBase => planner.four_words().map(|()| Addressing::VectorBase),
        };
        match addressing {
            Ok(addressing) => return Ok(planner.finish(addressing, refused)),
            Err(refusal) => refused.push((form, refusal)),
        }
    }
    Err(Stays::NoForm(refused))
}

struct Planner<'a> {
    f: &'a Function,
    cx: &'a Context<'a>,
    flow: &'a Flow,
    access: MaskedAccess,
    memory_bits: u32,
}

impl Planner<'_> {
    fn four_words(&self) -> Result<(), Refusal> {
        if self.memory_bits == 32 { Ok(()) } else { Err(Refusal::NotFourWords(self.access.ty)) }
    }

    fn loop_around(&self) -> Result<Loop, Refusal> {
        self.four_words()?;
        self.flow.loops.innermost(self.f.block_of(self.access.inst)).ok_or(Refusal::NoLoop)
    }

    fn is_narrow(&self) -> bool {
        self.memory_bits < lane_bits(self.access.lanes)
    }

    fn carried_in_lanes(&self) -> Result<(), Refusal> {
        let ty = self.access.ty;
        if self.is_narrow() && ty.scalar().is_float() { Err(Refusal::NarrowFloats(ty)) } else { Ok(()) }
    }

    fn avoids(&self, defect: &Defect) -> bool {
        self.cx.avoids(defect, self.access.inst)
    }

    fn write_back(&self, around: Loop, split: Split) -> Result<Addressing, Refusal> {
        let (f, Split { base, offsets, .. }) = (self.f, split);
        let shift = self.shift_in_loop(split)?;
        let counter = self.flow.counter(f, around, offsets).ok_or(Refusal::NoCounter(offsets))?;
        f.only_user(split.gep).ok_or(Refusal::Shared(split.gep))?;
        if !has_two_uses(f, counter.phi) {
            return Err(Refusal::Shared(counter.phi));
        }
        let step = stepped(self.cx.module, f, counter.next.value).filter(|(from, _)| *from == offsets);
        let (increment, (_, step)) =
            counter.next.value.as_inst().zip(step).ok_or(Refusal::NoStep(offsets))?;
        if !self.cx.is_on("write-back") {
            return Err(Refusal::SwitchedOff);
        }
        let immediate = self.encodable(step, shift)?;

        if self.flow.is_computed_in(f, around, base) && self.avoids(&defects::WRITEBACK_VARYING_BASE) {
            return Err(Refusal::BaseVaries(base));
        }
        let runs_every_round =
            self.flow.dominators.dominates(f.block_of(self.access.inst), counter.next.block);
        if !runs_every_round && self.avoids(&defects::WRITEBACK_CONDITIONAL) {
            return Err(Refusal::Conditional);
        }
        if !has_room(f, counter.start.block, &[counter.start.value, base]) {
            return Err(Refusal::NoRoom);
        }
        let casts = uncast(f, self.access.address).filter_map(Value::as_inst);
        let shared = chain!([increment], split.extension, casts).find(|&inst| f.only_user(inst).is_none());
        let defect = if self.precedes_uses_of(increment) {
            defects::WRITEBACK_LIVE_INDEX
        } else {
            defects::WRITEBACK_EARLY_READER
        };
        match shared {
            Some(inst) if self.avoids(&defect) => Err(Refusal::Shared(inst)),
            _ => Ok(Addressing::WriteBack { base, counter, shift, immediate }),
        }
    }

    /// Whether a result of the access could stand in for `value` everywhere.
    fn precedes_uses_of(&self, value: Inst) -> bool {
        let f = self.f;
        let precedes = |inst| self.flow.dominators.is_defined_before(f, self.access.inst.into(), inst);
        f.users(value).all(|user| match &f[user].op {
            Op::Phi(inputs) => {
                inputs.iter().all(|input| input.value != value.into() || precedes(f.terminator(input.block)))
            }
            _ => precedes(user),
        })
    }

    fn immediate(&self, split: Split) -> Result<Addressing, Refusal> {
        let shift = self.shift_in_loop(split)?;
        let (offsets, step) =
            stepped(self.cx.module, self.f, split.offsets).ok_or(Refusal::NoConstantPart(split.offsets))?;
        Ok(Addressing::Immediate {
            base: split.base,
            offsets,
            shift,
            immediate: self.encodable(step, shift)?,
        })
    }

    /// The loop forms compute whole addresses in the offsets' own register.
    fn shift_in_loop(&self, split: Split) -> Result<u32, Refusal> {
        let (module, layout) = (self.cx.module, self.cx.module.data_layout());
        let space = self.f.type_of(split.base).address_space().unwrap_or(0);
        let pointer_bits = if layout.is_known { layout.pointer_bits(space) } else { 32 };
        let shift = shift(
            self.cx,
            self.access.inst,
            split.element,
            module.size_in_bits(split.element),
            pointer_bits,
        )?;
        let is_words = self.f.type_of(split.offsets).scalar() == Type::I32;
        if is_words { Ok(shift) } else { Err(Refusal::OffsetsNotWords(split.offsets)) }
    }

    fn encodable(&self, step: i64, shift: u32) -> Result<i64, Refusal> {
        let bytes = step << shift;
        let fits = match bytes.saturating_abs() {
            0..=MAX_IMMEDIATE => bytes % 4 == 0,
            512 => !self.avoids(&defects::IMMEDIATE_512),
            _ => false,
        };
        if fits { Ok(bytes) } else { Err(Refusal::Immediate(bytes)) }
    }

    fn offset(&self, split: Result<Split, Refusal>) -> Result<Addressing, Refusal> {
        let Split { base, offsets, element, .. } = match split {
            Err(refusal) if self.access.lanes == 4 && self.is_narrow() => {
                return Ok(Addressing::NullBase(refusal));
            }
            split => split?,
        };
        let shift = shift(self.cx, self.access.inst, element, element.primitive_bits(), self.memory_bits)?;
        let are_cut = self.f.type_of(offsets).primitive_bits() > Some(REGISTER_BITS.into());
        if are_cut && self.access.ty.scalar().is_float() {
            self.avoids(&defects::FLOAT_OFFSET_TRUNC);
        }
        Ok(Addressing::Offset { base, offsets, shift })
    }

    fn finish(&self, addressing: Addressing, refused: Vec<(Form, Refusal)>) -> Plan {
        let (f, access) = (self.f, self.access);
        let absorbed =
            f.only_user(access.inst).filter(|_| self.is_narrow()).and_then(|user| match f[user].op {
                Op::Cast { op: op @ (CastOp::SExt | CastOp::ZExt), .. } => {
                    Some((op, user)).filter(|_| f[user].ty.primitive_bits() == Some(REGISTER_BITS.into()))
                }
                _ => None,
            });
        let is_predicated = !all_lanes(f, access.mask, |lane| lane.as_int().is_some_and(Int::is_one));
        let is_free = |value| {
            f.as_constant(value).is_some_and(Constant::is_undef_or_poison)
                || all_lanes(f, value, Constant::is_zero)
        };
        let passthru = match access.transfer {
            Transfer::Read { passthru } if !is_free(passthru) => Some(passthru),
            _ => None,
        };
        if absorbed.is_some() && passthru.is_some() {
            self.avoids(&defects::EXTEND_PASSTHRU);
        }
        let passthru = passthru.filter(|_| is_predicated);
        Plan { access, addressing, memory_bits: self.memory_bits, absorbed, is_predicated, passthru, refused }
    }
}

/// Whether `value` is a constant whose lanes pass `test`. Some, but not all, may be poison.
fn all_lanes(f: &Function, value: Value, test: impl Fn(&Constant) -> bool) -> bool {
    let lanes = f.as_constant(value).and_then(Constant::lanes).unwrap_or_default();
    lanes.iter().any(&test) && lanes.iter().all(|lane| test(lane) || lane.kind == ConstantKind::Poison)
}

impl Plan {
    pub fn form(&self) -> Form {
        match self.addressing {
            Addressing::WriteBack { .. } => Form::WriteBack,
            Addressing::Immediate { .. } => Form::Immediate,
            Addressing::Offset { .. } | Addressing::NullBase(_) => Form::Offset,
            Addressing::VectorBase => Form::VectorBase,
        }
    }

    /// The intrinsic's name, without `llvm.arm.mve.` and its types.
    pub fn intrinsic(&self) -> String {
        let family = if self.access.is_write() { "vstr.scatter" } else { "vldr.gather" };
        let form = match self.form() {
            Form::WriteBack => "base.wb",
            Form::Immediate | Form::VectorBase => "base",
            Form::Offset => "offset",
        };
        format!("{family}.{form}{}", if self.is_predicated { ".predicated" } else { "" })
    }
}
