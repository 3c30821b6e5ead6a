//! Edits the pipeline without typing.

use super::pipeline_text::{self, Direction, Item};
use crate::components::widgets::{Icon, prose};
use crate::components::{Dispatch, menu::Menu};
use crate::{shared::Shared, state::Action};
use irstep::view::{Catalog, PassEntry, PresetEntry};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The pipeline field's text.
    pub text: AttrValue,
    pub catalog: Shared<Catalog>,
    pub dispatch: Dispatch,
}

/// A move whose item gets the focus, once the list shows `text`.
#[derive(Clone, PartialEq)]
struct Moved {
    text: String,
    index: usize,
    direction: Direction,
}

#[component]
pub fn PassPicker(props: &Props) -> Html {
    let list = use_node_ref();
    let moved = use_state_eq(|| None::<Moved>);
    use_effect_with((*moved).clone().filter(|moved| *moved.text == *props.text), {
        let (list, pending) = (list.clone(), moved.setter());
        move |moved| {
            if let Some(moved) = moved {
                focus(&list, moved);
                pending.set(None);
            }
        }
    });

    let edit = |edit: Box<dyn Fn(&str) -> String>| {
        let text = props.text.clone();
        props.dispatch.reform(move |_: MouseEvent| Action::TypePipeline(edit(&text)))
    };
    let shift = |index: usize, direction: Direction| {
        let (text, moved, dispatch) = (props.text.clone(), moved.setter(), props.dispatch.clone());
        Callback::from(move |_| {
            if let Some((text, index)) = pipeline_text::with_moved(&text, index, direction) {
                moved.set(Some(Moved { text: text.clone(), index, direction }));
                dispatch.emit(Action::TypePipeline(text));
            }
        })
    };
    let items = pipeline_text::items(&props.text);
    let chosen = |(index, item): (usize, &Item)| {
        let label = item.label;
        let preset = props.catalog.presets.iter().find(|it| it.name == label && !item.is_group);
        let expand = preset.map(|preset| {
            let passes = preset.pipeline.clone();
            edit(Box::new(move |text| pipeline_text::with_replaced(text, index, &passes)))
        });
        let remove = edit(Box::new(move |text| pipeline_text::without(text, index)));
        html! {
            <li style={format!("--depth: {}", item.depth)}>
                <code class={item.is_group.then_some("group")}>{ label }</code>
                if expand.is_some() { { Icon::Plus.button(format!("Expand {label}"), expand) } }
                <span class="moves">
                    { Icon::Up.button(format!("Move {label} up"), item.can_move_up.then(|| shift(index, Direction::Up))) }
                    { Icon::Down.button(format!("Move {label} down"), item.can_move_down.then(|| shift(index, Direction::Down))) }
                </span>
                { Icon::Close.button(format!("Remove {label}"), Some(remove)) }
            </li>
        }
    };
    let offer = |verb: &str, name: &str, summary: &str, onclick: Callback<MouseEvent>| {
        html! {
            <button class="item" aria-label={format!("{verb} {name}")} {onclick}>
                <code>{ name }</code><small>{ prose(summary) }</small>
            </button>
        }
    };
    let pass = |pass: &PassEntry| {
        let name = pass.name.clone();
        let add = edit(Box::new(move |text| pipeline_text::with_added(text, &name)));
        offer("Add", &pass.name, &pass.summary, add)
    };
    let preset = |preset: &PresetEntry| {
        let name = preset.name.clone();
        let replace = props.dispatch.reform(move |_| Action::TypePipeline(name.clone()));
        offer("Use", &preset.name, &preset.summary, replace)
    };
    html! {
        <Menu label="Passes" class="passes to-left">
            <div>
                <h3>{"In order"}</h3>
                <ol ref={list}>{ for items.iter().enumerate().map(chosen) }</ol>
                if items.is_empty() { <p class="empty">{"No pass runs."}</p> }
            </div>
            <div>
                <h3>{"Add a pass"}</h3>
                { for props.catalog.passes.iter().map(pass) }
                <h3>{"Use a preset"}</h3>
                { for props.catalog.presets.iter().map(preset) }
            </div>
        </Menu>
    }
}

/// Focuses the button that would move the item on, or the other one if it has reached the end.
fn focus(list: &NodeRef, moved: &Moved) -> Option<()> {
    let list: Element = list.cast()?;
    let find = |button: &str| {
        let selector = format!("li:nth-child({}) .moves {button}:enabled", moved.index + 1);
        list.query_selector(&selector).ok().flatten()
    };
    let same = match moved.direction {
        Direction::Up => ":first-child",
        Direction::Down => ":last-child",
    };
    find(same).or_else(|| find("button"))?.unchecked_into::<HtmlElement>().focus().ok()
}
