//! What a watched run calls, and the chart of its instruction counts.

#[path = "chart.rs"]
mod chart;

use super::Props;
use crate::state::Action;
use irstep::document::{Lens, Watch};
use irstep::view::FunctionEntry;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// What to run, and the chart.
pub fn controls(props: &Props, watch: &Watch) -> Html {
    let called = props.watching.asked.as_ref().map(|asked| &asked.run.function);
    let functions = &props.outline.functions;
    let Some(function) = functions.iter().find(|entry| Some(&entry.name) == called) else {
        return Html::default();
    };
    let onchange = props.dispatch.reform(|event: Event| {
        let entry = Some(event.target_unchecked_into::<HtmlSelectElement>().value());
        Action::SetLens(Lens::Watch(Watch { entry, ..Watch::default() }))
    });
    let entry = watch.entry.clone();
    let oninput = props.dispatch.reform(move |event: InputEvent| {
        let arguments = event.target_unchecked_into::<HtmlInputElement>().value();
        Action::SetLens(Lens::Watch(Watch { entry: entry.clone(), arguments, moves: 0 }))
    });
    let placeholder = match function.parameters.as_str() {
        _ if function.name == "main" => "Command line".to_owned(),
        "" => "No arguments".to_owned(),
        parameters => format!("Arguments: {parameters}"),
    };
    let option = |entry: &FunctionEntry| {
        let (name, selected) = (entry.name.clone(), entry.name == function.name);
        html! { <option key={format!("{selected} {name}")} value={name} {selected}>{"@"}{ &entry.name }</option> }
    };
    html! {
        <div class="watch">
            <div class="call">
                <select aria-label="Function to run" {onchange}>{ for functions.iter().map(option) }</select>
                <input
                    type="text" aria-label="Arguments" spellcheck="false" autocomplete="off"
                    value={watch.arguments.clone()} {placeholder} {oninput}
                />
            </div>
            { chart::chart(props) }
        </div>
    }
}
