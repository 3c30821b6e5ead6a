//! The pipeline as text, with completion of the word at the caret.

use crate::components::Dispatch;
use crate::components::hooks::use_selected_in_view;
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
    /// What a choice replaces, in UTF-16 units, as the field counts.
    word: Range<u32>,
    /// Another pass follows the word at once, so a comma must come between them.
    needs_comma: bool,
    /// Texts, each with its summary.
    choices: Vec<(String, String)>,
    active: usize,
}

#[component]
pub fn PipelineField(props: &Props) -> Html {
    let field = use_node_ref();
    let offer = use_state_eq(Offer::default);
    let list = use_node_ref();
    use_selected_in_view(&list, (*offer).clone());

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
            let comma = if offer.needs_comma { "," } else { "" };
            field
                .set_range_text_with_start_and_end(&format!("{text}{comma}"), start, end)
                .unwrap_throw();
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
                    <div class="panel" role="listbox" aria-label="Completions" ref={list}>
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
    let rest = String::from_utf16_lossy(&after[..after.iter().take_while(in_word).count()]);
    let typed = String::from_utf16_lossy(&before[start..]);

    let passes = catalog.passes.iter().flat_map(|pass| {
        std::iter::once(&pass.name).chain(&pass.aliases).map(|name| (&**name, &*pass.summary))
    });
    let presets = catalog.presets.iter().map(|preset| (&*preset.name, &*preset.summary));
    let group =
        ("fixpoint<10>()", "Repeats its passes until they change nothing, at most 10 times");
    let all = passes.chain(presets).chain([group]);
    let mut choices: Vec<(String, String)> = all
        .clone()
        .filter(|(name, _)| name.starts_with(&typed))
        .map(|(n, s)| (n.into(), s.into()))
        .collect();
    let starts_item = text.is_empty() || String::from_utf16_lossy(before).ends_with([',', '(']);
    if typed.is_empty() && !starts_item || choices.iter().any(|(name, _)| *name == typed) {
        choices.clear();
    }
    // The letters after the caret are either the end of the word, or the next pass.
    let is_known = |word: &str| all.clone().any(|(name, _)| name == word);
    let ends_a_choice = !is_known(&rest) && choices.iter().any(|(name, _)| name.ends_with(&rest));
    let is_one_word = !typed.is_empty() && (is_known(&format!("{typed}{rest}")) || ends_a_choice);
    let end = before.len() + if is_one_word { rest.len() } else { 0 };
    let needs_comma = !is_one_word && !rest.is_empty();
    Offer { word: start as u32..end as u32, needs_comma, choices, active: 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use irstep::view::PassEntry;

    #[test]
    fn a_completion_replaces_its_own_word_and_keeps_the_next_pass() {
        let pass = |name: &str| PassEntry {
            name: name.into(),
            aliases: Vec::new(),
            summary: String::new(),
        };
        let passes = ["cse", "dce", "constfold", "constprop"].map(pass).into();
        let catalog = Catalog { passes, presets: Vec::new() };
        let replaced = |text, caret| {
            let offer = complete(text, caret, &catalog);
            (offer.word, offer.needs_comma)
        };
        assert_eq!(replaced("csdce", 2), (0..2, true));
        assert_eq!(replaced("cslicmm", 2), (0..2, true));
        assert_eq!(replaced("cse,dce", 4), (4..4, true));
        assert_eq!(replaced("cs,dce", 2), (0..2, false));
        assert_eq!(replaced("constfold", 5), (0..9, false));
        assert_eq!(replaced("confold", 3), (0..7, false));
    }
}
