//! Coalescing loads and stores into blocks.

mod picture;

pub use picture::{BlockPicture, ByteCounts, Direction, Fit, GroupPicture, LanePicture, MemberPicture};

pub fn run_loads(_: &mut crate::ir::Function, _: &super::Context) {}

pub fn run_stores(_: &mut crate::ir::Function, _: &super::Context) {}
