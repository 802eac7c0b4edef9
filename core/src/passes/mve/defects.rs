//! What LLVM 22's pass gets wrong. The manual gives a trigger and the safe rule for each.

use crate::passes::Defect;

pub const FOREIGN_TARGET: Defect = Defect::imitated(
    "foreign-target",
    "never checks the target, though its output means something only on a 32-bit Arm processor",
);

// Merging

pub const FOLD_WRAPS: Defect =
    Defect::imitated("fold-wraps", "adds byte offsets in the index type, where this sum wraps");
pub const FOLD_NEGATIVE_SCALAR: Defect =
    Defect::imitated("fold-negative-scalar", "reads this negative scalar index as unsigned");
pub const FOLD_TWO_SCALARS: Defect =
    Defect::fatal("fold-two-scalars", "crashes on merging two scalar indices");
pub const FOLD_ADDRESS_SPACE: Defect =
    Defect::fatal("fold-address-space", "casts the merged base into address space 0, which is invalid IR");

// Pushing

pub const PUSH_SHL_SWAPPED: Defect = Defect::imitated(
    "push-shl-swapped",
    "takes this `k << counter` for `counter << k`, and so computes wrong addresses",
);
pub const PUSH_LIVE_PHI: Defect =
    Defect::imitated("push-live-phi", "moves the counter although something else still reads its increment");
pub const PUSH_KEEPS_FLAGS: Defect = Defect::imitated(
    "push-keeps-flags",
    "moves the counter but keeps `nsw` or `nuw` on its increment, which can then give poison",
);
pub const PUSH_BARE_LATCH: Defect = Defect::fatal(
    "push-bare-latch",
    "puts the new increment before the latch's last ordinary instruction, and this latch has none",
);

// Lowering

pub const OFFSET_TRUNCATED: Defect =
    Defect::imitated("offset-truncated", "cuts these offsets to the lane width and loses their high bits");
pub const SCALE_IGNORES_PADDING: Defect =
    Defect::imitated("scale-ignores-padding", "scales the offsets by the element's size without its padding");
pub const IMMEDIATE_512: Defect = Defect::imitated(
    "immediate-512",
    "accepts an immediate of 512 or -512, which the object code holds as 0",
);
pub const WRITEBACK_LIVE_INDEX: Defect = Defect::imitated(
    "writeback-live-index",
    "turns offsets into addresses although something else reads them",
);
pub const WRITEBACK_EARLY_READER: Defect = Defect::fatal(
    "writeback-live-index",
    "hands the new addresses to an instruction that runs without this access, which is invalid IR",
);
pub const WRITEBACK_VARYING_BASE: Defect = Defect::fatal(
    "writeback-varying-base",
    "uses the base ahead of the loop that computes it, which is invalid IR",
);
pub const WRITEBACK_CONDITIONAL: Defect = Defect::fatal(
    "writeback-conditional",
    "steps the counter in an access that some rounds skip, which is invalid IR",
);
pub const EXTEND_PASSTHRU: Defect =
    Defect::fatal("extend-passthru", "mixes extended lanes with a narrow passthru, which is invalid IR");
pub const FLOAT_OFFSET_TRUNC: Defect = Defect::fatal(
    "float-offset-trunc",
    "truncates the offsets to a floating-point type, which is invalid IR",
);
pub const DEAD_GATHER: Defect =
    Defect::fatal("dead-gather", "crashes on lowering a gather that it has deleted already");
