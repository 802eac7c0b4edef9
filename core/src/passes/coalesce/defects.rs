//! What ISPC's pass gets wrong. The manual has a case for each.

use crate::passes::Defect;

/// Declares defects. Each text finishes the sentence "The published pass ...".
macro_rules! defects {
    ($($kind:ident $constant:ident $name:literal: $effect:literal;)*) => {
        $(pub static $constant: Defect = Defect::$kind($name, $effect);)*
    };
}

defects! {
    imitated OVER_READ "over-read": "reads past the last byte that is proven to exist";
    imitated ALIGN_OVERCLAIM "align-overclaim": "claims more alignment for a block than anything proves";
    imitated MASK_IGNORED "mask-ignored": "ignores the mask, and reads lanes that may not exist";
    imitated ZERO_OFFSETS "zero-offsets": "fills only lane 0 of a gather whose offsets are all zero";
    imitated ORDERED_MERGED "volatile-atomic-merged": "merges volatile and atomic loads into plain ones";
    imitated ATOMIC_NO_BARRIER "atomic-no-barrier": "lifts this load above a fence or a volatile or atomic access";
    imitated CALL_NO_BARRIER "call-no-barrier": "lifts this load above a call that may write its memory";
    imitated STORE_NO_BARRIER "store-no-barrier": "lifts this load above a store that may write its memory";
    imitated HOIST_OVER_EXIT "hoist-over-exit": "lifts this load above a call that may never return";
    imitated PARTIAL_GEP_TYPE "partial-gep-type": "applies the last indices to the wrong type, and gets a wrong offset";
    imitated PARTIAL_GEP_KEY "partial-gep-key": "takes `getelementptr`s over different types for one base";
    imitated ADDRSPACE_DROPPED "addrspace-dropped": "loads its blocks from address space 0, wherever the base points";
    imitated ODD_SIZE "odd-size": "misplaces values whose size is not a power of two";
    imitated POISON_SPREAD "poison-spread": "cuts values out of wider elements, so poison in neighbouring bytes reaches them";
    imitated USELESS_BLOCKS "useless-blocks": "loads blocks that supply nothing";
    imitated STALE_BASE "stale-base": "keeps this load beside its block, as the base of a later group";

    fatal PARTIAL_GEP_CRASH "partial-gep-type": "applies the last indices to the wrong type, and crashes";
    fatal ODD_SIZE_CRASH "odd-size": "crashes or writes an invalid cast for a value of this size";
    fatal POINTER_CAST "pointer-cast": "cuts a pointer out of this element with a cast that does not exist";
    fatal VARIABLE_SCALE "variable-scale": "reads a run-time scale as if it were a constant, and crashes";
    fatal STRAY_BASE "stray-base": "builds a base for this gather and never places it, which is invalid IR";
    fatal SPAN_OVERFLOW "span-overflow": "never finishes rounding up a span of more than 2 GiB";
    fatal GEP_CYCLE "gep-cycle": "follows an address that is defined by itself until its stack overflows";
}
