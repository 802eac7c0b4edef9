//! Builds the static site.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{root, step, tools};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

/// Where [`build`] puts the site.
pub fn directory() -> PathBuf {
    root().join("target/site")
}

/// Where Trunk puts its files, as `Trunk.toml` says.
pub fn trunk_output() -> PathBuf {
    root().join("target/trunk")
}

pub fn build(sh: &Shell, profile: Profile) -> Result<()> {
    let sh = tools::wasm_shell(sh)?;
    step("Bundling the editor and the styles");
    tools::npm(&sh).args(["run", "--silent", "--prefix", "www", "bundle"]).run()?;
    step("Compiling the page and the engine to WebAssembly");
    let release = (profile == Profile::Release).then_some("--release");
    cmd!(sh, "trunk build {release...}").run()?;
    lay_out(&sh, &directory())
}

/// Puts all files but the two entry points in a folder named after their contents. No cache can then pair
/// the page of one release with the engine of another.
pub fn lay_out(sh: &Shell, site: &Path) -> Result<()> {
    let built = trunk_output();
    let mut assets = Vec::new();
    let mut hasher = DefaultHasher::new();
    for path in sh.read_dir(&built)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_file() && !name.ends_with(".d.ts") {
            sh.read_binary_file(&path)?.hash(&mut hasher);
            assets.push(name);
        }
    }
    assets.retain(|name| name != "index.html" && name != "offline.js");
    let folder = format!("assets-{:016x}", hasher.finish());

    sh.remove_path(site)?;
    sh.create_dir(site.join(&folder))?;
    for name in &assets {
        sh.copy_file(built.join(name), site.join(&folder))?;
    }
    let page = sh.read_file(built.join("index.html"))?;
    sh.write_file(site.join("index.html"), page.replace("\"assets/", &format!("\"{folder}/")))?;
    let release = serde_json::json!({ "folder": folder, "assets": assets });
    let offline = sh.read_file(built.join("offline.js"))?;
    sh.write_file(site.join("offline.js"), format!("const RELEASE = {release};\n{offline}"))?;
    Ok(())
}
