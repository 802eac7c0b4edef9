use crate::{read_text, rows, snippets};
use oword::ir::{Function, Inst, Op, Type, Value};
use oword::report::{Place, Request, Session, Status};
use oword::verify::verify;
use oword_tests::{fixture, have, module, read, tool};

#[test]
fn each_invalid_file_is_refused_at_a_fair_line() {
    let rows = rows(fixture("corpus/invalid/expected.tsv"));
    assert_eq!(rows.len(), 44);
    for row in rows {
        let errors = read_text(&read(fixture("corpus/invalid").join(&row[0]))).errors;
        let [error] = &errors[..] else { panic!("{}: {errors:?}", row[0]) };
        let mut fair = row[3].split(',').chain([row[1].as_str()]);
        assert!(fair.any(|line| line == error.place.line.to_string()), "{}: {error:?}", row[0]);
    }
}

/// Each case of `invalid.txt`: the token, words of the message, and the module.
fn cases() -> Vec<(String, String, String)> {
    const HEADER: &str =
        "define void @f(i32 %i, i64 %l, float %x, ptr %p, <4 x i32> %v, i1 %c, { i32, i8 } %s)";
    let case = |snippet: &String| {
        let (expectation, text) = snippet.split_once('\n').unwrap();
        let (token, words) = expectation[2..].split_once(" | ").unwrap();
        let text =
            if text.starts_with(' ') { format!("{HEADER} {{\n{text}  ret void\n}}\n") } else { text.into() };
        (token.into(), words.into(), text)
    };
    snippets("invalid.txt").iter().map(case).collect()
}

#[test]
fn messages_point_at_the_token_and_say_what_to_do() {
    let mut wrong = Vec::new();
    for (token, words, text) in cases() {
        let errors = read_text(&text).errors;
        let at =
            |place: Place| text.chars().take(place.to as usize).skip(place.from as usize).collect::<String>();
        let found = errors.first().map(|error| (at(error.place), &error.message));
        if !found.as_ref().is_some_and(|(at, message)| *at == token && message.contains(&words)) {
            wrong.push(format!("wanted {token} | {words}, got {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn llvm_refuses_the_same_mistakes() {
    if have(&["opt-22"]) {
        for (_, _, text) in cases() {
            assert!(
                !tool("opt-22", &["-passes=verify", "-disable-output"], &text).status.success(),
                "{text}"
            );
        }
    }
}

#[test]
fn an_error_spoils_only_its_own_function() {
    let mistakes =
        ["ret i32 %nothing", "ret i32 \"0", "ret i32 0 {", "br label %n\n}\nn:\n  ret i32 0", "ret i32 (0"];
    for mistake in mistakes {
        let text = format!(
            "define void @a() {{\n  ret void\n}}\ndefine i32 @b() {{\n  {mistake}\n}}\ndefine void @c() {{\n  ret void\n}}\n"
        );
        let (mut session, request) = (Session::new(text), Request::default());
        session.sweep(&request, usize::MAX).unwrap();
        let states: Vec<_> =
            session.overview(&request).unwrap().functions.iter().map(|entry| entry.status).collect();
        assert_eq!(states, [Status::Unchanged, Status::Broken, Status::Unchanged], "{mistake}");
    }
}

#[test]
fn what_llvm_lets_pass_or_a_paste_leaves_out_gets_a_note() {
    let note = |text: &str| {
        let reading = read_text(text);
        assert!(reading.errors.is_empty(), "{:?}", reading.errors);
        reading.notes.into_iter().map(|note| note.message).collect::<String>()
    };
    let call = "declare i32 @printf(ptr, ...)\ndefine void @f() {\n  call i32 @printf(ptr null, i32 1)\n  ret void\n}";
    assert!(note(call).ends_with("write `i32 (ptr, ...) @printf(...)`"));
    assert!(note("@table = global [1 x ptr] [ptr @gone]").contains("`@gone`, which is not declared"));
}

/// What the verifier says once a faulty pass has done `damage`.
fn after_pass(damage: impl FnOnce(&mut Function, &[Inst])) -> String {
    let module = module(
        "define i32 @f(i32 %x) {\n  %a = add i32 %x, 1\n  br label %n\nn:\n  %b = mul i32 %a, 2\n  ret i32 %b\n}",
    );
    let mut f = (*module.body("f").unwrap()).clone();
    let insts: Vec<_> = f.all_insts().collect();
    damage(&mut f, &insts);
    verify(&f, &module).unwrap_err().message
}

#[test]
fn the_faults_of_a_pass_are_caught() {
    assert!(
        after_pass(|f, insts| f.remove(insts[0])).contains("`%a` is used, but it is not in the function")
    );
    assert!(after_pass(|f, insts| f.remove(insts[3])).contains("has no terminator"));
    assert!(
        after_pass(|f, insts| f.remove_block(f.block_of(insts[3]))).contains("`%n` is not in the function")
    );
    assert!(after_pass(|f, _| _ = f.add_block("spare", None)).contains("is empty"));
    assert!(
        after_pass(|f, insts| f.edit(insts[0], |data| data.ty = Type::I64))
            .contains("do not give a result of type `i64`")
    );
    assert!(
        after_pass(|f, insts| f.edit(insts[2], |data| data.op = Op::Unreachable))
            .contains("nothing may follow it")
    );
    let widen = |f: &mut Function, insts: &[Inst]| {
        let wide = f.int(Type::I64, 0);
        f.replace_operand(insts[2], Value::Inst(insts[0]), wide);
    };
    assert!(after_pass(widen).contains("two operands of one type"));
}
