//! Fresh kernels, judged by the live `opt-22` and by running them.

use crate::generator::{TARGET, kernel, program};
use crate::*;
use oword::passes::RemarkKind;
use oword_tests::{assert_verifies, have};
use std::collections::BTreeSet;

/// 600 kernels. Set `MVE_FIRST_SEED` to try others.
pub fn seeds() -> Vec<u64> {
    let first = std::env::var("MVE_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    (first..first + 600).collect()
}

pub fn module_of(seeds: &[u64]) -> String {
    TARGET.to_owned() + &seeds.iter().map(|&seed| kernel(seed)).collect::<String>()
}

#[test]
fn upstream_rules_decide_as_llvm_does() {
    if !have(&["opt-22"]) {
        return;
    }
    let named = |seed: u64, kind| {
        let remarks = remarks(&module_of(&[seed]), UPSTREAM, &format!("k{seed}"));
        remarks.into_iter().filter(move |remark| remark.kind == kind).filter_map(|remark| remark.code)
    };
    // One crash would lose a whole module, so kernels that should upset LLVM go to it alone.
    let (alone, together): (Vec<u64>, Vec<u64>) =
        seeds().into_iter().partition(|&seed| named(seed, RemarkKind::Warning).count() > 0);
    let mut intrinsics = BTreeSet::new();
    for batch in alone.chunks(1).chain(together.chunks(100)) {
        let text = module_of(batch);
        let (upstream, safe) = (transform(&text, UPSTREAM), lowered(&text));
        assert_verifies("opt-22", &upstream, &format!("{batch:?}"));
        let Some(expected) = llvm_lowering(&text) else {
            let unforeseen =
                |seed: &&u64| !alone.contains(seed) && llvm_lowering(&module_of(&[**seed])).is_none();
            assert_eq!(
                batch.iter().find(unforeseen).map(|&seed| kernel(seed)),
                None,
                "LLVM fails, and no remark says so"
            );
            continue;
        };
        for &seed in batch {
            let name = format!("k{seed}");
            let expected = decisions(&expected, &name);
            assert_eq!(decisions(&upstream, &name), expected, "{}", kernel(seed));
            if decisions(&safe, &name) != expected {
                assert!(
                    named(seed, RemarkKind::Defect).count() > 0,
                    "the safe rules differ for no reason:\n{}",
                    kernel(seed)
                );
            }
            let names = expected.0.as_array().unwrap().iter().map(|call| call["name"].as_str().unwrap());
            intrinsics.extend(
                names.map(|name| {
                    name["llvm.arm.mve.v".len()..].split(".v").next().unwrap().replace(".p0", "")
                }),
            );
        }
    }
    assert!(together.len() > 500, "only {} kernels could be compared", together.len());
    assert_eq!(intrinsics.len(), 12, "{intrinsics:?}");
}

#[test]
fn safe_output_gives_the_same_result_on_a_cortex_m55_and_in_the_interpreter() {
    if have(EMULATOR) {
        for_each(&seeds()[..300].chunks(150).collect::<Vec<_>>(), |batch| {
            let text = program(batch);
            let expected = emulate(&text);
            assert!(u32::from_str_radix(&expected, 16).is_ok(), "{expected}");
            let output = lowered(&text);
            assert_eq!([emulate(&output), interpret(&output)], [&*expected; 2]);
        });
    }
}
