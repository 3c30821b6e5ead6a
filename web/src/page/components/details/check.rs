//! The Check tab: each verdict on the shown step, with its evidence.

use super::evidence::evidence;
use super::{Props, ending, status};
use crate::components::verdict::{sign, words};
use crate::components::widgets::{plural, prose};
use crate::shared::Shared;
use crate::state::{Action, CheckProgress, is_finding};
use irstep::check::{Checked, Verdict};
use yew::prelude::*;

/// A step of a large module has thousands of verdicts. Findings are listed first.
const MAX_LISTED: usize = 50;

pub fn panel(props: &Props) -> Html {
    let is_own = |checked: &Checked| Some(&checked.function) == props.step.function.as_ref();
    let mut verdicts: Vec<_> = props.verdicts.at(props.step.step).iter().collect();
    let has_own = verdicts.iter().any(|checked| is_own(checked));
    verdicts.sort_by_key(|checked| {
        let is_clean = matches!(checked.verdict, Verdict::NoDifference { .. });
        (!is_finding(&checked.verdict), !is_own(checked), is_clean)
    });
    let unlisted = verdicts.len().saturating_sub(MAX_LISTED);
    html! {
        <div role="tabpanel" class="check">
            if verdicts.is_empty() || (!has_own && props.verdicts.progress != CheckProgress::Done) {
                <p class="aside">{ prose(&status::silence(props).1) }</p>
            }
            <ul>{ for verdicts.into_iter().take(MAX_LISTED).map(|checked| item(props, checked)) }</ul>
            if unlisted > 0 {
                <p class="aside">{ format!("And {}.", plural(unlisted, "more function")) }</p>
            }
            if let CheckProgress::Checking { remaining: count @ 1.., .. } = props.verdicts.progress {
                <p class="aside">{ format!("{} to go, over all steps and functions.", plural(count, "check")) }</p>
            }
        </div>
    }
}

pub fn hidden() -> Html {
    html! {
        <div role="tabpanel" class="check">
            <p class="aside">{"The verdicts are hidden until you reveal them."}</p>
        </div>
    }
}

fn item(props: &Props, checked: &Shared<Checked>) -> Html {
    let (step, function) = (checked.step, checked.function.clone());
    let show = props.dispatch.reform(move |_| Action::ShowPlace {
        step,
        function: function.clone(),
        inst: None,
    });
    let reason = match &checked.verdict {
        Verdict::NoDifference { .. } if step == 0 => String::new(),
        Verdict::NoDifference { .. } => {
            "Runs can show that a step is wrong, never that it is right.".into()
        }
        Verdict::Differs(difference) => ending::sentence(&difference.reason),
        Verdict::Unchecked { reason: message }
        | Verdict::Invalid { message }
        | Verdict::UndefinedInput { message } => ending::sentence(message),
        // The headline has said that much.
        Verdict::WrongInput { message } => {
            ending::sentence(message.trim_start_matches("already wrong before any pass: "))
        }
    };
    html! {
        <li>
            <p class="headline">
                { sign(&checked.verdict) }
                <strong>{ words(checked) }</strong>
                <button class="quiet accent" title="Show this function" onclick={show}><code>{"@"}{ &checked.function }</code></button>
                <span>{ prose(&reason) }</span>
            </p>
            if let Verdict::Differs(difference) = &checked.verdict {
                { evidence(props, checked, difference) }
            }
        </li>
    }
}
