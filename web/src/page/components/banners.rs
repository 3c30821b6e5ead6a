//! What the page says outside its panes.

use super::Dispatch;
use super::widgets::{Icon, prose};
use crate::{shared::Shared, state::Action};
use irstep::view::{PipelineView, Progress};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct BannersProps {
    pub alert: Option<String>,
    pub pipeline: Shared<PipelineView>,
    pub notices: Vec<String>,
    pub stopped: bool,
    pub dispatch: Dispatch,
}

#[component]
pub fn Banners(props: &BannersProps) -> Html {
    let dismissible = |class: &'static str, role: &'static str, message: &String| {
        let dismissed = message.clone();
        let dismiss = props.dispatch.reform(move |_| Action::Dismiss(dismissed.clone()));
        html! {
            <div class={classes!("banner", class)} {role}>
                <p>{ prose(message) }</p>{ Icon::Close.button("Dismiss", Some(dismiss)) }
            </div>
        }
    };
    html! {
        <div class="banners">
            { for props.alert.iter().map(|alert| dismissible("error", "alert", alert)) }
            if let Some(error) = &props.pipeline.error {
                <div class="banner error" role="alert" id="pipeline-error">
                    <p>{ format!("Pipeline, column {}: ", error.range.column) }{ prose(&error.message) }</p>
                </div>
            }
            if props.stopped {
                <div class="banner warning" role="status">
                    <p>{"Stopped before the end. What you see may be incomplete."}</p>
                    <button class="quiet" onclick={props.dispatch.reform(|_| Action::RunAgain)}>{"Run again"}</button>
                </div>
            }
            { for props.notices.iter().map(|notice| dismissible("note", "status", notice)) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct ProgressProps {
    pub progress: Option<Progress>,
    pub dispatch: Dispatch,
}

/// The style sheet hides it at first, so that short jobs do not flash it.
#[component]
pub fn ProgressBar(props: &ProgressProps) -> Html {
    let progress = props.progress.as_ref();
    html! {
        <div class="progress">
            <span>{ progress.map_or("Working", |progress| &progress.label) }</span>
            <progress
                aria-label="Progress"
                max={progress.map(|progress| progress.total.to_string())}
                value={progress.map(|progress| progress.done.to_string())}
            />
            <button onclick={props.dispatch.reform(|_| Action::Cancel)}>{"Cancel"}</button>
        </div>
    }
}

/// A confirmation that fades by itself. A new `number` starts it afresh.
pub fn toast((number, message): (u32, &'static str)) -> Html {
    html! { <div class="toast" role="status" key={number}>{ message }</div> }
}
