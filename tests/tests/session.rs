//! The session's promises: edits and threads change nothing, and diffs follow identity.

use oword::report::{Change, Request, Session, Status};
use oword_tests::{assert_verifies, explain, fixture, have, ll_files, read, tool_text, transform};

/// Ways to edit a module, each a text to find and what to put in its place.
const EDITS: &[(&str, &str)] = &[
    ("i32 1", "i32 2"),
    ("i64 4", "i64 8"),
    ("align 4", "align 1"),
    ("load ", "load volatile "),
    ("{ float,", "{ double, float,"),
    ("{ i32,", "{ i64, i32,"),
    ("type {", "type opaque ; {"),
    (" nounwind", ""),
    (" readonly", ""),
    ("memory(read)", "memory(write)"),
    (" noalias", ""),
    ("ptr %", "ptr noalias %"),
    ("declare ", "; declare "),
    ("\ndefine ", "\n\n; moved down\ndefine "),
    ("\ndefine ", "\ndefine void @added() {\n  ret void\n}\ndefine "),
    ("target datalayout = \"e", "target datalayout = \"E-p:32:32"),
    ("target datalayout", "; target datalayout"),
    ("  call void @__acpp_cbs_barrier()", ""),
    ("  ret ", "  call void @__acpp_cbs_barrier()\n  ret "),
    ("\n}", "\n"),
    ("entry:", "entry: ; é😀 \""),
    (" = ", " = \""),
];

fn everything(session: &mut Session, request: &Request) -> String {
    let output = session.output(request).unwrap();
    format!("{output}{:?}{:?}", session.overview(request).unwrap(), session.report(request).unwrap())
}

#[test]
fn any_series_of_edits_gives_what_a_fresh_session_gives() {
    let mut files = ll_files(fixture("cases/xe-gather-coalesce"));
    files.extend(ll_files(fixture("cases/subcfg-formation")).into_iter().step_by(4));
    files.push(fixture("cases/subcfg-formation/barrier_in_callee.ll"));
    let (mut random, mut edits_made) = (fastrand::Rng::with_seed(7), 0);
    for file in files {
        let mut session = Session::new(read(&file));
        let mut undo = None;
        for _ in 0..12 {
            let passes = random
                .choice([None, None, None, Some("xe-gather-coalesce<threshold=2>".to_owned())])
                .unwrap();
            let request = Request { passes, ..Request::default() };
            everything(&mut session, &request);

            let text = session.text();
            let sites = EDITS.iter().flat_map(|&(old, new)| {
                text.match_indices(old).map(move |(at, _)| (at, old, new)).collect::<Vec<_>>()
            });
            let sites: Vec<_> = sites.collect();
            let kind = random
                .choice(
                    EDITS.iter().filter(|edit| sites.iter().any(|site| site.1 == edit.0)).collect::<Vec<_>>(),
                )
                .unwrap();
            let fresh_edit = *random
                .choice(sites.iter().filter(|site| (site.1, site.2) == *kind).collect::<Vec<_>>())
                .unwrap();
            let (at, old, new) = undo.take().filter(|_| random.bool()).unwrap_or(fresh_edit);
            let from = text[..at].encode_utf16().count() as u32;
            let expected = format!("{}{new}{}", &text[..at], &text[at + old.len()..]);
            session.splice(from, from + old.encode_utf16().count() as u32, new);
            undo = Some((at, new, old));

            assert_eq!(session.text(), expected);
            let fresh = everything(&mut Session::new(expected), &request);
            assert!(
                everything(&mut session, &request) == fresh,
                "{} after `{old}` -> `{new}`",
                file.display()
            );
            edits_made += 1;
        }
    }
    assert!(edits_made > 500);
}

