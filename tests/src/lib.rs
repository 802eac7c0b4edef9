//! What the file tests share: the shared corpus, the outside tools, and oword itself.

use oword::ir::Module;
use oword::report::{FunctionReport, Request, Session};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests lie inside the workspace")
}

/// A path under `tests/`.
pub fn fixture(path: &str) -> PathBuf {
    root().join("tests").join(path)
}

/// Says, past the test runner's capture, that a test cannot run here. In CI that is a failure.
fn missing(what: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{what} is missing");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    writeln!(std::io::stderr(), "SKIPPED {test}: {what} is missing").expect("standard error is open");
}

/// The public corpus, which lies beside the checkout.
pub fn public_corpus() -> Option<PathBuf> {
    let path = root().join("../shared/corpus/public");
    if !path.is_dir() {
        missing("../shared/corpus/public");
    }
    path.is_dir().then_some(path)
}

/// Whether all of `tools` are installed. A test that needs them returns early if not.
pub fn have(tools: &[&str]) -> bool {
    let is_absent = |tool: &&&str| Command::new(tool).arg("--version").output().is_err();
    tools.iter().filter(is_absent).inspect(|tool| missing(tool)).count() == 0
}

/// Runs `tool` with `input` on its standard input.
pub fn tool(tool: &str, args: &[&str], input: &str) -> Output {
    let mut command = Command::new(tool);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {tool}: {error}"));
    let mut stdin = child.stdin.take().expect("standard input is piped");
    std::thread::scope(|scope| {
        // A tool that fails early closes the pipe, and its status then tells.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().expect("the tool was started")
    })
}

/// The standard output of a tool that must succeed.
#[track_caller]
pub fn tool_text(name: &str, args: &[&str], input: &str) -> String {
    let output = tool(name, args, input);
    assert!(output.status.success(), "{name} {args:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Asserts that `opt`, such as `opt-22`, accepts `ir`.
#[track_caller]
pub fn assert_verifies(opt: &str, ir: &str, what: &str) {
    let output = tool(opt, &["-passes=verify", "-disable-output"], ir);
    let complaint = String::from_utf8_lossy(&output.stderr);
    // Broken debug information only draws a warning.
    let accepted = output.status.success() && !complaint.contains("invalid debug info");
    assert!(accepted, "{opt} rejects {what}:\n{complaint}");
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

/// Every `.ll` file below `folder`, in order.
pub fn ll_files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.expect("the folder is readable").into_path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "ll")).collect();
    assert!(!files.is_empty(), "no .ll files were found");
    files
}

/// The records of `tests/cases/<pass>/upstream.json`.
pub fn records(pass: &str) -> Vec<serde_json::Value> {
    serde_json::from_str(&read(fixture(&format!("cases/{pass}/upstream.json")))).expect("a list of records")
}

fn request(passes: &str) -> Request {
    Request { passes: Some(passes.into()), ..Request::default() }
}

/// The module after `passes`. Any error fails the test.
#[track_caller]
pub fn transform(text: &str, passes: &str) -> String {
    let (mut session, request) = (Session::new(text), request(passes));
    let diagnostics = session.diagnostics(&request).expect("the passes exist");
    let error = diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    assert!(error.is_none(), "{error:?}");
    session.output(&request).expect("the passes exist")
}

/// What `passes` do to one function, and why.
#[track_caller]
pub fn explain(text: &str, passes: &str, function: &str) -> FunctionReport {
    let request = Request { function: Some(function.into()), ..request(passes) };
    let report = Session::new(text).report(&request).expect("the passes exist");
    let found = report.function.filter(|found| found.name == function);
    found.unwrap_or_else(|| panic!("no report on @{function}: {:?}", report.diagnostics))
}

#[track_caller]
pub fn module(text: &str) -> Module {
    oword::read(text).expect("the text is valid")
}
