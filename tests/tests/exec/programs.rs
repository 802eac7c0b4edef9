//! Whole programs, against what `lli` printed for them.

use oword::exec::run_main;
use oword_tests::{fixture, module, read};

fn programs_behave_as_recorded(level: &str) {
    let table = read(fixture("corpus/programs/expected.tsv"));
    for row in table.lines().skip(1) {
        let [name, status, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a short row: {row}")
        };
        let finished = run_main(&module(&read(fixture(&format!("corpus/programs/{name}.{level}.ll")))));
        let actual = finished.status.unwrap_or_else(|fault| panic!("{name}.{level} {fault}"));
        let expected = read(fixture(&format!("corpus/programs/{name}.stdout")));
        assert_eq!(String::from_utf8_lossy(&finished.output), expected, "{name}.{level}");
        assert_eq!((actual as u8).to_string(), status, "{name}.{level}");
    }
    assert_eq!(table.lines().count(), 21);
}

#[test]
fn unoptimised_programs_print_and_exit_as_recorded() {
    programs_behave_as_recorded("O0");
}

#[test]
fn optimised_programs_print_and_exit_as_recorded() {
    programs_behave_as_recorded("O2");
}
