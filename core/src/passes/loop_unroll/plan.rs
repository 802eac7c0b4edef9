//! Choosing the loops to unroll.

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::trips::{ExitTest, Trips, Unknown, trips};
use crate::ir::{Block, Function, Inst, Module, Op, Type};
use crate::passes::Context;
use crate::passes::toolbox::edges::can_redirect;
use cranelift_entity::SecondaryMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

pub struct Round {
    pub cfg: Cfg,
    pub loops: Loops,
    /// None of these loops holds another.
    pub plans: Vec<Plan>,
    /// Each with the header of its loop.
    pub declined: Vec<(Block, Declined)>,
}

pub struct Plan {
    pub id: Loop,
    pub trips: usize,
    pub test: ExitTest,
    pub estimate: Box<Estimate>,
}

/// LLVM's guess at the unrolled size: the test and the branch are needed only once.
pub struct Estimate {
    pub trips: Trips,
    /// The instructions in the loop, other than phis.
    pub size: usize,
    pub unrolled: BigInt,
}

pub enum Declined {
    Uncountable(Vec<(ExitTest, Unknown)>),
    TooBig {
        estimate: Box<Estimate>,
        has_room: bool,
    },
    /// Unrolling would add `needed` instructions.
    NoRoom {
        estimate: Box<Estimate>,
        needed: BigInt,
        room: usize,
    },
    /// This instruction may not be copied, or its edge may not be moved.
    Pinned(Inst, &'static str),
}

/// What a loop holds, inner loops included.
#[derive(Clone, Copy, Default)]
struct Contents {
    /// The instructions other than phis.
    size: usize,
    bulk: usize,
    is_changing: bool,
}

impl Round {
    /// Takes the instructions that the plans will add out of `room`.
    pub fn plan(f: &Function, cx: &Context, room: &mut usize) -> Round {
        let cfg = Cfg::new(f);
        let dominators = Dominators::new(&cfg);
        let mut round =
            Round { loops: Loops::new(&cfg, &dominators), cfg, plans: Vec::new(), declined: Vec::new() };
        let mut contents = SecondaryMap::<Loop, Contents>::new();
        for id in round.loops.innermost_first() {
            let mut own = contents[id];
            for inst in round.loops.own_blocks(id).flat_map(|block| f.insts(block)) {
                own.size += usize::from(!f[inst].op.is_phi());
                own.bulk += bulk(f, inst);
            }
            if !own.is_changing {
                let counted =
                    trips(f, &round.cfg, &dominators, &round.loops, id).map_err(Declined::Uncountable);
                match counted.and_then(|trips| round.weigh(f, cx, id, trips, own, room)) {
                    Ok(plan) => {
                        round.plans.push(plan);
                        own.is_changing = true;
                    }
                    Err(declined) => round.declined.push((round.loops.header(id), declined)),
                }
            }
            if let Some(parent) = round.loops.parent(id) {
                contents[parent].size += own.size;
                contents[parent].bulk += own.bulk;
                contents[parent].is_changing |= own.is_changing;
            }
        }
        round
    }

    fn weigh(
        &self,
        f: &Function,
        cx: &Context,
        id: Loop,
        trips: Trips,
        contents: Contents,
        room: &mut usize,
    ) -> Result<Plan, Declined> {
        let (size, test) = (contents.size, trips.test);
        let needed: BigInt = (&trips.count - 1) * contents.bulk;
        let affordable = needed.to_usize().filter(|needed| needed <= room).zip(trips.count.to_usize());
        let estimate =
            Box::new(Estimate { unrolled: size.saturating_sub(2) * &trips.count + 2, trips, size });
        if estimate.unrolled >= cx.number("threshold").into() {
            return Err(Declined::TooBig { estimate, has_room: affordable.is_some() });
        }
        let Some((needed, trips)) = affordable else {
            return Err(Declined::NoRoom { estimate, needed, room: *room });
        };
        self.check_movable(cx.module, f, id)?;
        *room -= needed;
        Ok(Plan { id, trips, test, estimate })
    }

    fn check_movable(&self, module: &Module, f: &Function, id: Loop) -> Result<(), Declined> {
        let Round { cfg, loops, .. } = self;
        let header = loops.header(id);
        if let Some(&from) = cfg.predecessors(header).iter().find(|&&from| !can_redirect(f, from, header)) {
            return Err(Declined::Pinned(
                f.terminator(from),
                "reaches the header by an edge that cannot be moved",
            ));
        }
        for inst in loops.blocks(id).iter().flat_map(|&block| f.insts(block)) {
            let is_unique =
                |call| module.call_attributes(f, call).any(|attribute| attribute.name() == "noduplicate");
            let cause = match &f[inst].op {
                _ if f.is_address_taken(f.block_of(inst)) => "is in a block whose address is taken",
                _ if f[inst].ty == Type::Token => "makes a token, which no phi can carry",
                Op::Alloca { .. } if f.users(inst).any(|user| !loops.contains(id, f.block_of(user))) => {
                    "makes a slot that is used after the loop"
                }
                op if op.as_call().is_some_and(is_unique) => "is marked `noduplicate`",
                _ => continue,
            };
            return Err(Declined::Pinned(inst, cause));
        }
        Ok(())
    }
}

/// How many ordinary instructions a copy of `inst` weighs as much as. A `switch` or a constant may
/// be of any length, and a branch adds an input to each phi that it leads to.
pub fn bulk(f: &Function, inst: Inst) -> usize {
    const BYTES: usize = 256;
    const PARTS: usize = 8;
    let length = f.place(inst).map_or(0, |span| (span.end - span.start) as usize);
    let inputs = f[inst].op.successors().into_iter().flat_map(|block| f.phis(block)).count();
    1 + length / BYTES + (inputs + f.debug_records(inst).len()) / PARTS
}
