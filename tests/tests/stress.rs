//! Every pass, in random orders with random knobs, on every kind of input; and inputs of absurd size.
//! `OWORD_SEED` picks other pipelines and programs, for a longer hunt.

#[path = "subcfg/generate.rs"]
mod kernels;
#[path = "loops/generated/program.rs"]
mod loops;
#[path = "coalesce/patterns.rs"]
mod patterns;

use fastrand::Rng;
use oword::passes::{Knob, PASSES, Values};
use oword::report::{Request, Session};
use oword_tests::{
    assert_verifies, fixture, have, ll_files, public_corpus, read, tool, tool_text, transform,
};
use std::path::PathBuf;

fn seeded() -> Rng {
    Rng::with_seed(std::env::var("OWORD_SEED").map_or(0, |seed| seed.parse().unwrap()))
}

/// Each pass once and a few twice, under the safe rules.
fn random_pipeline(random: &mut Rng) -> String {
    let mut passes: Vec<_> = PASSES.iter().chain(random.choose_multiple(PASSES, 3)).collect();
    random.shuffle(&mut passes);
    let mut set = |knob: &Knob| match &knob.values {
        _ if knob.name == "rules" => "rules=safe".to_owned(),
        Values::Number { usual, .. } => format!("{}={}", knob.name, random.i64(usual.clone())),
        Values::Choice(choices) => format!("{}={}", knob.name, random.choice(*choices).unwrap()),
    };
    let steps = passes.iter().map(|pass| {
        format!("{}<{}>", pass.name, pass.knobs.iter().map(&mut set).collect::<Vec<_>>().join(";"))
    });
    steps.collect::<Vec<_>>().join(",")
}

fn request(passes: &str) -> Request {
    Request { passes: Some(passes.into()), ..Request::default() }
}

/// Takes each named text through a random pipeline. A fifth must change, or little has been tested.
fn survive(inputs: impl IntoIterator<Item = (String, String)>) {
    let (mut random, has_llvm, mut changes) = (seeded(), have(&["opt-22"]), Vec::new());
    for (name, text) in inputs {
        let passes = random_pipeline(&mut random);
        let (what, output) = (format!("{name} after '{passes}'"), transform(&text, &passes));
        if has_llvm && output != text {
            assert_verifies("opt-22", &output, &what);
        }
        for check in Session::new(text.as_str()).check_all(&request(&passes)).unwrap() {
            assert!(!check.comparison.differs(), "{what}: @{} {}", check.name, check.comparison);
        }
        changes.push(output != text);
    }
    assert!(5 * changes.iter().filter(|&&changed| changed).count() > changes.len(), "{changes:?}");
}

fn named(path: PathBuf) -> (String, String) {
    (path.display().to_string(), read(path))
}

/// Some of the short files in `folder` that LLVM accepts.
fn sample(folder: PathBuf, count: usize) -> Vec<(String, String)> {
    let mut files = ll_files(folder);
    seeded().shuffle(&mut files);
    let is_valid = |text: &str| tool("opt-22", &["-disable-output"], text).status.success();
    files.into_iter().map(named).filter(|(_, text)| text.len() < 8000 && is_valid(text)).take(count).collect()
}

#[test]
fn awkward_ir() {
    survive(std::iter::repeat_n(ll_files(fixture("awkward")), 3).flatten().map(named));
}

#[test]
fn generated_programs() {
    let mut random = seeded();
    survive((0..10).map(|_| random.u64(..)).flat_map(|seed| {
        [
            (format!("loops {seed}"), loops::function("f", seed)),
            (format!("pattern {seed}"), patterns::Pattern::generate(seed)),
            (format!("kernel {seed}"), kernels::kernel(seed).0),
        ]
    }));
}

#[test]
fn llvm_stress_output() {
    if have(&["llvm-stress-22"]) {
        let mut random = seeded();
        survive((0..4).map(|_| format!("-seed={}", random.u16(..))).map(|seed| {
            (format!("llvm-stress {seed}"), tool_text("llvm-stress-22", &[&seed, "-size=50"], ""))
        }));
    }
}

