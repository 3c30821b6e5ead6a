//! How a run ended, and what it printed.

use crate::components::{Dispatch, widgets::prose};
use crate::state::Action;
use irstep::exec::{Ending, EndingKind, Location};
use yew::prelude::*;

/// The message and, unless the program chose its end, the call stack in the IR of `step`.
pub fn ending(ending: &Ending, step: usize, dispatch: &Dispatch) -> Html {
    let (class, word) = match ending.kind {
        EndingKind::Returned | EndingKind::Exited => ("applied", "finished"),
        EndingKind::Aborted => ("error", "aborted"),
        EndingKind::Undefined => ("error", "undefined"),
        EndingKind::Limit => ("warning", "limit"),
        EndingKind::Unsupported => ("warning", "unsupported"),
    };
    let frame = |(depth, location): (usize, &Location)| {
        let (function, inst) = (location.function.clone(), Some(location.inst));
        let onclick =
            dispatch.reform(move |_| Action::ShowPlace { step, function: function.clone(), inst });
        let place =
            format!("{} @{}", if depth == 0 { "in" } else { "called from" }, location.function);
        html! {
            <li><button {onclick}><span class="place">{ place }</span>{" "}<code>{ &location.code }</code></button></li>
        }
    };
    let is_finished = matches!(ending.kind, EndingKind::Returned | EndingKind::Exited);
    html! {
        <>
            <p class="ending"><span class={classes!("badge", class)}>{ word }</span>{" "}{ prose(&sentence(&ending.message)) }</p>
            if !is_finished && !ending.stack.is_empty() {
                <ol class="stack" aria-label="Call stack">{ for ending.stack.iter().enumerate().map(frame) }</ol>
            }
        </>
    }
}

/// Nothing if `text` is empty.
pub fn stream(title: &'static str, text: &str) -> Html {
    html! {
        if !text.is_empty() {
            <h3>{ title }</h3>
            <pre role="group" aria-label={title}>{ text }</pre>
        }
    }
}

/// The engine's messages start in lower case and have no full stop.
pub fn sentence(message: &str) -> String {
    let mut characters = message.trim_end_matches('.').chars();
    let first = characters.next().unwrap_or_default().to_ascii_uppercase();
    format!("{first}{}.", characters.as_str())
}
