//! The Why and Problems tabs.

use super::Props;
use crate::components::widgets::{prose, set};
use crate::state::{Action, Origin, Selection};
use irstep::document::Edit;
use irstep::view::{Problem, Problems, Severity};
use yew::prelude::*;

/// A large function has thousands of remarks, so they come this many at a time.
const PAGE: usize = 100;

#[component]
pub fn Remarks(props: &Props) -> Html {
    let shown = use_state_eq(|| PAGE);
    use_effect_with(props.step.clone(), {
        let shown = shown.setter();
        move |_| shown.set(PAGE)
    });
    let total = props.step.remarks.len();
    html! {
        <div role="tabpanel" class="messages result">
            if total == 0 {
                <p class="empty">{ silence(props) }</p>
            }
            <ul>{ for (0..total.min(*shown)).map(|index| remark_item(props, index)) }</ul>
            if total > *shown {
                <button class="quiet accent" onclick={set(&shown, *shown + 5 * PAGE)}>
                    { format!("Show more ({} left)", total - *shown) }
                </button>
            }
            { super::explore::invitation(props) }
        </div>
    }
}

#[component]
pub fn ProblemList(props: &Props) -> Html {
    html! {
        <div role="tabpanel" class="messages">
            if problems(&props.problems).next().is_none() {
                <p class="empty">{"The input has no problems."}</p>
            }
            <ul>{ for problems(&props.problems).map(|(edit, problem)| problem_item(props, edit, problem)) }</ul>
        </div>
    }
}

/// Those of the input, then those of each edit with its index.
pub fn problems(all: &Problems) -> impl Iterator<Item = (Option<usize>, &Problem)> {
    let edits = all.edits.iter().enumerate().map(|(index, edit)| (Some(index), &edit.problems));
    let texts = [(None, &all.problems)].into_iter().chain(edits);
    texts.flat_map(|(edit, problems)| problems.iter().map(move |problem| (edit, problem)))
}

fn problem_item(props: &Props, edit: Option<usize>, problem: &Problem) -> Html {
    let range = problem.range;
    let severity = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let step = edit.and_then(|index| props.problems.edits[index].step);
    let text = step.map_or(String::new(), |step| super::step_title(&props.outline, step) + ", ");
    html! {
        <li>
            <button onclick={props.dispatch.reform(move |_| Action::ShowInSource(edit, range))}>
                <span class={classes!("badge", severity)}>{ severity }</span>
                <span class="place">{ format!("{text}line {}, column {}", range.line, range.column) }</span>
                <span>{ prose(&problem.message) }</span>
            </button>
        </li>
    }
}

fn remark_item(props: &Props, index: usize) -> Html {
    let remark = &props.step.remarks[index];
    let (anchors, origin) = (remark.anchors.clone(), Origin::Remark(index));
    let onclick = props
        .dispatch
        .reform(move |_| Action::Select(Selection { anchors: anchors.clone(), origin }));
    let spans_steps = props.step.from + 1 < props.step.step;
    let pass = props.outline.steps.get(remark.step).filter(|_| spans_steps);
    html! {
        <li>
            <button aria-pressed={(props.selection.origin == origin).to_string()} {onclick}>
                <span class={classes!("badge", remark.kind.word())}>{ remark.kind.word() }</span>
                { for pass.map(|step| html! { <span class="place">{ &step.pass }</span> }) }
                <span>{ prose(&remark.text) }</span>
            </button>
        </li>
    }
}

/// What to say of a step that has no remarks.
fn silence(props: &Props) -> Html {
    match (props.outline.steps.get(props.step.step), &props.step.function) {
        (Some(_), Some(_)) if props.step.step == 0 => {
            "This is the input. Choose a step to see what its pass did, and why.".into()
        }
        (Some(step), _) if [Edit::PASS, Edit::FILE_PASS].contains(&step.pass.as_str()) => {
            "This step is a text of yours, so no pass gives reasons. Check says whether it is right.".into()
        }
        (Some(step), _) if step.is_elsewhere => format!("This pass ran on {}.", step.unit).into(),
        (Some(step), _) if step.changed && props.step.step <= props.outline.imported => {
            "The log has no remarks at this step.".into()
        }
        (Some(step), Some(function)) if !step.changed => html! {
            <><code>{ &step.pass }</code>{" found nothing to do in "}<code>{"@"}{ function }</code>{"."}</>
        },
        _ => "No remarks.".into(),
    }
}
