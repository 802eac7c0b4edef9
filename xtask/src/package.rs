//! Packs the engine for npm. It is the same WebAssembly file that the page's worker runs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

use crate::{root, site, step, tools};

/// Writes the tarball into `destination`. The site must have been built.
pub fn pack(sh: &Shell, destination: &Path) -> Result<PathBuf> {
    step("Packing the npm package");
    let package = root().join("target/npm");
    sh.remove_path(&package)?;
    sh.create_dir(&package)?;
    for name in ["engine.js", "engine_bg.wasm"] {
        sh.copy_file(site::trunk_output().join(name), &package)?;
    }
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
