use crate::{read_text, read_with, rows, snippets};
use oword::report::Request;
use oword_tests::{fixture, have, public_corpus, read, tool, tool_text};

const LLVMS: [&str; 3] = ["opt-22", "opt-15", "opt-14"];

/// As the newest LLVM that takes `text` prints it, with that LLVM.
fn printed_by_llvm(text: &str) -> Option<(&'static str, String)> {
    let attempts = LLVMS.iter().map(|&opt| (opt, tool(opt, &["-S", "-passes=verify"], text)));
    let (opt, output) = attempts.into_iter().find(|(_, output)| output.status.success())?;
    Some((opt, String::from_utf8_lossy(&output.stdout).into_owned()))
}

/// `text` must come out as typed, and be the same module to LLVM once it is reprinted.
fn assert_round_trip(what: &str, text: &str) {
    let mut plain = read_text(text);
    plain.notes.retain(|note| !note.message.contains("which LLVM accepts"));
    assert!(
        plain.errors.is_empty() && plain.notes.is_empty(),
        "{what}: {:?} {:?}",
        plain.errors,
        plain.notes
    );
    assert!(plain.output == text, "{what} did not come out as it was typed");

    let reprinted = read_with(text, Request { reprint: true, ..Request::default() }).output;
    let (opt, expected) = printed_by_llvm(text).unwrap_or_else(|| panic!("no LLVM takes {what}"));
    let actual = tool_text(opt, &["-S", "-passes=verify"], &reprinted);
    // Predecessors are listed in the order of uses, which `uselistorder` may have shuffled.
    let lines = |text: &str| {
        text.lines().map(|line| line.split("; preds =").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let (expected, actual) = (lines(&expected), lines(&actual));
    assert_eq!(expected.iter().zip(&actual).find(|(a, b)| a != b), None, "{what}");
    assert_eq!(expected.len(), actual.len(), "{what}");
}

fn on_two_threads<T: Sync>(cases: &[T], check: impl Fn(&T) + Sync) {
    assert!(cases.len() > 1);
    let half = |first| cases.iter().skip(first).step_by(2).for_each(&check);
    std::thread::scope(|scope| {
        scope.spawn(|| half(0));
        half(1);
    });
}

#[test]
fn the_public_corpus() {
    let Some(folder) = public_corpus().filter(|_| have(&LLVMS)) else { return };
    let files = oword_tests::ll_files(folder);
    on_two_threads(&files, |path| assert_round_trip(&path.display().to_string(), &read(path)));
}

#[test]
fn the_output_of_compilers() {
    if have(&LLVMS) {
        let files = rows(fixture("corpus/compilers/commands.tsv"));
        on_two_threads(&files, |row| {
            assert_round_trip(&row[0], &read(fixture("corpus/compilers").join(&row[0])))
        });
    }
}

#[test]
fn rare_syntax() {
    if have(&LLVMS) {
        on_two_threads(&snippets("valid.txt"), |text| assert_round_trip(text, text));
    }
}

#[test]
fn random_modules_from_llvm_stress() {
    if have(&LLVMS) && have(&["llvm-stress-22"]) {
        on_two_threads(&(1..=200).map(|seed| format!("-seed={seed}")).collect::<Vec<_>>(), |seed| {
            assert_round_trip(seed, &tool_text("llvm-stress-22", &[seed, "-size=100"], ""));
        });
    }
}

#[test]
fn fresh_output_of_clang() {
    if !have(&LLVMS) || !have(&["clang-22"]) {
        return;
    }
    let builds = [
        "classes.cpp -std=c++20 -O1 -g -fsanitize=address,undefined",
        "classes.cpp -std=c++20 -O2 --target=wasm32 -fwasm-exceptions",
        "classes.cpp -std=c++20 -O1 --target=arm64e-apple-macos14 -fptrauth-calls",
        "features.c -O2 -fprofile-instr-generate -fcoverage-mapping -ffp-model=strict",
        "loops.c -O2 --target=avr -mmcu=atmega328p",
        "loops.c -O3 --target=thumbv8.1m.main-none-eabi -mcpu=cortex-m55",
        "loops.c -O3 --target=powerpc64-linux-gnu -mcpu=pwr10",
    ];
    on_two_threads(&builds, |build| {
        let (file, flags) = build.split_once(' ').unwrap();
        let source = fixture("corpus/compilers/src").join(file).display().to_string();
        let args: Vec<_> =
            flags.split(' ').chain([source.as_str(), "-w", "-S", "-emit-llvm", "-o", "-"]).collect();
        assert_round_trip(build, &tool_text("clang-22", &args, ""));
    });
}

#[test]
fn what_old_llvm_leaves_out_stays_out() {
    let text = "define i32 @f(i32, i32) {\n  br label %3\n\n; <label>:3:\n  ret i32 %1\n}\n";
    assert_eq!(read_with(text, Request { reprint: true, ..Request::default() }).output, text);
}
