//! The commonest functions of OpenCL C's library, in terms of the intrinsics that do the same.

use super::{Builtin, Candidate, builtin, float, integer, lanewise};
use crate::exec::{Lane, Purpose, Request, Val};
use crate::ir::{Access, Atomicity, BinOp, Flags, IntPredicate, Ordering, RmwOp};

/// `name` and `types` are the two parts of the mangled name.
pub(super) fn function(call: &Candidate, name: &str, types: &str) -> Option<Builtin> {
    // The letters are those of `uchar`, `ushort`, `uint` and `ulong`.
    let is_unsigned = types.trim_end_matches(['S', '_']).ends_with(['h', 't', 'j', 'm']);
    let sign = if is_unsigned { "u" } else { "s" };
    if let Some(operation) = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_")) {
        return atomic(call, operation, is_unsigned);
    }
    if name.ends_with("mem_fence") && call.is("vi") {
        return builtin(|machine, _| {
            machine.world.fence(machine.state, machine.site, Ordering::AcqRel).map(|()| Val::None)
        });
    }
    let lane = call.result.scalar();
    if !lane.is_int() {
        let family = match name.trim_start_matches("native_").trim_start_matches("half_") {
            "min" => "fmin",
            "max" => "fmax",
            "mad" => "fma",
            other => other,
        };
        return float::mathematical(call, family);
    }
    call.params.iter().all(|&ty| ty == call.result).then_some(())?;
    match (name, call.params.len()) {
        ("min" | "max", 2) => integer::intrinsic(call, &format!("{sign}{name}")),
        ("add_sat" | "sub_sat", 2) => integer::intrinsic(call, &format!("{sign}{}", name.replace('_', "."))),
        ("abs", 1) if is_unsigned => builtin(|_, args| Ok(args[0].clone())),
        ("abs", 1) => integer::intrinsic(call, "abs"),
        ("popcount", 1) => integer::intrinsic(call, "ctpop"),
        ("clz", 1) => integer::intrinsic(call, "ctlz"),
        ("mul24", 2) => {
            lanewise(move |choices, [a, b]| choices.binary(BinOp::Mul, Flags::empty(), lane, a, b))
        }
        ("mad24", 3) => lanewise(move |choices, [a, b, c]| {
            let product = choices.binary(BinOp::Mul, Flags::empty(), lane, a, b)?;
            choices.binary(BinOp::Add, Flags::empty(), lane, &product, c)
        }),
        ("clamp", 3) => {
            let [least, most] =
                ["max", "min"].map(|bound| integer::intrinsic(call, &format!("{sign}{bound}")));
            let (least, most) = (least?, most?);
            builtin(move |machine, args| {
                let raised = least(machine, &args[..2])?;
                most(machine, &[raised, args[2].clone()])
            })
        }
        _ => None,
    }
}

/// The relaxed atomics of OpenCL 1.2, which return what was there before.
fn atomic(call: &Candidate, operation: &str, is_unsigned: bool) -> Option<Builtin> {
    let (op, kinds): (RmwOp, _) = match operation {
        "inc" => (RmwOp::Add, "ip"),
        "dec" => (RmwOp::Sub, "ip"),
        "cmpxchg" => (RmwOp::Xchg, "ipii"),
        "min" | "max" if is_unsigned => (format!("u{operation}").parse().ok()?, "ipi"),
        _ => (operation.parse().ok()?, "ipi"),
    };
    (call.is(kinds) && call.params[1..].iter().all(|&ty| ty == call.result)).then_some(())?;
    let shape = call.shape(call.result)?;
    let manner = Access {
        atomic: Some(Atomicity { ordering: Ordering::Monotonic, scope: None }),
        ..Access::default()
    };
    builtin(move |machine, args| {
        let request = Request { manner: Some(&manner), ..Request::typed(Purpose::Update, &shape, 1) };
        machine.update(args[0].scalar(), &shape, request, &mut |choices, old| {
            let old = old.scalar();
            Ok(Val::One(match &args[1..] {
                [expected, new] => {
                    let is_equal = choices.icmp(IntPredicate::Eq, Flags::empty(), old, expected.scalar());
                    choices.select(&is_equal, new.scalar(), old)
                }
                [operand] => choices.read_modify(op, shape.ty, old, operand.scalar())?,
                _ => choices.read_modify(op, shape.ty, old, &Lane::unsigned(shape.width(), 1))?,
            }))
        })
    })
}
