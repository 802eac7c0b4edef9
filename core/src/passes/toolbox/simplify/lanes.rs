//! Following a lane or a field back to the value that was put there.

use super::constants::MAX_LANES;
use super::{Equal, Found};
use crate::ir::{Constant, ConstantKind, Function, Inst, Op, Value};

/// How many inserts and shuffles a search looks through.
const MAX_STEPS: usize = 64;

pub fn trace(f: &Function, inst: Inst) -> Found {
    const IN_PLACE: &str = "every lane stays where it is";
    match f[inst].op {
        Op::ExtractElement { vector, index } => {
            let equal = match origin(f, Lane { vector, index: lane_number(f, index)? }) {
                Origin::Scalar(value) => Equal::Value(value),
                Origin::Lane(lane) => Equal::Constant(f.as_constant(lane.vector)?.lane(lane.index)?),
            };
            Some((equal, "that is what the lane holds"))
        }
        Op::InsertElement { vector, element, index } => {
            let puts_back = f.op_of(element) == Some(&Op::ExtractElement { vector, index });
            puts_back.then_some((Equal::Value(vector), IN_PLACE))
        }
        Op::ShuffleVector { .. } => {
            let count = f[inst].ty.lanes().filter(|&count| count <= MAX_LANES)?;
            let source = |index| shuffled_from(f, Lane { vector: inst.into(), index });
            let vector = source(0)?.vector;
            let is_copy = (0..count).all(|index| source(index) == Some(Lane { vector, index }));
            is_copy.then_some((Equal::Value(vector), IN_PLACE))
        }
        Op::ExtractValue { aggregate, ref indices } => {
            Some((field(f, aggregate, indices)?, "that is what the field holds"))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Lane {
    vector: Value,
    index: u32,
}

enum Origin {
    Scalar(Value),
    Lane(Lane),
}

fn lane_number(f: &Function, index: Value) -> Option<u32> {
    f.as_int(index)?.to_u64()?.try_into().ok()
}

fn shuffled_from(f: &Function, lane: Lane) -> Option<Lane> {
    let &Op::ShuffleVector { first, second, mask } = f.op_of(lane.vector)? else { return None };
    let index = f.as_constant(mask)?.lane(lane.index)?.as_int()?.to_u64()? as u32;
    Some(match index.checked_sub(f.type_of(first).lanes()?) {
        Some(index) => Lane { vector: second, index },
        None => Lane { vector: first, index },
    })
}

fn origin(f: &Function, mut lane: Lane) -> Origin {
    for _ in 0..MAX_STEPS {
        if let Some(&Op::InsertElement { vector, element, index }) = f.op_of(lane.vector) {
            match lane_number(f, index) {
                Some(index) if index == lane.index => return Origin::Scalar(element),
                Some(_) => lane.vector = vector,
                None => break,
            }
        } else if let Some(source) = shuffled_from(f, lane) {
            lane = source;
        } else {
            break;
        }
    }
    Origin::Lane(lane)
}

fn field(f: &Function, mut aggregate: Value, path: &[u32]) -> Option<Equal> {
    for _ in 0..MAX_STEPS {
        if let Some(constant) = f.as_constant(aggregate) {
            let member = |whole: &Constant, &index: &u32| match &whole.kind {
                ConstantKind::Aggregate(members) | ConstantKind::Packed(members) => {
                    members.get(index as usize).cloned()
                }
                _ => None,
            };
            return path
                .iter()
                .try_fold(constant.clone(), |whole, index| member(&whole, index))
                .map(Equal::Constant);
        }
        match f.op_of(aggregate)? {
            Op::InsertValue { element, indices, .. } if indices[..] == *path => {
                return Some(Equal::Value(*element));
            }
            Op::InsertValue { aggregate: earlier, indices, .. }
                if indices.iter().zip(path).any(|(a, b)| a != b) =>
            {
                aggregate = *earlier;
            }
            _ => break,
        }
    }
    None
}
