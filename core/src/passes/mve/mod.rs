//! Not written yet.

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct AccessPicture {}

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
