use crate::components::Dispatch;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Dispatch,
}

#[component]
pub fn LessonsMenu(_: &Props) -> Html {
    Html::default()
}
