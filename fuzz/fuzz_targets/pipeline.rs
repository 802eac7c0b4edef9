//! Any `--passes`. Whatever is accepted must print as itself, and run.

#![no_main]

use oword::passes::Pipeline;
use oword::report::{Request, Session};

const INPUT: &str = include_str!("../../tests/cases/xe-gather-coalesce/struct-array-indvar.ll");

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(pipeline) = text.parse::<Pipeline>() {
        assert!(pipeline.to_string().parse() == Ok(pipeline));
        let request = Request { passes: Some(text.into()), ..Request::default() };
        let report = Session::new(INPUT).report(&request).unwrap();
        assert!(report.function.is_some(), "{:?}", report.diagnostics);
    }
});
