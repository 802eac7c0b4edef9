//! Not written yet.

mod picture;

pub use picture::{AccessPicture, Form, Lane, Moved, Refused, Round};

pub fn run(_: &mut crate::ir::Function, _: &super::Context) {}
