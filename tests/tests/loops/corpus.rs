//! Real IR with every pass on.

use oword::passes::PASSES;
use oword_tests::{assert_verifies, fixture, have, public_corpus, read, tool, transform};
use std::path::Path;

fn with_every_pass(text: &str) -> String {
    transform(text, &PASSES.iter().map(|pass| pass.name).collect::<Vec<_>>().join(","))
}

/// The two named columns of each row.
fn table(path: &Path, columns: [&str; 2]) -> Vec<[String; 2]> {
    let text = read(path);
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
    let columns = columns.map(|name| rows[0].iter().position(|heading| *heading == name).unwrap());
    rows[1..].iter().map(|row| columns.map(|column| row[column].to_owned())).collect()
}

fn assert_all_verify(manifest: &Path) {
    if !have(&["opt-22", "opt-15", "opt-14"]) {
        return;
    }
    for [file, version] in table(manifest, ["path", "llvm"]) {
        let text = read(manifest.with_file_name(&file));
        let after = with_every_pass(&text);
        if after != text {
            assert_verifies(&format!("opt-{version}"), &after, &file);
        }
    }
}

#[test]
fn the_compilers_output_still_verifies() {
    assert_all_verify(&fixture("corpus/compilers/commands.tsv"));
}

#[test]
fn the_public_files_still_verify() {
    if let Some(folder) = public_corpus() {
        assert_all_verify(&folder.with_file_name("manifest.tsv"));
    }
}

#[test]
fn programs_still_print_the_same() {
    if !have(&["lli-22"]) {
        return;
    }
    for [name, status] in table(&fixture("corpus/programs/expected.tsv"), ["name", "exit_code"]) {
        for level in ["O0", "O2"] {
            let path = |ending: &str| fixture(&format!("corpus/programs/{name}.{ending}"));
            let output = tool("lli-22", &["-O0"], &with_every_pass(&read(path(&format!("{level}.ll")))));
            assert_eq!(String::from_utf8_lossy(&output.stdout), read(path("stdout")), "{name} at -{level}");
            assert_eq!(output.status.code(), status.parse().ok(), "{name} at -{level}");
        }
    }
}
