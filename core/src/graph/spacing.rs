//! Things on a line that must keep their distances: rows down the page, and columns across it.

/// `(a, b, distance)` puts `b` at least that far after `a`.
type Rule = (usize, usize, i32);

/// The least position of each of `count` things. The rules must have no cycle.
pub fn least_positions(count: usize, rules: &[Rule]) -> Vec<i32> {
    let followers = followers(count, rules);
    let mut waiting = vec![0; count];
    for &(_, b, _) in rules {
        waiting[b] += 1;
    }
    let mut positions = vec![0; count];
    let mut ready: Vec<usize> = (0..count).filter(|&index| waiting[index] == 0).collect();
    while let Some(a) = ready.pop() {
        for &(b, distance) in &followers[a] {
            positions[b] = positions[b].max(positions[a] + distance);
            waiting[b] -= 1;
            if waiting[b] == 0 {
                ready.push(b);
            }
        }
    }
    positions
}

/// For each thing, those that must come after it, and how far.
pub fn followers(count: usize, rules: &[Rule]) -> Vec<Vec<(usize, i32)>> {
    let mut followers = vec![Vec::new(); count];
    for &(a, b, distance) in rules {
        followers[a].push((b, distance));
    }
    followers
}
