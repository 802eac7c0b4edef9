//! Spacing means nothing to LLVM, so it must mean nothing here. Comments survive a rewrite.

use crate::{read_text, read_with, snippets};
use oword::report::{Request, Session};
use oword_tests::{assert_verifies, fixture, have, ll_files, read, transform};

/// The tokens of `text`, without its comments.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "%@$#^_.-+\\".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let through =
            |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let sigil = usize::from(
            rest.starts_with('!') && rest[1..].starts_with(|c: char| is_word(c) && !c.is_numeric()),
        );
        let word = rest[sigil..].find(|c| !is_word(c)).map_or(rest.len(), |length| sigil + length);
        let mut length = match &rest[..word] {
            _ if rest.starts_with(';') => through(0, "\n"),
            _ if rest.starts_with("/*") => through(2, "*/"),
            "" | "%" | "@" | "$" | "c" if rest[word..].starts_with('"') => through(word + 1, "\""),
            _ => word.max(1),
        };
        if !rest.starts_with([';', '/']) {
            length += usize::from(rest[length..].starts_with(':'));
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

#[test]
fn any_spacing_between_tokens_gives_the_same_output() {
    const AWKWARD: [&str; 3] = [" ; a \"note (1) = {x!\n", "; see @g, std::x;\n", "/* 2) \"< */"];
    const MIXED: [&str; 8] = [" ", " ", "\n", "\t", "\r\n", AWKWARD[0], AWKWARD[1], AWKWARD[2]];
    let files = [ll_files(fixture("cases")), ll_files(fixture("corpus/compilers"))].concat();
    let texts = files.iter().map(read).filter(|text| text.len() < 30_000).step_by(4);
    let output = |text: &str| {
        let (mut session, request) = (Session::new(text), Request { reprint: true, ..Request::default() });
        let messages =
            session.diagnostics(&request).unwrap().into_iter().map(|diagnostic| diagnostic.message);
        (messages.collect::<Vec<_>>(), tokens(&session.output(&request).unwrap()).join(" "))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let with_captures = read(fixture("corpus/compilers/nvptx.O2.ll"));
    for text in texts.chain([with_captures]).chain(snippets("valid.txt")) {
        let expected = output(&text);
        for gaps in [&[" "][..], &["\n"], &AWKWARD, &MIXED] {
            let spaced: String =
                tokens(&text).iter().flat_map(|token| [token, gaps[random.usize(..gaps.len())]]).collect();
            let actual = output(&spaced);
            assert!(actual == expected, "{:?} with {gaps:?} in\n{text}", actual.0);
        }
    }
}

#[test]
fn a_long_name_of_a_type_after_a_function_is_no_stray_instruction() {
    let text = format!("define void @f() {{\n  ret void\n}}\n%{} = type {{\n  i8\n}}\n", "n".repeat(195));
    assert_eq!(read_text(&text).errors, []);
}

#[test]
fn a_rewrite_keeps_the_comments_inside_instructions_and_headers() {
    let text = "define i8 @f(i8 %x, ; first
             i8 %y) { ; second
  %dead = add i8 %x, 1
  /* third */
  switch i8 %x, label %a [
    i8 1, label %a ; fourth
  ]
a:
  ret i8 %y /* fifth */
}
";
    let output = transform(text, "dce");
    assert!(!output.contains("%dead"));
    let places = ["first", "second", "third", "fourth", "fifth"].map(|word| output.find(word).expect(word));
    assert!(places.is_sorted(), "{output}");
    if have(&["opt-22"]) {
        assert_verifies("opt-22", &output, &output);
    }
}

#[test]
fn a_line_break_in_a_string_keeps_its_bytes() {
    let text = "define void @f() {\r\n  call void asm \"nop\r\nnop\", \"\"()\r\n  ret void\r\n}\r\n";
    assert_eq!(read_with(text, Request { reprint: true, ..Request::default() }).output, text);
}
