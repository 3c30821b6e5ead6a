//! The texts that the user writes: the input, and each edit of a step.

mod editor;

use super::widgets::{Icon, tab};
use super::{Dispatch, logs};
use crate::browser::drafts::Draft;
use crate::shared::Shared;
use crate::state::{Action, Editing, OpenedText};
use editor::CodeEditor;
use irstep::view::{Problems, TextRange};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub opened: Shared<OpenedText>,
    pub problems: Shared<Problems>,
    pub selection: Option<Shared<TextRange>>,
    /// What the selected instruction was compiled from.
    pub marked: Option<TextRange>,
    /// For each edit, its function; none for a second file.
    pub edits: Vec<Option<String>>,
    pub editing: Option<Editing>,
    pub hidden: bool,
    /// A draft that the editor does not hold, to offer.
    pub draft: Option<Shared<Draft>>,
    pub dispatch: Dispatch,
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let toggle = props.dispatch.reform(|_| Action::ToggleSource);
    let restore = props.draft.clone().map(|draft| {
        let onclick = props.dispatch.reform(move |_| Action::Open(draft.document.clone().into()));
        html! { <button class="quiet accent" title="Go back to what you typed" {onclick}>{"Restore draft"}</button> }
    });
    let is_input_hidden = props.hidden || props.editing.is_some();
    html! {
        <section class="pane source" aria-label="Input">
            <header>
                if props.hidden {
                    { Icon::Right.button("Show source", Some(toggle)) }
                } else {
                    if props.edits.is_empty() { <h2>{"Source"}</h2> } else { { tabs(props) } }
                    { for restore }
                    if props.edits.is_empty() {
                        <button class="quiet" onclick={|_| logs::toggle()}>{"Open a log"}</button>
                    }
                    <button class="quiet" aria-label="Hide source" onclick={toggle}>{ Icon::Left.draw() }{"Hide"}</button>
                }
            </header>
            if let Some(bytes) = props.opened.excerpt_of.filter(|_| !is_input_hidden) {
                <p class="strip">{ format!("Read-only: the start of {:.1} MB.", bytes as f64 / 1e6) }</p>
            }
            // It stays in the page when hidden, to keep its undo history.
            <CodeEditor
                label="Source"
                opened={&props.opened}
                problems={props.problems.problems.clone()}
                selection={props.selection.clone()}
                marked={props.marked}
                language={props.problems.language}
                hidden={is_input_hidden}
                on_pick={props.dispatch.reform(Action::PickLine)}
                on_edit={props.dispatch.reform(Action::TypeInput)}
            />
            if let Some(editing) = &props.editing {
                { edit(props, editing) }
            }
        </section>
    }
}

fn tabs(props: &Props) -> Html {
    let open = props.editing.as_ref().map(|editing| editing.index);
    let text_tab = |label: String, index: Option<usize>| {
        tab(label, index == open, props.dispatch.reform(move |_| Action::OpenEdit(index)))
    };
    let edit_tab = |(index, function): (usize, &Option<String>)| {
        let label = function.as_ref().map_or("After".into(), |name| format!("Edit of @{name}"));
        text_tab(label, Some(index))
    };
    html! {
        <div role="tablist" aria-label="Texts">
            { text_tab("Source".into(), None) }
            { for props.edits.iter().enumerate().map(edit_tab) }
        </div>
    }
}

fn edit(props: &Props, editing: &Editing) -> Html {
    let outcome = props.problems.edits.get(editing.index).cloned().unwrap_or_default();
    let step = outcome.step.map_or("a step".into(), |step| format!("step {step}"));
    let about = match props.edits.get(editing.index) {
        Some(None) => format!("The second file is {step}."),
        _ => format!("You are the pass: this text is {step}."),
    };
    let remove = props.dispatch.reform(|_| Action::RemoveEdit);
    html! {
        <>
            <p class="strip" hidden={props.hidden}>
                <span>{ about }</span>
                <button class="quiet accent" onclick={remove}>{"Remove step"}</button>
            </p>
            <CodeEditor
                label="Text of the step"
                opened={&editing.opened}
                problems={outcome.problems}
                selection={editing.selection.clone()}
                hidden={props.hidden}
                on_edit={props.dispatch.reform(Action::TypeEdit)}
            />
        </>
    }
}
