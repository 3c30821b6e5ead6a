//! The function as text: a unified diff, side by side, before or after.

mod compare;
mod listing;
mod rows;
mod words;

use super::{Dispatch, widgets::tab};
use crate::{shared::Shared, state::Action, state::Selection};
use compare::CompareBar;
use irstep::document::TextMode;
use irstep::view::{Export, Outline, StepView};
use listing::list;
use rows::Rows;
use yew::prelude::*;

const MODES: [(TextMode, &str); 4] = [
    (TextMode::Unified, "Diff"),
    (TextMode::SideBySide, "Side by side"),
    (TextMode::Before, "Before"),
    (TextMode::After, "After"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub outline: Shared<Outline>,
    pub mode: TextMode,
    pub is_comparing: bool,
    pub selection: Shared<Selection>,
    pub dispatch: Dispatch,
}

#[component]
pub fn TextPane(props: &Props) -> Html {
    let Props { step, outline, mode, is_comparing, selection, dispatch } = props;
    let listing = use_memo((step.clone(), *mode), |(step, mode)| Shared::from(list(step, *mode)));
    let mode_tab = |(choice, label): (TextMode, &'static str)| {
        tab(label, choice == *mode, dispatch.reform(move |_| Action::SetTextMode(choice)))
    };
    let before = *mode == TextMode::Before;
    let export = |label: &str, what: &str, export: Export| {
        let title =
            format!("{label} {what}, {} the change", if before { "before" } else { "after" });
        let onclick = dispatch.reform(move |_| Action::Export(export));
        html! { <button class="quiet export" {title} disabled={outline.steps.is_empty()} {onclick}>{ label }</button> }
    };
    html! {
        <section class="pane text result" aria-label="IR">
            <header>
                <div role="tablist" aria-label="Form of the IR">{ for MODES.map(mode_tab) }</div>
                <button
                    class="quiet edit" aria-label="Edit this step" title="Change this IR by hand, as a step of your own"
                    disabled={step.function.is_none()} onclick={dispatch.reform(|_| Action::EditStep)}
                >{"Edit"}</button>
                { export("Copy", "this function", Export::Function { before }) }
                { export("Download", "the whole module", Export::Module { before }) }
            </header>
            if step.function.is_some() {
                <CompareBar {is_comparing} {step} {outline} {selection} {dispatch} />
                <Rows listing={&*listing} {selection} {dispatch} />
            } else if !outline.steps.is_empty() {
                <p class="empty">{"The input defines no function."}</p>
            }
        </section>
    }
}
