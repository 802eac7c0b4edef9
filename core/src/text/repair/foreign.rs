//! Recognises what is not IR text at all, and says how to get IR from it.

use super::Repaired;
use crate::diagnostic::Diagnostic;
use crate::ir::Span;
use crate::text::lines::{holds_ir, is_item, opening_lines};
use crate::text::scan::skip_space;

const BITCODE: &str =
    "this is LLVM bitcode, not text; `llvm-dis FILE.bc` turns it into text, as does `-S` for clang and opt";
const OBJECT: &str =
    "this is a compiled program, not LLVM IR; `clang -S -emit-llvm FILE.c` makes IR from the source";
const UTF_16: &str = "this text is in UTF-16, as Windows PowerShell writes with `>`; save it as UTF-8, or use the compiler's `-o`";
const ASSEMBLY: &str =
    "this looks like assembly, not LLVM IR; the compiler needs `-emit-llvm` as well as `-S`";
const MACHINE_IR: &str =
    "this is Machine IR, which comes after LLVM IR; `clang -S -emit-llvm` stops before it";
const MLIR: &str =
    "this looks like MLIR, not LLVM IR; `mlir-translate --mlir-to-llvmir` makes IR from its LLVM dialect";
const SPIR_V: &str =
    "this looks like SPIR-V, not LLVM IR; `llvm-spirv -r` and then `llvm-dis` make IR from the binary";
const RUST: &str = "this looks like Rust, not LLVM IR; `rustc --emit=llvm-ir FILE.rs` makes IR from it";
const C: &str = "this looks like C or C++, not LLVM IR; `clang -O1 -S -emit-llvm -fno-discard-value-names FILE.c` makes IR from it";

/// How lines start in each language. The first language that any line matches is taken.
const OPENINGS: &[(&str, &[&str])] = &[
    (MACHINE_IR, &["# Machine code for ", "bb.0", "tracksRegLiveness:"]),
    (MLIR, &["func.func ", "llvm.func ", "module {", "module attributes ", "\"builtin.module\""]),
    (SPIR_V, &["OpCapability ", "OpMemoryModel "]),
    (RUST, &["fn ", "pub fn ", "use std::", "#[", "impl "]),
    (
        ASSEMBLY,
        &[
            ".text", ".file", ".globl", ".section", ".cfi_", ".p2align", ".version", "mov", "push", "ldr",
            "bx\t",
        ],
    ),
    (C, &["#include", "#define", "#pragma"]),
];

/// Bytes that are no UTF-8 are expected as U+FFFD, which is how editors and browsers show them.
pub fn refuse_binary(pasted: &str) -> Result<(), Diagnostic> {
    let head: Vec<char> = pasted.chars().take(6).collect();
    let message = match head[..] {
        ['B', 'C', '\u{fffd}' | '\u{c0}', ..] | ['\u{fffd}', '\u{fffd}', '\x17', '\x0b', ..] => BITCODE,
        ['\x7f', 'E', 'L', 'F', ..] => OBJECT,
        [_, _, '\0', '\x01'..='~', '\0', ..] | [_, _, '\x01'..='~', '\0', _, '\0'] => UTF_16,
        _ => return Ok(()),
    };
    Err(Diagnostic::error(Span::new(0, head[0].len_utf8()), message))
}

pub fn refuse_other_languages(draft: &Repaired) -> Result<(), Diagnostic> {
    let code = || opening_lines(&draft.text).filter(|(_, line)| !line.starts_with(';'));
    if is_item(skip_space(&draft.text)) || code().any(|(_, line)| is_item(line)) {
        return Ok(());
    }
    // MLIR and SPIR-V have lines like `%x = ...` too.
    let languages = &OPENINGS[..if holds_ir(&draft.text) { 3 } else { OPENINGS.len() }];
    let by_opening = languages.iter().find_map(|&(message, openings)| {
        let opens =
            |line: &str| !line.ends_with(';') && openings.iter().any(|opening| line.starts_with(opening));
        Some((code().find(|(_, line)| opens(line))?.0, message))
    });
    let by_ending = || {
        let ends = |line: &str| {
            if line.ends_with(';') || line.contains("; }") {
                Some(C)
            } else {
                (line == "ret").then_some(ASSEMBLY)
            }
        };
        code().find_map(|(range, line)| Some((range, ends(line)?))).filter(|_| !holds_ir(&draft.text))
    };
    by_opening
        .or_else(by_ending)
        .map_or(Ok(()), |(range, message)| Err(Diagnostic::error(draft.place(range), message)))
}
