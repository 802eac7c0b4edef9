//! The engine as WebAssembly. The page's workers call [`responder`], and the npm package exports [`api`].

mod api;
mod responder;

use wasm_bindgen::JsError;

fn main() {
    // A panic would otherwise reach JavaScript as a bare "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_val(JsError::new(&panic.to_string()).into())));
}
