//! Running one function on typed arguments, and sampling its values.

use oword::check::{Options, Run, Verdict, compare, run, run_both, sample};
use oword::ir::Value;
use oword_tests::module;

const SCALE: &str = "
define float @f(ptr %p, i32 %n, <2 x float> %by) {
entry:
  %factor = extractelement <2 x float> %by, i32 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %p, i32 %i
  %old = load float, ptr %at
  %new = fmul float %old, %factor
  store float %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %new
}";

fn run_on(text: &str, args: &[&str]) -> Result<Run, String> {
    let args: Vec<String> = args.iter().map(|&arg| arg.into()).collect();
    run(&module(text), "f", &args, &Options::default())
}

#[test]
fn a_buffer_takes_the_type_that_the_function_reads() {
    let run = run_on(SCALE, &["[1, 2.5, 4]", "2", "<0, 2>"]).unwrap();
    assert_eq!(run.outcome, "returns 5.0");
    assert_eq!(run.written[0].to_string(), "A = float [2.0, 5.0, 4.0]");
    assert_eq!((run.traffic.loads, run.traffic.bytes_stored), (2, 8));
}

#[test]
fn a_fault_names_its_instruction() {
    let run = run_on(SCALE, &["[1.0]", "2", "3"]).unwrap();
    assert_eq!(run.outcome, "reads 4 bytes at offset 4 of an object of 4, out of bounds");
    assert!(run.culprit.unwrap().text.starts_with("%old = load"));
}

#[test]
fn empty_arguments_are_made_up_and_shown() {
    let run = run_on(SCALE, &["", "3"]).unwrap();
    assert!(run.outcome.starts_with("returns") && run.arguments.len() == 3, "{run:?}");
    assert!(run.memory[0].value.ends_with("(12 bytes, align 4)"), "{run:?}");
}

#[test]
fn strings_are_printed_and_unknown_callees_answer() {
    let text = "define i32 @f(ptr %s) {\n  call i32 @puts(ptr %s)\n  %n = call i32 @next()\n  ret i32 %n\n}";
    let run = run_on(text, &["\"héllo\""]).unwrap();
    assert_eq!(run.output, "héllo\n");
    assert_eq!(run.surroundings, [format!("@next {}", run.outcome)]);
}

#[test]
fn a_bad_argument_is_named() {
    let error = |args| run_on(SCALE, args).unwrap_err();
    assert_eq!(error(&["", "5000000000"]), "%n: `5000000000` is not a value of the type `i32`");
    assert_eq!(error(&["", "", "<1, 2, 3>"]), "%by: `<2 x float>` takes 2 values, not 3");
    assert!(error(&["7"]).starts_with("%p: a pointer takes a buffer"));
}

#[test]
fn a_sample_holds_the_first_rounds() {
    let module = module(SCALE);
    let f = module.body("f").unwrap();
    let counter = f.all_insts().find(|&inst| f[inst].op.is_phi()).unwrap();
    let sample =
        sample(&module, &f, [(counter, vec![Value::Inst(counter)])].into_iter().collect(), 3, &|_| true)
            .unwrap();
    let rounds: Vec<_> = sample.values[&counter].iter().map(|values| values[0].scalar().address()).collect();
    assert_eq!(rounds, [0, 1, 2]);
}

#[test]
fn an_endless_loop_cannot_fill_the_memory_with_its_effects() {
    let text = "declare void @g(ptr) willreturn nounwind
define void @f() {
  %p = alloca [1000000 x i8]
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1000000, i1 false)
  br label %loop
loop:
  call void @g(ptr %p)
  br label %loop
}";
    assert_eq!(run_on(text, &[]).unwrap().outcome, "has more effects than can be recorded");
}

#[test]
fn a_buffer_may_be_typed_as_the_check_shows_it() {
    let run = run_on(SCALE, &["&A+8, A = {byte 8: float 1.5, 2.0} (20 bytes, align 4)", "2", "2"]).unwrap();
    assert_eq!(run.outcome, "returns 4.0");
    assert_eq!(run.memory[0].to_string(), "A = {byte 8: float 1.5, byte 12: float 2.0} (20 bytes, align 4)");
    assert!(run_on(SCALE, &["[1] (align 2)", "1"]).unwrap().outcome.contains("only aligned to 2"));
    assert_eq!(run_on(SCALE, &["&B"]).unwrap_err(), "%p: no earlier argument has the buffer `B`");
    assert_eq!(run_on(SCALE, &["{byte x: 1}"]).unwrap_err(), "%p: `byte x` is not a number of bytes");
}

#[test]
fn a_counterexample_can_be_run_again() {
    let stores = |result: &str| {
        module(&format!(
            "define i32 @f(ptr %p, ptr %q) {{\n  %at = getelementptr i8, ptr %p, i64 -4\n  %old = load i32, ptr %at\n  \
             store i32 100, ptr %p\n  store i32 %old, ptr %q\n  %v = load i32, ptr %p\n  ret i32 {result}\n}}"
        ))
    };
    let (before, after, options) = (stores("%v"), stores("100"), Options::default());
    let comparison = compare(&before, &after, "f", &options);
    let Verdict::Differs(example) = comparison.verdict else { panic!("{comparison}") };
    let runs = run_both(&before, &after, "f", &example.replay.unwrap(), &options).unwrap();
    assert_eq!((runs.before.outcome, runs.after.outcome), (example.before, example.after));
    assert_eq!(comparison.cost.unwrap().input, "%p = &A+4, %q = &A+4");
}
