//! A verdict as a sign and as words.

use super::widgets::{Icon, plural};
use irstep::check::{Checked, Verdict};
use yew::prelude::*;

pub fn words(checked: &Checked) -> String {
    match &checked.verdict {
        Verdict::NoDifference { .. } if checked.step == 0 => "Gives the expected output".into(),
        Verdict::NoDifference { runs } => {
            format!("No difference found in {}", plural(*runs as usize, "run"))
        }
        Verdict::Differs(_) => "Differs".into(),
        Verdict::Invalid { .. } => "Invalid IR".into(),
        Verdict::Unchecked { .. } => "Not checked".into(),
        Verdict::WrongInput { .. } => "Already wrong before any pass".into(),
        Verdict::UndefinedInput { .. } => "Undefined behaviour in the input".into(),
    }
}

/// Each kind has a shape of its own, so colour is never all that tells them apart.
pub fn sign(verdict: &Verdict) -> Html {
    let (kind, icon) = match verdict {
        Verdict::NoDifference { .. } => ("no-difference", Icon::Check),
        Verdict::Differs(_) => ("differs", Icon::Close),
        Verdict::Invalid { .. } => ("invalid", Icon::Exclamation),
        Verdict::Unchecked { .. } => ("unchecked", Icon::Question),
        Verdict::WrongInput { .. } => ("wrong-input", Icon::Exclamation),
        Verdict::UndefinedInput { .. } => ("undefined-input", Icon::Exclamation),
    };
    html! { <span class="sign" data-verdict={kind}>{ icon.draw() }</span> }
}
