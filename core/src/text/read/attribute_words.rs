//! The words that qualify functions, calls, parameters and globals.
//!
//! Each version and fork of LLVM adds some, so an unknown word is carried along like any other. Only
//! one that is a slip away from a known word is an error.

use crate::suggest::nearest;
use crate::text::syntax_error::{not_an_opcode, opcodes};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

const LINKAGES_AND_PLACES: &str = "private internal weak weak_odr linkonce linkonce_odr available_externally \
    appending common extern_weak external default hidden protected dllimport dllexport dso_local dso_preemptable \
    thread_local unnamed_addr local_unnamed_addr externally_initialized addrspace section partition code_model \
    comdat align gc prefix prologue personality no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit";

const OF_VALUES: &str = "allocalign allocptr byref byval captures dead_on_return dead_on_unwind dereferenceable \
    dereferenceable_or_null elementtype immarg inalloca initializes inreg nest noalias nocapture noext nofpclass \
    nonnull noundef preallocated range readnone readonly returned signext sret swiftasync swifterror swiftself \
    writable writeonly zeroext";

const OF_FUNCTIONS: &str = "alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent \
    coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot \
    hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize \
    mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree \
    noimplicitfloat noinline noipa nomerge nonlazybind nooutline noprofile norecurse noredzone noreturn \
    nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone \
    optsize presplitcoroutine returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress \
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking \
    sanitize_thread sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq \
    sspstrong strictfp uwtable vscale_range willreturn";

/// Words that have another place, and that the grammar may take for attributes.
const OTHERS: [&str; 4] = ["global", "constant", "void", "label"];

fn known() -> impl Iterator<Item = &'static str> {
    [LINKAGES_AND_PLACES, OF_VALUES, OF_FUNCTIONS].into_iter().flat_map(str::split_whitespace)
}

fn is_calling_convention(word: &str) -> bool {
    let targets = ["cc", "spir_", "ptx_", "amdgpu_", "aarch64_", "riscv_", "intel_"];
    word.ends_with("cc") || targets.iter().any(|target| word.starts_with(target))
}

/// What is wrong with the attribute `word`, if it looks mistyped.
pub fn complaint(word: &str) -> Option<String> {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| known().collect());
    if word.starts_with(['#', '"']) || KNOWN.contains(word) || is_calling_convention(word) {
        return None;
    }
    // A mistyped `unreachable` or `ret void` after a call reads as the call's attributes.
    let meant =
        if word == "return" { Some(word) } else { nearest(word, known().chain(opcodes()).chain(["return"])) };
    match meant {
        Some(meant) if KNOWN.contains(meant) => {
            Some(format!("there is no attribute `{word}`; did you mean `{meant}`?"))
        }
        _ if OTHERS.contains(&word) => Some(format!("`{word}` makes no sense here")),
        _ if meant.is_some() => Some(not_an_opcode(word)),
        _ => None,
    }
}
