//! Not written yet.

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TracePicture {}

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
