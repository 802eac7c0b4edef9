//! The `oword` command: a thin caller of the library's `Session`.

mod emit;
mod input;
mod running;

use clap::{Parser, Subcommand};
use emit::Emit;
use input::Input;
use oword::report::Request;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs passes from GPU and SIMD compilers on LLVM IR, explains them, and checks their work.
#[derive(Parser)]
#[command(name = "oword", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    transform: Transform,
}

#[derive(clap::Args)]
struct Transform {
    /// The IR to read; `-` or nothing for standard input
    file: Option<PathBuf>,
    /// Take the input and the pipeline from a permalink; `-` for one on standard input
    #[arg(long, value_name = "URL", conflicts_with = "file")]
    link: Option<String>,
    /// The passes to run, as in 'xe-gather-coalesce<threshold=2;rules=upstream>,dce'; '' for none
    #[arg(long, value_name = "SPEC")]
    passes: Option<String>,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Print every function from the IR, changed or not
    #[arg(long)]
    reprint: bool,
    /// Which dump of a -print-after-all log to read, counting from 1 [default: the last]
    #[arg(long, value_name = "N")]
    dump: Option<NonZeroUsize>,
    /// Run each function before and after the passes, and give the verdicts on standard error
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    launch: Launch,
    /// Write to a file instead of standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Launch {
    /// The work-group size for kernels [default: several are tried]
    #[arg(long, value_name = "X,Y,Z", value_parser = running::parse_group_size)]
    group_size: Option<[u32; 3]>,
}

#[derive(Subcommand)]
enum Command {
    /// Interpret @main, with its output and exit status
    Run {
        /// `-` or nothing for standard input
        file: Option<PathBuf>,
    },
    /// Compare the functions of two modules by running them
    Check {
        before: PathBuf,
        after: PathBuf,
        #[command(flatten)]
        launch: Launch,
    },
    /// List the passes and their knobs
    Passes,
}

/// Why the command stops early, with what to say.
enum Failure {
    Input(String),
    Usage(String),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => transform(arguments.transform),
        Some(Command::Run { file }) => running::run(file.as_deref()),
        Some(Command::Check { before, after, launch }) => running::check(&before, &after, launch.group_size),
        Some(Command::Passes) => write(None, [emit::passes().as_bytes()]).map(|()| 0),
    };
    let (status, message) = match result {
        Ok(status) => return ExitCode::from(status),
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, format!("error: {message}")),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

fn transform(arguments: Transform) -> Result<u8, Failure> {
    let dump = arguments.dump.map(|number| number.get() - 1);
    let Transform { passes, reprint, launch: Launch { group_size }, .. } = arguments;
    let request = Request { passes, dump, reprint, group_size, ..Request::default() };
    let mut input = match &arguments.link {
        Some(url) => Input::from_link(url, request)?,
        None => Input::from_file(arguments.file.as_deref(), request)?,
    };
    arguments.dump.map_or(Ok(()), |number| input.require_dump(number.get()))?;
    input.validate()?;
    let checks = arguments
        .check
        .then(|| input.session.check_all(&input.request))
        .transpose()
        .map_err(Failure::Usage)?;
    let pieces = arguments.emit.render(&mut input, checks.as_deref()).map_err(Failure::Usage)?;
    write(arguments.output, pieces.iter().map(|piece| piece.as_bytes()))?;
    let checks = checks.unwrap_or_default();
    eprint!("{}", running::verdicts(&checks));
    // The system takes memory back faster than dropping a large module piece by piece.
    std::mem::forget(input);
    Ok(running::status(&checks))
}

fn write<'p>(path: Option<PathBuf>, pieces: impl IntoIterator<Item = &'p [u8]>) -> Result<(), Failure> {
    let write_to = |sink: &mut dyn Write| {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        pieces.into_iter().try_for_each(|piece| sink.write_all(piece)).and_then(|()| sink.flush())
    };
    let result = match path.as_deref().filter(|path| path.as_os_str() != "-") {
        Some(path) => File::create(path).and_then(|mut file| write_to(&mut file)),
        None => write_to(&mut std::io::stdout()),
    };
    match result {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::Input(format!(
            "error: cannot write {}: {error}",
            path.unwrap_or("the output".into()).display()
        ))),
        _ => Ok(()),
    }
}
