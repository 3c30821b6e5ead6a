//! The bottom pane: why the step did what it did, and what is wrong with the input.

use super::Dispatch;
use super::widgets::{prose, set, tab};
use crate::shared::Shared;
use crate::state::{Action, Origin, Selection};
use irstep::view::{Catalog, Outline, Problem, Problems, Severity, StepView};
use yew::prelude::*;

/// A large function has thousands of remarks, so they come this many at a time.
const PAGE: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub outline: Shared<Outline>,
    pub catalog: Shared<Catalog>,
    pub problems: Shared<Problems>,
    pub selection: Shared<Selection>,
    pub dispatch: Dispatch,
}

#[component]
pub fn Details(props: &Props) -> Html {
    let broken = props.problems.broken;
    // The user's choice of tab holds until the input breaks or is mended.
    let on_problems = use_state_eq(|| false);
    let shown = use_state_eq(|| PAGE);
    use_effect_with(broken, {
        let on_problems = on_problems.setter();
        move |&broken| on_problems.set(broken)
    });
    use_effect_with((props.step.clone(), *on_problems), {
        let shown = shown.setter();
        move |_| shown.set(PAGE)
    });

    let (remarks, problems) = (props.step.remarks.len(), props.problems.problems.len());
    let (total, items): (usize, Html) = if *on_problems {
        let listed = props.problems.problems.iter().take(*shown);
        (problems, listed.map(|problem| problem_item(problem, &props.dispatch)).collect())
    } else {
        (remarks, (0..remarks.min(*shown)).map(|index| remark_item(props, index)).collect())
    };
    let titled = |title: &str, count| match count {
        0 => title.to_string(),
        _ => format!("{title} ({count})"),
    };
    html! {
        <section class="pane details" aria-label="Details">
            <header>
                <div role="tablist" aria-label="Details">
                    { tab(titled("Why", remarks), !*on_problems, set(&on_problems, false)) }
                    { tab(titled("Problems", problems), *on_problems, set(&on_problems, true)) }
                </div>
                { summary(props) }
            </header>
            <div role="tabpanel" class={classes!("messages", (!*on_problems).then_some("result"))}>
                if total == 0 {
                    <p class="empty">{ if *on_problems { "The input has no problems.".into() } else { silence(props) } }</p>
                }
                <ul>{ items }</ul>
                if total > *shown {
                    <button class="quiet accent" onclick={set(&shown, *shown + 5 * PAGE)}>
                        { format!("Show more ({} left)", total - *shown) }
                    </button>
                }
            </div>
        </section>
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
                <span class={classes!("badge", remark.kind.name())}>{ remark.kind.name() }</span>
                { for pass.map(|step| html! { <span class="place">{ &step.pass }</span> }) }
                <span>{ prose(&remark.text) }</span>
            </button>
        </li>
    }
}

fn problem_item(problem: &Problem, dispatch: &Dispatch) -> Html {
    let range = problem.range;
    let severity = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    html! {
        <li>
            <button onclick={dispatch.reform(move |_| Action::ShowInSource(range))}>
                <span class={classes!("badge", severity)}>{ severity }</span>
                <span class="place">{ format!("line {}, column {}", range.line, range.column) }</span>
                <span>{ prose(&problem.message) }</span>
            </button>
        </li>
    }
}

/// What the shown pass is for, or why the panes are dimmed.
fn summary(props: &Props) -> Html {
    if props.problems.broken {
        let kept = if props.step.rows.is_empty() { "" } else { " The last good result is dimmed." };
        return html! { <p class="summary minus" role="status">{"The input does not parse."}{ kept }</p> };
    }
    let step = props.outline.steps.get(props.step.step);
    let pass =
        step.and_then(|step| props.catalog.passes.iter().find(|pass| pass.name == step.pass));
    html! {
        if let Some(pass) = pass {
            <p class="summary"><code>{ &pass.name }</code>{": "}{ prose(&pass.summary) }</p>
        }
    }
}

/// What to say of a step that has no remarks.
fn silence(props: &Props) -> Html {
    match (props.outline.steps.get(props.step.step), &props.step.function) {
        (Some(_), Some(_)) if props.step.step == 0 => {
            "This is the input. Choose a step to see what its pass did, and why.".into()
        }
        (Some(step), Some(function)) if !step.changed => html! {
            <><code>{ &step.pass }</code>{" found nothing to do in "}<code>{"@"}{ function }</code>{"."}</>
        },
        _ => "No remarks.".into(),
    }
}
