//! The signatures of the intrinsics that passes and the interpreter take apart.
//!
//! Where a signature changed between versions of LLVM, each form passes.

use super::fault::{Check, word};
use super::typing::same_shape;
use crate::ir::{Call, Function, Type};
use itertools::Itertools;
use std::fmt;

/// What a result or an argument must be. `T` is the one type that the intrinsic is overloaded on.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    /// `T`, an integer or a vector of them.
    Ints,
    /// `T`, a floating-point number or a vector of them.
    Floats,
    /// `T`, any vector.
    Vector,
    /// One lane of `T`.
    Lane,
    /// An `i1` for each lane of `T`.
    Mask,
    /// A pointer for each lane of `T`.
    Pointers,
    /// An integer of any width for each lane of `T`.
    Counts,
    /// `T` and its `Mask`, in a struct.
    WithOverflow,
    Pointer,
    Integer,
    /// An integer constant.
    Immediate,
    Just(Type),
}

/// The result, then the arguments.
type Form = &'static [Slot];

fn forms(family: &str) -> Option<&'static [Form]> {
    use Slot::*;
    const VOID: Slot = Just(Type::Void);
    const BIT: Slot = Just(Type::I1);
    const BYTE: Slot = Just(Type::I8);
    Some(match family {
        "smin" | "smax" | "umin" | "umax" | "expect" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat"
        | "sshl.sat" | "ushl.sat" => &[&[Ints, Ints, Ints]],
        "expect.with.probability" => &[&[Ints, Ints, Ints, Just(Type::DOUBLE)]],
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
        | "smul.with.overflow" | "umul.with.overflow" => &[&[WithOverflow, Ints, Ints]],
        "ctpop" | "bswap" | "bitreverse" => &[&[Ints, Ints]],
        "abs" => &[&[Ints, Ints, BIT]],
        "ctlz" | "cttz" => &[&[Ints, Ints, BIT], &[Ints, Ints]],
        "fshl" | "fshr" => &[&[Ints, Ints, Ints, Ints]],
        "scmp" | "ucmp" => &[&[Counts, Ints, Ints]],

        "sqrt" | "fabs" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven"
        | "canonicalize" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh"
        | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => &[&[Floats, Floats]],
        "pow" | "atan2" | "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum"
        | "maximumnum" => &[&[Floats, Floats, Floats]],
        "fma" | "fmuladd" => &[&[Floats, Floats, Floats, Floats]],
        "powi" | "ldexp" => &[&[Floats, Floats, Counts], &[Floats, Floats, Integer]],
        "fptosi.sat" | "fptoui.sat" | "lround" | "llround" | "lrint" | "llrint" => &[&[Counts, Floats]],
        "is.fpclass" => &[&[Mask, Floats, Immediate]],

        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or"
        | "vector.reduce.xor" | "vector.reduce.smin" | "vector.reduce.smax" | "vector.reduce.umin"
        | "vector.reduce.umax" => &[&[Lane, Ints]],
        "vector.reduce.fmin" | "vector.reduce.fmax" | "vector.reduce.fminimum" | "vector.reduce.fmaximum" => {
            &[&[Lane, Floats]]
        }
        "vector.reduce.fadd" | "vector.reduce.fmul" => &[&[Lane, Lane, Floats]],
        "vector.reverse" => &[&[Vector, Vector]],
        "get.active.lane.mask" => &[&[Vector, Integer, Integer]],

        // LLVM 22 moved the alignment of these four into an attribute.
        "masked.load" => &[&[Vector, Pointer, Mask, Vector], &[Vector, Pointer, Immediate, Mask, Vector]],
        "masked.store" => &[&[VOID, Vector, Pointer, Mask], &[VOID, Vector, Pointer, Immediate, Mask]],
        "masked.gather" => &[&[Vector, Pointers, Mask, Vector], &[Vector, Pointers, Immediate, Mask, Vector]],
        "masked.scatter" => &[&[VOID, Vector, Pointers, Mask], &[VOID, Vector, Pointers, Immediate, Mask]],
        "masked.expandload" => &[&[Vector, Pointer, Mask, Vector]],
        "masked.compressstore" => &[&[VOID, Vector, Pointer, Mask]],

        "memcpy" | "memmove" => {
            &[&[VOID, Pointer, Pointer, Integer, Integer], &[VOID, Pointer, Pointer, Integer, Integer, BIT]]
        }
        "memset" => {
            &[&[VOID, Pointer, BYTE, Integer, Integer], &[VOID, Pointer, BYTE, Integer, Integer, BIT]]
        }
        "lifetime.start" | "lifetime.end" => &[&[VOID, Pointer], &[VOID, Integer, Pointer]],
        "assume" => &[&[VOID, BIT]],
        _ => return None,
    })
}

