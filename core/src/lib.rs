//! oword
pub mod ir;
pub mod link;
