use crate::{Reading, read_text, read_with};
use oword::report::{Request, Session, decode};
use oword_tests::{assert_verifies, explain, fixture, have, module};

fn pasted(file: &str) -> Result<String, String> {
    decode(std::fs::read(fixture("corpus/pasted").join(file)).unwrap())
}

fn functions(text: &str) -> Vec<String> {
    let overview = Session::new(text).overview(&Request::default()).unwrap();
    overview.functions.into_iter().map(|entry| entry.name).collect()
}

#[track_caller]
fn repaired(text: &str) -> String {
    let Reading { output, errors, notes } = read_text(text);
    assert!(errors.is_empty() && !notes.is_empty(), "{errors:?} {notes:?}");
    output
}

#[test]
fn whole_modules_draw_no_complaint() {
    let files = "plain.ll crlf.ll bom.ll dump_module_scope.txt explorer_default.txt dbg_value_call.ll dbg_value_tail_call.ll";
    for file in files.split(' ') {
        let text = pasted(file).unwrap();
        let Reading { output, errors, notes } = read_text(&text);
        assert!(errors.is_empty() && notes.is_empty(), "{file}: {errors:?} {notes:?}");
        assert_eq!(output, text.trim_start_matches('\u{feff}'));
    }
}

#[test]
fn parts_of_modules_are_read_with_a_note() {
    let demangled = [
        "\"square(int)\"",
        "\"geo::Point::norm() const\"",
        "\"use(geo::Point const&, long)\"",
        "\"long twice<long>(long)\"",
    ];
    let cases: &[(&str, &[&str])] = &[
        ("dump_one_function.txt", &["sum"]),
        ("dump_undefined_struct.txt", &["sum"]),
        ("dump_two_functions.txt", &["clamp", "sum"]),
        ("dump_debug_records.txt", &["gcd"]),
        ("dump_loop.txt", &["fragment"]),
        ("explorer_no_declarations.txt", &["clamp", "sum"]),
        ("explorer_demangled.txt", &demangled),
        ("function_only.txt", &["gcd"]),
        ("markdown_fence.txt", &["gcd"]),
        ("markdown_report.txt", &["gcd"]),
    ];
    for (file, names) in cases {
        assert_eq!(functions(&repaired(&pasted(file).unwrap())), *names, "{file}");
    }
}

#[test]
fn prompts_and_odd_spaces_leave_the_plain_file() {
    let plain = pasted("plain.ll").unwrap();
    assert_eq!(repaired(&pasted("terminal_prompt.txt").unwrap()), plain);
    assert_eq!(repaired(&pasted("no_break_spaces.txt").unwrap()), plain);
    assert_eq!(repaired(&plain.replace('\n', "\r")), plain);
    assert_eq!(repaired(&plain.replace("define", "\x1b[1;35mdefine\x1b[0m")), plain);
    let surroundings = [
        ("me@box:~/src$ clang -S -emit-llvm a.c -o -\n", "me@box:~/src$ "),
        ("(base) [me@box src]$ cat a.ll\n", "(base) [me@box src]$ \n"),
        ("PS C:\\src> type a.ll\n", "PS C:\\src>"),
        ("a.c:1:5: warning: unused variable 'x'\n    1 | int x;\n      |     ^\n", "1 warning generated.\n"),
        ("Here is what I get:\n\n", "Why is the loop not unrolled?\n"),
    ];
    for (before, after) in surroundings {
        assert_eq!(repaired(&format!("{before}{plain}{after}")), plain);
    }
}

#[test]
fn every_dump_of_a_log_can_be_chosen() {
    let logs = [
        ("repeated", 8),
        ("before_after", 2),
        ("after_all", 105),
        ("changed", 22),
        ("llvm15_typed", 3),
        ("with_machine_code", 20),
    ];
    for (name, count) in logs {
        let log = pasted(&format!("dump_{name}.txt")).unwrap();
        let mut session = Session::new(log.as_str());
        let report = session.report(&Request::default()).unwrap();
        assert_eq!((report.dumps.len(), report.dump), (count, count - 1), "{name}");
        for dump in 0..count {
            let report = session.report(&Request { dump: Some(dump), ..Request::default() }).unwrap();
            let function =
                report.function.unwrap_or_else(|| panic!("{name}, {dump}: {:?}", report.diagnostics));
            let above = log.lines().take(function.place.line as usize);
            assert!(
                above.filter(|line| line.contains("*** IR ")).last().unwrap().contains(&report.dumps[dump])
            );
        }
    }
    let notes = read_text(&pasted("dump_with_machine_code.txt").unwrap()).notes;
    assert!(notes[0].message.contains("Machine IR was skipped (39"));
}

