//! The chores of the project, as `cargo xtask COMMAND`.

mod bench;
mod checks;
mod package;
mod server;
mod site;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Parser};
use xshell::Shell;

use site::Profile;

/// Builds, serves, tests and measures oword.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Build the page and serve it on loopback
    Serve {
        #[command(flatten)]
        build: Build,
        /// The port to listen on; 0 takes a free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Build the page into target/site
    Build(Build),
    /// Run every check
    Test,
    /// Run the browser tests on the page that was built last
    Browser {
        /// Passed on to `playwright test`
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// Write the static site and the npm package to dist/
    Dist,
    /// Measure oword side by side with LLVM 22
    Bench {
        /// What to measure; without any, everything
        parts: Vec<bench::Part>,
    },
}

#[derive(Args)]
struct Build {
    /// Skip optimisation: quick to build, large and slow to run
    #[arg(long)]
    dev: bool,
}

impl Build {
    fn profile(&self) -> Profile {
        if self.dev { Profile::Dev } else { Profile::Release }
    }
}

fn main() -> Result<()> {
    let command = Command::parse();
    let sh = Shell::new()?;
    sh.change_dir(root());
    match command {
        Command::Serve { build, port } => {
            let server = server::Server::bind(port)?;
            site::build(&sh, build.profile())?;
            println!("\noword is at {}  (Ctrl+C stops it)", server.url());
            server.serve(&site::directory());
            Ok(())
        }
        Command::Build(build) => site::build(&sh, build.profile()),
        Command::Test => checks::all(&sh),
        Command::Browser { arguments } => checks::browser(&sh, Profile::Dev, &arguments),
        Command::Dist => dist(&sh),
        Command::Bench { parts } => bench::run(&sh, &parts),
    }
}

fn dist(sh: &Shell) -> Result<()> {
    let dist = root().join("dist");
    site::build(sh, Profile::Release)?;
    site::lay_out(sh, &dist)?;
    let tarball = package::pack(sh, Profile::Release, &dist)?;
    println!("\nThe site is in {}, and the npm package is {}", dist.display(), tarball.display());
    Ok(())
}

/// The top of the checkout.
fn root() -> PathBuf {
    // Cargo also sets this when it runs us, which stays right if the checkout moves after a build.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().expect("xtask is inside the checkout").to_owned()
}

/// Says what is about to happen, since some steps take minutes.
fn step(what: &str) {
    eprintln!("\n==> {what}");
}
