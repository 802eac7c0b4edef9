//! The names of barriers, queries and collectives.

use super::AXES;
use super::marking::annotations;
use crate::ir::{GlobalKind, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
    GlobalId,
    GlobalSize,
    GlobalOffset,
    LocalLinearId,
    GlobalLinearId,
    Dimensions,
}

/// One number about the launch. Along an axis above 2, ids are 0 and sizes are 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub quantity: Quantity,
    /// 0 for a quantity that has no axis.
    pub axis: usize,
}

/// Three integers, for x, y and z, in memory that an AMDGPU kernel is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentField {
    pub quantity: Quantity,
    pub offset: u64,
    /// Of each of the three.
    pub bytes: u64,
}

/// A function whose meaning involves the work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Barrier,
    Query(Query),
    /// A query whose axis is the first argument.
    QueryOnAxis(Quantity),
    /// Returns the address of these fields.
    ArgumentPointer(&'static [ArgumentField]),
    /// Work-items do something together, other than wait for the whole group.
    Collective,
}

const GLOBAL_PREFIX: &str = "__acpp_cbs_";
const GLOBALS: [(&str, Quantity); 4] = [
    ("local_id_", Quantity::LocalId),
    ("local_size_", Quantity::LocalSize),
    ("group_id_", Quantity::GroupId),
    ("num_groups_", Quantity::GroupCount),
];
const NVPTX_REGISTERS: [(&str, Quantity); 4] = [
    ("read.ptx.sreg.tid.", Quantity::LocalId),
    ("read.ptx.sreg.ntid.", Quantity::LocalSize),
    ("read.ptx.sreg.ctaid.", Quantity::GroupId),
    ("read.ptx.sreg.nctaid.", Quantity::GroupCount),
];
const AMDGPU_REGISTERS: [(&str, Quantity); 2] =
    [("workitem.id.", Quantity::LocalId), ("workgroup.id.", Quantity::GroupId)];

impl Query {
    /// What the AdaptiveCpp global `name` holds.
    pub fn of_global(name: &str) -> Option<Query> {
        Query::spelled(name.strip_prefix(GLOBAL_PREFIX)?, &GLOBALS)
    }

    /// The AdaptiveCpp global that holds the answer, if one does.
    pub fn global(self) -> Option<String> {
        let (stem, _) = GLOBALS.iter().find(|(_, quantity)| *quantity == self.quantity)?;
        Some(format!("{GLOBAL_PREFIX}{stem}{}", AXES.get(self.axis)?))
    }

    /// Each AdaptiveCpp global, with what it holds.
    pub fn globals() -> impl Iterator<Item = (String, Query)> {
        let queries = itertools::iproduct!(GLOBALS, 0..AXES.len())
            .map(|((_, quantity), axis)| Query { quantity, axis });
        queries.filter_map(|query| Some((query.global()?, query)))
    }

    /// Reads a name made of one of the `stems` and an axis.
    fn spelled(name: &str, stems: &[(&str, Quantity)]) -> Option<Query> {
        stems.iter().find_map(|&(stem, quantity)| {
            let letter = name.strip_prefix(stem)?;
            Some(Query { quantity, axis: AXES.iter().position(|&axis| axis == letter)? })
        })
    }
}

impl Builtin {
    pub fn named(module: &Module, name: &str) -> Option<Builtin> {
        if let Some(name) = name.strip_prefix("llvm.nvvm.") {
            nvptx(name)
        } else if let Some(name) = name.strip_prefix("llvm.amdgcn.") {
            amdgpu(name)
        } else if name == "__acpp_cbs_barrier"
            || annotations(module, name, "hipsycl_barrier").next().is_some()
        {
            Some(Builtin::Barrier)
        } else {
            opencl(module, name)
        }
    }
}

fn opencl(module: &Module, name: &str) -> Option<Builtin> {
    let without_axis = |quantity| Builtin::Query(Query { quantity, axis: 0 });
    Some(match name {
        "_Z7barrierj" | "_Z18work_group_barrierj" | "_Z18work_group_barrierj12memory_scope" => {
            Builtin::Barrier
        }
        "_Z12get_local_idj" => Builtin::QueryOnAxis(Quantity::LocalId),
        "_Z14get_local_sizej" | "_Z23get_enqueued_local_sizej" => Builtin::QueryOnAxis(Quantity::LocalSize),
        "_Z12get_group_idj" => Builtin::QueryOnAxis(Quantity::GroupId),
        "_Z14get_num_groupsj" => Builtin::QueryOnAxis(Quantity::GroupCount),
        "_Z13get_global_idj" => Builtin::QueryOnAxis(Quantity::GlobalId),
        "_Z15get_global_sizej" => Builtin::QueryOnAxis(Quantity::GlobalSize),
        "_Z17get_global_offsetj" => Builtin::QueryOnAxis(Quantity::GlobalOffset),
        "_Z19get_local_linear_idv" => without_axis(Quantity::LocalLinearId),
        "_Z20get_global_linear_idv" => without_axis(Quantity::GlobalLinearId),
        "_Z12get_work_dimv" => without_axis(Quantity::Dimensions),
        _ => {
            let stem = unmangled(name)?;
            let is_collective =
                ["work_group_", "sub_group", "wait_group_"].iter().any(|part| stem.contains(part));
            // The user may have given such a name to a function of their own.
            return (is_collective && !has_body(module, name)).then_some(Builtin::Collective);
        }
    })
}

