//! Callees whose name says what they do, even when a pasted function lacks their declaration.

use super::{Effects, Memory};
use crate::ir::{Call, Function};

const NOTHING: Memory = Memory::empty();
const READS: Effects = Effects::touching(Memory::OPERANDS, NOTHING);
const WRITES: Effects = Effects::touching(NOTHING, Memory::OPERANDS);
const COPIES: Effects = Effects::touching(Memory::OPERANDS, Memory::OPERANDS);
/// A hint to the optimiser, which must stay where it is but touches nothing real.
const HINT: Effects = Effects::touching(Memory::HIDDEN, Memory::HIDDEN);

pub fn effects(f: &Function, callee: &str, call: &Call) -> Option<Effects> {
    let Some(intrinsic) = callee.strip_prefix("llvm.") else {
        let operation = callee.strip_prefix("__pseudo_")?;
        let kinds = [("gather", READS), ("scatter", WRITES), ("masked_store", WRITES)];
        return kinds.into_iter().find(|(kind, _)| operation.starts_with(kind)).map(|(_, effects)| effects);
    };
    let mut words = intrinsic.split('.');
    Some(match (words.next()?, words.next().unwrap_or_default()) {
        (family @ ("memcpy" | "memmove" | "memset"), variant) if variant != "element" => {
            let is_plain = f.as_int(call.args.last()?.value)?.is_zero();
            let plain = if family == "memset" { WRITES } else { COPIES };
            if is_plain { plain } else { Effects { writes: Memory::all(), is_ordered: true, ..plain } }
        }
        ("masked", "load" | "gather" | "expandload") => READS,
        ("masked", "store" | "scatter" | "compressstore") => WRITES,
        // These may take their addresses as integers.
        ("arm", "mve") => match (words.next()?, words.next()?) {
            ("vldr", "gather") => Effects::touching(Memory::all(), NOTHING),
            ("vstr", "scatter") => Effects::touching(NOTHING, Memory::all()),
            _ => return None,
        },
        ("lifetime", "start" | "end") => COPIES,
        ("assume" | "sideeffect" | "pseudoprobe", _) | ("experimental", "noalias") => HINT,
        ("vector", "reduce" | "reverse" | "insert" | "extract") | ("get", "active") | ("is", "fpclass") => {
            Effects::NONE
        }
        (family, _) if is_arithmetic(family) => Effects::NONE,
        _ => return None,
    })
}

#[rustfmt::skip]
fn is_arithmetic(family: &str) -> bool {
    matches!(
        family,
        "abs" | "smin" | "smax" | "umin" | "umax" | "scmp" | "ucmp"
            | "sadd" | "uadd" | "ssub" | "usub" | "smul" | "umul" | "sshl" | "ushl"
            | "ctpop" | "ctlz" | "cttz" | "bswap" | "bitreverse" | "fshl" | "fshr"
            | "fabs" | "copysign" | "sqrt" | "fma" | "fmuladd" | "minnum" | "maxnum" | "minimum" | "maximum"
            | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven"
            | "sin" | "cos" | "tan" | "pow" | "powi" | "exp" | "exp2" | "log" | "log2" | "log10"
            | "fptosi" | "fptoui" | "expect" | "ptrmask" | "stepvector" | "vscale"
    )
}
