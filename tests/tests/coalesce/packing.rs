//! `packing=tight` and `packing=aligned`, against an exhaustive search and against `packing=span`.

use crate::{function, groups, in_parallel, stage};
use oword::passes::coalesce::GroupPicture;
use oword_tests::{fixture, read, records};
use std::collections::HashMap;
use std::ops::Range;

/// Operations, then bytes.
type Cost = (u32, u32);

/// Loads and gathers of one base, within 128 bytes so that a set of bytes fits in an integer.
struct Sample {
    /// The bytes that each member needs.
    members: Vec<u128>,
    proven: Range<u32>,
    owords: u32,
    body: String,
    params: String,
}

fn byte_set(bytes: Range<u32>) -> u128 {
    bytes.fold(0, |set, byte| set | 1 << byte)
}

impl Sample {
    fn new(seed: u64) -> Sample {
        let mut random = fastrand::Rng::with_seed(seed);
        let (reach, mut members, mut body) = (random.u32(8..112), Vec::new(), String::new());
        for index in 0..random.u32(2..8) {
            let size = 1 << random.u32(0..5);
            let step = if random.bool() { size } else { 1 };
            let lanes = if size <= 8 && random.u8(..8) == 0 { 2 } else { 1 };
            let offsets: Vec<u32> = (0..lanes).map(|_| random.u32(..reach) / step * step).collect();
            members.push(offsets.iter().fold(0, |set, &offset| set | byte_set(offset..offset + size)));
            let ty = format!("i{}", 8 * size);
            body += &match offsets[..] {
                [a, b] => format!(
                    "%g{index} = call <2 x {ty}> @__pseudo_gather_base_offsets32_{ty}(ptr %p, i32 1, <2 x i32> <i32 {a}, i32 {b}>, <2 x i1> <i1 true, i1 true>);"
                ),
                _ => format!("load {ty} %p+{};", offsets[0]),
            };
        }
        let all = members.iter().fold(0u128, |all, member| all | member);
        let (mut proven, mut params) =
            (all.trailing_zeros()..128 - all.leading_zeros(), "ptr align 16".to_owned());
        if random.bool() {
            let declared = random.u32(1..=128);
            proven = 0..proven.end.max(declared);
            params += &format!(" dereferenceable({declared})");
        }
        Sample { members, proven, owords: 1 << random.u32(0..4), body, params: params + " %p" }
    }

    fn packed(&self, packing: &str) -> GroupPicture {
        let passes = format!("xe-gather-coalesce<packing={packing};max-block={}>", self.owords);
        groups(&stage(&function(&self.params, &self.body), &passes, "f"))[0].clone()
    }

    /// Every block that may be loaded, given that it must start on a multiple of `step`.
    fn blocks(&self, step: u32) -> Vec<u128> {
        let Range { start: low, end: high } = self.proven;
        let sizes = [16, 32, 64, 128].into_iter().filter(|&size| size <= 16 * self.owords);
        let starts = (low..high).filter(|start| start % step == 0);
        let fitted = |start: u32, size: u32| match high.checked_sub(size) {
            _ if start + size <= high => start..start + size,
            Some(slid) if slid >= low && slid % step == 0 => slid..high,
            _ => start..high,
        };
        sizes.flat_map(|size| starts.clone().map(move |start| byte_set(fitted(start, size)))).collect()
    }

    /// Tries every choice of members that stay, and every cover of the others.
    fn optimum(&self, step: u32) -> Cost {
        let (blocks, mut known) = (self.blocks(step), HashMap::from([(0, Some((0, 0)))]));
        let costs = (0..1 << self.members.len()).filter_map(|staying: u32| {
            let (mut needed, mut bytes) = (0, 0);
            for (index, member) in self.members.iter().enumerate() {
                if staying >> index & 1 == 1 { bytes += member.count_ones() } else { needed |= member }
            }
            cover(needed, &blocks, &mut known).map(|cost| (cost.0 + staying.count_ones(), cost.1 + bytes))
        });
        costs.min().unwrap()
    }
}

