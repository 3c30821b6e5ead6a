//! Makes a permalink or an embed, live or frozen.

use crate::components::widgets::set;
use crate::components::{Dispatch, menu::Menu};
use crate::{browser, shared::Shared, state::Action, state::State};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    /// The fragment that the engine made, if it has made one.
    pub link: Option<Shared<String>>,
    pub busy: bool,
    pub has_notes: bool,
    pub dispatch: Dispatch,
}

pub fn share_menu(state: &State, dispatch: &Dispatch) -> Html {
    html! { <ShareMenu link={state.link.clone()} busy={state.is_busy()} has_notes={!state.document.notes.is_empty()} {dispatch} /> }
}

#[component]
fn ShareMenu(props: &Props) -> Html {
    html! { <Menu label="Share" class="share to-left"><SharePanel ..props.clone() /></Menu> }
}

#[component]
fn SharePanel(props: &Props) -> Html {
    // Notes and embeds must go on showing what their author saw.
    let (chosen, is_embed) = (use_state_eq(|| None), use_state_eq(|| false));
    let frozen = &chosen.unwrap_or(props.has_notes || *is_embed);
    use_effect_with((*frozen, props.dispatch.clone()), |(frozen, dispatch)| {
        dispatch.emit(Action::Share { frozen: *frozen });
    });
    let kind = |is_frozen: bool, title: &str, summary: &str| {
        html! {
            <label class="kind">
                <input type="radio" name="link" checked={*frozen == is_frozen} onchange={set(&chosen, Some(is_frozen))} />
                <span>{ title }<small>{ summary }</small></span>
            </label>
        }
    };
    let url = props.link.as_ref().map(|fragment| match *is_embed {
        true => frame(&browser::embed_of(fragment)),
        false => browser::link_to(fragment),
    });
    let copy = url.clone().map(|url| props.dispatch.reform(move |_| Action::CopyLink(url.clone())));
    let size = match &url {
        Some(url) => format!(
            "{:.1} kB, all in the link itself. Nothing is uploaded.",
            url.len() as f64 / 1e3
        ),
        None if props.busy => "Making the link…".into(),
        None => "This link cannot be made.".into(),
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            { kind(false, "Live link", "Short. Runs the passes again when it is opened.") }
            { kind(true, "Frozen link", "Stores every step, so later releases show the same.") }
            <label class="kind">
                <input type="checkbox" checked={*is_embed} onchange={set(&is_embed, !*is_embed)} />
                <span>{"Embed"}<small>{"A compact frame for a page of your own."}</small></span>
            </label>
            <div class="link">
                <input type="text" readonly=true aria-label="Permalink" value={url.unwrap_or_default()} {onfocus} />
                <button class="primary" disabled={copy.is_none()} onclick={copy}>{ if *is_embed { "Copy HTML" } else { "Copy link" } }</button>
            </div>
            <small>{ size }</small>
        </>
    }
}

/// A browser has already escaped the quotes and angle brackets of an address.
fn frame(address: &str) -> String {
    let address = address.replace('&', "&amp;");
    format!(
        r#"<iframe src="{address}" title="irstep" width="100%" height="520" style="border: 1px solid #ccc"></iframe>"#
    )
}
