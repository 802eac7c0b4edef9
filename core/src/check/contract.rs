//! What a callee with no body may do, going by its attributes.

use super::input::Terms;
use crate::analysis::effects::{Effects, Memory};
use crate::exec::{Marks, ObjectId, OutsideCall, Promises, State};
use crate::ir::{Attribute, Module};

pub struct Contract {
    pub effects: Effects,
    pub never_returns: bool,
    /// The objects that the arguments point into.
    pub pointees: Vec<Pointee>,
    /// The position of the argument that it gives back.
    pub returned: Option<usize>,
    /// Whether compilers know more about it than its attributes say.
    pub is_well_known: bool,
}

pub struct Pointee {
    pub object: ObjectId,
    pub is_read: bool,
    pub is_written: bool,
    /// The callee may keep the address.
    pub is_captured: bool,
}

impl Contract {
    pub fn of(state: &mut State, outside: &OutsideCall) -> Contract {
        let (program, f, call) = (state.program.clone(), &**outside.site.function, outside.call);
        let module = program.module();
        let effects = Effects::of(module, f, outside.site.inst);
        let has = |name| module.call_attributes(f, call).any(|attribute| attribute.name() == name);
        let arg_has = |index, names: &[&str]| {
            module.argument_attributes(f, call, index).any(|attribute| names.contains(&attribute.name()))
        };
        let mut pointees = Vec::new();
        for (index, value) in outside.args.iter().enumerate() {
            let is_pointer = f.type_of(call.args[index].value).is_pointer();
            for lane in value.lanes() {
                let Some(object) = (if is_pointer { state.memory.target(lane) } else { lane.object }) else {
                    continue;
                };
                pointees.push(Pointee {
                    object,
                    is_read: is_pointer
                        && effects.reads.contains(Memory::OPERANDS)
                        && !arg_has(index, &["readnone", "writeonly", "initializes"]),
                    is_written: is_pointer
                        && effects.writes.contains(Memory::OPERANDS)
                        && !lane.marks.contains(Marks::NO_WRITE)
                        && !arg_has(index, &["byval"]),
                    is_captured: !arg_has(index, &["nocapture", "captures", "byval"]),
                });
            }
        }
        Contract {
            effects,
            never_returns: has("noreturn"),
            pointees,
            returned: (0..call.args.len()).find(|&index| arg_has(index, &["returned"])),
            is_well_known: has("allockind") || outside.name.is_some_and(|name| is_well_known(name.as_str())),
        }
    }

    /// Whether its place in the order of events matters.
    pub fn is_event(&self) -> bool {
        self.never_returns || !self.effects.writes.is_empty()
    }
}

/// What is promised about the result of a call.
pub fn result_promises(module: &Module, outside: &OutsideCall) -> (Promises, Terms) {
    let (f, call) = (outside.site.function, outside.call);
    let declared = module.callee_signature(f, call).into_iter().flat_map(|callee| callee.prefix.iter());
    let attributes = call.prefix.iter().chain(declared);
    let mut promises =
        Promises::of(module, outside.result.ty, attributes.clone(), Some(&f[outside.site.inst].metadata));
    // The surroundings give no poison.
    promises.noundef = true;
    (promises, terms(attributes))
}

/// What the attributes of a pointer say about the memory behind it.
pub fn terms<'a>(attributes: impl Iterator<Item = &'a Attribute> + Clone) -> Terms {
    let has = |name| attributes.clone().any(|attribute| attribute.name() == name);
    let is_private = has("noalias") || has("byval");
    Terms { is_private, is_unchanging: is_private && has("readonly"), is_scratch: has("dead_on_return") }
}

/// Whether `name` looks like an intrinsic or a function of the C or C++ library.
#[rustfmt::skip]
fn is_well_known(name: &str) -> bool {
    const STARTS: &[&str] = &[
        "llvm.", "__", "_Zn", "_Zd", "str", "stp", "mem", "wcs", "ato", "put", "fput", "fget", "fread", "fwrite",
        "aligned_alloc", "posix_memalign", "realloc", "valloc", "bcopy", "bzero", "ffs", "fls", "isdigit", "isascii",
        "toascii", "getc", "getenv", "fopen", "fclose", "fflush", "fseek", "ftell", "perror", "qsort", "hton", "ntoh",
    ];
    const MATHS: &[&str] = &[
        "abs", "labs", "llabs", "cabs", "fabs", "sqrt", "cbrt", "pow", "hypot", "exp", "exp2", "exp10", "expm1", "log",
        "log2", "log10", "log1p", "logb", "ilogb", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh",
        "tanh", "asinh", "acosh", "atanh", "sincos", "erf", "tgamma", "ldexp", "scalbn", "frexp", "modf", "fmod", "fdim",
        "remainder", "remquo", "nan", "nextafter", "copysign", "fmin", "fmax", "floor", "ceil", "round", "rint",
        "nearbyint", "trunc", "read", "write", "open",
    ];
    STARTS.iter().any(|start| name.starts_with(start))
        || name.ends_with("printf") || name.ends_with("scanf")
        || MATHS.contains(&name) || name.strip_suffix(['f', 'l']).is_some_and(|stem| MATHS.contains(&stem))
}
