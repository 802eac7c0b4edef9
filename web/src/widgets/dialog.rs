//! A modal dialog, open for as long as it is rendered.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            let _ = dialog.show_modal();
        }
    });
    // Closing it through the browser hands the focus back to where it came from.
    let close = {
        let node = node.clone();
        Callback::from(move |_| node.cast().iter().for_each(HtmlDialogElement::close))
    };
    html! {
        <dialog ref={node} aria-label={&props.title} onclose={props.on_close.reform(drop)}>
            <header>
                <h2>{ &props.title }</h2>
                { super::sign("✕", "Close", Some(close)) }
            </header>
            { props.children.clone() }
        </dialog>
    }
}
