//! The pictures of one stage, a page at a time.

use std::cell::Cell;
use std::rc::Rc;

use oword::check::Culprit;
use oword::ir::Inst;
use oword::passes::Picture;
use oword::report::FunctionReport;
use oword::sort::sorted_by;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::blocks::Blocks;
use super::linked::{Linked, Pointing, use_must_follow};
use super::{bits, counter, kernel, lanes};
use crate::identity::Identity;
use crate::widgets;

const PER_PAGE: usize = 10;

#[derive(Properties, PartialEq)]
pub struct PicturesProps {
    pub report: Identity<FunctionReport>,
    pub stage: usize,
    /// The instruction that the check found at fault.
    pub culprit: Option<Culprit>,
    /// Sorted.
    pub lit: Rc<[Inst]>,
    pub pointing: Pointing,
}

#[component]
pub fn Pictures(PicturesProps { report, stage, culprit, lit, pointing }: &PicturesProps) -> Html {
    let pictures = &report.stages[*stage].pictures;
    let node = use_node_ref();
    let width = use_width(&node);
    // A cell, so that the page can turn in the same render that lights the selection.
    let chosen_page = use_memo((), |()| Cell::new(0_usize));
    let redraw = use_force_update();
    let must_follow = use_must_follow(&node, lit);

    // Real code has many lone loads. They go last, in an order that the threshold does not change.
    let is_planless =
        |index: usize| matches!(&pictures[index], Picture::Blocks(group) if group.blocks.is_empty());
    let ordered = sorted_by(0..pictures.len(), |&index| [is_planless(index).into()]);
    let pages: Vec<_> = ordered.chunks(PER_PAGE).collect();
    let mut page = chosen_page.get().min(pages.len().saturating_sub(1));
    if must_follow && pages.len() > 1 {
        let shows_lit = |page: &usize| pages[*page].iter().any(|&index| shows_any(&pictures[index], lit));
        page = [page].into_iter().chain(0..pages.len()).find(shows_lit).unwrap_or(page);
        chosen_page.set(page);
    }

    let go_to = Callback::from(move |page: usize| {
        chosen_page.set(page);
        redraw.force_update();
    });
    let turn = |label: &'static str, to: Option<usize>| {
        let onclick = widgets::when(&go_to, move |_| to);
        html! { <button class="button small" disabled={to.is_none()} {onclick}>{ label }</button> }
    };
    let oninput = go_to.reform(|event: InputEvent| widgets::typed(&event).parse().unwrap_or(1) - 1);
    let shown = pages.get(page).copied().unwrap_or_default();
    html! {
        <div ref={node} class="gallery">
            if pages.len() > 1 {
                <nav class="row wrap" aria-label="Pages of pictures">
                    { turn("Previous", page.checked_sub(1)) }
                    { turn("Next", Some(page + 1).filter(|&next| next < pages.len())) }
                    <input type="range" aria-label="Page" min="1" max={pages.len().to_string()} value={(page + 1).to_string()} {oninput} />
                    <span class="muted" aria-live="polite">
                        { format!("{} to {} of {}", page * PER_PAGE + 1, page * PER_PAGE + shown.len(), pictures.len()) }
                    </span>
                </nav>
            }
            if width > 0 {
                <Linked class="cards" {lit} pointing={pointing.clone()}>
                    for &index in shown {
                        <Card picture={OneOf { report: report.clone(), stage: *stage, index }} culprit={culprit.clone()} {width} />
                    }
                </Linked>
            }
        </div>
    }
}

/// A picture in its report, which saves a copy on each move of the pointer.
struct OneOf {
    report: Identity<FunctionReport>,
    stage: usize,
    index: usize,
}

impl OneOf {
    fn get(&self) -> &Picture {
        &self.report.stages[self.stage].pictures[self.index]
    }
}

impl PartialEq for OneOf {
    fn eq(&self, other: &OneOf) -> bool {
        let (mine, theirs) = (self.get(), other.get());
        std::ptr::eq(mine, theirs) || mine == theirs
    }
}

#[derive(Properties, PartialEq)]
struct CardProps {
    picture: OneOf,
    culprit: Option<Culprit>,
    width: i32,
}

/// As a component, it is drawn again only when its own data change.
#[component]
fn Card(&CardProps { ref picture, ref culprit, width }: &CardProps) -> Html {
    let drawing = match picture.get() {
        Picture::Blocks(group) => {
            html! { <Blocks group={Rc::new(group.clone())} culprit={culprit.clone()} {width} /> }
        }
        Picture::Lanes(access) => lanes::view(access, width),
        Picture::Counter(trace) => counter::view(trace, width),
        Picture::Switch(switch) => bits::view(switch, width),
        Picture::Kernel(kernel) => kernel::view(kernel, width),
    };
    html! { <article class="card">{ drawing }</article> }
}

fn shows_any(picture: &Picture, lit: &[Inst]) -> bool {
    let is_lit = |inst: Inst| lit.binary_search(&inst).is_ok();
    match picture {
        Picture::Blocks(group) => group.members.iter().any(|member| is_lit(member.inst)),
        Picture::Lanes(access) => is_lit(access.access),
        Picture::Counter(trace) => trace.rows.last().and_then(|row| row.inst).is_some_and(is_lit),
        Picture::Switch(switch) => is_lit(switch.switch),
        Picture::Kernel(_) => false,
    }
}

/// The width of an element. Drawings are made to fit it, so that their text keeps its size.
#[hook]
fn use_width(node: &NodeRef) -> i32 {
    let width = use_state_eq(|| 0);
    use_effect_with(node.clone(), {
        let width = width.clone();
        move |node| {
            let element = node.cast::<Element>().expect("the gallery is mounted");
            let measured = element.clone();
            let on_resize = Closure::<dyn Fn()>::new(move || width.set(measured.client_width()));
            let observer =
                ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("it takes any function");
            observer.observe(&element);
            move || {
                observer.disconnect();
                drop(on_resize);
            }
        }
    });
    *width
}
