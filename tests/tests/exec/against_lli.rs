//! Intrinsics, atomics and `printf` on random operands, against `lli-22`.

use oword::exec::run_main;
use oword_tests::{have, module, tool_text};
use std::fmt::Write;

/// A `@main` under construction, which prints a line for each experiment.
struct Program {
    globals: String,
    body: String,
    /// What each line of output is about.
    labels: Vec<String>,
    random: fastrand::Rng,
}

impl Program {
    fn new() -> Program {
        Program {
            globals: String::new(),
            body: String::new(),
            labels: Vec::new(),
            random: fastrand::Rng::with_seed(7),
        }
    }

    /// Runs `steps`, in which `$` makes a name unique, then prints `args`.
    fn print(&mut self, steps: &str, format: &str, args: &str) {
        let n = self.labels.len();
        writeln!(self.globals, "@format{n} = constant [{} x i8] c\"{format}\\0A\\00\"", format.len() + 2)
            .unwrap();
        let text = format!("{steps}\n  call i32 (ptr, ...) @printf(ptr @format{n}, {args})\n");
        self.body += &text.replace('$', &format!(".{n}"));
        self.labels.push(format!("{steps} {format} {args}"));
    }

    /// Prints the low and the high bits of `%r$`, an integer of `width` bits that `steps` define.
    fn print_bits(&mut self, steps: &str, width: u32) {
        let halves = "%top$ = lshr i256 %wide$, 64\n%low$ = trunc i256 %wide$ to i64\n%high$ = trunc i256 %top$ to i64";
        self.print(
            &format!("{steps}\n%wide$ = zext i{width} %r$ to i256\n{halves}"),
            "%lx %lx",
            "i64 %high$, i64 %low$",
        );
    }

    fn int(&mut self, width: u32) -> i128 {
        let edge = [
            0,
            -1,
            i128::MIN,
            i128::MAX,
            self.random.i128(..),
            self.random.i128(..) >> self.random.u32(..128),
        ];
        edge[self.random.usize(..edge.len())] >> (128 - width)
    }

    fn double(&mut self) -> String {
        let sizes =
            [0.0, 0.5, 2.5, 99_999.95, 1e-5, 1e21, f64::INFINITY, self.random.f64(), self.random.f64() * 1e4];
        let value = sizes[self.random.usize(..sizes.len())] * if self.random.bool() { 1.0 } else { -1.0 };
        format!("double 0x{:016X}", value.to_bits())
    }

    fn prints_as_under_lli(self) {
        if !have(&["lli-22"]) {
            return;
        }
        let text = format!(
            "{}declare i32 @printf(ptr, ...)\ndefine i32 @main() {{\n{}  ret i32 0\n}}",
            self.globals, self.body
        );
        let (finished, expected) = (run_main(&module(&text)), tool_text("lli-22", &["-O0"], &text));
        assert_eq!(finished.status.map_err(|fault| fault.to_string()), Ok(0));
        let actual = String::from_utf8(finished.output).unwrap();
        assert_eq!(actual.lines().count(), self.labels.len());
        for ((actual, expected), label) in actual.lines().zip(expected.lines()).zip(&self.labels) {
            assert_eq!(actual, expected, "{label}");
        }
    }
}

#[test]
fn integer_intrinsics() {
    let mut program = Program::new();
    for width in [5, 16, 64, 112].repeat(4) {
        let unary = ["ctpop", "bitreverse"]
            .map(|name| (name, 1, ""))
            .into_iter()
            .chain((width % 16 == 0).then_some(("bswap", 1, "")));
        let flagged = ["abs", "ctlz", "cttz"].map(|name| (name, 1, ", i1 false"));
        let binary =
            ["smin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"].map(|name| (name, 2, ""));
        for (name, count, flag) in
            unary.chain(flagged).chain(binary).chain([("fshl", 3, ""), ("fshr", 3, "")])
        {
            let args =
                (0..count).map(|_| format!("i{width} {}", program.int(width))).collect::<Vec<_>>().join(", ");
            program.print_bits(&format!("%r$ = call i{width} @llvm.{name}.i{width}({args}{flag})"), width);
        }
        for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
            let (pair, a, b) = (format!("{{ i{width}, i1 }}"), program.int(width), program.int(width));
            let call =
                format!("%p$ = call {pair} @llvm.{name}.with.overflow.i{width}(i{width} {a}, i{width} {b})");
            program.print_bits(&format!("{call}\n%r$ = extractvalue {pair} %p$, 1"), 1);
        }
    }
    program.prints_as_under_lli();
}

#[test]
fn atomic_updates() {
    let mut program = Program::new();
    let updates = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
    for op in updates.split(' ').flat_map(|op| [op; 5]) {
        let (old, value) = (program.int(3), program.int(3));
        let update = format!(
            "atomicrmw {op} ptr %p$, i32 {value} seq_cst\ncmpxchg ptr %p$, i32 1, i32 9 seq_cst seq_cst"
        );
        program.print_bits(
            &format!("%p$ = alloca i32\nstore i32 {old}, ptr %p$\n{update}\n%r$ = load i32, ptr %p$"),
            32,
        );
    }
    program.prints_as_under_lli();
}

#[test]
fn floating_point() {
    let mut program = Program::new();
    for _ in 0..12 {
        for name in ["floor", "ceil", "trunc", "round", "rint", "fabs", "minimum", "maximum", "copysign"] {
            let count = if name.len() > 5 { 2 } else { 1 };
            let args = (0..count).map(|_| program.double()).collect::<Vec<_>>().join(", ");
            program.print(&format!("%r$ = call double @llvm.{name}.f64({args})"), "%.17g", "double %r$");
        }
        for (ty, cast, back) in
            [("half", "fptrunc", "fpext"), ("float", "fptrunc", "fpext"), ("x86_fp80", "fpext", "fptrunc")]
        {
            let steps = format!(
                "%a$ = {cast} {} to {ty}\n%b$ = sitofp i64 {} to {ty}",
                program.double(),
                program.int(15) | 1
            );
            program.print(
                &format!("{steps}\n%q$ = fdiv {ty} %a$, %b$\n%r$ = {back} {ty} %q$ to double"),
                "%.17g",
                "double %r$",
            );
        }
        for name in ["fptosi", "fptoui"] {
            let value = program.double();
            program.print_bits(&format!("%r$ = call i13 @llvm.{name}.sat.i13.f64({value})"), 13);
        }
    }
    program.prints_as_under_lli();
}

#[test]
fn printf_conversions() {
    let mut program = Program::new();
    for _ in 0..400 {
        let flags: String = "-+ #0".chars().filter(|_| program.random.u8(..4) == 0).collect();
        let [width, precision, letter] = [
            &["", "1", "12"][..],
            &["", ".0", ".3", ".12"],
            &["d", "u", "o", "lx", "hX", "hhi", "f", "e", "g", "G"],
        ]
        .map(|options| options[program.random.usize(..options.len())]);
        let arg = match letter {
            "f" | "e" | "g" | "G" => program.double(),
            "lx" => format!("i64 {}", program.int(64)),
            _ => format!("i32 {}", program.int(32)),
        };
        program.print("", &format!("[%{flags}{width}{precision}{letter}]"), &arg);
    }
    program.prints_as_under_lli();
}
