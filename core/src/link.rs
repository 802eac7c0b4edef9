//! Permalinks: a text and everything set around it, in a URL fragment.
//!
//! The types here are the stored format, which `docs/links.md` describes. They name passes, knobs and tabs
//! by text and borrow nothing from the engine, so that a change there breaks no old link.

use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

/// The version of the format that this release writes.
pub const VERSION: u32 = 1;

/// Starts a fragment that only names one of the page's lessons.
pub const LESSON: &str = "#lesson=";

/// The most bytes that a link may inflate to.
const LIMIT: usize = crate::report::MAX_TEXT;

/// No pipeline that anyone made is longer, and the page would freeze while it drew one.
const MOST_PASSES: usize = 1000;

/// What a permalink holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub text: String,
    pub setup: Setup,
}

/// Everything but the text. A missing field takes its default, and an unknown one is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The pipeline in order, with the passes that are switched off.
    pub passes: Vec<Pass>,
    /// The pipeline that `passes` is being compared with.
    pub pinned: Option<Vec<Pass>>,
    /// The function on view, without its `@`.
    pub function: Option<String>,
    /// The index in `passes` of the pass whose changes are on view; none for the whole pipeline.
    pub stage: Option<usize>,
    /// Which snapshot of a log of dumps is on view.
    pub dump: Option<usize>,
    /// The tab below the code; empty for the picture.
    pub tab: String,
    /// How the changes are laid out; empty for unified.
    pub layout: String,
    pub hide_debug: bool,
    /// Work-items along each dimension, when a kernel is run or checked.
    pub group_size: Option<[u32; 3]>,
    /// The user's own version of the function, to be checked against the input.
    pub after: String,
    /// The name of the lesson that is open.
    pub lesson: Option<String>,
    pub title: String,
    pub note: String,
}

/// One row of a pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub on: bool,
    /// Every knob, also those at their default, since a default may change.
    #[serde(default)]
    pub knobs: BTreeMap<String, String>,
}

/// Why a link cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    NotALink,
    Newer(u32),
    Damaged,
    TooLarge,
}

impl Link {
    /// The URL fragment, starting with `#`.
    pub fn encode(&self) -> String {
        let payload = format!("{}\n{}", self.setup.to_json(), self.text);
        let compressed = compress_to_vec_zlib(payload.as_bytes(), 6);
        format!("#v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compressed))
    }

    /// Reads a whole URL, or its fragment alone.
    pub fn decode(url: &str) -> Result<Link, LinkError> {
        let fragment = url.split_once('#').map_or(url, |(_, fragment)| fragment).trim();
        let (version, data) =
            fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')).ok_or(LinkError::NotALink)?;
        let version = version.parse().map_err(|_| LinkError::NotALink)?;
        // The punctuation of the sentence around a link is often copied with it.
        let data = data.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '\'']);
        check_version(version)?;
        // Mail programs and terminals break long lines.
        let data: String = data.split_ascii_whitespace().collect();
        let compressed = URL_SAFE_NO_PAD.decode(data).map_err(|_| LinkError::Damaged)?;
        let payload =
            decompress_to_vec_zlib_with_limit(&compressed, LIMIT).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            })?;
        let payload = std::str::from_utf8(&payload).map_err(|_| LinkError::Damaged)?;
        let (setup, text) = payload.split_once('\n').ok_or(LinkError::Damaged)?;
        Ok(Link { text: text.to_owned(), setup: Setup::from_json(version, setup)? })
    }
}

impl Setup {
    /// One line of JSON in the current [`VERSION`]. The page's drafts store the same line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a setup has only text keys")
    }

    /// Reads what [`Setup::to_json`] wrote in the given version of the format.
    pub fn from_json(version: u32, json: &str) -> Result<Setup, LinkError> {
        check_version(version)?;
        let is_sane =
            |setup: &Setup| setup.passes.len() + setup.pinned.as_ref().map_or(0, Vec::len) <= MOST_PASSES;
        serde_json::from_str(json).ok().filter(is_sane).ok_or(LinkError::Damaged)
    }
}

