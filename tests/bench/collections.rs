//! A few lines of Rust that make a large module.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, VecDeque};

#[unsafe(no_mangle)]
pub fn bench_entry(text: &str) -> String {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    let mut by_count: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
    for (word, count) in counts {
        by_count.entry(count).or_default().insert(word);
    }
    by_count.retain(|count, _| *count > 1);
    let mut lengths: Vec<_> = by_count.values().flatten().map(|word| (word.len(), word.clone())).collect();
    lengths.sort();
    let heap: BinaryHeap<_> = lengths.iter().map(|(length, _)| *length).collect();
    let queue: VecDeque<_> = heap.into_sorted_vec().into_iter().collect();
    format!("{by_count:?} {lengths:?} {queue:?}")
}
