use crate::{read_text, snippets};
use oword::ir::MAX_NESTING;
use oword::report::{MAX_TEXT, Request, Session};
use oword_tests::{fixture, read};

#[test]
fn text_past_the_limit_is_refused() {
    assert!(read_text(&" ".repeat(MAX_TEXT + 1)).errors[0].message.contains("64 MB"));
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let forms: [fn(usize) -> String; 5] = [
        |depth| format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth)),
        |depth| format!("@g = external global i8{}", "*".repeat(depth)),
        |depth| format!("@g = global i64 {}1{}", "add (i64 1, i64 ".repeat(depth), ")".repeat(depth)),
        |depth| format!("!0 = {}{}", "!{".repeat(depth), "}".repeat(depth)),
        |depth| (0..depth).map(|level| format!("%s{level} = type {{ %s{} }}\n", level + 1)).collect(),
    ];
    // Unoptimised code needs far more stack than a release does.
    let check = move || {
        for form in forms {
            assert!(read_text(&form(MAX_NESTING)).errors.is_empty(), "{}", form(2));
            for depth in [MAX_NESTING + 2, 20_000] {
                assert!(read_text(&form(depth)).errors[0].message.contains("256 levels"), "{}", form(2));
            }
        }
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn stray_brackets_and_comments_do_not_hide_nesting() {
    let forms = [
        ("!0 = !DIFile(", "(>"),
        ("!0 = ", "!{!DIFile(}), "),
        ("attributes #0 = { memory(", "(]"),
        ("!0 = !DIFile(/*", "("),
    ];
    for (start, level) in forms {
        assert_eq!(read_text(&format!("{start}{}", level.repeat(200_000))).errors.len(), 1, "{level}");
    }
}

#[test]
fn a_flood_of_empty_definitions_is_refused() {
    assert!(read_text(&"define\n".repeat(100_001)).errors[0].message.contains("too short for that many"));
}

#[test]
fn a_data_layout_is_read_up_to_its_limit() {
    let errors = |parts| read_text(&format!("target datalayout = \"{}\"", vec!["e"; parts].join("-"))).errors;
    assert!(errors(1000).is_empty() && errors(1001)[0].message.contains("1000 parts"));
}

#[test]
fn a_long_run_of_globals_is_cut_only_between_them() {
    let global = |n| format!("@a{n} = global ptr\n@a0\n@b{n} = global [7 x i8] c\"\n@x = 1\"\n");
    let text: String = (0..15_000).map(global).collect();
    let reading = read_text(&text);
    assert!(reading.errors.is_empty() && reading.output == text, "{:?}", reading.errors);
}

#[test]
fn messages_stay_short_whatever_they_quote() {
    let (long, ticks) = ("é".repeat(100_000), "a`".repeat(100_000));
    let cases = [
        (format!("define void @f() {{\n  store i8 0, ptr %\"{long}\"\n  ret void\n}}"), "is never defined"),
        (format!("define void @f() {{\n  store i8 0, ptr @\"{ticks}\"\n  ret void\n}}"), "how it is used"),
        (format!("define void @f() {{\n\"{long}\":\n  %x = add i8 1, 2\n}}"), "to the next"),
        (format!("@g = global {{ {}i8 }} 5", "i8, ".repeat(100_000)), "i8 }`"),
    ];
    for (text, ending) in cases {
        let diagnostic = Session::new(text).diagnostics(&Request::default()).unwrap().remove(0);
        assert!(diagnostic.message.ends_with(ending) && format!("{diagnostic:?}").len() < 1500, "{ending}");
    }
    let request = Request { passes: Some(long), ..Request::default() };
    assert!(Session::new("").report(&request).unwrap_err().len() < 1000);
}

#[test]
fn aliases_cannot_blow_a_type_up() {
    let doubling = (1..99).map(|n| format!("%t{n} = type [1 x {{ %t{0}, %t{0} }}]\n", n - 1));
    let text = format!("%t0 = type i8\n{}", doubling.collect::<String>());
    assert!(read_text(&text).errors[0].message.contains("at most 1024 bytes"));
}

/// Cuts, repeats and swaps pieces of good and bad text. Whatever comes of it gets an answer.
#[test]
fn damaged_text_never_panics() {
    const NOT_ASCII: [&str; 8] = ["é", "🙂", "\u{a0}", "\u{2028}", "\"é\"", " ; \"é\n", "/*é*/", "%\"é\" "];
    let pasted = [
        "body_blocks",
        "dump_loop",
        "explorer_demangled",
        "markdown_report",
        "dump_before_after",
        "no_break_spaces",
    ];
    let pasted = pasted.map(|name| read(fixture(&format!("corpus/pasted/{name}.txt"))));
    let seeds = [snippets("valid.txt"), snippets("invalid.txt"), pasted.to_vec(), pasted.to_vec()].concat();
    let rounds = std::env::var("OWORD_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let mut random = fastrand::Rng::with_seed(round);
        let pieces = |text: &String| {
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '%')
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let mut text = pieces(random.choice(&seeds).unwrap());
        let other = pieces(random.choice(&seeds).unwrap());
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            match random.u8(..6) {
                4 | 5 => text.insert(at, random.choice(NOT_ASCII).unwrap().into()),
                0 => text[at].clear(),
                1 => text[at] = random.choice(&text).unwrap().clone(),
                2 => text[at] = random.choice(&other).unwrap().clone(),
                _ => text.insert(at, random.choice(&other).unwrap().clone()),
            }
        }
        let (text, request) = (text.concat(), Request { reprint: true, ..Request::default() });
        let answer = std::panic::catch_unwind(|| {
            let mut session = Session::new(text.as_str());
            (session.diagnostics(&request).unwrap(), session.output(&request).unwrap())
        });
        let (diagnostics, _) = answer.unwrap_or_else(|_| panic!("round {round}:\n{text}"));
        assert!(
            diagnostics.iter().all(|diagnostic| !diagnostic.message.contains("bug in oword")),
            "{diagnostics:?}\n{text}"
        );
    }
}
