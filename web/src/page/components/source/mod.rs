//! The texts that the user writes: the input, and each edit of a step.

mod editor;
mod kind;

use super::widgets::{Icon, tab};
use super::{Dispatch, logs};
use crate::shared::Shared;
use crate::state::{Action, Draft, Editing, Source};
use editor::CodeEditor;
use irstep::import::InputKind;
use irstep::view::{Problems, Text, TextRange};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub opened: Shared<Text>,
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
    pub kind: Option<InputKind>,
    pub is_kind_chosen: bool,
    pub dispatch: Dispatch,
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let toggle = props.dispatch.reform(|_| Action::ToggleSource);
    let restore = props.draft.clone().map(|draft| {
        let onclick = props.dispatch.reform(move |_| Action::Open(Source::Draft(draft.document.clone().into())));
        html! { <button class="quiet accent" title="Go back to what you typed" {onclick}>{"Restore draft"}</button> }
    });
    // The kind is unknown for a moment after each key, and the colours must not flicker.
    let known_kind = use_mut_ref(|| None);
    let kind = props.kind.or(*known_kind.borrow());
    known_kind.replace(kind);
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
            if !is_input_hidden { { read_only(&props.opened) } }
            // It stays in the page when hidden, to keep its undo history.
            <CodeEditor
                label="Source"
                opened={&props.opened}
                problems={props.problems.problems.clone()}
                selection={props.selection.clone()}
                marked={props.marked}
                language={kind.and_then(InputKind::language)}
                hidden={is_input_hidden}
                on_pick={props.dispatch.reform(Action::PickLine)}
                on_edit={props.dispatch.reform(Action::TypeInput)}
            />
            if !is_input_hidden { { kind::chooser(kind, props.is_kind_chosen, &props.dispatch) } }
            if let Some(editing) = &props.editing {
                { edit(props, editing) }
            }
        </section>
    }
}

fn read_only(text: &Text) -> Html {
    html! {
        if let Some(bytes) = text.excess() {
            <p class="strip">{ format!("Read-only: the start of {:.1} MB. A paste replaces all of it.", bytes as f64 / 1e6) }</p>
        }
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
            if !props.hidden { { read_only(&editing.opened) } }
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
