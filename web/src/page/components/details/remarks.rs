//! The list of a step's remarks.

use crate::components::Dispatch;
use crate::components::widgets::{prose, set};
use crate::shared::Shared;
use crate::state::{Action, Origin, Selection};
use gloo_timers::callback::Timeout;
use irstep::view::{Outline, StepView};
use yew::prelude::*;

/// A large function has thousands of remarks, so they come this many at a time.
const PAGE: usize = 100;
/// So many fill the pane. The rest of the first page does not hold up the step's first frames.
const IN_SIGHT: usize = 8;
const REST_MILLISECONDS: u32 = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub outline: Shared<Outline>,
    pub selection: Shared<Selection>,
    pub dispatch: Dispatch,
}

#[component]
pub fn RemarkList(props: &Props) -> Html {
    let step = &props.step;
    let wanted = use_state(|| (step.clone(), PAGE));
    use_effect_with(step.clone(), {
        let wanted = wanted.clone();
        move |step| {
            let page = (wanted.0 != *step).then(|| (step.clone(), PAGE));
            let timer = page.map(|page| Timeout::new(REST_MILLISECONDS, move || wanted.set(page)));
            move || drop(timer)
        }
    });
    let (total, is_new) = (step.remarks.len(), wanted.0 != *step);
    let shown = total.min(if is_new { IN_SIGHT } else { wanted.1 });
    html! {
        <>
            <ul aria-busy={(is_new && shown < total).to_string()}>{ for (0..shown).map(|index| item(props, index)) }</ul>
            if !is_new && shown < total {
                <button class="quiet accent" onclick={set(&wanted, (step.clone(), shown + 5 * PAGE))}>
                    { format!("Show more ({} left)", total - shown) }
                </button>
            }
        </>
    }
}

fn item(props: &Props, index: usize) -> Html {
    let remark = &props.step.remarks[index];
    let (anchors, origin) = (remark.anchors.clone(), Origin::Remark(index));
    let onclick = props
        .dispatch
        .reform(move |_| Action::Select(Selection { anchors: anchors.clone(), origin }));
    let spans_steps = props.step.from + 1 < props.step.step;
    let pass = props.outline.steps.get(remark.step).filter(|_| spans_steps);
    html! {
        <li key={index}>
            <button aria-pressed={(props.selection.origin == origin).to_string()} {onclick}>
                <span class={classes!("badge", remark.kind.word())}>{ remark.kind.word() }</span>
                { for pass.map(|step| html! { <span class="place">{ &step.pass }</span> }) }
                <span>{ prose(&remark.text) }</span>
            </button>
        </li>
    }
}