pub fn check(f: &Function, call: &Call) -> Check {
    let Some(callee) = f.callee(call) else { return Ok(()) };
    let Some(name) = callee.as_str().strip_prefix("llvm.") else { return Ok(()) };
    // As in LLVM, the longest known name wins, and the types that follow it do not count.
    let mut families = std::iter::once(name).chain(name.rmatch_indices('.').map(|(end, _)| &name[..end]));
    let Some((family, forms)) = families.find_map(|family| Some((family, forms(family)?))) else {
        return Ok(());
    };
    require!(
        forms.iter().any(|form| fits(f, call, form)),
        word(callee),
        "this call does not fit `llvm.{family}`, which is {}",
        describe(forms[0])
    );
    Ok(())
}

fn fits(f: &Function, call: &Call, form: Form) -> bool {
    let args = call.args.iter().map(|arg| (f.argument_type(arg), f.as_int(arg.value).is_some()));
    let mut pairs = form.iter().zip(std::iter::once((call.ty.result, false)).chain(args));
    let subject = pairs.clone().find(|(slot, _)| slot.is_subject()).map_or(Type::Void, |(_, (ty, _))| ty);
    form.len() == call.args.len() + 1
        && pairs.all(|(slot, (ty, is_constant))| slot.takes(ty, is_constant, subject))
}

fn describe(form: Form) -> String {
    let subject = form.iter().find_map(|slot| match slot {
        Slot::Ints => Some(" for an integer type `T`"),
        Slot::Floats => Some(" for a floating-point type `T`"),
        Slot::Vector => Some(" for a vector type `T`"),
        _ => None,
    });
    format!("`{} ({})`{}", form[0], form[1..].iter().format(", "), subject.unwrap_or_default())
}

impl Slot {
    fn is_subject(self) -> bool {
        matches!(self, Slot::Ints | Slot::Floats | Slot::Vector)
    }

    fn takes(self, ty: Type, is_constant: bool, subject: Type) -> bool {
        match self {
            Slot::Ints => ty == subject && ty.scalar().is_int(),
            Slot::Floats => ty == subject && ty.scalar().is_float(),
            Slot::Vector => ty.matches(subject) && ty.is_vector(),
            Slot::Lane => subject.is_vector() && ty.matches(subject.scalar()),
            Slot::Mask => same_shape(ty, subject) && ty.scalar() == Type::I1,
            Slot::Pointers => same_shape(ty, subject) && ty.scalar().is_pointer(),
            Slot::Counts => same_shape(ty, subject) && ty.scalar().is_int(),
            Slot::WithOverflow => match ty {
                Type::Struct(body) => {
                    matches!(body.fields[..], [sum, flag] if sum == subject && Slot::Mask.takes(flag, false, subject))
                }
                // Old front ends gave the pair a name, and LLVM still upgrades that.
                _ => matches!(ty, Type::Named(_)),
            },
            Slot::Pointer => ty.is_pointer(),
            Slot::Integer => ty.is_int(),
            Slot::Immediate => is_constant,
            Slot::Just(wanted) => ty == wanted,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Slot::Ints | Slot::Floats | Slot::Vector => "T",
            Slot::Lane => "lane of T",
            Slot::Mask => "i1 per lane",
            Slot::Pointers => "ptr per lane",
            Slot::Counts => "integer per lane",
            Slot::WithOverflow => "{ T, i1 }",
            Slot::Pointer => "ptr",
            Slot::Integer => "integer",
            Slot::Immediate => "constant integer",
            Slot::Just(ty) => return ty.fmt(out),
        })
    }
}
