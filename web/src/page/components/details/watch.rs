use super::Props;
use irstep::document::Watch;
use yew::prelude::*;

/// What to run, and the chart.
pub fn controls(_: &Props, _: &Watch) -> Html {
    Html::default()
}