fn cover(needed: u128, blocks: &[u128], known: &mut HashMap<u128, Option<Cost>>) -> Option<Cost> {
    if let Some(&cost) = known.get(&needed) {
        return cost;
    }
    let useful = blocks.iter().filter(|&block| block >> needed.trailing_zeros() & 1 == 1);
    let costs = useful.filter_map(|block| {
        cover(needed & !block, blocks, known).map(|rest| (rest.0 + 1, rest.1 + block.count_ones()))
    });
    let best = costs.min();
    known.insert(needed, best);
    best
}

fn cost(group: &GroupPicture) -> Cost {
    (group.operations(), group.bytes_moved())
}

#[test]
fn tight_and_aligned_are_optimal_and_tight_never_loses_to_span() {
    in_parallel(&Vec::from_iter(0..3000), |&seed| {
        let sample = Sample::new(seed);
        let [span, tight, aligned] = ["span", "tight", "aligned"].map(|packing| sample.packed(packing));
        let what = format!("seed {seed}, max-block={}: {} {}", sample.owords, sample.params, sample.body);
        assert_eq!(cost(&tight), sample.optimum(1), "{what}");
        assert_eq!(cost(&aligned), sample.optimum(16), "{what}");
        assert!(aligned.blocks.iter().all(|block| block.offset % 16 == 0), "{what}");
        let is_no_worse = cost(&tight).0 <= cost(&span).0 && cost(&tight).1 <= cost(&span).1;
        assert!(!span.rewritten || is_no_worse, "{what}");
    });
}

/// Over the functions that upstream rewrites: its operations and bytes, and those of `tight`.
fn totals(inputs: impl Iterator<Item = (String, String)>) -> [Cost; 2] {
    let mut totals = [(0, 0); 2];
    let (mut functions, mut members, mut needed) = (0, 0, 0);
    for (text, name) in inputs {
        let stages = ["rules=upstream", "packing=tight"]
            .map(|knob| stage(&text, &format!("xe-gather-coalesce<{knob}>"), &name));
        let sizes = stages
            .each_ref()
            .map(|stage| groups(stage).iter().map(|group| group.members.len()).sum::<usize>());
        // Volatile and odd-sized loads are in no safe group, so they would be missing from its sum.
        if !stages[0].changed || sizes[0] != sizes[1] {
            continue;
        }
        (functions, members) = (functions + 1, members + sizes[0]);
        needed += groups(&stages[1]).iter().map(|group| group.bytes.used).sum::<u32>();
        for (total, stage) in totals.iter_mut().zip(&stages) {
            *total = groups(stage)
                .into_iter()
                .map(cost)
                .fold(*total, |sum, each| (sum.0 + each.0, sum.1 + each.1));
        }
    }
    println!(
        "{functions} functions, {members} members, {needed} bytes needed; upstream and tight: {totals:?}"
    );
    totals
}

#[test]
fn figures_for_the_recorded_cases() {
    let is_fair = |record: &serde_json::Value| {
        record["threshold"] == 0 && record["verdict"] != "wrong result" && !record["groups"].is_null()
    };
    let inputs = records("xe-gather-coalesce").into_iter().filter(is_fair).map(|record| {
        let text = read(fixture(&format!("cases/xe-gather-coalesce/{}", record["file"].as_str().unwrap())));
        (text, record["function"].as_str().unwrap().to_owned())
    });
    let [upstream, tight] = totals(inputs);
    assert!(tight.1 < upstream.1);
}

#[test]
fn figures_for_sparse_groups() {
    // Two to four clusters of two to four floats, anywhere in an object of 512 bytes.
    let inputs = (0..500).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let clusters = (0..random.u32(2..=4)).flat_map(|_| {
            let start = random.u32(..124);
            start..start + random.u32(2..=4)
        });
        let body: String = clusters.map(|index| format!("load float %p+{};", 4 * index)).collect();
        (function("ptr dereferenceable(512) %p", &body), "f".to_owned())
    });
    let [upstream, tight] = totals(inputs);
    assert!(tight.0 <= upstream.0 && 2 * tight.1 <= upstream.1);
}
