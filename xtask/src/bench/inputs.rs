//! The inputs of the benchmark: real compiler output, made once and kept in `target/bench`.

use std::io::{BufRead, BufReader};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::root;

pub struct Inputs<'s> {
    sh: &'s Shell,
}

impl<'s> Inputs<'s> {
    pub fn new(sh: &'s Shell) -> Result<Inputs<'s>> {
        sh.create_dir("target/bench")?;
        Ok(Inputs { sh })
    }

    /// The path of the input `name`.
    pub fn get(&self, name: &str) -> Result<String> {
        let path = self.path(name);
        if !self.sh.path_exists(&path) {
            self.make(name, &path)?;
        }
        Ok(path)
    }

    /// Stores `text` as the input `name`.
    pub fn put(&self, name: &str, text: &str) -> Result<String> {
        self.sh.write_file(self.path(name), text)?;
        Ok(self.path(name))
    }

    /// Reads in pieces: a child's peak memory starts at that of its parent.
    pub fn lines(&self, path: &str) -> Result<usize> {
        Ok(BufReader::new(std::fs::File::open(path)?).split(b'\n').count())
    }

    fn path(&self, name: &str) -> String {
        root().join(format!("target/bench/{name}.ll")).display().to_string()
    }

    fn make(&self, name: &str, out: &str) -> Result<()> {
        let sh = self.sh;
        let clang = |flags: &str| cmd!(sh, "clang-22 -S -emit-llvm -o {out}").args(flags.split(' ')).quiet();
        match name {
            "lesson" => sh.copy_file("www/lessons/01-seven-loads/input.ll", out)?,
            "cpp-O0" => clang("-O0 -DBENCH_WIDE tests/bench/regex.cpp").run()?,
            "cpp-O2" => clang("-O2 -DBENCH_WIDE tests/bench/regex.cpp").run()?,
            "cpp-g" => clang("-O0 -g tests/bench/regex.cpp").run()?,
            "rust" => cmd!(
                sh,
                "rustc --edition 2024 --crate-type lib --emit llvm-ir -o {out} tests/bench/collections.rs"
            )
            .quiet()
            .run()?,
            "one-function" => clang("-O0 -x c -").stdin(long_function()).run()?,
            "mve-kernels" => {
                let flags = "-O2 --target=thumbv8.1m.main -mcpu=cortex-m55 -mfloat-abi=softfp -x c -";
                clang(flags).stdin(mve_kernels()).run()?;
            }
            "workload-O0" => clang("-O0 -ffp-contract=off tests/bench/workload.c").run()?,
            "workload-O1" => clang("-O1 -ffp-contract=off tests/bench/workload.c").run()?,
            _ => match name.strip_suffix("-x10") {
                Some(single) => self.link_ten(&self.get(single)?, out)?,
                None => sh.copy_file(format!("tests/corpus/programs/{name}.ll"), out)?,
            },
        }
        Ok(())
    }

    /// Links ten copies. All but the entry point is made internal first, so that none are merged.
    fn link_ten(&self, single: &str, out: &str) -> Result<()> {
        let (sh, scratch) = (self.sh, self.sh.create_temp_dir()?);
        let internal = scratch.path().join("internal.ll");
        cmd!(
            sh,
            "opt-22 -S -passes=internalize -internalize-public-api-list=bench_entry {single} -o {internal}"
        )
        .quiet()
        .run()?;
        let text = sh.read_file(&internal)?;
        let copies: Vec<_> = (0..10).map(|copy| scratch.path().join(format!("{copy}.ll"))).collect();
        for (number, copy) in copies.iter().enumerate() {
            sh.write_file(copy, text.replace("@bench_entry(", &format!("@bench_entry{number}(")))?;
        }
        Ok(cmd!(sh, "llvm-link-22 -S {copies...} -o {out}").quiet().run()?)
    }
}

/// About 50,000 instructions at `-O0`.
fn long_function() -> String {
    let statement =
        |i: usize| format!("  if (p[{}] > s) s += p[{}] * {i}; else q[{}] = s;\n", i % 97, i % 89, i % 13);
    format!(
        "int f(int *p, int *q, int s) {{\n{}  return s;\n}}\n",
        (0..2500).map(statement).collect::<String>()
    )
}

/// 2,000 loops that clang vectorises with gathers and scatters.
fn mve_kernels() -> String {
    let kernel = |i: usize| {
        let stride = 3 + i % 29 * 2;
        let body = [
            format!("d[i] = s[i * {stride}] + {i}"),
            format!("d[i * {stride}] = s[i] ^ {i}"),
            format!("d[i] = s[t[i]] * {i}"),
        ];
        let params = "int *restrict d, const int *restrict s, const int *restrict t";
        format!("void k{i}({params}) {{ for (int i = 0; i < 256; i++) {}; }}\n", body[i % 3])
    };
    (0..2000).map(kernel).collect()
}