#[test]
fn offsets_in_an_undefined_struct_are_not_guessed() {
    let load = |field| {
        format!(
            "  %p{field} = getelementptr %struct.S, ptr %p, i32 0, i32 {field}\n  %v{field} = load i32, ptr %p{field}\n"
        )
    };
    let text = format!("define void @f(ptr %p) {{\n{}  ret void\n}}", (0..4).map(load).collect::<String>());
    let stage = explain(&text, "xe-gather-coalesce", "f").stages.remove(0);
    assert!(!stage.changed && format!("{:?}", stage.remarks).contains("%struct.S"), "{:?}", stage.remarks);
}

#[test]
fn fragments_become_functions() {
    let gcd = repaired(&pasted("body_blocks.txt").unwrap());
    assert!(gcd.starts_with("define i32 @fragment(i32 %a, i32 %b) {\nentry:"));
    let clamp = repaired(&pasted("body_instructions.txt").unwrap());
    assert!(clamp.starts_with("define i32 @fragment(i32 %0) {") && clamp.ends_with("  ret i32 %3\n}\n"));

    let fragments = [
        "loop:\n  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n  %next = add i32 %i, 1\n  %more = icmp ult i32 %next, %n\n  br i1 %more, label %loop, label %done",
        "  %x = phi i32 [ 1, %a ], [ %y, %b ]\n  ret i32 %x\n}",
        "again:\n  store volatile i8 0, ptr %p\n  br label %again",
        "%pair = type { i32, i32 }\n%q = getelementptr %pair, ptr %p, i32 0, i32 1\ncall void %g(ptr %q)\ndeclare void @h()",
        "%9 = add i32 %12, %3 ; no rise\nbr label %4\n4:\n%5 = phi i32 [ %9, %8 ]",
        "invoke void %g() to label %ok unwind label %pad\npad:\n  %e = landingpad { ptr, i32 } cleanup\n  resume { ptr, i32 } %e",
        "store i32 1, ptr %p\r\nret void\r\n",
    ];
    for fragment in fragments {
        let whole = repaired(fragment);
        if have(&["opt-22"]) {
            assert_verifies("opt-22", &whole, &whole);
        }
    }
}

#[test]
fn demangled_names_are_quoted_whole() {
    let names = [
        "std::ostream::operator<<(int)",
        "bool operator< <T>(T const&, T const&)",
        "Foo::operator()(int) const",
        "(anonymous namespace)::helper(void (*)(int))",
        "main::{lambda(int)#1}::operator()(int) const",
        "<T as core::fmt::Debug>::fmt",
        "example::square",
        "Foo::Foo(int) [base object constructor]",
    ];
    for name in names {
        let text = format!(
            "define void @{name}(ptr %p) {{\n  call void @{name}(ptr @std::cout)\n  store ptr @vtable for A, ptr %p\n  ret void\n}}\n"
        );
        let quoted = |text: String, name: &&str| text.replace(&format!("@{name}"), &format!("@\"{name}\""));
        assert_eq!(repaired(&text), [name, "std::cout", "vtable for A"].iter().fold(text.clone(), quoted));
    }
}

#[test]
fn a_report_offers_each_block_of_ir() {
    let block = |value: u32| format!("```llvm\ndefine i32 @f() {{\n  ret i32 {value}\n}}\n```\n");
    let report = format!("It's 5\" wrong:\n{}becomes\n{}", block(1), block(2));
    assert!(repaired(&report).contains("ret i32 1"));
    assert!(read_with(&report, Request { dump: Some(1), ..Request::default() }).output.contains("ret i32 2"));
}

#[test]
fn places_refer_to_the_text_as_pasted() {
    let cases = [
        "\u{feff}Look:\n```\ndefine i32 @a::b(int)(i32 %x) {\n\u{a0}\u{a0}ret i32\u{a0}%oops\n}\n```",
        "$ cat x\n%7 = add i32 %9, 1\n%3 = add i32 %oops, 1\n%oops = add i32 1, 1",
        "*** IR Dump After A ***\ndefine void @f() {\n  ret void\n}\n*** IR Dump After B ***\ndefine void @f() {\n  br label %oops\n}",
    ];
    for text in cases {
        let place = read_text(text).errors[0].place;
        let before = &text[..text.find("%oops").unwrap()];
        assert_eq!(
            (place.from as usize, place.to - place.from),
            (before.encode_utf16().count(), 5),
            "{text}"
        );
    }
}

