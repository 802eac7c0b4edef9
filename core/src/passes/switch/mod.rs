//! Not written yet.

mod picture;

pub use picture::{Bits, BitsRow, SwitchPicture};

pub fn shrink(_: &mut crate::ir::Function, _: &super::Context) {}

pub fn widen(_: &mut crate::ir::Function, _: &super::Context) {}