#[test]
fn edits_that_move_the_borders_of_functions_do_too() {
    const PIECES: [&str; 12] = [
        "",
        "\n",
        "}",
        "{",
        "\"",
        ";",
        " ",
        "define ",
        "\ndefine void @n() {",
        "\n  ret void\n}",
        "x:\n",
        "%t = type i8\n",
    ];
    let function =
        |name| format!("; {name}\ndefine void @{name}(%t %a) {{\n  %x = add i8 %a, 2\n  ret void\n}}\n");
    let text = ["a", "b", "c", "d", "e"].map(function).concat() + "%t = type i8\n";
    let (mut random, request) = (fastrand::Rng::with_seed(3), Request::default());
    for _ in 0..400 {
        let mut session = Session::new(text.as_str());
        for _ in 0..5 {
            everything(&mut session, &request);
            let (from, length) =
                (random.u32(..=session.text().len() as u32), random.choice([0, 0, 1, 3, 70]).unwrap());
            session.splice(from, from + length, random.choice(PIECES).unwrap());
            let fresh = everything(&mut Session::new(session.text()), &request);
            assert_eq!(everything(&mut session, &request), fresh, "{}", session.text());
        }
    }
}

#[test]
fn an_edit_to_a_callee_reaches_the_kernel_that_inlined_it() {
    let text = "define void @help(ptr %p) {\n  store i32 1, ptr %p\n  call void @_Z7barrierj(i32 1)\n  ret void\n}\n\
        define spir_kernel void @k(ptr %p) {\n  call void @help(ptr %p)\n  store i32 0, ptr %p\n  ret void\n}\n\
        declare void @_Z7barrierj(i32)\n";
    let (mut session, request) = (Session::new(text), Request::default());
    assert_eq!(session.output(&request).unwrap().matches("store i32 1,").count(), 2);
    let at = text.find("1, ptr").unwrap() as u32;
    session.splice(at, at + 1, "7");
    assert_eq!(session.output(&request).unwrap().matches("store i32 7,").count(), 2);
}

#[test]
fn an_edit_costs_one_function() {
    let (mut session, request) =
        (Session::new(read(fixture("corpus/compilers/c.O2.ll"))), Request::default());
    let total = session.sweep(&request, usize::MAX).unwrap().total;
    let at = session.text().find("\n  ret ").unwrap() as u32;
    session.splice(at, at, "\n  %unused = add i32 1, 2");
    assert!(total > 5);
    assert_eq!(session.sweep(&request, 0).unwrap().done, total - 1);
}

#[test]
fn threads_do_not_change_the_output() {
    let files = ["compilers/cpp.O0.ll", "compilers/rust.debug.ll", "compilers/c.O0.g.ll"];
    let request = Request {
        passes: Some("mem2reg,instsimplify,xe-gather-coalesce<reach=extended>,dce".into()),
        ..Request::default()
    };
    for text in files.map(|file| read(fixture("corpus").join(file))) {
        // One small function at a time stays on this thread.
        let mut serial = Session::new(text.as_str());
        while serial.sweep(&request, 1).is_ok_and(|progress| progress.done < progress.total) {}
        let output = Session::new(text.as_str()).output(&request).unwrap();
        assert!(output != text && output == serial.output(&request).unwrap());
    }
}

#[test]
fn an_error_in_one_function_leaves_the_others() {
    for broken in [
        "define void @a() {\n  %x = \"\n}\n",
        "define void @a(i32 {\n  ret void\n}\n",
        "define void @a() {\n  ret void\n",
    ] {
        let mut session =
            Session::new(format!("{broken}define void @b() {{\n  %x = add i8 1, 2\n  ret void\n}}\n"));
        session.sweep(&Request::default(), usize::MAX).unwrap();
        let functions = session.overview(&Request::default()).unwrap().functions;
        let states: Vec<_> =
            functions.iter().map(|function| (function.name.as_str(), function.status)).collect();
        assert_eq!(states, [("a", Status::Broken), ("b", Status::Changed)], "{broken}");
    }
}

#[test]
fn renumbering_lights_up_no_line() {
    let text = "define i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  %3 = mul i32 %0, 3\n  ret i32 %3\n}\n";
    let changed: Vec<_> =
        explain(text, "dce", "f").diff.into_iter().filter(|row| row.change != Change::Same).collect();
    assert_eq!(changed.iter().map(|row| row.text.as_str()).collect::<Vec<_>>(), ["  %2 = add i32 %0, 1"]);
    assert!(transform(text, "dce").contains("  %2 = mul i32 %0, 3\n  ret i32 %2\n"));
}

