//! The `oword` command, as a shell sees it.

use std::io::Write;
use std::process::{Command, Stdio};

/// Rounding three floats up to an OWORD reads past a 12-byte object.
const THREE_FLOATS: &str = "define float @f(ptr %p) {
  %x = load float, ptr %p
  %y.p = getelementptr inbounds float, ptr %p, i64 1
  %y = load float, ptr %y.p
  %z.p = getelementptr inbounds float, ptr %p, i64 2
  %z = load float, ptr %z.p
  %xy = fadd float %x, %y
  %xyz = fadd float %xy, %z
  ret float %xyz
}
";

/// The exit status, standard output and standard error.
fn oword(args: &[&str], input: &str) -> (i32, String, String) {
    finish(Command::new(env!("CARGO_BIN_EXE_oword")).args(args), input)
}

fn finish(command: &mut Command, input: &str) -> (i32, String, String) {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Bad usage ends the command before it reads.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn scratch(name: &str, text: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn reads_a_file_or_standard_input_and_writes_either() {
    let (status, output, _) = oword(&[], THREE_FLOATS);
    assert_eq!(status, 0);
    assert!(output.contains("load <3 x float>"), "{output}");
    assert_eq!(oword(&["-"], THREE_FLOATS).1, output);
    let (input, written) = (scratch("in.ll", THREE_FLOATS), scratch("out.ll", ""));
    assert_eq!(oword(&[&input, "-o", &written], "").1, "");
    assert_eq!(std::fs::read_to_string(written).unwrap(), output);
    assert_eq!(oword(&["--passes", ""], THREE_FLOATS).1, THREE_FLOATS);
}

#[test]
fn emits_a_diff_remarks_and_json() {
    let diff = oword(&["--emit", "diff"], THREE_FLOATS).1;
    assert!(diff.contains("\n-  %x = load float, ptr %p\n+  %x = extractelement"), "{diff}");
    let remarks =
        oword(&["--emit", "remarks", "--passes", "xe-gather-coalesce<threshold=3>"], THREE_FLOATS).1;
    assert!(
        remarks.contains("<stdin>:2:3: xe-gather-coalesce: declined:")
            && remarks.contains("the threshold asks for 3"),
        "{remarks}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&oword(&["--emit", "json", "--check"], THREE_FLOATS).1).unwrap();
    assert_eq!(json["functions"][0]["name"], "f");
    assert!(json["checks"][0]["comparison"]["verdict"]["agreed"]["inputs"].is_number(), "{json}");
}

#[test]
fn a_link_carries_the_text_and_the_pipeline() {
    let passes = ["--passes", "xe-gather-coalesce<rules=upstream>"];
    let link = oword(&[passes[0], passes[1], "--emit", "link"], THREE_FLOATS).1;
    assert!(link.starts_with('#'));
    assert_eq!(
        oword(&["--link", &format!("https://example.org/oword/{link}")], "").1,
        oword(&passes, THREE_FLOATS).1
    );
    assert_eq!(oword(&["--link", &link[..link.len() / 2]], "").0, 1);
    assert!(oword(&["--link", "#lesson=01-seven-loads"], "").2.contains("only names a lesson"));
    assert_eq!(oword(&["--link", "-"], &link).1, oword(&passes, THREE_FLOATS).1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_that_inflates_to_gigabytes_is_refused_in_little_memory() {
    use base64::Engine;
    use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress};

    // A full flush ends on a whole byte and refers to nothing before it, so it can be repeated.
    let (mut compressor, mut buffer) = (CompressorOxide::default(), vec![0; 1 << 16]);
    let [first, next] = [(); 2].map(|()| {
        let (_, _, length) = compress(&mut compressor, &vec![b' '; 1 << 20], &mut buffer, TDEFLFlush::Full);
        buffer[..length].to_vec()
    });
    let data = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode([first, next.repeat(4096)].concat());

    let capped = ["-c", "ulimit -v 400000 && exec \"$0\" --link -", env!("CARGO_BIN_EXE_oword")];
    let (status, _, errors) = finish(Command::new("sh").args(capped), &format!("#v1.{data}"));
    assert_eq!((status, errors.as_str()), (1, "error: this link holds more than the limit of 64 MB\n"));
}

#[test]
fn bad_input_is_status_1_with_the_place_and_the_line() {
    let (status, output, errors) = oword(&[], &THREE_FLOATS.replace("%xy, %z", "%xy, %zz"));
    assert_eq!((status, output.as_str()), (1, ""));
    assert!(
        errors.starts_with("<stdin>:8:26: error:") && errors.contains("%xyz = fadd float %xy, %zz"),
        "{errors}"
    );
    assert_eq!(oword(&["no-such-file.ll"], "").0, 1);
}

#[test]
fn bad_usage_is_status_2_with_a_suggestion() {
    let (status, _, errors) = oword(&["--passes", "xe-gather-coalesce<treshold=1>"], THREE_FLOATS);
    assert_eq!(status, 2);
    assert!(errors.contains("did you mean `threshold`?"), "{errors}");
    assert_eq!(oword(&["--emit", "pdf"], "").0, 2);
    assert_eq!(oword(&["check", "-", "-"], THREE_FLOATS).0, 2);
}

#[test]
fn a_difference_is_status_3() {
    let (status, _, verdicts) = oword(&["--check"], THREE_FLOATS);
    assert!(status == 0 && verdicts.starts_with("@f: agreed on "), "{verdicts}");
    let (status, _, verdicts) =
        oword(&["--check", "--passes", "xe-gather-coalesce<rules=upstream>,dce"], THREE_FLOATS);
    assert!(
        status == 3 && verdicts.starts_with("@f: differs") && verdicts.contains("xe-gather-coalesce"),
        "{verdicts}"
    );

    let before = scratch("before.ll", THREE_FLOATS);
    assert_eq!(
        oword(&["check", &before, "-"], THREE_FLOATS),
        (0, "@f: agreed (unchanged)\n".into(), String::new())
    );
    let (status, verdicts, _) = oword(&["check", &before, "-"], &THREE_FLOATS.replace("fadd", "fsub"));
    assert!(status == 3 && verdicts.starts_with("@f: differs"), "{verdicts}");
}

#[test]
fn run_gives_the_output_and_status_of_the_program() {
    let program = "declare i32 @putchar(i32)\ndefine i32 @main() {\n  call i32 @putchar(i32 65)\n  %q = sdiv i32 84, 2\n  ret i32 %q\n}\n";
    assert_eq!(oword(&["run", "-"], program), (42, "A".into(), String::new()));
    let (status, output, errors) = oword(&["run", "-"], &program.replace("84, 2", "84, 0"));
    assert_eq!((status, output.as_str()), (1, "A"));
    assert!(errors.starts_with("<stdin>:4:3: error:") && errors.contains("zero"), "{errors}");
}

#[test]
fn lists_every_pass_with_its_knobs() {
    let listing = oword(&["passes"], "").1;
    assert!(oword::passes::PASSES.iter().all(|pass| listing.contains(pass.name)));
    assert!(listing.contains("max-block=4|1|2|8"));
}
