//! One small example for each rule of the interpreter and of the check.

use crate::check;
use oword::exec::run_main;
use oword_tests::{fixture, module, read};

/// Asserts that the `outcome` of each example in `file` is as its heading says.
fn examples(file: &str, outcome: impl Fn(&str) -> String, fits: impl Fn(&str, &str) -> bool) {
    let text = read(fixture(file));
    let failures = text.split("\n=== ").skip(1).filter_map(|example| {
        let (heading, body) = example.split_once('\n').unwrap();
        let actual = outcome(body);
        (!fits(&actual, heading.split_once(": ").unwrap().1)).then(|| format!("{heading}\n    {actual}"))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty() && text.contains("\n=== "), "{}", failures.join("\n"));
}

#[test]
fn programs_end_or_fault_as_their_headings_say() {
    let outcome = |body: &str| {
        let text = if body.contains("define ") {
            body.to_owned()
        } else {
            format!("define i32 @main() {{\n{body}}}")
        };
        run_main(&module(&text))
            .status
            .map_or_else(|fault| fault.to_string(), |status| format!("status {status}"))
    };
    examples("check/programs.txt", outcome, |actual, expected| {
        actual == expected || !expected.starts_with("status") && actual.contains(expected)
    });
}

#[test]
fn rewrites_get_the_verdicts_in_their_headings() {
    let side = |body: &str, other: char| {
        let lines = body.lines().filter(|line| !line.starts_with(other));
        lines.map(|line| line.trim_start_matches(['+', '-'])).collect::<Vec<_>>().join("\n")
    };
    let fits = |actual: &str, expected: &str| {
        let mut parts = expected.split(" | ");
        actual.starts_with(parts.next().unwrap()) && parts.all(|part| actual.contains(part))
    };
    examples("check/rewrites.txt", |body| check(&side(body, '+'), &side(body, '-'), "f").to_string(), fits);
}

#[test]
fn the_arguments_of_a_main_are_varied() {
    for header in ["i32 %n, ptr %argv", "ptr %out, i32 %n"] {
        let main = |result: &str| format!("define i32 @main({header}) {{\n  ret i32 {result}\n}}");
        assert!(check(&main("%n"), &main("1"), "main").differs(), "{header}");
    }
}

#[test]
fn what_a_shader_called_main_leaves_in_memory_counts() {
    let shader = |colour| {
        format!("@out = global i32 0\ndefine void @main() {{\n  store i32 {colour}, ptr @out\n  ret void\n}}")
    };
    assert!(check(&shader(1), &shader(2), "main").differs());
}

#[test]
fn constants_that_would_fill_the_memory_are_refused() {
    let function = |n| {
        format!(
            "define void @f{n}() {{\n  ret void\nunused:\n  freeze <65536 x i32> splat (i32 {n})\n  ret void\n}}\n"
        )
    };
    let functions: String = (0..200).map(function).collect();
    let calls: String = (0..200).map(|n| format!("  call void @f{n}()\n")).collect();
    let last = "define void @last() {\n  freeze <65536 x i32> zeroinitializer\n  ret void\n}\n";
    let main = format!("{last}define i32 @main() {{\n{calls}  call void @last()\n  ret i32 0\n}}");
    let fault = run_main(&module(&(functions + &main))).status.unwrap_err();
    assert_eq!(fault.cause, "has more constant data than the interpreter can hold");
}
