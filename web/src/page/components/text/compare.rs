//! Says which two steps the diff is between, and walks through its changes.

use crate::components::widgets::{Icon, line_counts};
use crate::components::{Dispatch, menu::Menu};
use crate::shared::Shared;
use crate::state::{Action, Origin, Selection};
use irstep::document::Comparison;
use irstep::view::{Change, Outline, Row, StepView};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub outline: Shared<Outline>,
    /// The diff is against the other side of a comparison.
    pub is_comparing: bool,
    pub selection: Shared<Selection>,
    pub dispatch: Dispatch,
}

#[component]
pub fn CompareBar(props: &Props) -> Html {
    let Props { step, outline, is_comparing, selection, dispatch } = props;
    let name = |index: usize| match outline.steps.get(index) {
        Some(entry) if index > 0 => format!("step {index}, {}", entry.pass),
        _ => "the input".into(),
    };
    let chosen = step.place.from.is_some().then_some(step.from);
    let describe = |from: Option<usize>| from.map_or("the step before".into(), name);
    let choice = |from: Option<usize>| {
        let onclick = dispatch.reform(move |_| Action::CompareFrom(from));
        let is_current = from == chosen && !is_comparing;
        html! {
            <button class="item choice" aria-current={is_current.to_string()} {onclick}>{ describe(from) }</button>
        }
    };

    let label = match chosen {
        _ if *is_comparing => "Compared with the left side".into(),
        None if step.step == 0 => "Compare with…".into(),
        _ => format!("Compared with {}", describe(chosen)),
    };

    let rows = &step.rows;
    let at = selected_row(rows, selection);
    let starts_change = |&index: &usize| {
        rows[index].change != Change::Same && (index == 0 || rows[index - 1].change == Change::Same)
    };
    let go = |icon: Icon, label: &'static str, row: Option<usize>| {
        let target = row.map(|row| (rows[row].anchor, Origin::Change(row)));
        let select = |(anchor, origin)| {
            dispatch.reform(move |_| Action::Select(Selection::of(anchor, origin)))
        };
        icon.button(label, target.map(select))
    };
    html! {
        <div class={classes!("strip", "compare", chosen.is_some().then_some("chosen"))}>
            <Menu {label}>
                { choice(None) }
                if !is_comparing {
                    <button class="item choice" onclick={dispatch.reform(|_| Action::SetComparison(Some(Comparison::default())))}>
                        {"another pipeline, function or input…"}
                    </button>
                }
                { for (0..outline.steps.len()).map(Some).map(choice) }
            </Menu>
            { line_counts(step.counts) }
            { go(Icon::Up, "Difference above", (0..at.unwrap_or(0)).rfind(starts_change)) }
            { go(Icon::Down, "Difference below", (at.map_or(0, |at| at + 1)..rows.len()).find(starts_change)) }
        </div>
    }
}

fn selected_row(rows: &[Row], selection: &Selection) -> Option<usize> {
    match selection.origin {
        Origin::Change(row) if row < rows.len() => Some(row),
        _ => rows.iter().position(|row| selection.has(row.anchor)),
    }
}
