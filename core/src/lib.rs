//! Reads LLVM IR, runs passes from GPU and SIMD compilers on it, explains each decision, and checks
//! each rewrite by running it.
//!
//! Start at [`report::Session`], which the command, the page and the JavaScript API all call:
//!
//! ```
#![doc = include_str!("../examples/coalesce.rs")]
//! ```
//!
//! To work on the IR itself, [`read`] gives an [`ir::Module`], whose functions the [`analysis`]
//! modules examine, a [`passes::Pipeline`] rewrites and [`check::compare`] runs.

pub mod analysis;
pub mod check;
pub mod diagnostic;
mod document;
pub mod exec;
pub mod graph;
pub mod ir;
pub mod link;
mod parallel;
pub mod passes;
pub mod report;
pub mod sort;
mod suggest;
pub mod text;
pub mod verify;
pub mod wording;

/// Reads and verifies a whole module, or returns its first error.
pub fn read(text: &str) -> Result<ir::Module, diagnostic::Diagnostic<report::Place>> {
    report::Session::new(text).module(None)
}
