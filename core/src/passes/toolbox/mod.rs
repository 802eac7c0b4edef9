//! Rewrites that more than one pass needs.

pub mod clone;
pub mod dead;
pub mod edges;
pub mod inline;
pub mod promote;
pub mod simplify;
pub mod ssa;
