//! Small pieces of English that messages share.

use itertools::Itertools;
use std::fmt::Display;

/// "1 load", "3 loads"
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `text`, with its middle left out if it has more than `limit` characters. Generated names often
/// differ only at their ends.
pub fn shorten(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.into();
    }
    let tail = limit / 3;
    let head = text.chars().take(limit.saturating_sub(tail + 1));
    head.chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// A message that stays readable however long the names and types that it quotes in backticks are.
pub fn abridged(message: String) -> String {
    const LONGEST_QUOTE: usize = 240;
    if message.len() <= LONGEST_QUOTE {
        return message;
    }
    // A name may have any number of backticks of its own.
    shorten(&message.split('`').map(|piece| shorten(piece, LONGEST_QUOTE)).join("`"), 4 * LONGEST_QUOTE)
}
