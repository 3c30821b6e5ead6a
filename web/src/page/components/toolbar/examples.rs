//! Ways to open something: an example, a draft, a file.

use crate::browser::{self, drafts::Draft, drafts::Drafts};
use crate::components::widgets::{Icon, emit_some};
use crate::components::{Dispatch, menu::Menu};
use crate::examples::{EXAMPLES, Example};
use crate::shared::Shared;
use crate::state::{Action, open_files};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ExamplesProps {
    pub drafts: Drafts,
    pub dispatch: Dispatch,
}

#[component]
pub fn ExamplesMenu(props: &ExamplesProps) -> Html {
    let example = |example: &'static Example| {
        let onclick = props.dispatch.reform(|_| Action::Open(example.document().into()));
        html! {
            <button class="item choice" {onclick}>
                <span>{ example.title }</span><small>{ example.summary }</small>
            </button>
        }
    };
    html! {
        <Menu label="Examples" class="examples">
            { for EXAMPLES.iter().map(example) }
            if !props.drafts.all.is_empty() {
                <h3>{"Your drafts"}</h3>
                { for props.drafts.all.iter().map(|draft| draft_item(draft, &props.dispatch)) }
            }
        </Menu>
    }
}

fn draft_item(draft: &Shared<Draft>, dispatch: &Dispatch) -> Html {
    let (opened, id) = (draft.clone(), draft.id.clone());
    let open = dispatch.reform(move |_| Action::Open(opened.document.clone().into()));
    let delete = dispatch.reform(move |_| Action::DeleteDraft(id.clone()));
    html! {
        <div class="draft">
            <button class="item choice" onclick={open}>
                <code>{ title(&draft.document.input) }</code>
                <small>{ browser::local_time(draft.saved_at) }</small>
            </button>
            { Icon::Close.button("Delete draft", Some(delete)) }
        </div>
    }
}

/// The line by which the author is most likely to know a text.
fn title(input: &str) -> String {
    let lines = || input.lines().take(500).map(str::trim).filter(|line| !line.is_empty());
    let line = lines().find(|line| line.starts_with("define ")).or_else(|| lines().next());
    line.unwrap_or_default().chars().take(80).collect()
}

#[derive(PartialEq, Properties)]
pub struct OpenProps {
    pub dispatch: Dispatch,
}

#[component]
pub fn OpenButton(props: &OpenProps) -> Html {
    let onchange = emit_some(&props.dispatch, |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let action = open_files(&input.files()?);
        // Otherwise, choosing the same file again would be no change.
        input.set_value("");
        action
    });
    html! { <label class="button">{"Open…"}<input type="file" multiple=true class="unseen" {onchange} /></label> }
}
