//! Every check of the project, quickest first.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::server::Server;
use crate::site::{self, Profile};
use crate::tools::{self, WASM_TARGET};
use crate::{package, root, step};

pub fn all(sh: &Shell) -> Result<()> {
    let wasm = tools::wasm_shell(sh)?;
    step("Formatting and lints");
    cmd!(sh, "cargo fmt --all --check").run()?;
    tools::npm(sh).args(["run", "--silent", "--prefix", "www", "lint"]).run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(wasm, "cargo clippy --locked --package oword-web --target {WASM_TARGET} -- -D warnings").run()?;
    step("Unit and file tests");
    cmd!(sh, "cargo test --locked --workspace").run()?;
    site::build(sh, Profile::Release)?;
    browser(sh, Profile::Release, &[])
}

/// Tests the site that was built last, and an npm package built with `profile`.
pub fn browser(sh: &Shell, profile: Profile, arguments: &[String]) -> Result<()> {
    let tarball = package::pack(sh, profile, &root().join("target"))?;
    tools::provide_chromium(sh)?;
    step("Browser tests");
    tools::npm(sh)
        .args(["run", "--silent", "--prefix", "www", "browser", "--"])
        .args(arguments)
        .env("OWORD_URL", Server::spawn(site::directory())?)
        .env("OWORD_SITE", site::directory())
        .env("OWORD_TARBALL", tarball)
        // The tests are outside www/, whose packages they use.
        .env("NODE_PATH", root().join("www/node_modules"))
        .run()?;
    Ok(())
}
