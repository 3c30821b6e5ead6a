//! A button that opens a panel. The panel's content exists only while it is open.

use super::widgets::{Icon, set};
use gloo_events::EventListener;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Element, HtmlElement, Node};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// What a screen reader says instead of the label.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    #[prop_or_default]
    pub class: Classes,
    /// A click on a child with the class `choice` closes the panel.
    pub children: Html,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    let open = use_state_eq(|| false);
    let (root, button) = (use_node_ref(), use_node_ref());

    let close = {
        let (open, button) = (open.setter(), button.clone());
        move || {
            open.set(false);
            button.cast::<HtmlElement>().unwrap_throw().focus().unwrap_throw();
        }
    };
    use_effect_with(*open, {
        let (root, open, close) = (root.clone(), open.setter(), close.clone());
        move |&is_open| {
            let close_from_outside = move |event: &Event| {
                let target = event.target_dyn_into::<Node>();
                // Heard here, since the focus leaves the panel when its button is disabled or removed.
                if let Some(event) = event.dyn_ref::<KeyboardEvent>() {
                    if event.key() == "Escape" {
                        close();
                    }
                } else if root.get().is_some_and(|root| !root.contains(target.as_ref())) {
                    open.set(false);
                }
            };
            let listen = |name| {
                EventListener::new(&gloo_utils::document(), name, close_from_outside.clone())
            };
            let listeners = is_open.then(|| ["pointerdown", "focusin", "keydown"].map(listen));
            move || drop(listeners)
        }
    });

    let onkeydown = {
        let (root, is_open) = (root.clone(), *open);
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowDown" if is_open => move_focus(&root, 1),
                "ArrowUp" if is_open => move_focus(&root, -1),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let onclick = move |event: MouseEvent| {
        if event.target_unchecked_into::<Element>().closest(".choice").unwrap_throw().is_some() {
            close();
        }
    };

    html! {
        <div class={classes!("menu", props.class.clone())} ref={root} {onkeydown}>
            <button
                ref={button}
                aria-label={props.name.clone()}
                aria-expanded={open.to_string()}
                onclick={set(&open, !*open)}
            >
                <span>{ &props.label }</span>{ Icon::Down.draw() }
            </button>
            if *open {
                <div class="panel" {onclick}>{ props.children.clone() }</div>
            }
        </div>
    }
}

fn move_focus(root: &NodeRef, by: i32) {
    let root: Element = root.cast().unwrap_throw();
    let stops = root.query_selector_all("input[type=search], .item").unwrap_throw();
    let focused = gloo_utils::document().active_element().map(Node::from);
    let at = (0..stops.length()).position(|index| stops.get(index) == focused);
    let next = at.map_or(Some(0), |at| (at as u32).checked_add_signed(by));
    if let Some(stop) = next.and_then(|next| stops.get(next)) {
        stop.unchecked_into::<HtmlElement>().focus().unwrap_throw();
    }
}
