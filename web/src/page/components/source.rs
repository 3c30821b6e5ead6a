//! The input, in CodeMirror.

use super::{Dispatch, widgets::Icon};
use crate::browser::{drafts::Draft, glue::Editor};
use crate::shared::Shared;
use crate::state::{Action, OpenedText};
use irstep::view::{Problems, TextRange};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub opened: Shared<OpenedText>,
    pub problems: Shared<Problems>,
    pub selection: Option<Shared<TextRange>>,
    pub hidden: bool,
    /// A draft that the editor does not hold, to offer.
    pub draft: Option<Shared<Draft>>,
    pub dispatch: Dispatch,
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let host = use_editor(props);
    let toggle = props.dispatch.reform(|_| Action::ToggleSource);
    let restore = props.draft.clone().map(|draft| {
        let onclick = props.dispatch.reform(move |_| Action::Open(draft.document.clone().into()));
        html! { <button class="quiet accent" title="Go back to what you typed" {onclick}>{"Restore draft"}</button> }
    });
    html! {
        <section class="pane source" aria-label="Input">
            <header>
                if props.hidden {
                    { Icon::Right.button("Show source", Some(toggle)) }
                } else {
                    <h2>{"Source"}</h2>
                    { for restore }
                    <button class="quiet" aria-label="Hide source" onclick={toggle}>{ Icon::Left.draw() }{"Hide"}</button>
                }
            </header>
            if let Some(bytes) = props.opened.excerpt_of.filter(|_| !props.hidden) {
                <p class="strip">{ format!("Read-only: the start of {:.1} MB.", bytes as f64 / 1e6) }</p>
            }
            // It stays in the page when hidden, to keep its undo history.
            <div class="editor" ref={host} hidden={props.hidden} />
        </section>
    }
}

/// Mounts the editor in the element that takes the returned reference, and keeps it up to date.
#[hook]
fn use_editor(props: &Props) -> NodeRef {
    let host = use_node_ref();
    let editor = use_mut_ref(|| None::<Editor>);

    use_effect_with((host.clone(), props.dispatch.clone()), {
        let editor = editor.clone();
        move |(host, dispatch)| {
            let dispatch = dispatch.clone();
            let on_edit = Closure::new(move |text| dispatch.emit(Action::TypeInput(text)));
            editor.replace(Some(Editor::new(&host.cast().unwrap_throw(), &on_edit)));
            move || {
                editor.take().unwrap_throw().destroy();
                drop(on_edit);
            }
        }
    });
    let with_editor = move |edit: &dyn Fn(&Editor)| edit(editor.borrow().as_ref().unwrap_throw());

    use_effect_with(props.opened.clone(), {
        let with_editor = with_editor.clone();
        move |opened| with_editor(&|editor| editor.open(&opened.text, opened.excerpt_of.is_some()))
    });
    use_effect_with((props.problems.clone(), props.opened.clone()), {
        let with_editor = with_editor.clone();
        move |(problems, _)| {
            let json = serde_json::to_string(&problems.problems).unwrap_throw();
            with_editor(&|editor| editor.mark_problems(&json));
        }
    });
    use_effect_with(props.selection.clone(), move |selection| {
        if let Some(range) = selection {
            with_editor(&|editor| editor.select(range.start, range.end));
        }
    });
    host
}
