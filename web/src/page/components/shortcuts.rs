//! Keys that work anywhere but in a text field or a menu.

use super::Dispatch;
use crate::state::{Action, Move};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Dispatch,
}

#[component]
pub fn Shortcuts(props: &Props) -> Html {
    use_effect_with(props.dispatch.clone(), |dispatch| {
        let dispatch = dispatch.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(
            &gloo_utils::window(),
            "keydown",
            options,
            move |event| {
                if let Some(to) = event.dyn_ref().and_then(shortcut) {
                    event.prevent_default();
                    dispatch.emit(Action::Go(to));
                }
            },
        );
        move || drop(listener)
    });
    Html::default()
}

fn shortcut(event: &KeyboardEvent) -> Option<Move> {
    let target = event.target_dyn_into::<Element>()?;
    let is_taken = target
        .closest("input:not([type=file]), textarea, select, .cm-editor, .panel")
        .ok()?
        .is_some();
    let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
    if is_taken || has_modifier || event.default_prevented() {
        return None;
    }
    match event.key().as_str() {
        "ArrowLeft" => Some(Move::Previous),
        "ArrowRight" => Some(Move::Next),
        "p" => Some(Move::PreviousChange),
        "n" => Some(Move::NextChange),
        _ => None,
    }
}
