//! Seeded kernels that come near each rule of the pass, on either side of it.

use fastrand::Rng;

pub const TARGET: &str = "target datalayout = \"e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64\"\n\
                          target triple = \"thumbv8.1m.main-none-none-eabi\"\n";
const WORDS: &str = "<4 x i32>";

/// `@k{seed}`: a loop for an even seed, and straight code for an odd one. With the arguments that
/// [`program`] gives, it stays within `@memory`.
pub fn kernel(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: String::new(), values: 0 };
    if seed.is_multiple_of(2) {
        writer.looping()
    } else {
        writer.straight()
    }
    format!(
        "define void @k{seed}(ptr %base, ptr %out, i32 %n, i32 %k) {{\nentry:\n{}  ret void\n}}\n",
        writer.text
    )
}

/// The kernels, with a `@main` that runs them all and returns a hash of memory.
pub fn program(seeds: &[u64]) -> String {
    let call = |seed| {
        format!(
            "  call void @k{seed}(ptr %base, ptr @out, i32 3, i32 2)\n  call void @mix(ptr @out, i32 128)\n"
        )
    };
    let calls: String = seeds.iter().map(call).collect();
    let kernels: String = seeds.iter().map(|&seed| kernel(seed)).collect();
    format!("{TARGET}{kernels}{}", include_str!("harness.ll").replace("  ; CALLS\n", &calls))
}

struct Writer {
    random: Rng,
    text: String,
    values: u32,
}