pub fn has_body(module: &Module, name: &str) -> bool {
    let kind = module.global(name).map(|global| &global.kind);
    matches!(kind, Some(GlobalKind::Function { has_body: true, .. }))
}

fn nvptx(name: &str) -> Option<Builtin> {
    const BARRIERS: &str = "barrier.cta.sync.aligned.all barrier.cta.sync.all barrier0 bar.sync barrier.sync";
    const COLLECTIVES: &str = "bar mbarrier shfl vote match redux activemask elect wmma mma ldmatrix stmatrix cp.async \
        read.ptx.sreg.lane read.ptx.sreg.warpid";
    if BARRIERS.split(' ').any(|barrier| barrier == name) {
        return Some(Builtin::Barrier);
    }
    let query = Query::spelled(name, &NVPTX_REGISTERS).map(Builtin::Query);
    query.or_else(|| starts_with_any(name, COLLECTIVES).then_some(Builtin::Collective))
}

fn amdgpu(name: &str) -> Option<Builtin> {
    const IMPLICIT: &[ArgumentField] =
        &[ArgumentField { quantity: Quantity::LocalSize, offset: 12, bytes: 2 }];
    const DISPATCH: &[ArgumentField] = &[
        ArgumentField { quantity: Quantity::LocalSize, offset: 4, bytes: 2 },
        ArgumentField { quantity: Quantity::GlobalSize, offset: 12, bytes: 4 },
    ];
    const COLLECTIVES: &str = "s.barrier wave. mbcnt ballot icmp fcmp readlane readfirstlane writelane permlane ds.permute \
        ds.bpermute ds.swizzle mov.dpp update.dpp mfma wmma";
    match name {
        "s.barrier" => Some(Builtin::Barrier),
        "implicitarg.ptr" => Some(Builtin::ArgumentPointer(IMPLICIT)),
        "dispatch.ptr" => Some(Builtin::ArgumentPointer(DISPATCH)),
        _ if starts_with_any(name, COLLECTIVES) => Some(Builtin::Collective),
        _ => Query::spelled(name, &AMDGPU_REGISTERS).map(Builtin::Query),
    }
}

/// Whether a GPU's library has this function and it involves no other work-item. Compilers mark
/// every declaration in device code `convergent`, so that attribute cannot tell.
pub fn is_library_function(name: &str) -> bool {
    const C_FUNCTIONS: &str = "printf vprintf malloc free abort memcpy memmove memset __assertfail __assert_fail \
        __translate_sampler_initializer";
    const FAMILIES: &str =
        "atomic_ atom_ convert_ vload vstore native_ half_ fast_ read_image write_image get_image_";
    const OPENCL: &str = "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh \
        atanpi bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 \
        exp2 expm1 fabs fdim floor fma fmax fmin fmod fract frexp get_fence hadd hypot ilogb isequal isfinite \
        isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered \
        isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag \
        mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr prefetch radians \
        read_mem_fence remainder remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin \
        sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample write_mem_fence";
    let is_in = |list: &str, name: &str| list.split(' ').any(|known| known == name);
    match unmangled(name) {
        Some(stem) => is_in(OPENCL, stem) || starts_with_any(stem, FAMILIES),
        None => {
            let without_float_suffix = name.strip_suffix('f').unwrap_or(name);
            is_in(C_FUNCTIONS, name)
                || is_in(OPENCL, name)
                || is_in(OPENCL, without_float_suffix)
                || starts_with_any(name, "__nv_ __ocml_")
        }
    }
}

fn starts_with_any(name: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| name.starts_with(prefix))
}

/// The `min` of `_Z3minii`.
fn unmangled(name: &str) -> Option<&str> {
    Some(split_mangled(name)?.0)
}

/// The `min` and the `ii` of `_Z3minii`.
pub fn split_mangled(name: &str) -> Option<(&str, &str)> {
    let rest = name.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

/// Whether `name` is a query in a convention that is not read here, such as SPIR-V's. Left in a loop
/// over the work-items, it would give them all one answer.
pub(super) fn is_foreign_query(module: &Module, name: &str) -> bool {
    const PREFIXES: &str = "__spirv_BuiltIn __spirv_LocalInvocation __spirv_GlobalInvocation __spirv_Workgroup \
        __spirv_Subgroup __builtin_spirv_BuiltIn __builtin_IB_get_local __builtin_IB_get_global __builtin_IB_get_group \
        __ockl_get_ __acpp_sscp_get_ get_local_ get_global_ get_group_id get_num_groups llvm.spv.thread.id \
        llvm.spv.group.id llvm.r600.read. llvm.genx.local. llvm.genx.group. llvm.amdgcn.kernarg.";
    starts_with_any(unmangled(name).unwrap_or(name), PREFIXES)
        && Builtin::named(module, name).is_none()
        && !has_body(module, name)
}

/// Whether inline assembly names one of PTX's registers for ids and sizes.
pub(super) fn reads_launch_register(assembly: &str) -> bool {
    assembly.split('%').skip(1).any(|name| starts_with_any(name, "tid ntid ctaid nctaid lane warpid"))
}
