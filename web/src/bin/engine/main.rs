//! The engine.

use wasm_bindgen::prelude::*;

fn main() {}
#[wasm_bindgen]
pub fn version() -> u32 { oword::link::VERSION }
