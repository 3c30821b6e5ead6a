use super::Dispatch;
use crate::state::State;
use yew::prelude::*;

pub fn bar(_: &State, _: &Dispatch) -> Html {
    Html::default()
}
