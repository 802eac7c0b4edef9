//! How time and memory grow when one dimension of the input grows tenfold.

use anyhow::Result;

use super::inputs::Inputs;
use super::timing::side_by_side;
use super::{heading, oword};

const EVERY_PASS: &str = "mem2reg,scalarize-vector-iv,loop-unroll,instsimplify,simplifycfg,subcfg-formation,\
    xe-gather-coalesce<packing=tight;reach=extended>,xe-store-coalesce,mve-gather-scatter,shrink-switch,widen-switch,dce";

type Generator = fn(usize) -> String;

/// What grows, its smaller size, and the module of a given size.
const DIMENSIONS: [(&str, usize, Generator); 5] = [
    ("functions", 2000, functions),
    ("blocks", 3000, blocks),
    ("group members", 5000, members),
    ("crossing values", 2000, crossing_values),
    ("loop depth", 500, nested_loops),
];

pub fn run(inputs: &Inputs) -> Result<()> {
    heading(&["What grows", "From", "Before", "After", "Time", "Memory"]);
    for (what, size, generate) in DIMENSIONS {
        let files = [inputs.put("small", &generate(size))?, inputs.put("large", &generate(10 * size))?];
        let [small, large] =
            side_by_side(files.map(|file| oword(&[&file, "--passes", EVERY_PASS, "--emit", "diff"])))?;
        let (time, memory) = (large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
        println!("| {what} | {size} | {small} | {large} | {time:.1}x | {memory:.1}x |");
    }
    Ok(())
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Adds up `count` neighbouring words into `%sum<count>`.
fn loads(count: usize) -> String {
    let load = |i| {
        format!(
            "  %p{i} = getelementptr inbounds i32, ptr %p, i64 {i}\n  %v{i} = load i32, ptr %p{i}\n  %sum{} = add i32 %sum{i}, %v{i}\n",
            i + 1
        )
    };
    repeat(count, load)
}

fn functions(count: usize) -> String {
    repeat(count, |i| format!("define i32 @f{i}(ptr %p, i32 %sum0) {{\n{}  ret i32 %sum4\n}}\n", loads(4)))
}

fn members(count: usize) -> String {
    format!("define i32 @f(ptr %p, i32 %sum0) {{\n{}  ret i32 %sum{count}\n}}\n", loads(count))
}

/// A chain of `if`s that update one variable.
fn blocks(count: usize) -> String {
    let diamond = |i| {
        let test = format!(
            "b{i}:\n  %v{i} = load i32, ptr %x\n  %c{i} = icmp slt i32 %v{i}, {i}\n  br i1 %c{i}, label %t{i}, label %b{}\n",
            i + 1
        );
        format!(
            "{test}t{i}:\n  %w{i} = mul i32 %v{i}, 3\n  store i32 %w{i}, ptr %x\n  br label %b{}\n",
            i + 1
        )
    };
    let (chain, end) = (repeat(count / 2, diamond), count / 2);
    format!(
        "define i32 @f(i32 %a) {{\n  %x = alloca i32\n  store i32 %a, ptr %x\n  br label %b0\n{chain}b{end}:\n  %r = load i32, ptr %x\n  ret i32 %r\n}}\n"
    )
}

fn crossing_values(count: usize) -> String {
    let before = repeat(count, |i| format!("  %v{i} = xor i64 %id, {}\n", i + 1));
    let after = repeat(count, |i| format!("  %s{} = add i64 %s{i}, %v{i}\n", i + 1));
    format!(
        "declare i64 @_Z12get_local_idj(i32)\ndeclare void @_Z7barrierj(i32)\ndefine spir_kernel void @k(ptr %out, i64 %s0) {{\n  \
         %id = call i64 @_Z12get_local_idj(i32 0)\n{before}  call void @_Z7barrierj(i32 1)\n{after}  \
         %to = getelementptr i64, ptr %out, i64 %id\n  store i64 %s{count}, ptr %to\n  ret void\n}}\n"
    )
}

fn nested_loops(depth: usize) -> String {
    let header = |i: usize| {
        format!("h{i}:\n  %i{i} = phi i32 [ 0, %h{} ], [ %n{i}, %l{i} ]\n  br label %h{}\n", i - 1, i + 1)
    };
    let latch = |i: usize| {
        format!(
            "l{i}:\n  %n{i} = add i32 %i{i}, 1\n  %c{i} = icmp slt i32 %n{i}, %n\n  br i1 %c{i}, label %h{i}, label %l{}\n",
            i - 1
        )
    };
    let (headers, latches) = (repeat(depth, |i| header(i + 1)), repeat(depth, |i| latch(depth - i)));
    let innermost = format!("h{}:\n  store i32 %i{depth}, ptr %p\n  br label %l{depth}\n", depth + 1);
    format!(
        "define void @f(ptr %p, i32 %n) {{\nh0:\n  br label %h1\n{headers}{innermost}{latches}l0:\n  ret void\n}}\n"
    )
}
