//! Packs the engine for npm. Nobody waits for it to download, so it is built for speed.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::site::Profile;
use crate::tools::{self, WASM_TARGET};
use crate::{root, step};

/// Writes the tarball into `destination`.
pub fn pack(sh: &Shell, profile: Profile, destination: &Path) -> Result<PathBuf> {
    step("Packing the npm package");
    let package = root().join("target/npm");
    sh.remove_path(&package)?;
    sh.create_dir(&package)?;
    compile(&tools::wasm_shell(sh)?, profile, &package)?;
    for name in
        ["www/npm/index.d.ts", "www/npm/node.js", "www/npm/browser.js", "LICENSE-MIT", "LICENSE-APACHE"]
    {
        sh.copy_file(name, &package)?;
    }
    sh.copy_file("docs/javascript.md", package.join("README.md"))?;

    // As text, since the order of its `exports` matters.
    let manifest = sh.read_file("www/npm/manifest.json")?.replace("VERSION", env!("CARGO_PKG_VERSION"));
    sh.write_file(package.join("package.json"), manifest)?;
    let name = tools::npm(sh)
        .args(["pack", "--silent", "--pack-destination"])
        .args([destination, &package])
        .read()?;
    Ok(destination.join(name))
}

fn compile(sh: &Shell, profile: Profile, package: &Path) -> Result<()> {
    let release = profile.flag();
    cmd!(sh, "cargo build --locked {release...} --package oword-web --bin api --target {WASM_TARGET}")
        .run()?;
    let folder = if release.is_some() { "release" } else { "debug" };
    let wasm = root().join("target").join(WASM_TARGET).join(folder).join("api.wasm");
    cmd!(sh, "wasm-bindgen --target web --no-typescript --remove-name-section --out-dir {package} {wasm}")
        .run()?;
    Ok(())
}
