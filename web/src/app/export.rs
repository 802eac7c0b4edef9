//! Everything that leaves the page: links, pictures and files.

use oword::link::{Link, Setup};
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;

use super::bug_report::markdown;
use super::{App, Msg};
use crate::state::{Action, Errand, Pane, Tab};
use crate::{address, browser, glue};

/// The longest link that passes through common chat tools whole.
pub const CHAT_LIMIT: usize = 2000;

#[derive(Clone, Copy)]
pub enum Export {
    Link,
    EmbedSnippet,
    /// Open the full page, with what an embedded one holds now.
    Playground,
    Svg,
    Png,
}

pub fn permalink(text: String, setup: &Setup) -> String {
    address::site() + &Link { text, setup: setup.clone() }.encode()
}

pub fn embed_snippet(permalink: &str, setup: &Setup) -> String {
    let quoted = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    let source = quoted(&permalink.replacen('#', "?embed#", 1));
    let title = if setup.title.is_empty() { "oword".to_owned() } else { quoted(&setup.title) };
    format!(
        r#"<iframe src="{source}" title="{title}" width="100%" height="720" style="border: 1px solid #ccc"></iframe>"#
    )
}

impl App {
    pub(super) fn export(&mut self, what: Export) {
        let link = || permalink(self.editor.text().into(), &self.state.setup);
        match what {
            Export::Link => {
                let link = link();
                self.copy_link(link);
            }
            Export::EmbedSnippet => self.copy(embed_snippet(&link(), &self.state.setup), "Snippet copied"),
            Export::Playground => drop(browser::window().open_with_url_and_target(&link(), "_blank")),
            Export::Svg | Export::Png => self.save_picture(matches!(what, Export::Png)),
        }
    }

    pub(super) fn finish_errand(&mut self, errand: Errand, text: String) {
        let download = |extension, text: String| glue::download(&self.file_name(extension), &text.into());
        let link_to = |text| permalink(text, &Setup { dump: None, ..self.state.setup.clone() });
        match errand {
            Errand::CopyOutput => self.copy(text, "Output copied"),
            Errand::DownloadOutput => download("ll", text),
            Errand::DownloadPatch => download("patch", text),
            Errand::DownloadMarkdown => download("md", markdown(&self.state, &text, &link_to(text.clone()))),
            Errand::CopyFunctionSnippet => {
                self.copy(embed_snippet(&link_to(text), &self.state.setup), "Snippet copied")
            }
            Errand::CopyFunctionLink => {
                let link = link_to(text);
                let done = format!("Link of {} characters copied", link.len());
                self.copy(link, &done);
            }
        }
    }

    /// A link that chat tools may cut off is copied all the same, and flagged.
    fn copy_link(&mut self, link: String) {
        if link.len() > CHAT_LIMIT && self.state.dialog.is_none() {
            self.state.long_link = Some(link.len());
        }
        self.copy(link, "Link copied");
    }

    fn copy(&self, text: String, done: &str) {
        let (send, done) = (self.send.clone(), done.to_owned());
        spawn_local(async move {
            send.emit(match browser::copy(&text).await {
                Ok(()) => Msg::Toast(Some(done)),
                Err(why) => {
                    let advice = "Export has downloads, and under “Share or embed” the link to copy by hand";
                    Action::Notify(Some(format!("Nothing was copied: {why}. {advice}."))).into()
                }
            });
        });
    }

    fn save_picture(&mut self, png: bool) {
        if self.state.tab() != Tab::Flow {
            self.state.apply(Action::ShowTab(Tab::Picture));
        }
        self.state.pane = Pane::Details;
        let (send, name) = (self.send.clone(), self.file_name(if png { "png" } else { "svg" }));
        // By the time that this runs, the tab has been drawn.
        spawn_local(async move {
            let Some(panel) = browser::find("#panel") else { return };
            let picture: Result<JsValue, _> =
                if png { glue::picture_as_png(&panel).await } else { glue::picture_as_svg(&panel).await };
            match picture.map_err(browser::message) {
                Ok(picture) => glue::download(&name, &picture),
                Err(why) => send.emit(Action::Notify(Some(format!("Nothing was exported: {why}."))).into()),
            }
        });
    }

    fn file_name(&self, extension: &str) -> String {
        let name = self.state.setup.function.as_deref().unwrap_or("oword");
        let stem: String = name.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        format!("{stem}.{extension}")
    }
}
