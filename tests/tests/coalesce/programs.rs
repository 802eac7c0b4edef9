//! Real compiler output.

use crate::{EXTENDED, STORES, in_parallel};
use oword_tests::{assert_verifies, explain, fixture, have, ll_files, read, tool, tool_text, transform};

#[test]
fn ordinary_c_has_its_neighbouring_loads_and_stores_coalesced() {
    if !have(&["clang-22", "opt-22"]) {
        return;
    }
    let flags = ["--target=x86_64-linux-gnu", "-O1", "-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
    let text = tool_text("clang-22", &flags, include_str!("kernels.c"));
    let passes = format!("{EXTENDED},{STORES},dce");
    for (name, loads, stores) in [
        ("stencil", "8 loads → 3", "2 stores → 1"),
        ("laplace", "3 loads → 1, 2 left", "no store here"),
        ("premultiply", "4 loads → 1", "4 stores → 1"),
        ("transform", "20 loads → 2", "4 stores → 1"),
        ("advance", "7 loads → 1", "3 stores → 1, 1 left"),
    ] {
        let stages = explain(&text, &passes, name).stages;
        assert_eq!((&*stages[0].summary, &*stages[1].summary), (loads, stores), "@{name}");
    }
    assert_verifies("opt-22", &transform(&text, &passes), "the kernels");
}

#[test]
fn every_program_prints_the_same() {
    if !have(&["lli-22"]) {
        return;
    }
    let exit_codes = read(fixture("corpus/programs/expected.tsv"));
    in_parallel(&ll_files(fixture("corpus/programs")), |path| {
        let name = path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let row = exit_codes.lines().find(|row| row.split('\t').next() == Some(name)).unwrap();
        let column = exit_codes.split('\t').position(|title| title == "exit_code").unwrap();
        let expected = (
            read(path.with_file_name(format!("{name}.stdout"))),
            row.split('\t').nth(column).unwrap().parse().ok(),
        );
        let text = read(path);
        let mut outputs = [
            "xe-gather-coalesce<threshold=-4>".to_owned(),
            format!("{EXTENDED},{STORES},dce"),
            format!(
                "mem2reg,{STORES}<max-block=1>,xe-gather-coalesce<reach=extended;packing=aligned;max-block=8>"
            ),
            format!("mem2reg,xe-gather-coalesce<reach=extended>,{STORES},dce"),
        ]
        .map(|passes| (transform(&text, &passes), passes))
        .to_vec();
        outputs.retain(|(output, _)| output.contains("%block0") || output.contains("store <"));
        for (output, passes) in outputs {
            let run = tool("lli-22", &["-O0"], &output);
            let found = (String::from_utf8_lossy(&run.stdout).into_owned(), run.status.code());
            assert_eq!(found, expected, "{} with {passes}", path.display());
        }
    });
}
