//! The bar at the top: what to open, and how to take it away.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Ui;
use crate::address::Address;
use crate::app::{Export, Msg};
use crate::drafts::DraftsMenu;
use crate::state::{Action, DialogKind, Errand};
use crate::widgets::{Menu, button, item, sign, when};
use crate::{browser, glue, lessons};

pub fn bar(ui: &Ui) -> Html {
    html! {
        <header class="top">
            <h1>{ "oword" }</h1>
            if !ui.embedded {
                { lessons_menu(ui) }
                { open_file(ui) }
                <DraftsMenu
                    current={ui.draft.map(str::to_owned)}
                    on_choose={ui.send.reform(|id| Msg::Visit(Address::Draft(id)))}
                    on_refusal={ui.send.reform(|why| Action::Notify(Some(why)).into())}
                />
            }
            <span class="grow" />
            { super::check::headline(ui) }
            if ui.embedded {
                { button("button small", "Open in the playground", ui.sends(|| Msg::Export(Export::Playground))) }
            } else {
                { sign("◐", "Switch between light and dark", Some((|_| glue::switch_theme()).into())) }
                <span class="not-on-phones">
                    { sign("?", "Keyboard shortcuts", Some(ui.on(Action::ShowDialog(Some(DialogKind::Shortcuts))))) }
                </span>
                { export_menu(ui) }
                { button("button primary", "Copy link", ui.sends(|| Msg::Export(Export::Link))) }
            }
        </header>
    }
}

fn lessons_menu(ui: &Ui) -> Html {
    let lessons = lessons::list();
    let open = lessons.iter().position(|(name, _)| ui.state.setup.lesson.as_deref() == Some(name));
    let label =
        open.map_or("Lessons".to_owned(), |index| format!("Lesson {} · {}", index + 1, lessons[index].1));
    html! {
        <Menu id="examples" {label}>
            for (index, (name, title)) in lessons.into_iter().enumerate() {
                { item(
                    &format!("{} · {title}", index + 1),
                    "",
                    open == Some(index),
                    ui.sends(move || Msg::Visit(Address::Lesson(name.to_owned()))),
                ) }
            }
            { item("An empty page", "", false, ui.sends(|| Msg::OpenText(String::new()))) }
        </Menu>
    }
}

fn open_file(ui: &Ui) -> Html {
    let onchange = when(ui.send, |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let file = input.files()?.get(0)?;
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
        Some(Msg::OpenFile(file))
    });
    let choose = Callback::from(|_| browser::find("#file").iter().for_each(|input| input.click()));
    html! {
        <>
            { button("button", "Open file", choose) }
            <input id="file" type="file" hidden=true {onchange} />
        </>
    }
}

fn export_menu(ui: &Ui) -> Html {
    let errand = |text, remark, errand| item(text, remark, false, ui.on(Action::Ask(errand)));
    let picture = |text, remark, export| item(text, remark, false, ui.sends(move || Msg::Export(export)));
    html! {
        <Menu id="export" label="Export">
            { item("Share or embed…", "", false, ui.on(Action::ShowDialog(Some(DialogKind::Share)))) }
            <h3>{ "The whole module" }</h3>
            { errand("Copy the output", "", Errand::CopyOutput) }
            { errand("Download the output", ".ll", Errand::DownloadOutput) }
            { errand("Changes as a patch", ".patch", Errand::DownloadPatch) }
            <h3>{ "What is on view" }</h3>
            { picture("Picture as SVG", ".svg", Export::Svg) }
            { picture("Picture as PNG", ".png", Export::Png) }
            { errand("Bug report as Markdown", ".md", Errand::DownloadMarkdown) }
        </Menu>
    }
}