#[test]
fn recorded_cases_in_other_layouts() {
    const LAYOUTS: [&str; 5] = ["E", "E-p:32:32", "e-p:16:16", "e-p:64:64:64:32", "e-i16:32-i32:64-f32:64"];
    if have(&["opt-22"]) {
        let cases = sample(fixture("cases"), 30).into_iter();
        survive(cases.zip(LAYOUTS.iter().cycle()).map(|((name, text), layout)| {
            let text = text.replace("target datalayout", "; was");
            (format!("{name} in {layout}"), format!("target datalayout = \"{layout}\"\n{text}"))
        }));
    }
}

#[test]
fn public_files() {
    if let Some(corpus) = public_corpus().filter(|_| have(&["opt-22"])) {
        survive(sample(corpus, 30));
    }
}

/// What the check says when `dce` has changed a function that goes on with `body`.
fn verdict(declarations: &str, head: &str, body: &str) -> String {
    let text =
        format!("{declarations}\ndefine {head} @f(ptr %p) {{\n%unused = add i8 1, 1\n{body}\nret void\n}}");
    let checks = Session::new(text).check_all(&request("dce")).unwrap();
    checks.last().unwrap().comparison.to_string()
}

#[test]
fn the_check_gives_up_on_absurd_sizes() {
    for (body, cause) in [
        ("%a = alloca i8, i64 -1\nstore i8 1, ptr %a", "runs out of addresses"),
        ("store [4000000000 x i64] zeroinitializer, ptr %p", "a value as large as"),
        ("store <4294967295 x i32> splat (i32 1), ptr %p", "a value as large as"),
        ("store i8388608 3, ptr %p", "a value as large as"),
    ] {
        let verdict = verdict("", "void", body);
        assert!(verdict.starts_with("could not tell") && verdict.contains(cause), "{body}: {verdict}");
    }
}

/// Each barrier compares the work-items' call stacks, and that work must count against the limit.
#[test]
fn the_check_gives_up_on_endless_recursion_through_a_barrier() {
    let helper = "declare void @_Z7barrierj(i32)
        define void @wait() {\ncall void @_Z7barrierj(i32 1)\ncall void @wait()\nret void\n}";
    let verdict = verdict(helper, "spir_kernel void", "call void @wait()");
    assert!(verdict.starts_with("could not tell") && verdict.contains("steps"), "{verdict}");
}

#[test]
fn unrolling_again_earns_no_more_room() {
    let counted = |name: &str, from: &str, to: &str, trips: u32| {
        format!(
            "{name}:\n%{name}.i = phi i32 [0, %{from}], [%{name}.next, %{name}]
            store volatile i32 %{name}.i, ptr %p\n%{name}.next = add i32 %{name}.i, 1
            %{name}.more = icmp ne i32 %{name}.next, {trips}\nbr i1 %{name}.more, label %{name}, label %{to}\n"
        )
    };
    let loops = counted("short", "entry", "long", 2000) + &counted("long", "short", "exit", 3500);
    let text = format!("define void @f(ptr %p) {{\nentry:\nbr label %short\n{loops}exit:\nret void\n}}");
    let output = transform(&text, &["loop-unroll<threshold=4294967295>"; 2].join(","));
    assert_eq!(output.matches("store volatile").count(), 2000 + 1);
}

#[test]
fn each_input_of_a_huge_phi_is_folded() {
    let each = |piece: fn(u32) -> String| (0..10_000).map(piece).collect::<String>();
    let text = format!(
        "define i32 @f(i32 %x) {{\nentry:\nswitch i32 %x, label %exit [{}]\n{}exit:\n%r = phi i32 [-1, %entry]{}\nret i32 %r\n}}",
        each(|n| format!("i32 {n}, label %b{n}\n")),
        each(|n| format!("b{n}:\n%v{n} = add i32 {n}, 1\nbr label %exit\n")),
        each(|n| format!(", [%v{n}, %b{n}]")),
    );
    assert!(transform(&text, "instsimplify").contains(&each(|n| format!(", [ {}, %b{n} ]", n + 1))));
}

#[test]
fn a_megabyte_on_one_line_keeps_its_non_ascii_names() {
    let name = format!("%\"{}\"", "é🦀".repeat(100_000));
    let text = format!(
        "define i8 @f(i8 %x) {{ %same = add i8 %x, 0 {name} = mul i8 %same, 3 ret i8 {name} }} ; 日本語"
    );
    let output = transform(&text, "instsimplify");
    assert!(output.contains("= mul i8 %x, 3") && output.contains("; 日本語"));
    assert_eq!(transform(&output, ""), output);
}
