//! Generated kernels always verify and agree.

use super::interpreter::launch;
use super::{PASS, generate, on_two_threads};
use oword_tests::{assert_verifies, have, transform};
use serde_json::json;

#[test]
fn generated_kernels_verify_and_agree() {
    let has_llvm = have(&["opt-22"]);
    let count = std::env::var("OWORD_SEEDS").map_or(130, |count| count.parse().unwrap());
    on_two_threads(&(0..count).collect::<Vec<u64>>(), |&seed| {
        let (text, axes) = generate::kernel(seed);
        let knobs = ["", "", "<uniform-slots=off>", "<recompute=off>"][seed as usize % 4];
        // The pipeline verifies every output itself, so LLVM's second opinion is a sample.
        let output = transform(&text, &format!("{PASS}{knobs}"));
        assert!(!output.contains("call void @__acpp_cbs_barrier"), "seed {seed} is refused");
        if has_llvm && seed % 10 == 0 {
            assert_verifies("opt-22", &output, &format!("seed {seed}"));
        }
        for input in 0..2 {
            let size =
                [[[5, 1, 1], [4, 1, 1]], [[3, 2, 1], [2, 2, 1]], [[2, 2, 2], [1, 3, 2]]][axes - 1][input];
            let buffer = |name| json!({"name": name, "buffer": "i64", "data": vec![0; 8]});
            let run = json!({
                "local_size": size, "group_id": [input, 1, 2], "num_groups": [3, 3, 3],
                "args": [buffer("out"), buffer("tile"), {"scalar": "i64", "value": seed / 4 + input as u64}],
            });
            let before = launch(&text, "k", true, &run).unwrap_or_else(|fault| panic!("seed {seed} {fault}"));
            assert_eq!(launch(&output, "k", false, &run), Ok(before), "seed {seed}");
        }
    });
}
