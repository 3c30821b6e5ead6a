//! The note on the shown step: a lesson's sentences, or a teacher's own.

use super::Dispatch;
use super::widgets::{Icon, plural, prose};
use crate::state::{Action, State};
use irstep::document::Lens;
use web_sys::{HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

pub fn bar(state: &State, dispatch: &Dispatch) -> Html {
    if state.document.notes.is_empty() && !state.is_writing_notes {
        return Html::default();
    }
    let (notes, current) = (state.notes_in_order(), state.announced_step());
    // Without a note of its own, a step comes before those that other functions have there.
    let is_there = |&&(step, index): &&(usize, usize)| match current == state.step.step {
        true => Some(index) == state.shown_note(),
        false => step == current,
    };
    let here = (current, notes.iter().find(is_there).map(|&(_, index)| index));
    let place = match notes.iter().position(|&(_, index)| Some(index) == state.shown_note()) {
        Some(position) => format!("{} of {}", position + 1, notes.len()),
        None => plural(notes.len(), "note"),
    };
    let go = |note: Option<&(usize, usize)>| {
        note.map(|&(_, index)| dispatch.reform(move |_| Action::GoToNote(index)))
    };
    let previous = go(notes.iter().rfind(|&&(step, index)| (step, Some(index)) < here));
    let next = go(notes.iter().find(|&&(step, index)| (step, Some(index)) > here));
    let is_writing = state.is_writing_notes;
    let toggle = dispatch.reform(move |_| Action::WriteNotes(!is_writing));
    html! {
        <section class="note" aria-label="Note">
            if is_writing { { fields(state, dispatch) } } else { { text(state, dispatch) } }
            <div class="turns">
                <button class="quiet write" onclick={toggle}>{ if is_writing { "Done" } else { "Edit notes" } }</button>
                { Icon::Left.button("Previous note", previous) }
                <span class="counts">{ place }</span>
                <button class="primary" aria-label="Next note" disabled={next.is_none()} onclick={next}>{"Next"}</button>
            </div>
        </section>
    }
}

fn text(state: &State, dispatch: &Dispatch) -> Html {
    let show = state.note().filter(|note| note.lens != Lens::None).map(|_| {
        let label = if state.shows_note_lens() { "Hide" } else { "Show me" };
        html! { <button class="quiet accent" onclick={dispatch.reform(|_| Action::ToggleNoteLens)}>{ label }</button> }
    });
    let lost = state.document.notes.len() - state.notes_in_order().len();
    html! {
        <div class="words" aria-live="polite" tabindex="0">
            if !state.document.view.title.is_empty() {
                <h2>{ &state.document.view.title }</h2>
            }
            if let Some(note) = state.note() {
                <p>{ prose(&note.text) }{ for show }</p>
            } else {
                <p class="aside">{"This step has no note."}</p>
            }
            if lost > 0 && !state.is_busy() {
                <p class="aside">{ format!("Kept for steps that this pipeline lacks: {}.", plural(lost, "note")) }</p>
            }
        </div>
    }
}

fn fields(state: &State, dispatch: &Dispatch) -> Html {
    let note = state.note();
    let value = |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value();
    let is_offered = note.is_some_and(|note| note.lens != Lens::None);
    let hides = state.document.view.hide_verdicts;
    let can_offer = note.is_some() && (is_offered || state.document.view.lens != Lens::None);
    html! {
        <div class="words">
            <input
                type="text" aria-label="Title" placeholder="Title (optional)" value={state.document.view.title.clone()}
                oninput={dispatch.reform(move |event| Action::SetTitle(value(event)))}
            />
            <NoteField text={note.map(|note| note.text.clone()).unwrap_or_default()} {dispatch} />
            <label>
                <input type="checkbox" checked={hides} onchange={dispatch.reform(move |_| Action::HideVerdicts(!hides))} />
                {"Hide the checker's marks until the reader asks"}
            </label>
            if can_offer {
                <label>
                    <input type="checkbox" checked={is_offered} onchange={dispatch.reform(move |_| Action::OfferLens(!is_offered))} />
                    {"Offer what Explore shows, as a button in this note"}
                </label>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    text: String,
    dispatch: Dispatch,
}

#[component]
fn NoteField(props: &FieldProps) -> Html {
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| drop(field.cast::<HtmlElement>().map(|it| it.focus())));
    let oninput = props.dispatch.reform(|event: InputEvent| {
        Action::SetNote(event.target_unchecked_into::<HtmlTextAreaElement>().value())
    });
    html! {
        <textarea
            ref={field} rows="2" aria-label="Note on this step" value={props.text.clone()} {oninput}
            placeholder="What to notice at this step. Plain text; `backticks` mark code."
        />
    }
}
