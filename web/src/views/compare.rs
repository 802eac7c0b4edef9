//! Compare: the pinned pipeline's results beside the current one's.

use std::rc::Rc;

use oword::link::{self, Pass};
use oword::passes::Picture;
use oword::passes::coalesce::GroupPicture;
use oword::report::FunctionReport;
use yew::prelude::*;

use super::listing::{Column, Listings};
use super::rows::Side;
use super::{Ui, details};
use crate::identity::Identity;
use crate::state::{Action, pipeline};
use crate::widgets::paragraph;

/// One of the two things being compared.
struct Contender<'a> {
    heading: String,
    passes: &'a [Pass],
    function: &'a Rc<FunctionReport>,
    is_pinned: bool,
}

fn contenders<'a>(ui: &Ui<'a>) -> Option<[Contender<'a>; 2]> {
    let state = ui.state;
    let (pinned, now) = (state.setup.pinned.as_deref()?, state.setup.passes.as_slice());
    let contender = |name, passes, other, function, is_pinned| Contender {
        heading: format!("{name}: {}", pipeline::difference(passes, other)),
        passes,
        function,
        is_pinned,
    };
    Some([
        contender("Pinned", pinned, now, state.results.pinned.as_ref()?, true),
        contender("Now", now, pinned, state.function()?, false),
    ])
}

pub fn toggle(ui: &Ui) -> Html {
    let pinned = ui.state.setup.pinned.is_some();
    html! {
        <button
            class="quiet"
            title="Pin these settings, change any, and see both results side by side"
            aria-pressed={pinned.to_string()}
            onclick={ui.on(Action::Pin(!pinned))}
        >
            { "Compare" }
        </button>
    }
}

pub fn hint(ui: &Ui) -> Html {
    let setup = &ui.state.setup;
    html! {
        if setup.pinned.as_ref() == Some(&setup.passes) {
            { paragraph("pinned", "These settings are pinned. Change any to see both results.") }
        }
    }
}

pub fn outputs(ui: &Ui) -> Option<Html> {
    let column = |it: Contender| Column {
        heading: it.heading,
        function: Identity(it.function.clone()),
        side: Side::Output,
        rival: if it.is_pinned { ui.state.function() } else { ui.state.results.pinned.as_ref() }
            .cloned()
            .map(Identity),
        linked: !it.is_pinned,
    };
    let columns = Vec::from(contenders(ui)?.map(column));
    Some(html! { <Listings {columns} lit={ui.lit.clone()} pointing={ui.pointing.clone()} /> })
}

pub fn pictures(ui: &Ui) -> Option<Html> {
    let state = ui.state;
    let pictured = state.pictured_row().map(|row| state.setup.passes[row].name.as_str());
    let side = |it: Contender| {
        let stages = it.function.stages.iter().enumerate().filter(|(_, stage)| !stage.pictures.is_empty());
        let stage = stages.min_by_key(|(_, stage)| (Some(stage.pass.as_str()) != pictured, !stage.changed));
        html! {
            <section aria-label={it.heading.clone()}>
                <p class="strip" title={link::spec(it.passes)}>
                    <strong>{ &it.heading }</strong><br />{ stage.and_then(|(_, stage)| totals(&stage.pictures)) }
                </p>
                {match stage {
                    Some((stage, _)) => details::stage_pictures(ui, it.function, stage, !it.is_pinned),
                    None => paragraph("empty", "No pass has anything to draw with these settings."),
                }}
            </section>
        }
    };
    Some(html! { <div class="compared">{ for contenders(ui)?.map(side) }</div> })
}

/// Operations and bytes over the groups of loads or stores that are drawn, if any are.
fn totals(pictures: &[Picture]) -> Option<String> {
    let groups: Vec<_> = pictures
        .iter()
        .filter_map(|picture| if let Picture::Blocks(group) = picture { Some(group) } else { None })
        .collect();
    let sum =
        |count: fn(&GroupPicture) -> u32| groups.iter().map(|group| u64::from(count(group))).sum::<u64>();
    (!groups.is_empty()).then(|| {
        format!(
            "In these groups: {} · {} bytes moved for {} needed",
            super::counted(sum(GroupPicture::operations), "memory operation"),
            sum(GroupPicture::bytes_moved),
            sum(|group| group.bytes.used)
        )
    })
}