/// The passes that are on, as `--passes` takes them.
pub fn spec(passes: &[Pass]) -> String {
    let step = |pass: &Pass| {
        let knobs: Vec<_> = pass.knobs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if knobs.is_empty() { pass.name.clone() } else { format!("{}<{}>", pass.name, knobs.join(";")) }
    };
    passes.iter().filter(|pass| pass.on).map(step).collect::<Vec<_>>().join(",")
}

fn check_version(version: u32) -> Result<(), LinkError> {
    match version {
        0 => Err(LinkError::NotALink),
        VERSION => Ok(()),
        _ => Err(LinkError::Newer(version)),
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkError::NotALink => {
                write!(
                    f,
                    "this link is cut off or is not oword's: after its `#` it should go on with `v{VERSION}.`"
                )
            }
            LinkError::Newer(version) => {
                write!(
                    f,
                    "this link is in format {version}, which needs a newer oword; this one reads format {VERSION}"
                )
            }
            LinkError::Damaged => write!(f, "this link is cut off or damaged; copy the whole of it again"),
            LinkError::TooLarge => write!(f, "this link holds more than the limit of {} MB", LIMIT >> 20),
        }
    }
}

impl std::error::Error for LinkError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> Link {
        let knobs = BTreeMap::from([("threshold".to_owned(), "-2".to_owned())]);
        let passes = vec![Pass { name: "xe-gather-coalesce".to_owned(), on: true, knobs }];
        let setup =
            Setup { pinned: Some(passes.clone()), passes, note: "two\nlines".to_owned(), ..Setup::default() };
        Link { text: "; größe 🦀\r\ndefine void @f() {\n  ret void\n}".to_owned(), setup }
    }

    fn link_to(payload: &[u8]) -> String {
        format!("#v1.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(payload, 1)))
    }

    #[test]
    fn a_link_opens_as_fragment_url_or_part_of_a_sentence() {
        let fragment = example().encode();
        for url in [
            fragment.clone(),
            format!("http://localhost/oword/?embed{fragment}"),
            format!("{fragment}).\n"),
            format!("{}\r\n{}", &fragment[..40], &fragment[40..]),
        ] {
            assert_eq!(Link::decode(&url), Ok(example()));
        }
    }

    #[test]
    fn every_cut_is_noticed() {
        let fragment = example().encode();
        for end in "#v1.".len()..fragment.len() {
            assert_eq!(Link::decode(&fragment[..end]), Err(LinkError::Damaged), "cut at {end}");
        }
    }

    #[test]
    fn a_changed_character_never_gives_another_text() {
        let fragment = example().encode();
        for at in "#v1.".len()..fragment.len() {
            let changed = format!("{}A{}", &fragment[..at], &fragment[at + 1..]);
            assert!(Link::decode(&changed).ok().is_none_or(|link| link == example()), "changed at {at}");
        }
    }

    #[test]
    fn other_fragments_and_versions_are_named() {
        assert_eq!(Link::decode("#top"), Err(LinkError::NotALink));
        assert_eq!(Link::decode("#v2.abc"), Err(LinkError::Newer(2)));
    }

    #[test]
    fn missing_and_unknown_fields_are_fine() {
        let link = Link::decode(&link_to(b"{\"colour\":1}\ntext")).unwrap();
        assert_eq!(link, Link { text: "text".to_owned(), setup: Setup::default() });
    }

    #[test]
    fn an_endless_pipeline_is_refused() {
        let mut link = example();
        link.setup.passes = vec![link.setup.passes[0].clone(); MOST_PASSES];
        assert_eq!(Link::decode(&link.encode()), Err(LinkError::Damaged));
    }

    #[test]
    fn inflating_stops_at_the_limit() {
        assert_eq!(Link::decode(&link_to(&vec![b' '; LIMIT + 1])), Err(LinkError::TooLarge));
    }
}
