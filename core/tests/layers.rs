//! Dependencies between the modules run one way, as `docs/architecture.md` says.

use std::path::Path;

/// A module may use only those of the layers before its own.
const LAYERS: [&str; 9] = [
    "ir parallel sort suggest wording",
    "diagnostic",
    "text analysis",
    "verify graph",
    "document passes exec",
    "check",
    "report",
    "link",
    "lib bin",
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.split(' ').any(|member| member == module));
    found.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

fn source(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_module_uses_only_earlier_layers() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        // The command is a crate of its own.
        for rest in source(&path).split("crate::").skip(1).filter(|_| module != "bin") {
            let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            // Unit tests get their IR from `crate::read`.
            let is_fine = used == module || used == "read" || layer(used) < layer(module);
            assert!(is_fine, "`{module}` uses `{used}`");
        }
    }
}
