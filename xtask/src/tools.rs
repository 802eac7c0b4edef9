//! Finds or installs what building the page needs. Installed tools live in a cache outside the checkout,
//! so a fresh clone reuses them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{root, step};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The newest Trunk that builds with our oldest Rust.
const TRUNK_VERSION: &str = "0.21.14";

/// A shell whose `PATH` has a Rust with the wasm target, Trunk, `wasm-bindgen` and `wasm-opt`.
/// Trunk would download the last two if it did not find them there.
pub fn wasm_shell(sh: &Shell) -> Result<Shell> {
    let sh = sh.clone();
    provide_wasm_target(&sh)?;
    if cmd!(sh, "trunk --version").quiet().output().is_err() {
        install(&sh, "trunk", TRUNK_VERSION, "trunk")?;
    }
    install(&sh, "wasm-bindgen-cli", &locked_version(&sh, "wasm-bindgen")?, "wasm-bindgen")?;
    node_modules(&sh)?;
    put_first_on_path(&sh, &root().join("www/node_modules/.bin"))?;
    Ok(sh)
}

/// Installs the npm packages, unless they are newer than the lock file.
fn node_modules(sh: &Shell) -> Result<()> {
    let modified = |path: &str| root().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("www/node_modules/.package-lock.json") < modified("www/package-lock.json") {
        step("Installing the npm packages");
        npm(sh)
            .args(["ci", "--prefix", "www", "--no-audit", "--no-fund"])
            .run()
            .context("oword needs Node.js")?;
    }
    Ok(())
}

/// The browser tests use a Chromium on `PATH`, or else the one that Playwright downloads.
pub fn provide_chromium(sh: &Shell) -> Result<()> {
    let runs = |program| sh.cmd(program).arg("--version").quiet().output().is_ok();
    if !["chromium", "chromium-browser", "google-chrome"].into_iter().any(runs) {
        step("Installing Chromium for the browser tests");
        npm(sh).args(["exec", "--prefix", "www", "--", "playwright", "install", "chromium"]).run()?;
    }
    Ok(())
}

pub fn npm(sh: &Shell) -> xshell::Cmd<'_> {
    sh.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// A toolchain in the cache's `rust/` stands in where rustup cannot add the target.
fn provide_wasm_target(sh: &Shell) -> Result<()> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if Path::new(&libraries).exists() {
        return Ok(());
    }
    let toolchain = cache()?.join("rust/bin");
    if toolchain.exists() {
        sh.set_var("CARGO", toolchain.join("cargo"));
        return put_first_on_path(sh, &toolchain);
    }
    step("Adding Rust's WebAssembly target");
    cmd!(sh, "rustup target add {WASM_TARGET}").run().context("oword needs Rust's WebAssembly target")
}

fn install(sh: &Shell, package: &str, version: &str, program: &str) -> Result<()> {
    let home = cache()?.join(format!("{program}-{version}"));
    let bin = home.join("bin");
    if !bin.join(program).with_extension(env::consts::EXE_EXTENSION).exists() {
        step(&format!("Installing {package} {version} (once; this takes a few minutes)"));
        cmd!(sh, "cargo install --locked {package} --version {version} --bin {program} --root {home}")
            .run()?;
    }
    put_first_on_path(sh, &bin)
}

fn locked_version(sh: &Shell, package: &str) -> Result<String> {
    let id = cmd!(sh, "cargo pkgid {package}").read()?;
    let (_, version) = id.rsplit_once('@').with_context(|| format!("no version in `{id}`"))?;
    Ok(version.to_owned())
}

fn put_first_on_path(sh: &Shell, directory: &Path) -> Result<()> {
    let old = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths([directory.to_owned()].into_iter().chain(env::split_paths(&old)))?);
    Ok(())
}

fn cache() -> Result<PathBuf> {
    let home = env::home_dir().context("there is no home directory to keep tools in")?;
    Ok(home.join(".cache/oword"))
}
