//! Reads LLVM IR, runs passes from GPU and SIMD compilers on it, explains each decision, and checks
//! each rewrite by running it.

pub mod analysis;
pub mod check;
pub mod diagnostic;
pub mod exec;
pub mod graph;
pub mod ir;
pub mod link;
pub mod passes;
pub mod report;
mod suggest;
pub mod text;
pub mod verify;
pub mod wording;
