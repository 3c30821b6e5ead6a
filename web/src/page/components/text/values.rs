//! The values that the two runs of a replayed difference have, beside the lines of the diff.

use crate::state::Replaying;
use irstep::check::LineValues;
use irstep::view::{Anchor, Row, Side, StepView};
use yew::prelude::*;

/// Those of the replay, if `step` is the diff that it is about.
pub fn of<'a>(replay: &'a Replaying, step: &StepView) -> Option<&'a LineValues> {
    let values = replay.rerun.as_ref()?.values.as_ref()?;
    let is_shown = step.step == replay.of.step && step.from + 1 == step.step;
    (is_shown && step.function.as_ref() == Some(&values.function)).then_some(values)
}

/// A row that both sides have shows both values if they differ. A dash is a line that did not run.
pub fn draw(row: &Row, values: &LineValues) -> Html {
    let Anchor::Inst(inst) = row.anchor else { return Html::default() };
    let [before, after] = values.of(inst);
    let text = match (row.side, before, after) {
        (Side::Before, Some(value), _) | (Side::After, _, Some(value)) => value.to_owned(),
        (Side::Both, Some(before), Some(after)) if before == after => after.to_owned(),
        (Side::Both, ..) if before != after => {
            format!("{} → {}", before.unwrap_or("–"), after.unwrap_or("–"))
        }
        _ => return Html::default(),
    };
    let differs = before != after && (row.side == Side::Both || before.and(after).is_some());
    // The style sheet draws the text, so that it stays out of copied IR.
    html! { <span class={classes!("replayed-value", differs.then_some("differs"))} data-value={text} /> }
}
