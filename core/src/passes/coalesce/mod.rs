//! Not written yet.

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GroupPicture {}

pub fn run_loads(_: &mut crate::ir::Function, _: &super::Context) {}

pub fn run_stores(_: &mut crate::ir::Function, _: &super::Context) {}
