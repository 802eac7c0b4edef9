//! Not written yet.

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct KernelPicture {}

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
