//! Any URL and any stored setup. Whatever decodes must survive being encoded again.

#![no_main]

use oword::link::{Link, Setup, VERSION};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Random changes to a link seldom pass its checksum, so the setup inside is also tried bare.
    let bare = Setup::from_json(VERSION, text).map(|setup| Link { text: text.into(), setup });
    for link in [Link::decode(text), bare].into_iter().flatten() {
        assert_eq!(Link::decode(&link.encode()), Ok(link));
    }
});
