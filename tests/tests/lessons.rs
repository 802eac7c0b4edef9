//! Runs every step of every lesson, and asserts what its `expect` block claims.

#[path = "../../web/build/script.rs"]
mod script;

use oword::report::{Change, FunctionReport, Origin, Request, Session};
use oword_tests::{have, read, root, tool_text};
use script::{Lesson, Scene, Section};

fn given(setting: &str) -> Option<String> {
    (!setting.is_empty()).then(|| setting.to_owned())
}

fn request(scene: &Scene) -> Request {
    Request { passes: given(&scene.passes), function: given(&scene.function), ..Request::default() }
}

/// Whatever the scene names must exist.
fn assert_can_be_shown(scene: &Scene, input: &str, report: &FunctionReport) {
    assert!(given(&scene.function).is_none_or(|name| name == report.name), "no such function: {scene:?}");
    let has_stage = report.stages.iter().any(|stage| stage.pass == scene.stage);
    assert!(scene.stage.is_empty() || has_stage, "no such stage: {scene:?}");
    if !scene.select.is_empty() {
        let at = input.find(&scene.select).unwrap_or_else(|| panic!("nothing to select: {scene:?}"));
        let at = input[..at].encode_utf16().count() as u32;
        let is_there =
            |origin| matches!(origin, &Origin::Typed(place) if (place.from..place.to).contains(&at));
        assert!(report.origins.iter().any(is_there), "the selection is not in @{}: {scene:?}", report.name);
    }
}

/// Each claim that does not hold, with what was found instead.
fn false_claims(input: &str, section: &Section) -> Vec<String> {
    let scene = &section.scene;
    let request = request(scene);
    let mut session = Session::new(input);
    let report = session.report(&request).unwrap_or_else(|error| panic!("{error}: {scene:?}"));
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    let report = report.function.expect("the input has a function");
    assert_can_be_shown(scene, input, &report);

    let rows = report.diff.iter().filter(|row| row.change != Change::Removed);
    let output = rows.map(|row| row.text.as_str()).collect::<Vec<_>>().join("\n");
    let remarks = report.stages.iter().flat_map(|stage| &stage.remarks);
    let remarks = remarks.map(|remark| remark.text.as_str()).collect::<Vec<_>>().join("\n");
    let is_checked = section.claims.iter().any(|claim| claim.starts_with("check "));
    let verdict = is_checked.then(|| session.check(&request).expect("the check runs").to_string());
    let verdict = verdict.unwrap_or_default();

    let refute = |claim: &String| {
        let (holds, found) = match claim.split_once(' ') {
            Some(("remark", text)) => (remarks.contains(text), &remarks),
            Some(("output", text)) => (output.contains(text), &output),
            Some(("check", text)) => (verdict.contains(text), &verdict),
            Some(("count", rest)) => {
                let (count, text) = rest.split_once(' ').expect("`count` takes a number and a text");
                (count.parse() == Ok(output.matches(text).count()), &output)
            }
            _ => panic!("`{claim}` is no claim; docs/lessons.md lists them"),
        };
        (!holds).then(|| format!("“{}” claims `{claim}`, but found:\n{found}", section.heading))
    };
    section.claims.iter().filter_map(refute).collect()
}

#[test]
fn every_step_does_what_it_says() {
    let mut failures = Vec::new();
    for Lesson { folder, opening, steps } in script::lessons(root()) {
        let input = read(folder.join("input.ll"));
        let found = [&opening].into_iter().chain(&steps).flat_map(|section| false_claims(&input, section));
        failures.extend(found.map(|failure| format!("{}: {failure}", folder.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_lesson_opens_on_a_drawing() {
    for Lesson { folder, opening: Section { scene, .. }, .. } in script::lessons(root()) {
        let report = Session::new(read(folder.join("input.ll"))).report(&request(&scene)).unwrap();
        let has_picture = report.function.unwrap().stages.iter().any(|stage| !stage.pictures.is_empty());
        assert!(has_picture || scene.tab == "flow", "{}", folder.display());
    }
}

#[test]
fn a_false_claim_of_each_kind_is_caught() {
    let Lesson { folder, mut opening, .. } = script::lessons(root()).remove(0);
    opening.claims =
        ["remark saves 99", "output fdiv", "count 7 = load", "check differs"].map(Into::into).into();
    assert_eq!(false_claims(&read(folder.join("input.ll")), &opening).len(), 4);
}

#[test]
fn each_clang_command_gives_its_input() {
    if !have(&["clang-22"]) {
        return;
    }
    for lesson in script::lessons(root()) {
        let Some(source) = lesson.source() else { continue };
        let command = read(lesson.folder.join("compile.sh"));
        if command.starts_with("clang-22") {
            let scratch = tempfile::tempdir().unwrap();
            std::fs::copy(&source, scratch.path().join(source.file_name().unwrap())).unwrap();
            let script = format!("cd \"$0\" && {command}");
            tool_text("sh", &["-c", &script, scratch.path().to_str().unwrap()], "");
            let [made, kept] = [scratch.path(), &lesson.folder].map(|folder| read(folder.join("input.ll")));
            assert_eq!(made, kept, "{}", lesson.folder.display());
        }
    }
}

#[test]
fn every_pass_has_a_manual_page() {
    for pass in oword::report::passes() {
        assert!(read(root().join(format!("docs/passes/{}.md", pass.name))).contains("\n## Rules\n"));
    }
}
