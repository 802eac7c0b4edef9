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

// What callers ask and get.
pub mod diagnostic;
pub mod graph;
pub mod link;
pub mod report;

// The IR, and what works on it.
pub mod analysis;
pub mod check;
pub mod exec;
pub mod ir;
pub mod passes;
pub mod text;
pub mod verify;

// No part of the API: these are public only so that the page can share them.
#[doc(hidden)]
pub mod sort;
#[doc(hidden)]
pub mod wording;

mod document;
mod parallel;
mod suggest;

/// Reads and verifies a whole module, or returns its first error.
pub fn read(text: &str) -> Result<ir::Module, diagnostic::Diagnostic<report::Place>> {
    report::Session::new(text).module(None)
}