#[test]
fn what_is_not_ir_is_named_with_the_way_to_get_ir() {
    let refusal = |text: String| read_text(&text).errors.remove(0).message;
    let files = [
        ("mistake_c_source.txt", "clang -O1 -S -emit-llvm"),
        ("mistake_assembly_att.txt", "needs `-emit-llvm`"),
        ("mistake_assembly_arm64.txt", "needs `-emit-llvm`"),
        ("mistake_bitcode.bc", "llvm-dis"),
        ("mistake_bitcode_as_text.txt", "llvm-dis"),
        ("utf16.ll", "UTF-16"),
        ("truncated.txt", "`@gcd` ends here"),
    ];
    for (file, words) in files {
        assert!(pasted(file).map_or_else(|message| message, refusal).contains(words), "{file}");
    }
    let texts = [
        ("square(int):\n  mov eax, edi\n  imul eax, eax\n  ret\n", "assembly"),
        ("int square(int x) { return x * x; }", "C or C++"),
        ("+define void @f() {\n+  ret void\n+}\n", "if this is a diff"),
        ("--- a.ll\n+++ b.ll\n@@ -1 +1 @@\n-@g = global i8 0\n+@g = global i8 1\n", "if this is a diff"),
        ("  1\tdefine void @f() {\n  2\t  ret void\n  3\t}\n", "lines are numbered"),
        ("https://example.org/z/abc", "fetches nothing"),
        ("define void @src() {\n  ret void\n}\n=>\ndefine void @tgt() {\n  ret void\n}\n", "Alive2"),
        ("; a \"quote\" and an é\nglobl", "cannot stand outside"),
        ("```c\nint f(void) {\n  return 1;\n}\n```", "C or C++"),
        ("pub fn square(x: i32) -> i32 {\n  x * x\n}", "Rust"),
        ("func.func @f(%a: i32) {\n  %0 = arith.addi %a, %a : i32\n}", "MLIR"),
        ("OpCapability Kernel\n%1 = OpTypeVoid", "SPIR-V"),
    ];
    for (text, words) in texts {
        assert!(refusal(text.into()).contains(words), "{text}");
    }
}

#[test]
fn repaired_functions_compute_what_their_source_did() {
    let gcd = [
        "dump_debug_records.txt",
        "dump_repeated.txt",
        "dump_changed.txt",
        "dbg_value_call.ll",
        "markdown_report.txt",
    ];
    let others = [
        ("body_blocks.txt", "fragment", "48 18", "6"),
        ("explorer_no_declarations.txt", "clamp", "250", "100"),
        ("explorer_demangled.txt", "\"square(int)\"", "7", "49"),
    ];
    for (file, name, args, result) in gcd.map(|file| (file, "gcd", "48 18", "6")).into_iter().chain(others) {
        let args: Vec<_> = args.split(' ').map(String::from).collect();
        let run =
            oword::check::run(&module(&pasted(file).unwrap()), name, &args, &Default::default()).unwrap();
        assert_eq!(run.outcome, format!("returns {result}"), "{file}");
    }
}

#[test]
fn fences_may_touch_the_code() {
    let code = "define void @f() {\n  ret void\n}";
    for text in
        [format!("```{code}```"), format!("See:\n```llvm\n{code}```\nthanks"), format!("```{code}\n```")]
    {
        assert_eq!(repaired(&text).trim_end(), code, "{text}");
    }
}

#[test]
fn tildes_fence_and_angle_brackets_quote() {
    let code = "define void @f() {\n  ret void\n\n}";
    let quoted =
        |mark: &str, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let fenced = format!("See:\n~~~llvm\n{code}\n~~~\nthanks");
    for text in [quoted("> ", code), quoted("> > ", code), quoted("> ", &fenced), fenced] {
        assert_eq!(repaired(&text).replace(" \n", "\n").trim_end(), code, "{text}");
    }
}

#[test]
fn a_banner_inside_a_function_is_a_comment() {
    let code = "define void @f() {\n; *** IR Dump After LICM on f ***\n; Preheader:\n  ret void\n}\n";
    let Reading { output, errors, notes } = read_text(code);
    assert!(output == code && errors.is_empty() && notes.is_empty(), "{errors:?} {notes:?}");
}
