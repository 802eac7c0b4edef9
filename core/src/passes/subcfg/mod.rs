//! Not written yet.

mod picture;

pub use picture::{BarrierPicture, KeptValue, KernelPicture, Place, SubCfgPicture};

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
