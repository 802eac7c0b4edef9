//! A button that drops down a list. The browser's popover closes it on Escape or a click outside.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::move_focus;
use crate::browser;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub id: &'static str,
    pub label: AttrValue,
    /// What a screen reader says before the label.
    #[prop_or_default]
    pub name: Option<&'static str>,
    #[prop_or("button")]
    pub class: &'static str,
    #[prop_or_default]
    pub on_open: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let list = use_node_ref();
    let open = {
        let (list, on_open) = (list.clone(), props.on_open.clone());
        move |event: MouseEvent| {
            if let (Some(list), Some(button)) = (list.cast(), browser::closest(&event, ".opener")) {
                place(&list, &button);
            }
            on_open.emit(());
        }
    };
    let close_after_choice = {
        let list = list.clone();
        move |event: MouseEvent| {
            if let (Some(list), Some(_)) = (list.cast::<HtmlElement>(), browser::closest(&event, ".item")) {
                let _ = list.hide_popover();
            }
        }
    };
    let arrows = {
        let list = list.clone();
        Callback::from(move |event: KeyboardEvent| {
            let step = match event.key().as_str() {
                "ArrowDown" => 1,
                "ArrowUp" => -1,
                _ => return,
            };
            if list.cast().and_then(|list| move_focus(&list, "input, .item:enabled", step)).is_some() {
                event.prevent_default();
            }
        })
    };
    html! {
        <>
            <button
                id={props.id}
                class={classes!("opener", props.class)}
                aria-label={props.name.map(|name| format!("{name}: {}", props.label))}
                popovertarget={format!("{}-menu", props.id)}
                onclick={open}
                onkeydown={arrows.clone()}
            >
                <span>{ &props.label }</span>
            </button>
            <div
                id={format!("{}-menu", props.id)}
                class="menu"
                popover="auto"
                ref={list}
                onclick={close_after_choice}
                onkeydown={arrows}
            >
                { props.children.clone() }
            </div>
        </>
    }
}

/// One choice of a [`Menu`], with a remark beside it.
pub fn item(text: &str, remark: &str, current: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="item" aria-current={current.then_some("true")} {onclick}>
            <span>{ text }</span>
            if !remark.is_empty() {
                <small>{ remark }</small>
            }
        </button>
    }
}

/// Hangs the list from the corner of its button that leaves it the most room.
fn place(list: &HtmlElement, button: &Element) {
    let (width, height) = browser::viewport();
    let button = button.get_bounding_client_rect();
    let (side, across) = match button.left() < width / 2.0 {
        true => ("left", button.left()),
        false => ("right", width - button.right()),
    };
    let across = if width < 600.0 { 8.0 } else { across };
    let (end, along) = match button.top() < height / 2.0 {
        true => ("top", button.bottom() + 4.0),
        false => ("bottom", height - button.top() + 4.0),
    };
    let room = height - along - 8.0;
    let [across, along, room] = [across, along, room].map(|pixels| pixels as i32);
    list.style().set_css_text(&format!("inset:auto;{side}:{across}px;{end}:{along}px;max-height:{room}px"));
}
