//! Not written yet.

mod picture;

pub use picture::{LaneCell, RowKind, ScalarLine, TracePicture, TraceRow};

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
