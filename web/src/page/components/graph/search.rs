//! Finds blocks by name and instructions by their text.

use super::places::{Place, places_in};
use crate::components::shortcuts::free_key;
use crate::components::widgets::{Icon, set};
use crate::{shared::Shared, state::Selection};
use gloo_events::{EventListener, EventListenerOptions};
use irstep::view::{Anchor, StepView};
use std::collections::HashSet;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub selection: Shared<Selection>,
    /// Otherwise the field is there only from a `/` until it is left empty.
    pub offered: bool,
    pub canvas: NodeRef,
    pub pick: Callback<Anchor>,
}

#[component]
pub fn Search(props: &Props) -> Html {
    let Props { step, selection, offered, canvas, pick } = props;
    let field = use_node_ref();
    let query = use_state_eq(String::new);
    let asked = use_state(|| false);
    let found = use_memo((step.clone(), (*query).clone()), |(step, query)| find(query, step));

    use_effect_with(asked.setter(), |asked| {
        let (asked, options) = (asked.clone(), EventListenerOptions::enable_prevent_default());
        let window = gloo_utils::window();
        let listener = EventListener::new_with_options(&window, "keydown", options, move |event| {
            if event.dyn_ref().and_then(free_key).as_deref() == Some("/") {
                event.prevent_default();
                asked.set(true);
            }
        });
        move || drop(listener)
    });
    // Once it has the focus, the style sheet keeps the field in sight.
    use_effect_with(asked.clone(), {
        let field = field.clone();
        move |asked| {
            if let Some(field) = field.cast::<HtmlInputElement>().filter(|_| **asked) {
                field.focus().ok();
                field.select();
                asked.set(false);
            }
        }
    });

    let at = found.iter().position(|anchor| selection.anchors.first() == Some(anchor));
    let last = found.len().saturating_sub(1);
    let next = found.get(at.filter(|&at| at < last).map_or(0, |at| at + 1)).copied();
    let previous = found.get(at.and_then(|at| at.checked_sub(1)).unwrap_or(last)).copied();
    let oninput = Callback::from({
        let (query, step, pick) = (query.setter(), step.clone(), pick.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            if let Some(&first) = find(&text, &step).first() {
                pick.emit(first);
            }
            query.set(text);
        }
    });
    let onkeydown = Callback::from({
        let (clear, canvas, pick) = (set(&query, String::new()), canvas.clone(), pick.clone());
        move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" => {
                if event.shift_key() { previous } else { next }.map_or((), |to| pick.emit(to))
            }
            "Escape" => {
                clear.emit(());
                canvas.cast::<HtmlElement>().map(|canvas| canvas.focus());
            }
            _ => {}
        }
    });
    let go = |to: Option<Anchor>| to.map(|to| pick.reform(move |_| to));
    let count = match at {
        _ if query.trim().is_empty() => String::new(),
        Some(at) => format!("{} of {}", at + 1, found.len()),
        None => format!("{} found", found.len()),
    };
    let is_shown = *offered || *asked || !query.is_empty();
    html! {
        <div class={classes!("graph-search", is_shown.then_some("shown"))} role="search" aria-label="Graph">
            <input
                type="text" ref={field} aria-label="Find in the graph" placeholder="Find  /"
                spellcheck="false" autocapitalize="off" value={(*query).clone()} {oninput} {onkeydown}
            />
            <span class="counts" aria-live="polite">{ &count }</span>
            if !count.is_empty() {
                { Icon::Up.button("Previous match", go(previous)) }
                { Icon::Down.button("Next match", go(next)) }
            }
        </div>
    }
}

/// Blocks first, since the branches to a block hold its name too. A line matches as the graph
/// shortens it, or as the text pane has it.
fn find(query: &str, step: &StepView) -> Vec<Anchor> {
    let query = query.trim().to_ascii_lowercase();
    if query.is_empty() {
        return Vec::new();
    }
    let matches = |text: &str| text.to_ascii_lowercase().contains(&query);
    let rows = step.rows.iter().filter(|row| matches(&row.text));
    let in_text: HashSet<_> = rows.map(|row| row.anchor).collect();
    let is_match = |place: &Place| match place.line() {
        Some(line) => matches(&line.text) || in_text.contains(&line.anchor),
        None => matches(&format!("%{}:", place.block.name)),
    };
    let places = step.graph.blocks.iter().flat_map(places_in).filter(is_match);
    let (blocks, lines): (Vec<_>, _) =
        places.map(Place::anchor).partition(|anchor| matches!(anchor, Anchor::Block(_)));
    [blocks, lines].concat()
}
