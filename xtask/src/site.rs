//! Builds the static site.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use xshell::{Shell, cmd};

use crate::{root, step, tools};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    /// What Cargo and Trunk call it.
    pub fn flag(self) -> Option<&'static str> {
        (self == Profile::Release).then_some("--release")
    }
}

/// Where [`build`] puts the site.
pub fn directory() -> PathBuf {
    root().join("target/site")
}

/// Where Trunk puts its files, as `Trunk.toml` says.
fn trunk_output() -> PathBuf {
    root().join("target/trunk")
}

pub fn build(sh: &Shell, profile: Profile) -> Result<()> {
    let sh = tools::wasm_shell(sh)?;
    step("Bundling the editor and the styles");
    // Whatever lies there is shipped.
    sh.remove_path("target/bundle")?;
    tools::npm(&sh).args(["run", "--silent", "--prefix", "www", "bundle"]).run()?;
    step("Compiling the page and the engine to WebAssembly");
    let release = profile.flag();
    cmd!(sh, "trunk build {release...}").run()?;
    compress_program(&sh, profile)?;
    lay_out(&sh, &directory())
}

/// LZMA makes it a quarter smaller than a server's gzip would. `web/src/bin/unpack.rs` undoes this.
fn compress_program(sh: &Shell, profile: Profile) -> Result<()> {
    let path = trunk_output().join("page_bg.wasm");
    let program = sh.read_binary_file(&path)?;
    let preset = LzmaOptions::with_preset(if profile == Profile::Release { 9 } else { 0 });
    // The window holds a whole release, and WebAssembly aligns nothing.
    let options = LzmaOptions { dict_size: 4 << 20, lc: 4, pb: 0, ..preset };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(program.len() as u64))?;
    writer.write_all(&program)?;
    sh.write_file(path.with_extension("wasm.lzma"), writer.finish()?)?;
    Ok(sh.remove_path(path)?)
}

/// Puts all files but the two entry points in a folder named after their contents. No cache can then pair
/// files of two releases.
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
