//! Near misses for mistyped words.

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes quadratic time, and nobody types a mangled name by hand.
    let typed_by_hand = word.len() <= 64;
    let slips = word.len().div_ceil(4).min(3);
    let close =
        candidates.into_iter().filter(|other| typed_by_hand && other.len().abs_diff(word.len()) <= slips);
    let distance =
        |other: &str| strsim::osa_distance(&word.to_ascii_lowercase(), &other.to_ascii_lowercase());
    let scored = close.filter(|other| *other != word).map(|other| (distance(other), other));
    scored.filter(|&(distance, _)| distance <= slips && distance < word.len()).min().map(|(_, other)| other)
}

/// "; did you mean `x`?" to end a message with, or nothing.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|other| format!("; did you mean `{other}`?")).unwrap_or_default()
}
