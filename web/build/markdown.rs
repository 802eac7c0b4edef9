//! Turns Markdown into HTML in which the glossary explains words.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::spelling::spells;

pub struct Entry {
    pub word: String,
    pub meaning: String,
    /// Whether it is a word of English, and not only of IR.
    pub is_term: bool,
}

pub fn glossary(text: &str) -> Vec<Entry> {
    let entry = |line: &str| {
        let (word, meaning) = line.split_once(": ").unwrap_or_else(|| panic!("no `: ` in the entry {line}"));
        let is_term = word.starts_with("**");
        let word = word.trim_matches(if is_term { '*' } else { '`' }).to_owned();
        Entry { word, meaning: meaning.to_owned(), is_term }
    };
    text.lines().filter_map(|line| line.strip_prefix("- ")).map(entry).collect()
}

/// Each word is explained where it first stands. Links lose their targets, which are not on the site.
pub fn render(markdown: &str, glossary: &[Entry]) -> String {
    let mut unexplained: Vec<&Entry> = glossary.iter().collect();
    let mut take = |is_wanted: &dyn Fn(&Entry) -> bool| {
        unexplained.iter().position(|entry| is_wanted(entry)).map(|index| unexplained.remove(index))
    };
    let mut events = Vec::new();
    let mut is_code = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => {}
            // The dialog's own title is the second level.
            Event::Start(Tag::Heading { .. }) => events.push(Event::Html("<h3>".into())),
            Event::End(TagEnd::Heading(_)) => events.push(Event::End(TagEnd::Heading(HeadingLevel::H3))),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_code = !is_code;
                events.push(event);
            }
            Event::Code(ref code) => {
                let entry = take(&|entry| !entry.is_term && entry.word == **code);
                events.extend(explained(event, entry));
            }
            Event::Text(text) if !is_code => {
                for piece in text.split_inclusive(' ') {
                    let entry = take(&|entry| entry.is_term && spells(piece, &entry.word).is_some());
                    let (word, rest) =
                        piece.split_at(entry.and_then(|it| spells(piece, &it.word)).unwrap_or(0));
                    events.extend(explained(Event::Text(word.to_owned().into()), entry));
                    events.push(Event::Text(rest.to_owned().into()));
                }
            }
            // Nothing but the markup made here reaches the page.
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            _ => events.push(event),
        }
    }
    let mut out = String::new();
    html::push_html(&mut out, events.into_iter());
    out
}

fn explained<'a>(word: Event<'a>, entry: Option<&Entry>) -> Vec<Event<'a>> {
    let Some(entry) = entry else { return vec![word] };
    let title = entry.meaning.replace('&', "&amp;").replace('"', "&quot;");
    vec![
        Event::InlineHtml(format!("<abbr data-term=\"{}\" title=\"{title}\">", entry.word).into()),
        word,
        Event::InlineHtml("</abbr>".into()),
    ]
}
