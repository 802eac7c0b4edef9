//! The engine as WebAssembly. The page's workers call [`responder`], and the npm package exports [`api`].

mod api;
mod responder;

use wasm_bindgen::JsError;

fn main() {
    // A panic would otherwise reach JavaScript as a bare "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_val(JsError::new(&panic.to_string()).into())));
}

/// Stands in until the session can run functions.
trait Pending {
    fn check(&mut self, _: &oword::report::Request) -> Result<oword::check::Comparison, String> {
        Err("the interpreter is not written yet".into())
    }
    fn check_against(
        &mut self,
        request: &oword::report::Request,
        _: &str,
    ) -> Result<oword::check::Comparison, String> {
        self.check(request)
    }
    fn run(&mut self, _: &oword::report::Request, _: &[String]) -> Result<oword::check::Run, String> {
        Err("the interpreter is not written yet".into())
    }
}
impl Pending for oword::report::Session {}
