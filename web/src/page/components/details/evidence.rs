//! What the Check tab shows of a difference: the input, what each side does, and Replay.

use super::{Props, ending};
use crate::components::widgets::prose;
use crate::shared::Shared;
use crate::state::Action;
use irstep::check::{Checked, Difference, Replayed};
use yew::prelude::*;

pub fn evidence(props: &Props, checked: &Shared<Checked>, difference: &Difference) -> Html {
    let replay = props.replay.as_ref().filter(|replay| replay.of == *checked);
    let is_replaying = props.replay.as_ref().is_some_and(|replay| replay.sides.is_none());
    let sides = replay.and_then(|replay| replay.sides.as_deref());
    let outcome = |title: &'static str, said: &str, side: usize| {
        html! {
            <div role="group" aria-label={title}>
                <h3>{ title }</h3>
                <p>{ prose(said) }</p>
                { for sides.map(|sides| replayed(props, &sides[side], checked.step + side - 1)) }
            </div>
        }
    };
    let chosen = checked.clone();
    let onclick = props.dispatch.reform(move |_| Action::Replay(chosen.clone()));
    html! {
        <div class="evidence">
            <div role="group" aria-label="Failing input">
                <h3>{"Input of "}<code>{"@"}{ &difference.entry }</code></h3>
                if difference.input.is_empty() { <p>{"none"}</p> } else { <pre>{ difference.input.join("\n") }</pre> }
                <button disabled={is_replaying} {onclick}>{"Replay"}</button>
            </div>
            { outcome("Before", &difference.before, 0) }
            { outcome("After", &difference.after, 1) }
        </div>
    }
}

fn replayed(props: &Props, side: &Replayed, step: usize) -> Html {
    html! {
        <div class="replayed">
            <h3>{"Replayed"}</h3>
            { ending::ending(&side.ending, step, &props.dispatch) }
            { ending::stream("Calls", &side.calls.join("\n")) }
            { ending::stream("Output", &side.output) }
        </div>
    }
}
