//! Wall time and peak memory of whole programs.

use std::fmt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 101;
/// Rounds go on for this long, if they are short.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Program {
    path: PathBuf,
    arguments: Vec<String>,
    must_succeed: bool,
}

#[derive(Clone, Copy)]
pub struct Measurement {
    pub milliseconds: f64,
    pub megabytes: f64,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>, arguments: &[&str]) -> Program {
        Program {
            path: path.into(),
            arguments: arguments.iter().map(|&argument| argument.into()).collect(),
            must_succeed: true,
        }
    }

    /// For a program whose exit status is its result.
    pub fn with_any_status(self) -> Program {
        Program { must_succeed: false, ..self }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).stderr(Stdio::null());
        command
    }

    /// The exit status and the output.
    pub fn result(&self) -> Result<(Option<i32>, Vec<u8>)> {
        let output =
            self.command().output().with_context(|| format!("cannot start {}", self.path.display()))?;
        Ok((output.status.code(), output.stdout))
    }

    fn measure(&self) -> Result<Measurement> {
        let start = Instant::now();
        let child = self.command().stdout(Stdio::null()).spawn();
        let used = child.with_context(|| format!("cannot start {}", self.path.display()))?.wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        ensure!(
            used.status.success() || !self.must_succeed,
            "{} {:?} failed",
            self.path.display(),
            self.arguments
        );
        Ok(Measurement { milliseconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
    }
}

/// Runs the programs in turn, so that all meet the same noise, and takes each one's median run.
pub fn side_by_side<const N: usize>(programs: [Program; N]) -> Result<[Measurement; N]> {
    let (start, mut runs) = (Instant::now(), [const { Vec::new() }; N]);
    for _ in (0..MOST_ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < PATIENCE) {
        for (program, runs) in programs.iter().zip(&mut runs) {
            runs.push(program.measure()?);
        }
    }
    Ok(runs.map(|mut runs| {
        runs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
        runs[runs.len() / 2]
    }))
}

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let decimals = usize::from(self.milliseconds < 100.0);
        write!(out, "{:.decimals$} ms, {:.0} MB", self.milliseconds, self.megabytes)
    }
}
