//! Everything that leaves the page: links, pictures and files.

use std::fmt::Write;

use oword::link::{self, Link, Setup};
use oword::report::Change;
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;

use super::{App, Msg};
use crate::state::{Action, Errand, State, Tab};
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

pub fn embed_snippet(permalink: &str) -> String {
    let source = permalink.replacen('#', "?embed#", 1).replace('&', "&amp;");
    format!(
        r#"<iframe src="{source}" title="oword" width="100%" height="640" style="border: 1px solid #ccc"></iframe>"#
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
            Export::EmbedSnippet => self.copy(embed_snippet(&link()), "Snippet copied"),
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
        self.state.pane = crate::state::Pane::Details;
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

/// A bug report on the function on view. All that a user wrote stands in code blocks, where it stays text.
fn markdown(state: &State, excerpt: &str, link: &str) -> String {
    let setup = &state.setup;
    let mut report = format!("[Open this in oword]({link})\n");
    let mut section = |heading: &str, language: &str, body: &str| {
        let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        if !body.trim().is_empty() {
            let _ = write!(
                report,
                "\n### {heading}\n\n{fence}{language}\n{}\n{fence}\n",
                body.trim_matches('\n')
            );
        }
    };
    section("Note", "text", &format!("{}\n{}", setup.title, setup.note));
    section("Command", "sh", &format!("oword input.ll --check --passes '{}'", link::spec(&setup.passes)));
    section("Input", "llvm", excerpt);
    let mut diff = String::new();
    for row in state.function().iter().flat_map(|function| &function.diff) {
        let sign = match row.change {
            Change::Same => ' ',
            Change::Removed => '-',
            Change::Added => '+',
        };
        let _ = writeln!(diff, "{sign}{}", row.text);
    }
    section("Changes", "diff", &diff);
    let mut remarks = String::new();
    for (_, stage) in state.stages_on_view() {
        for remark in &stage.remarks {
            let _ = writeln!(remarks, "{} ({}): {}", stage.pass, remark.kind, remark.text);
        }
    }
    section("Remarks", "text", &remarks);
    let check =
        state.check(state.row_on_view()).filter(|check| check.fresh).and_then(|check| check.value.as_ref());
    section("Check", "text", &check.map(ToString::to_string).unwrap_or_default());
    report
}
