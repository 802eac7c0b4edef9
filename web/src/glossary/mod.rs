//! A line on each word of IR and each term. A term is marked by `data-term` wherever the page shows it.

mod spelling;

use yew::prelude::*;

use spelling::spells;

// `TERMS` and `IR_WORDS`, which `web/build` makes from `www/lessons/glossary.md`.
include!(concat!(env!("OUT_DIR"), "/glossary.rs"));

/// A word and its meaning.
type Entry = (&'static str, &'static str);

pub fn explain(word: &str) -> Option<String> {
    if let Some(bits) = word.strip_prefix('i').and_then(|bits| bits.parse::<u32>().ok()) {
        return Some(format!("A {bits}-bit integer. Each instruction says whether it counts as signed."));
    }
    let matches =
        |(entry, _): &&Entry| entry.strip_suffix('*').map_or(*entry == word, |it| word.starts_with(it));
    TERMS.iter().chain(IR_WORDS).find(matches).map(|(_, meaning)| (*meaning).to_owned())
}

/// Each term in `text`, with its first and its end offset.
pub fn terms(text: &str) -> impl Iterator<Item = (Entry, usize, usize)> {
    let mut end = 0;
    text.split_inclusive(' ').filter_map(move |word| {
        let start = end;
        end += word.len();
        TERMS.iter().find_map(|&entry| Some((entry, start, start + spells(word, entry.0)?)))
    })
}

/// A sentence of the engine's, in which code stands between backticks. A term is marked where it first stands.
pub fn prose(text: &str) -> Html {
    let (mut parts, mut marked) = (Vec::new(), Vec::new());
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            parts.push(html! { <code>{ part }</code> });
            continue;
        }
        let mut done = 0;
        for ((term, meaning), start, end) in terms(part) {
            if !marked.contains(&term) {
                marked.push(term);
                parts.push(part[done..start].into());
                parts.push(html! { <abbr data-term={term} title={meaning}>{ &part[start..end] }</abbr> });
                done = end;
            }
        }
        parts.push(part[done..].into());
    }
    parts.into_iter().collect()
}

/// The meanings of `words`, or the whole glossary if it has none of them.
pub fn list(words: &[String]) -> Html {
    let entry = |word: &str| Some(html! { <><dt>{ word }</dt><dd>{ explain(word)? }</dd></> });
    let mut entries: Vec<_> = words.iter().filter_map(|word| entry(word)).collect();
    if entries.is_empty() {
        entries.extend(TERMS.iter().chain(IR_WORDS).filter_map(|(word, _)| entry(word)));
    }
    html! { <dl class="reasons glossary" tabindex="0">{ for entries }</dl> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_found_in_any_case_and_number_but_not_inside_words() {
        let text = "Größe: 2 OWORDs, Lane 3 of a masked plane.";
        let found: Vec<_> = terms(text).map(|((term, _), start, end)| (term, &text[start..end])).collect();
        assert_eq!(found, [("OWORD", "OWORDs"), ("lane", "Lane")]);
    }
}
