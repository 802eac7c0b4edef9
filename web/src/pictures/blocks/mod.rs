//! One group of loads or stores: where they lie, the blocks that replace them, and what decided it.

mod drawing;
mod members;
mod plot;

use std::rc::Rc;

use oword::check::Culprit;
use oword::passes::coalesce::{BlockPicture, Direction, Fit, GroupPicture, LanePicture, MemberPicture};
use oword::wording::counted;
use yew::prelude::*;

use super::ruler::OWORD;
use super::words::{AsText, heading, range};
use crate::widgets;

/// In a panel that is wide enough, the plot and the slider stand in a column beside the drawing.
const SIDE_COLUMN: i32 = 236;
const WIDE_ENOUGH: i32 = 760;

#[derive(Properties, PartialEq)]
pub struct BlocksProps {
    pub group: Rc<GroupPicture>,
    pub culprit: Option<Culprit>,
    pub width: i32,
}

#[component]
pub fn Blocks(&BlocksProps { ref group, ref culprit, width }: &BlocksProps) -> Html {
    let chosen_phase = use_state(|| None);
    let phase = chosen_phase.unwrap_or(i64::from(group.base_residue) % OWORD);
    let oninput = move |event: InputEvent| chosen_phase.set(widgets::typed(&event).parse().ok());

    let has_plan = !group.blocks.is_empty();
    let is_wide = has_plan && width >= WIDE_ENOUGH;
    let (tone, verdict) = if group.rewritten { ("good", "coalesced") } else { ("muted", "left alone") };
    let members = group.members.iter().map(|member| describe_member(member).to_vec());
    let blocks = group.blocks.iter().map(|block| describe_block(block, phase).to_vec());
    html! {
        <div class={classes!("blocks", is_wide.then_some("wide"))}>
            <div>
                { heading(tone, verdict, &group.reason) }
                { drawing::draw(group, culprit.as_ref(), phase, if is_wide { width - SIDE_COLUMN } else { width }) }
                <AsText columns={&["Name", "Type", "Bytes", "Notes"][..]} rows={members.chain(blocks).collect::<Vec<_>>()} />
            </div>
            if has_plan {
                <div class="side">
                    { plot::draw(group) }
                    <div>
                        <label>
                            { "base address mod 16" }
                            <b aria-hidden="true">{ phase }</b>
                            <input type="range" min="0" max="15" value={phase.to_string()} {oninput} />
                        </label>
                        <p class="muted" aria-live="polite">{ explain_phase(group, phase) }</p>
                    </div>
                </div>
            }
        </div>
    }
}

fn noun(group: &GroupPicture) -> &'static str {
    match group.direction {
        Direction::Load => "load",
        Direction::Store => "store",
    }
}

fn lane_bytes(lane: &LanePicture) -> (i64, i64) {
    (lane.offset, lane.offset + i64::from(lane.bytes))
}

fn block_bytes(block: &BlockPicture) -> (i64, i64) {
    (block.offset, block.offset + i64::from(block.bytes))
}

/// How many OWORDs the block touches, if that is more than its size calls for.
fn straddled(block: &BlockPicture, phase: i64) -> Option<u32> {
    let lead = (block.offset + phase).rem_euclid(OWORD) as u32;
    let touched = (lead + block.bytes).div_ceil(OWORD as u32);
    (touched > block.bytes.div_ceil(OWORD as u32)).then_some(touched)
}

fn explain_phase(group: &GroupPicture, phase: i64) -> String {
    let straddling = group.blocks.iter().filter(|block| straddled(block, phase).is_some()).count();
    let outcome = match (straddling, group.blocks.len()) {
        (0, _) => "Here no block straddles an extra OWORD.".into(),
        (_, 1) => "Here the block straddles an extra OWORD.".into(),
        (some, all) if some == all => "Here every block straddles an extra OWORD.".into(),
        (1, all) => format!("Here 1 of {all} blocks straddles an extra OWORD."),
        (some, all) => format!("Here {some} of {all} blocks straddle an extra OWORD."),
    };
    let (align, residue) = (i64::from(group.base_align).clamp(1, OWORD), i64::from(group.base_residue));
    let proof = match residue % align {
        0 => format!("align {}", group.base_align),
        residue => format!("{residue} mod {align}"),
    };
    if (phase - residue) % align != 0 {
        format!("{outcome} But this cannot happen: the base is proven to be {proof}.")
    } else if align < OWORD {
        format!("{outcome} Only {proof} is proven.")
    } else {
        format!("{outcome} It is proven: the base is {proof}.")
    }
}

/// Its name, type, bytes and notes.
fn describe_member(member: &MemberPicture) -> [String; 4] {
    let bytes: Vec<_> = member.lanes.iter().map(|lane| range(lane_bytes(lane))).collect();
    let masked = member.lanes.iter().filter(|lane| !lane.is_certain).count();
    let notes = [
        (masked > 0).then(|| format!("{} may be off", counted(masked, "lane"))),
        member.stays.then(|| "stays as it is".into()),
    ];
    [member.name.clone(), member.ty.clone(), bytes.join(" "), join(notes)]
}

fn describe_block(block: &BlockPicture, phase: i64) -> [String; 4] {
    let straddles = straddled(block, phase).map(|touched| format!("straddles {touched} OWORDs"));
    let notes = [Some(alignment(block)), fit(block).map(String::from), straddles];
    [block.name.clone(), block.ty.clone(), range(block_bytes(block)), join(notes)]
}

fn alignment(block: &BlockPicture) -> String {
    match block.proven_align {
        proven if proven < block.align => format!("align {} ({proven} proven)", block.align),
        _ => format!("align {}", block.align),
    }
}

fn fit(block: &BlockPicture) -> Option<&'static str> {
    match block.fit {
        _ if !block.is_used => Some("unused"),
        Fit::Whole => None,
        Fit::Slid => Some("slid back"),
        Fit::Shrunk => Some("shrunk"),
    }
}

fn join(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
