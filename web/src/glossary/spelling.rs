//! Recognises a term in prose. The build script, which marks terms in Markdown, uses this too.

/// The length of `term` at the start of `word`, in any case or in the plural, if only punctuation follows it.
pub fn spells(word: &str, term: &str) -> Option<usize> {
    let (_, rest) =
        word.split_at_checked(term.len()).filter(|(start, _)| start.eq_ignore_ascii_case(term))?;
    let rest = rest.strip_prefix('s').unwrap_or(rest);
    (!rest.contains(char::is_alphanumeric)).then_some(word.len() - rest.len())
}