/// The lanes of an access and their type, with its bits.
#[derive(Clone, Copy)]
struct Shape(usize, &'static str, usize);

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("  {}\n", line.as_ref());
    }

    fn value(&mut self, computation: String) -> String {
        self.values += 1;
        self.line(format!("%v{} = {computation}", self.values));
        format!("%v{}", self.values)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn constant(&mut self, lanes: usize, ty: &str, choices: &[i32]) -> String {
        let lanes: Vec<_> = (0..lanes).map(|_| format!("{ty} {}", self.pick(choices))).collect();
        format!("<{}>", lanes.join(", "))
    }

    fn splat_of(&mut self, scalar: &str) -> String {
        let first = self.value(format!("insertelement {WORDS} poison, i32 {scalar}, i64 0"));
        self.value(format!("shufflevector {WORDS} {first}, {WORDS} poison, {WORDS} zeroinitializer"))
    }

    /// Numbers from 0 to 127 that only a run can tell.
    fn unknown(&mut self, lanes: usize, ty: &str) -> String {
        let bytes = self.value(format!("load <{lanes} x i8>, ptr %base, align 4"));
        let small = self.value(format!("lshr <{lanes} x i8> {bytes}, splat (i8 1)"));
        match ty {
            "i8" => small,
            _ if ty.starts_with('i') => {
                self.value(format!("sext <{lanes} x i8> {small} to <{lanes} x {ty}>"))
            }
            _ => self.value(format!("uitofp <{lanes} x i8> {small} to <{lanes} x {ty}>")),
        }
    }

    fn looping(&mut self) {
        let invariant = self.splat_of("%k");
        let start = match self.random.u32(..6) {
            0 => invariant.clone(),
            1 | 2 => "<i32 0, i32 2, i32 4, i32 6>".into(),
            _ => "<i32 0, i32 1, i32 2, i32 3>".into(),
        };
        let step = match self.random.u32(..10) {
            0 => invariant.clone(),
            1 => self.constant(4, "i32", &[4, 8]),
            _ => format!("splat (i32 {})", self.pick(&[4, 4, 4, 8, 8, 16, -4, 1, 6, 64, 127, 128, -128])),
        };
        let (is_conditional, has_latch, steps_early) = (self.one_in(8), self.one_in(8), self.one_in(4));
        let latch = if has_latch {
            "latch"
        } else if is_conditional {
            "join"
        } else {
            "loop"
        };
        let increment = format!("%iv.next = add {}{WORDS} %iv, {step}", self.pick(&["", "nsw "]));
        self.text += "  br label %loop\nloop:\n";
        self.line(format!("%i = phi i32 [ 0, %entry ], [ %i.next, %{latch} ]"));
        let mut inputs = [format!("[ {start}, %entry ]"), format!("[ %iv.next, %{latch} ]")];
        self.random.shuffle(&mut inputs);
        self.line(format!("%iv = phi {WORDS} {}", inputs.join(", ")));
        self.line("%slot = getelementptr [64 x i8], ptr %out, i32 %i");
        let mut known = vec!["%iv".to_owned()];
        if steps_early {
            self.line(&increment);
            known.push("%iv.next".into());
        }
        if is_conditional {
            self.text += "  %odd = trunc i32 %i to i1\n  br i1 %odd, label %join, label %then\nthen:\n";
        }
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            let from = known[self.random.usize(..known.len())].clone();
            self.loop_access(from, &invariant, &mut known);
        }
        if self.one_in(6) {
            let other = known[self.random.usize(..known.len())].clone();
            self.line(format!("store volatile {WORDS} {other}, ptr %out, align 4"));
        }
        if is_conditional {
            self.text += "  br label %join\njoin:\n";
        }
        if !steps_early {
            self.line(&increment);
        }
        self.text += "  %i.next = add i32 %i, 1\n  %more = icmp slt i32 %i.next, %n\n";
        self.text += if has_latch {
            "  br i1 %more, label %latch, label %exit\nlatch:\n  br label %loop\nexit:\n"
        } else {
            "  br i1 %more, label %loop, label %exit\nexit:\n"
        };
        if self.one_in(8) {
            self.line(format!("store {WORDS} %iv.next, ptr %out, align 4"));
        }
    }

    fn loop_access(&mut self, mut index: String, invariant: &str, known: &mut Vec<String>) {
        let mut is_scaled = known.len() > 2;
        for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3]) {
            let op = self.pick(&["add", "add", "add nsw", "or", "xor", "mul", "mul nsw", "shl"]);
            let scales = op.starts_with(['m', 's']);
            if scales && std::mem::replace(&mut is_scaled, true) {
                continue;
            }
            let amount = match self.random.u32(..8) {
                0 => invariant.into(),
                1 => self.constant(4, "i32", &[1, 2]),
                _ if scales => format!("splat (i32 {})", self.pick(&[1, 2, 2])),
                _ => format!("splat (i32 {})", self.pick(&[0, 1, 1, 4, 6, 8, -4, 128])),
            };
            let (a, b) = if op != "shl" && self.one_in(4) { (&amount, &index) } else { (&index, &amount) };
            index = self.value(format!("{op} {WORDS} {a}, {b}"));
            known.push(index.clone());
        }
        let word = Shape(4, "i32", 32);
        let shape = self.pick(&[
            word,
            word,
            word,
            word,
            Shape(4, "float", 32),
            Shape(4, "i16", 16),
            Shape(4, "i8", 8),
        ]);
        let element = match self.random.u32(..8) {
            0 => self.pick(&["[4 x i8]", "ptr", "i64", "{ i32 }"]),
            // A byte index keeps the lanes aligned only if they are bytes, or if it is scaled.
            1 | 2 => {
                index = self.value(format!("shl {WORDS} {index}, splat (i32 2)"));
                "i8"
            }
            _ => shape.1,
        };
        let base = if self.one_in(8) {
            self.value("getelementptr i32, ptr %base, i32 %i".into())
        } else {
            "%base".into()
        };
        let index = match self.one_in(10) {
            true => format!("<4 x i64> {}", self.value(format!("zext {WORDS} {index} to <4 x i64>"))),
            false => format!("{WORDS} {index}"),
        };
        let pointers = self.value(format!("getelementptr {element}, ptr {base}, {index}"));
        for _ in 0..self.pick(&[1, 1, 1, 1, 1, 1, 1, 2]) {
            self.access(shape, &pointers, "%slot");
        }
    }

    fn straight(&mut self) {
        let (lanes, lane) = (self.pick(&[4, 4, 4, 4, 8, 8, 16, 2]), self.random.usize(..6));
        let types = [("i8", 8), ("i8", 8), ("i16", 16), ("half", 16), ("i32", 32), ("float", 32)];
        let (ty, bits) = types[if lanes * types[lane].1 > 128 && !self.one_in(8) { 0 } else { lane }];
        let element =
            if self.one_in(5) { self.pick(&["i32", "float", "[4 x i8]", "i64", "<2 x i16>"]) } else { ty };
        let index_type = self.pick(&["i32", "i32", "i32", "i16", "i8", "i64"]);
        let index = match self.random.u32(..5) {
            0 => self.unknown(lanes, index_type),
            1 | 2 if index_type != "i8" => {
                let narrow = if index_type == "i16" { "i8" } else { self.pick(&["i8", "i16"]) };
                let source = self.unknown(lanes, narrow);
                self.value(format!("zext <{lanes} x {narrow}> {source} to <{lanes} x {index_type}>"))
            }
            _ => {
                let far = self.pick(&[0, 0, 0, -3, 70, 127, 300]);
                self.constant(
                    lanes,
                    index_type,
                    &[0, 1, 2, 3, 5, 8, 13, if index_type == "i8" { far.min(127) } else { far }],
                )
            }
        };
        let base = if self.one_in(5) {
            self.value("getelementptr i32, ptr %base, i32 3".into())
        } else {
            "%base".into()
        };
        let mut pointers =
            self.value(format!("getelementptr {element}, ptr {base}, <{lanes} x {index_type}> {index}"));
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2]) {
            let index = match self.one_in(3) {
                true => format!("<{lanes} x {index_type}> {}", self.constant(lanes, index_type, &[0, 1, 4])),
                false => format!(
                    "{} {}",
                    self.pick(&["i32", "i32", "i8", index_type]),
                    self.pick(&[0, 1, 2, 5, -1])
                ),
            };
            pointers = self.value(format!("getelementptr {ty}, <{lanes} x ptr> {pointers}, {index}"));
        }
        self.access(Shape(lanes, ty, bits), &pointers, "%out");
    }

    fn access(&mut self, Shape(lanes, lane, bits): Shape, pointers: &str, out: &str) {
        let ty = format!("<{lanes} x {lane}>");
        let mask = match self.random.u32(..12) {
            0..=6 => "splat (i1 true)".into(),
            7 => self.constant(lanes, "i1", &[0, 1, 1]),
            8 if self.one_in(4) => "zeroinitializer".into(),
            _ => {
                let bytes = self.value(format!("load <{lanes} x i8>, ptr %base, align 4"));
                self.value(format!("icmp ugt <{lanes} x i8> {bytes}, splat (i8 90)"))
            }
        };
        let align = if self.one_in(16) { 1 } else { bits / 8 };
        let operands = format!("<{lanes} x ptr> align {align} {pointers}, <{lanes} x i1> {mask}");
        let suffix = format!("v{lanes}{}{bits}.v{lanes}p0", if lane.starts_with('i') { "i" } else { "f" });
        let wide = Some(self.pick(&["i16", "i32", "i32"]))
            .filter(|wide| lane.starts_with('i') && wide[1..].parse::<usize>().unwrap() > bits);
        let wide = wide.filter(|_| !self.one_in(3));
        if self.one_in(3) {
            let mut data = self.unknown(lanes, wide.unwrap_or(lane));
            if let Some(wide) = wide {
                data = self.value(format!("trunc <{lanes} x {wide}> {data} to {ty}"));
            }
            return self.line(format!("call void @llvm.masked.scatter.{suffix}({ty} {data}, {operands})"));
        }
        let passthru = if self.one_in(5) {
            self.unknown(lanes, lane)
        } else {
            self.pick(&["poison", "zeroinitializer"]).into()
        };
        let mut result =
            self.value(format!("call {ty} @llvm.masked.gather.{suffix}({operands}, {ty} {passthru})"));
        let result_type = format!("<{lanes} x {}>", wide.unwrap_or(lane));
        if wide.is_some() {
            let extension = self.pick(&["sext", "zext"]);
            result = self.value(format!("{extension} {ty} {result} to {result_type}"));
        }
        if passthru == "poison" {
            result = self.value(format!(
                "select <{lanes} x i1> {mask}, {result_type} {result}, {result_type} zeroinitializer"
            ));
        }
        let place = self.value(format!("getelementptr [256 x i8], ptr {out}, i32 {}", self.values % 2));
        self.line(format!("store {result_type} {result}, ptr {place}, align 4"));
    }
}
