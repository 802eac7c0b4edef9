//! One sort for everything. Each call of the standard ones is compiled anew, and adds about 5 kB to
//! what a visitor downloads.

const KEY_PARTS: usize = 3;

/// `items` in the order of their keys, of up to three numbers each. Equal ones keep their order.
pub fn sorted_by<T, const N: usize>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> [i64; N],
) -> Vec<T> {
    const { assert!(N <= KEY_PARTS) };
    let (mut keys, mut slots) = (Vec::new(), Vec::new());
    for (index, item) in items.into_iter().enumerate() {
        let mut padded = [0; KEY_PARTS];
        padded[..N].copy_from_slice(&key(&item));
        keys.push((padded, index));
        slots.push(Some(item));
    }
    sort_keys(&mut keys);
    keys.into_iter().filter_map(|(_, index)| slots[index].take()).collect()
}

#[inline(never)]
fn sort_keys(keys: &mut [([i64; KEY_PARTS], usize)]) {
    keys.sort_unstable();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_keys_keep_their_order() {
        assert_eq!(sorted_by(["bb", "z", "aa", "c"], |word| [word.len() as i64]), ["z", "c", "bb", "aa"]);
    }
}
