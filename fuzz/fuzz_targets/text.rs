//! Any text, through repair, the reader, the verifier, every pass and the printer.

#![no_main]

use oword::diagnostic::Diagnostic;
use oword::passes::PASSES;
use oword::report::{Request, Session};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let every_pass = PASSES.iter().map(|pass| pass.name).collect::<Vec<_>>().join(",");
    let request = Request { passes: Some(every_pass), reprint: true, ..Request::default() };
    let mut session = Session::new(text);
    let diagnostics = session.diagnostics(&request).unwrap();
    for diagnostic in &diagnostics {
        assert!(!diagnostic.message.contains("a bug in oword"), "{diagnostic:?}");
        assert!(diagnostic.place.from <= diagnostic.place.to && diagnostic.place.to as usize <= text.len());
    }
    session.report(&request).unwrap();
    if !diagnostics.iter().any(Diagnostic::is_error) {
        let output = session.output(&request).unwrap();
        if let Err(error) = oword::read(&output) {
            panic!("the output cannot be read back: {error:?}\n{output}");
        }
    }
});
