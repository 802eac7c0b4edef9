//! The line between two panes, which the mouse or the arrow keys move.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    pub label: &'static str,
    /// The CSS variable, set on the parent, that holds the share of the first pane.
    pub variable: &'static str,
    /// Whether the panes are side by side.
    pub upright: bool,
}

#[component]
pub fn Splitter(&SplitterProps { label, variable, upright }: &SplitterProps) -> Html {
    let node = use_node_ref();
    let shown = use_state_eq(|| 50);
    let geometry = Geometry { node: node.clone(), upright };
    let set = {
        let (geometry, shown) = (geometry.clone(), shown.clone());
        Callback::from(move |pixel: f64| {
            if let Some((parent, permille)) = geometry.share_at(pixel) {
                let _ = parent.style().set_property(variable, &format!("calc({permille}% / 10)"));
                shown.set(permille / 10);
            }
        })
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = super::when(&set, move |event: PointerEvent| {
        let dragging = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        dragging.then(|| f64::from(if upright { event.client_x() } else { event.client_y() }))
    });
    let onkeydown = super::when(&set, {
        let geometry = geometry.clone();
        move |event: KeyboardEvent| match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => Some(geometry.pixel()? - 24.0),
            "ArrowRight" | "ArrowDown" => Some(geometry.pixel()? + 24.0),
            _ => None,
        }
    });
    let onfocus = {
        let shown = shown.clone();
        move |_| {
            if let Some((_, permille)) = geometry.pixel().and_then(|pixel| geometry.share_at(pixel)) {
                shown.set(permille / 10);
            }
        }
    };
    html! {
        <div
            ref={node}
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label={label}
            aria-orientation={if upright { "vertical" } else { "horizontal" }}
            aria-valuenow={shown.to_string()}
            {onpointerdown}
            {onpointermove}
            {onkeydown}
            {onfocus}
        />
    }
}

#[derive(Clone)]
struct Geometry {
    node: NodeRef,
    upright: bool,
}

impl Geometry {
    /// Where the splitter is now, along the direction in which it moves.
    fn pixel(&self) -> Option<f64> {
        Some(self.extent(&self.node.cast()?).0)
    }

    /// The parent, and how many thousandths of it lie before `pixel`. No pane is squeezed out of sight.
    fn share_at(&self, pixel: f64) -> Option<(HtmlElement, u32)> {
        let parent = self.node.cast::<Element>()?.parent_element()?;
        let (start, length) = self.extent(&parent);
        let permille = (1000.0 * (pixel - start) / length) as u32;
        Some((wasm_bindgen::JsCast::unchecked_into(parent), permille.clamp(100, 900)))
    }

    fn extent(&self, element: &Element) -> (f64, f64) {
        let rect = element.get_bounding_client_rect();
        if self.upright { (rect.left(), rect.width()) } else { (rect.top(), rect.height()) }
    }
}