#[test]
fn an_excerpt_is_a_valid_module_on_which_the_passes_do_the_same() {
    if !have(&["opt-22"]) {
        return;
    }
    let corpus = ["cpp.O2.g.ll", "rust.release.ll", "nvptx.O2.ll", "opencl-spir64.O2.ll", "c.O2.ll"];
    for file in corpus.map(|file| fixture("corpus/compilers").join(file)) {
        let mut session = Session::new(read(&file));
        for function in session.overview(&Request::default()).unwrap().functions.into_iter().take(8) {
            let request = Request { function: Some(function.name.clone()), ..Request::default() };
            let excerpt = session.excerpt(&request).unwrap();
            assert_verifies("opt-22", &excerpt, &format!("the excerpt of @{}:\n{excerpt}", function.name));
            let summaries = |session: &mut Session| -> Vec<_> {
                session
                    .report(&request)
                    .unwrap()
                    .function
                    .unwrap()
                    .stages
                    .into_iter()
                    .map(|stage| stage.summary)
                    .collect()
            };
            assert!(excerpt.len() < session.text().len());
            assert_eq!(summaries(&mut Session::new(excerpt)), summaries(&mut session));
        }
    }
}

#[test]
fn a_patch_turns_the_input_into_the_output() {
    let request = Request { passes: Some("mem2reg,xe-gather-coalesce,dce".into()), ..Request::default() };
    let texts = ["corpus/compilers/c.O0.ll", "cases/xe-gather-coalesce/ispc-sphere.ll"]
        .map(|file| read(fixture(file)));
    let unended = "define void @f() {\n  %x = add i8 1, 2\n  ret void\n}";
    for text in texts.iter().map(String::as_str).chain([unended]).filter(|_| have(&["git"])) {
        let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(text));
        std::fs::write(folder.path().join("a.ll"), text).unwrap();
        tool_text(
            "git",
            &["-C", folder.path().to_str().unwrap(), "apply"],
            &session.patch(&request, "a.ll").unwrap(),
        );
        assert!(read(folder.path().join("a.ll")) == session.output(&request).unwrap());
    }
}

#[test]
fn an_excerpt_finds_names_however_they_are_spelled() {
    let text = r#"%"Gr\C3\B6\C3\9Fe" = type { i32, i32 }
%"plain" = type { i8 }
$"\C3\A9" = comdat any
define void @"\C3\A9"() comdat {
  %a = alloca %"Gr\C3\B6\C3\9Fe"
  %b = alloca %plain
  ret void
}"#;
    let excerpt = Session::new(text).excerpt(&Request::default()).unwrap();
    assert!(text.lines().take(3).all(|line| excerpt.contains(line)), "{excerpt}");
}

#[test]
fn an_error_in_the_users_version_has_the_line_that_they_see() {
    let function = |value| format!("define i8 @f() {{\n  ret i8 {value}\n}}\n");
    let after = format!("Mine:\n```llvm\n{}```\n", function("%oops"));
    let error = Session::new(function("0")).check_against(&Request::default(), &after).unwrap_err();
    assert_eq!(error, "line 4: `%oops` is never defined");
}

#[test]
fn a_comment_above_a_replaced_instruction_lights_up_no_line() {
    let text = "define i64 @f(ptr %p) {\n  ; first\n  %a = load i64, ptr %p\n  %q = getelementptr i64, ptr %p, i64 1\n  \
        %b = load i64, ptr %q\n  %c = add i64 %a, %b\n  ret i64 %c\n}";
    let rows = explain(text, "xe-gather-coalesce", "f").diff;
    let changes =
        |word| rows.iter().filter(|row| row.text.contains(word)).map(|row| row.change).collect::<Vec<_>>();
    assert_eq!(
        (changes("first"), changes("%a =")),
        (vec![Change::Same], vec![Change::Removed, Change::Added])
    );
}

#[test]
fn a_function_is_found_by_any_spelling_of_its_name() {
    let mut session =
        Session::new(["a", "\"😀\""].map(|name| format!("define void @{name}() {{ ret void }}\n")).concat());
    for name in ["\"😀\"", r#""\F0\9F\98\80""#] {
        let request = Request { function: Some(name.into()), ..Request::default() };
        assert_eq!(session.report(&request).unwrap().function.unwrap().name, "\"😀\"");
    }
}
