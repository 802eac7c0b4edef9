//! Not written yet.

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SwitchPicture {}

pub fn shrink(_: &mut crate::ir::Function, _: &super::Context) {}

pub fn widen(_: &mut crate::ir::Function, _: &super::Context) {}
