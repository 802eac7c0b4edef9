//! Ties shapes to the page's selection. A shape lists its instructions in `data-insts`, and is lit
//! by an attribute, so a change of selection draws nothing again.

use std::iter::successors;
use std::rc::Rc;

use oword::ir::Inst;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::{browser, widgets};

const MARKS: &str = "[data-insts]";

/// The value of `data-insts`.
pub fn list(insts: &[Inst]) -> String {
    insts.iter().map(|inst| inst.as_u32().to_string()).collect::<Vec<_>>().join(" ")
}

fn insts_of(mark: &Element) -> Vec<Inst> {
    let list = mark.get_attribute("data-insts").unwrap_or_default();
    list.split(' ').filter_map(|id| id.parse().ok()).map(Inst::from_u32).collect()
}

/// Where a view tells of the instructions that the user points at or chooses.
#[derive(Clone, PartialEq)]
pub struct Pointing {
    pub on_hover: Callback<Vec<Inst>>,
    pub on_select: Callback<Vec<Inst>>,
}

#[derive(Properties, PartialEq)]
pub struct LinkedProps {
    pub class: &'static str,
    /// Sorted.
    pub lit: Rc<[Inst]>,
    pub pointing: Pointing,
    pub children: Html,
}

#[component]
pub fn Linked(props: &LinkedProps) -> Html {
    let node = use_node_ref();
    let must_follow = use_must_follow(&node, &props.lit);
    use_effect({
        let (node, lit) = (node.clone(), props.lit.clone());
        move || {
            let Some(root) = node.cast::<Element>() else { return };
            let lit_marks = light(&root, &lit);
            if must_follow {
                reveal(&lit_marks);
            }
        }
    });

    let Pointing { on_hover, on_select } = &props.pointing;
    let under = |event: &Event| browser::closest(event, MARKS).map(|mark| insts_of(&mark));
    let onpointerover = on_hover.reform(move |event: PointerEvent| under(&event).unwrap_or_default());
    let onpointerleave = on_hover.reform(|_| Vec::new());
    let onfocusin = widgets::when(on_select, move |event: FocusEvent| under(&event));
    let onkeydown = |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" | "ArrowDown" => 1,
            "ArrowLeft" | "ArrowUp" => -1,
            _ => return,
        };
        if let Some(drawing) = browser::closest(&event, ".drawing")
            && widgets::move_focus(&drawing, MARKS, step).is_some()
        {
            event.prevent_default();
        }
    };
    html! {
        <div ref={node} class={props.class} {onpointerover} {onpointerleave} {onfocusin} {onkeydown}>
            { props.children.clone() }
        </div>
    }
}

/// Whether `lit` has just been changed from outside `node`, so that the view should go there. Nothing
/// may move while the user works inside it, or when the pointer leaves and the old selection returns.
#[hook]
pub fn use_must_follow(node: &NodeRef, lit: &Rc<[Inst]>) -> bool {
    let followed = use_mut_ref(|| lit.clone());
    let is_in_use = |element: Element| element.matches(":hover, :has(:focus-visible)") == Ok(true);
    !node.cast().is_some_and(is_in_use) && followed.replace(lit.clone()) != *lit
}

/// Sets `data-lit` on just the marks that stand for something in `lit`, and returns those.
fn light(root: &Element, lit: &[Inst]) -> Vec<Element> {
    let Ok(all) = root.query_selector_all(MARKS) else { return Vec::new() };
    let marks = (0..all.length()).filter_map(|index| all.get(index)).map(JsCast::unchecked_into::<Element>);
    let toggle = |mark: &Element| {
        let is_lit = insts_of(mark).iter().any(|inst| lit.binary_search(inst).is_ok());
        mark.toggle_attribute_with_force("data-lit", is_lit) == Ok(true)
    };
    marks.filter(toggle).collect()
}

/// Scrolls the first lit mark of each drawing into view, the first drawing last.
fn reveal(marks: &[Element]) {
    for drawing in marks.chunk_by(|a, b| a.parent_element() == b.parent_element()).rev() {
        // `scrollIntoView` would also scroll a course page that embeds this one.
        for frame in successors(drawing[0].parent_element(), |frame| frame.parent_element()) {
            let (inner, outer) = (drawing[0].get_bounding_client_rect(), frame.get_bounding_client_rect());
            let across = shortfall(inner.left() - outer.left(), inner.right() - outer.right());
            let down = shortfall(inner.top() - outer.top(), inner.bottom() - outer.bottom());
            frame.scroll_by_with_x_and_y(across, down);
        }
    }
}

/// How far to scroll, given how far a mark's start and end lie past those of its frame.
fn shortfall(start: f64, end: f64) -> f64 {
    const MARGIN: f64 = 60.0;
    match (start < 0.0, end > 0.0) {
        (true, _) => start - MARGIN,
        (_, true) => start.min(end + MARGIN),
        _ => 0.0,
    }
}
