//! oword
pub mod link;
