//! Small pieces of English that messages share.

use std::fmt::Display;

/// "1 load", "3 loads"
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
