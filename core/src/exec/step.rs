//! The meaning of each step, within one frame.

use super::code::{Action, Code, Edge, Operand, Step, Transfer};
use super::{Fault, Flaw, Lane, Machine, Marks, Purpose, Request, Result, Val};
use crate::ir::{CastOp, Flags, IntPredicate, Type};
use std::ops::RangeInclusive;

/// The values of a running function.
pub(super) struct Slots<'a> {
    pub code: &'a Code,
    pub values: &'a mut [Val],
}

impl Slots<'_> {
    #[inline]
    pub fn get(&self, operand: Operand) -> &Val {
        let index = operand as usize;
        self.values.get(index).unwrap_or_else(|| &self.code.constants[index - self.values.len()])
    }

    /// Gives the phis their inputs, all at once, and returns the first step of the edge's target.
    #[inline]
    pub fn take(&mut self, edge: &Edge, scratch: &mut Vec<Val>) -> usize {
        scratch.extend(edge.moves.iter().map(|&(_, input)| self.get(input).clone()));
        for (&(phi, _), value) in edge.moves.iter().zip(scratch.drain(..)) {
            self.values[phi as usize] = value;
        }
        self.code.starts[edge.block as usize]
    }
}

impl Machine<'_> {
    /// The edge that a branch takes.
    #[inline]
    pub(super) fn choose<'a>(&mut self, action: &'a Action, slots: &Slots) -> Result<&'a Edge> {
        let mut decide = |operand| self.state.choices.decide(slots.get(operand).scalar(), "branches on");
        match action {
            Action::Jump(edge) => Ok(edge),
            Action::Branch { condition, if_true, if_false } => {
                Ok(if decide(*condition)?.is_zero() { if_false } else { if_true })
            }
            Action::Switch { value, cases, default } => {
                let edge = cases.get(decide(*value)?).or(default.as_ref());
                edge.ok_or_else(|| Fault::undefined("jumps to an address that is none of the listed labels"))
            }
            _ => unreachable!("only branches have edges"),
        }
    }

    /// The result of a step that stays in its block and in its function.
    #[inline(always)]
    pub(super) fn compute(&mut self, step: &Step, slots: &Slots) -> Result<Val> {
        let (flags, choices) = (step.flags, &mut self.state.choices);
        let get = |operand: Operand| slots.get(operand);
        match step.action {
            Action::Binary { op, lane, a, b } => {
                let (a, b) = (get(a), get(b));
                a.rebuild(|at| choices.binary(op, flags, lane, a.lane(at), b.lane(at)))
            }
            Action::FNeg(kind, value) => Ok(get(value).map(|lane| choices.fneg(flags, kind, lane))),
            Action::FastMath(kind) => {
                Ok(get(step.result).map(|lane| choices.under_fast_math(kind, flags, lane.clone())))
            }
            Action::Freeze(value) => Ok(get(value).map(|lane| choices.freeze(lane))),
            Action::Cast { op: CastOp::IntToPtr, from, to, value } => {
                Ok(get(value).map(|lane| self.int_to_pointer(from, to, lane)))
            }
            Action::Cast { op, from, to, value } => {
                Ok(get(value).map(|lane| choices.cast(op, flags, from, to, lane)))
            }
            Action::Bitcast(to, value) => self.state.program.bitcast(get(value), to),
            Action::Copy(value) => Ok(get(value).clone()),
            Action::ICmp { predicate, a, b } => {
                let (a, b) = (get(a), get(b));
                a.rebuild(|at| Ok(choices.icmp(predicate, flags, a.lane(at), b.lane(at))))
            }
            Action::FCmp { predicate, kind, a, b } => {
                let (a, b) = (get(a), get(b));
                a.rebuild(|at| Ok(choices.fcmp(predicate, flags, kind, a.lane(at), b.lane(at))))
            }
            Action::Select { lane, condition, if_true, if_false } => {
                let (condition, if_true, if_false) = (get(condition), get(if_true), get(if_false));
                if_true.rebuild(|at| {
                    let taken = choices.select(condition.lane(at), if_true.lane(at), if_false.lane(at));
                    Ok(if let Type::Float(kind) = lane {
                        choices.under_fast_math(kind, flags, taken)
                    } else {
                        taken
                    })
                })
            }
            Action::ExtractElement { vector, index } => {
                let (lanes, index) = (get(vector).lanes(), get(index).scalar());
                let lane = position(index, lanes.len())
                    .map_or_else(|| Lane::poison(lanes[0].width()), |at| lanes[at].clone());
                Ok(choices.derive(lane, [index]).into())
            }
            Action::InsertElement { vector, element, index } => {
                let (vector, element, index) = (get(vector), get(element).scalar(), get(index).scalar());
                let target = position(index, vector.lanes().len());
                vector.rebuild(|at| {
                    Ok(match target {
                        Some(target) => choices
                            .derive(if at == target { element } else { vector.lane(at) }.clone(), [index]),
                        None => Lane::poison(element.width()),
                    })
                })
            }
            Action::Shuffle { first, second, mask } => {
                let (first, second) = (get(first).lanes(), get(second).lanes());
                Ok(get(mask).map(|index| {
                    match position(index, 2 * first.len()).filter(|_| index.is_plain()) {
                        Some(at) => first.get(at).unwrap_or_else(|| &second[at - first.len()]).clone(),
                        // `undef` here gave `undef` until LLVM 17, and has given poison since.
                        None if index.flaw() == Some(Flaw::Undef) => {
                            Lane::undef(first[0].width()).or_poison()
                        }
                        None => Lane::poison(first[0].width()),
                    }
                }))
            }
            Action::ExtractValue { aggregate, ref lanes, ref shape } => {
                Ok(shape.collect(get(aggregate).lanes()[lanes.clone()].iter().cloned()))
            }
            Action::InsertValue { aggregate, element, first_lane } => {
                let (aggregate, element) = (get(aggregate), get(element).lanes());
                aggregate.rebuild(|at| {
                    Ok(element.get(at.wrapping_sub(first_lane)).unwrap_or(aggregate.lane(at)).clone())
                })
            }
            Action::Alloca { size, count, align, width } => {
                let count = count
                    .map(|count| choices.decide(get(count).scalar(), "sizes an alloca by"))
                    .transpose()?;
                let count = count.map_or(1, |count| count.to_u64().unwrap_or(u64::MAX));
                Ok(self.alloca(size.saturating_mul(count), align, width)?.into())
            }
            Action::Gep { ref gep, base, form } => get(form).rebuild(|at| {
                let base = get(base).lane(at);
                let bounds = if gep.is_inbounds() { self.bounds(base) } else { None };
                Ok(gep.apply(&self.state.choices, base, bounds, |index| get(index).lane(at)))
            }),
            Action::Load(ref transfer, ref promises) => {
                let mut value = self.read(
                    get(transfer.pointer).scalar(),
                    &transfer.shape,
                    transfer.request(Purpose::Read),
                )?;
                self.enforce(promises, &mut value, "loads")?;
                Ok(value)
            }
            Action::Store(ref transfer, value) => {
                self.write(
                    get(transfer.pointer).scalar(),
                    &transfer.shape,
                    get(value),
                    transfer.request(Purpose::Write),
                )?;
                Ok(Val::None)
            }
            Action::AtomicRmw(ref transfer, op, value) => {
                let (pointer, lane) = (get(transfer.pointer).scalar(), transfer.shape.ty.scalar());
                self.update(
                    pointer,
                    &transfer.shape,
                    transfer.request(Purpose::Update),
                    &mut |choices, old| {
                        old.rebuild(|at| choices.read_modify(op, lane, old.lane(at), get(value).lane(at)))
                    },
                )
            }
            Action::CmpXchg { ref transfer, expected, new } => {
                let (pointer, mut is_equal) = (get(transfer.pointer).scalar(), Lane::poison(1));
                let request = transfer.request(Purpose::Update);
                let old = self.update(pointer, &transfer.shape, request, &mut |choices, old| {
                    is_equal =
                        choices.icmp(IntPredicate::Eq, Flags::empty(), old.scalar(), get(expected).scalar());
                    Ok(choices.select(&is_equal, get(new).scalar(), old.scalar()).into())
                })?;
                Ok([old.scalar().clone(), is_equal].into_iter().collect())
            }
            Action::Fence(ordering) => self.world.fence(self.state, self.site, ordering).map(|()| Val::None),
            Action::Fail(ref fault) => Err(fault.clone()),
            _ => unreachable!("the thread runs the steps that transfer control"),
        }
    }

    /// The addresses that an `inbounds` offset from `base` may reach, if they are known.
    #[inline]
    fn bounds(&mut self, base: &Lane) -> Option<RangeInclusive<u64>> {
        match base.object {
            Some(id) => {
                self.state.memory.object(id).map(|object| object.address..=object.address + object.size)
            }
            None => (base.bits.is_zero() && !base.marks.contains(Marks::FROM_INTEGER)).then_some(0..=0),
        }
    }

    /// Arithmetic may have carried an integer from one object to another.
    fn int_to_pointer(&mut self, from: Type, to: Type, integer: &Lane) -> Lane {
        let mut pointer = self.state.choices.cast(CastOp::IntToPtr, Flags::empty(), from, to, integer);
        let address = pointer.address();
        if !self.state.choices.ties_to_local(&pointer) {
            pointer
                .object
                .take_if(|id| !self.state.memory.object(*id).is_some_and(|object| object.spans(address)));
        }
        pointer
    }
}

impl Transfer {
    #[inline]
    fn request(&self, purpose: Purpose) -> Request<'_> {
        Request { manner: self.manner.as_ref(), ..Request::typed(purpose, &self.shape, self.align) }
    }
}

fn position(index: &Lane, count: usize) -> Option<usize> {
    usize::try_from(index.address()).ok().filter(|&at| at < count)
}
