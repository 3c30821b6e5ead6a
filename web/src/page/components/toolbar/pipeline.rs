//! The pipeline as text, with completion of the word at the caret.

use crate::components::Dispatch;
use crate::components::widgets::{prose, set};
use crate::{shared::Shared, state::Action};
use irstep::view::Catalog;
use std::ops::Range;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
    pub invalid: bool,
    pub catalog: Shared<Catalog>,
    pub dispatch: Dispatch,
}

/// What is on offer for the word at the caret.
#[derive(Clone, Default, PartialEq)]
struct Offer {
    /// In UTF-16 units, as the field counts.
    word: Range<u32>,
    /// Texts, each with its summary.
    choices: Vec<(String, String)>,
    active: usize,
}

#[component]
pub fn PipelineField(props: &Props) -> Html {
    let field = use_node_ref();
    let offer = use_state_eq(Offer::default);

    let oninput = {
        let (offer, catalog, dispatch) =
            (offer.setter(), props.catalog.clone(), props.dispatch.clone());
        move |event: InputEvent| {
            let field: HtmlInputElement = event.target_unchecked_into();
            let caret = field.selection_start().unwrap_throw().unwrap_or_default();
            offer.set(complete(&field.value(), caret as usize, &catalog));
            dispatch.emit(Action::TypePipeline(field.value()));
        }
    };
    let accept = Callback::from({
        let (offer, field, dispatch) = (offer.clone(), field.clone(), props.dispatch.clone());
        move |index: usize| {
            let field: HtmlInputElement = field.cast().unwrap_throw();
            let (text, Range { start, end }) = (&offer.choices[index].0, offer.word.clone());
            field.set_range_text_with_start_and_end(text, start, end).unwrap_throw();
            let caret = start + text.trim_end_matches(')').len() as u32;
            field.set_selection_range(caret, caret).unwrap_throw();
            offer.set(Offer::default());
            dispatch.emit(Action::TypePipeline(field.value()));
        }
    });
    let onkeydown = {
        let (offer, accept) = (offer.clone(), accept.clone());
        move |event: KeyboardEvent| {
            let count = offer.choices.len();
            let turn =
                |by| offer.set(Offer { active: (offer.active + by) % count, ..(*offer).clone() });
            match event.key().as_str() {
                _ if count == 0 => return,
                "ArrowDown" => turn(1),
                "ArrowUp" => turn(count - 1),
                "Enter" | "Tab" => accept.emit(offer.active),
                "Escape" => offer.set(Offer::default()),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let choice = |(index, (text, summary)): (usize, &(String, String))| {
        // Not a click: by then the field would have lost the focus, and the list would be gone.
        let onmousedown = accept.reform(move |event: MouseEvent| {
            event.prevent_default();
            index
        });
        let selected = (index == offer.active).to_string();
        html! {
            <div class="item" role="option" id={format!("completion-{index}")} aria-selected={selected} {onmousedown}>
                <code>{ text }</code><small>{ prose(summary) }</small>
            </div>
        }
    };
    let is_open = !offer.choices.is_empty();
    html! {
        <div class="pipeline">
            <label for="pipeline">{"Pipeline"}</label>
            <div class="menu">
                <input
                    id="pipeline" type="text" aria-label="Pipeline" ref={field} value={&props.text}
                    placeholder="Passes, separated by commas" spellcheck="false" autocomplete="off"
                    aria-autocomplete="list"
                    aria-invalid={props.invalid.to_string()}
                    aria-describedby={props.invalid.then_some("pipeline-error")}
                    aria-activedescendant={is_open.then(|| format!("completion-{}", offer.active))}
                    onblur={set(&offer, Offer::default())} {oninput} {onkeydown}
                />
                if is_open {
                    <div class="panel" role="listbox" aria-label="Completions">
                        { for offer.choices.iter().enumerate().map(choice) }
                    </div>
                }
            </div>
        </div>
    }
}

fn complete(text: &str, caret: usize, catalog: &Catalog) -> Offer {
    let units: Vec<u16> = text.encode_utf16().collect();
    let (before, after) = units.split_at(caret.min(units.len()));
    let in_word =
        |unit: &&u16| u8::try_from(**unit).is_ok_and(|b| b.is_ascii_alphanumeric() || b == b'-');
    let start = before.len() - before.iter().rev().take_while(in_word).count();
    let end = before.len() + after.iter().take_while(in_word).count();
    let typed = String::from_utf16_lossy(&before[start..]);

    let passes = catalog.passes.iter().flat_map(|pass| {
        std::iter::once(&pass.name).chain(&pass.aliases).map(|name| (&**name, &*pass.summary))
    });
    let presets = catalog.presets.iter().map(|preset| (&*preset.name, &*preset.summary));
    let group =
        ("fixpoint<10>()", "Repeats its passes until they change nothing, at most 10 times");
    let all = passes.chain(presets).chain([group]);
    let mut choices: Vec<(String, String)> = all
        .filter(|(name, _)| name.starts_with(&typed))
        .map(|(n, s)| (n.into(), s.into()))
        .collect();
    let starts_item = text.is_empty() || String::from_utf16_lossy(before).ends_with([',', '(']);
    if typed.is_empty() && !starts_item || choices.iter().any(|(name, _)| *name == typed) {
        choices.clear();
    }
    Offer { word: start as u32..end as u32, choices, active: 0 }
}
