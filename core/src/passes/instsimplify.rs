//! Not written yet.

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
