//! File tests: each `.ll` file of `tests/files` is an input that holds its own expectations.
//!
//! ```text
//! ; passes: dce        the pipeline; without this line, the default one
//! ; output: TEXT       the output holds TEXT, after what the previous such line matched
//! ; absent: TEXT       the output does not hold TEXT
//! ... ; remark: TEXT   a remark on this line's instruction holds TEXT
//! ... ; error: TEXT    an error on this line holds TEXT
//! ```
//!
//! A file that expects no error must also give an output that LLVM accepts.

use libtest_mimic::{Arguments, Trial};
use oword::report::{Origin, Request, Session};
use oword_tests::{assert_verifies, fixture, have, ll_files, read};

const DIRECTIVES: [&str; 5] = ["passes", "output", "absent", "remark", "error"];

fn main() {
    let trials = ll_files(fixture("files")).into_iter().map(|path| {
        Trial::test(path.file_stem().unwrap().to_string_lossy().into_owned(), move || {
            run(&read(path));
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

/// The line number and argument of each use of a directive.
fn directives<'t>(text: &'t str, name: &str) -> Vec<(u32, &'t str)> {
    let marker = format!("; {name}:");
    (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once(&marker)?.1.trim())))
        .collect()
}

fn run(file: &str) {
    assert!(
        DIRECTIVES[1..].iter().any(|name| !directives(file, name).is_empty()),
        "the file expects nothing"
    );
    // Comments reach the output, where a directive would then match itself.
    let code = |line: &str| {
        let end = DIRECTIVES.iter().filter_map(|name| line.find(&format!("; {name}:"))).min();
        format!("{}\n", line[..end.unwrap_or(line.len())].trim_end())
    };
    let mut session = Session::new(file.lines().map(code).collect::<String>());
    let request = Request {
        passes: directives(file, "passes").first().map(|(_, passes)| passes.to_string()),
        ..Request::default()
    };

    let errors: Vec<_> =
        session.diagnostics(&request).unwrap().into_iter().filter(|it| it.is_error()).collect();
    let expected_errors = directives(file, "error");
    let are_expected = errors
        .iter()
        .zip(&expected_errors)
        .all(|(error, &(line, words))| error.place.line == line && error.message.contains(words));
    assert!(are_expected && errors.len() == expected_errors.len(), "{errors:#?}");

    let mut remarks = Vec::new();
    for function in session.report_all(&request).unwrap() {
        for remark in function.stages.iter().flat_map(|stage| &stage.remarks) {
            if let Some(Origin::Typed(place)) =
                remark.inst.map(|inst| &function.origins[inst.as_u32() as usize])
            {
                remarks.push((place.line, remark.text.clone()));
            }
        }
    }
    for (line, words) in directives(file, "remark") {
        assert!(
            remarks.iter().any(|remark| remark.0 == line && remark.1.contains(words)),
            "line {line}: {remarks:#?}"
        );
    }

    let output = session.output(&request).unwrap();
    let mut rest = output.as_str();
    for (line, words) in directives(file, "output") {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("line {line} is not met by:\n{output}")).1;
    }
    for (line, words) in directives(file, "absent") {
        assert!(!output.contains(words), "line {line} is not met by:\n{output}");
    }
    if errors.is_empty() && have(&["opt-22"]) {
        assert_verifies("opt-22", &output, &output);
    }
}
