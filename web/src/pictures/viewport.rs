//! A window on a large drawing. It is an ordinary scrolling box, so the wheel and touch pan it too.

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::widgets::sign;

const SMALLEST_READABLE: f64 = 0.85;
/// `--zoom` is a whole number, and this is full size.
const ZOOM_UNIT: f64 = 100_000.0;
const ZOOM_STEP: f64 = 1.3;
const ZOOMS: (f64, f64) = (0.002, 3.0);

#[derive(Properties, PartialEq)]
pub struct ViewportProps {
    pub heading: Html,
    /// Of the drawing, at full size.
    pub size: (i32, i32),
    /// The place that is on view at first.
    pub start: (i32, i32),
    pub children: Html,
}

#[component]
pub fn Viewport(props: &ViewportProps) -> Html {
    let window = Window(use_node_ref());
    use_effect_with((), {
        let (window, size) = (window.clone(), props.size);
        move |()| _ = window.fit(size, SMALLEST_READABLE)
    });
    use_effect_with(props.start, {
        let window = window.clone();
        move |&start| window.show(start)
    });
    let button = |label: &'static str, text: &'static str, zoom: fn(&Window, (i32, i32)) -> Option<()>| {
        let (window, size) = (window.clone(), props.size);
        sign(text, label, Some(Callback::from(move |_| _ = zoom(&window, size))))
    };
    // Yew's own wheel listeners are passive, and cannot stop the browser from zooming the page.
    use_effect_with((), {
        let window = window.clone();
        move |()| {
            let listener = window.element().map(|element| {
                let options = gloo_events::EventListenerOptions::enable_prevent_default();
                gloo_events::EventListener::new_with_options(&element, "wheel", options, move |event| {
                    window.wheel(wasm_bindgen::JsCast::unchecked_ref(event));
                })
            });
            || drop(listener)
        }
    });
    let onpointermove = {
        let window = window.clone();
        move |event: PointerEvent| {
            if let Some(element) =
                window.element().filter(|_| event.buttons() == 1 && event.pointer_type() == "mouse")
            {
                element.scroll_by_with_x_and_y((-event.movement_x()).into(), (-event.movement_y()).into());
            }
        }
    };
    html! {
        <>
            <div class="row">
                { props.heading.clone() }
                { button("Zoom out", "−", |window, _| window.zoom_by(1.0 / ZOOM_STEP, None)) }
                { button("Zoom in", "+", |window, _| window.zoom_by(ZOOM_STEP, None)) }
                { button("Fit the whole graph", "Fit", |window, size| window.fit(size, ZOOMS.0)) }
                { button("Full size: 100%", "100%", |window, _| window.zoom_by(1.0 / window.zoom(), None)) }
            </div>
            <div class="viewport" ref={window.0.clone()} {onpointermove}>{ props.children.clone() }</div>
        </>
    }
}

/// The zoom is a CSS variable on the element, so changing it draws nothing again.
#[derive(Clone)]
struct Window(NodeRef);

impl Window {
    fn element(&self) -> Option<HtmlElement> {
        self.0.cast()
    }

    fn zoom(&self) -> f64 {
        let text = self.element().and_then(|element| element.style().get_property_value("--zoom").ok());
        text.and_then(|text| text.parse::<i32>().ok()).map_or(1.0, |units| f64::from(units) / ZOOM_UNIT)
    }

    /// Keeps the point at `focus` in the window, or else its middle, where it is.
    fn zoom_by(&self, factor: f64, focus: Option<(f64, f64)>) -> Option<()> {
        let (element, old) = (self.element()?, self.zoom());
        let (frame, before) =
            (element.get_bounding_client_rect(), element.first_element_child()?.get_bounding_client_rect());
        let (x, y) = focus.unwrap_or((frame.x() + frame.width() / 2.0, frame.y() + frame.height() / 2.0));
        let units = (ZOOM_UNIT * (old * factor).clamp(ZOOMS.0, ZOOMS.1)) as i32;
        element.style().set_property("--zoom", &units.to_string()).ok()?;
        let (after, factor) = (element.first_element_child()?.get_bounding_client_rect(), self.zoom() / old);
        element.scroll_by_with_x_and_y(
            after.x() + (x - before.x()) * factor - x,
            after.y() + (y - before.y()) * factor - y,
        );
        Some(())
    }

    fn fit(&self, (width, height): (i32, i32), least: f64) -> Option<()> {
        let element = self.element()?;
        let across = f64::from(element.client_width() - 4) / f64::from(width);
        let down = f64::from(element.client_height() - 4) / f64::from(height);
        self.zoom_by(across.min(down).clamp(least, 1.0) / self.zoom(), None)
    }

    fn show(&self, (x, y): (i32, i32)) {
        if let Some(element) = self.element() {
            element.set_scroll_left((f64::from(x) * self.zoom()) as i32 - element.client_width() / 2);
            element.set_scroll_top((f64::from(y) * self.zoom()) as i32 - element.client_height() / 4);
        }
    }

    /// A pinch on a touchpad also comes as a wheel event with the control key.
    fn wheel(&self, event: &WheelEvent) {
        if event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            let factor = 1.0 - event.delta_y().clamp(-25.0, 25.0) / 100.0;
            self.zoom_by(factor, Some((event.client_x().into(), event.client_y().into())));
        }
    }
}
