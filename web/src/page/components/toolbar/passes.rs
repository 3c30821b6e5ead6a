//! Edits the pipeline without typing.

use crate::components::widgets::{Icon, prose};
use crate::components::{Dispatch, menu::Menu};
use crate::{shared::Shared, state::Action};
use irstep::view::{Catalog, PassEntry, PipelineEdit, PipelineItem, PipelineView, PresetEntry};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pipeline: Shared<PipelineView>,
    pub catalog: Shared<Catalog>,
    pub dispatch: Dispatch,
}

#[component]
pub fn PassPicker(props: &Props) -> Html {
    let items = &props.pipeline.items;
    let edit =
        |edit: PipelineEdit| props.dispatch.reform(move |_| Action::EditPipeline(edit.clone()));
    let chosen = |(index, item): (usize, &PipelineItem)| {
        let label = &item.label;
        let is_last = item.depth == 0 && items[index + 1..].iter().all(|later| later.depth > 0);
        html! {
            <li style={format!("--depth: {}", item.depth)}>
                <code class={item.is_group.then_some("group")}>{ label }</code>
                { Icon::Up.button(format!("Move {label} up"), (index > 0).then(|| edit(PipelineEdit::MoveUp(index)))) }
                { Icon::Down.button(format!("Move {label} down"), (!is_last).then(|| edit(PipelineEdit::MoveDown(index)))) }
                { Icon::Close.button(format!("Remove {label}"), Some(edit(PipelineEdit::Remove(index)))) }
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
        offer("Add", &pass.name, &pass.summary, edit(PipelineEdit::Add(pass.name.clone())))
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
                <ol>{ for items.iter().enumerate().map(chosen) }</ol>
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
