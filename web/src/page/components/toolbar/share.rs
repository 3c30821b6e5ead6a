//! Makes a permalink or an embed, live or frozen.

use crate::components::widgets::{prose, set};
use crate::components::{Dispatch, menu::Menu};
use crate::{browser, shared::Shared, state::Action, state::State};
use irstep::import::InputKind;
use irstep::view::{Export, LinkKind};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// A comment on GitHub holds twice this.
const LONG_LINK_BYTES: usize = 32 << 10;
/// Chromium opens no longer address.
const MAX_URL_BYTES: usize = 2 << 20;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    /// The fragment for what is shown now or why there is none, once the engine has answered.
    pub link: Option<Result<Shared<String>, String>>,
    pub has_notes: bool,
    /// The input is a log that no link could hold.
    pub is_large_log: bool,
    pub dispatch: Dispatch,
}

pub fn share_menu(state: &State, dispatch: &Dispatch) -> Html {
    let document = &state.document;
    let is_large_log =
        document.view.kind == Some(InputKind::Log) && document.input.excess().is_some();
    html! { <ShareMenu link={state.link.clone()} {is_large_log} has_notes={!document.notes.is_empty()} {dispatch} /> }
}

#[component]
fn ShareMenu(props: &Props) -> Html {
    html! { <Menu label="Share" class="share to-left"><SharePanel ..props.clone() /></Menu> }
}

#[component]
fn SharePanel(props: &Props) -> Html {
    // Notes and embeds must go on showing what their author saw.
    let (chosen, is_embed) = (use_state_eq(|| None), use_state_eq(|| false));
    let shown = chosen.unwrap_or(match () {
        _ if props.is_large_log => LinkKind::Step,
        _ if props.has_notes || *is_embed => LinkKind::Frozen,
        _ => LinkKind::Live,
    });
    use_effect_with((shown, props.dispatch.clone()), |(kind, dispatch)| {
        dispatch.emit(Action::Share(Some(*kind)));
        let dispatch = dispatch.clone();
        move || dispatch.emit(Action::Share(None))
    });
    let kind = |kind: LinkKind, title: &str, summary: &str| {
        html! {
            <label class="kind">
                <input type="radio" name="link" checked={kind == shown} onchange={set(&chosen, Some(kind))} />
                <span>{ title }<small>{ summary }</small></span>
            </label>
        }
    };
    let fragment = props.link.as_ref().and_then(|link| link.as_ref().ok());
    let address = fragment.map(|fragment| match *is_embed {
        true => format!("{}?embed#{}", browser::page(), **fragment),
        false => browser::link_to(fragment),
    });
    let bytes = address.as_ref().map_or(0, String::len);
    let url = address.filter(|_| bytes <= MAX_URL_BYTES);
    let url = url.map(|address| if *is_embed { frame(&address) } else { address });
    let copy = url.clone().map(|text| {
        props
            .dispatch
            .reform(move |_| Action::Copy { text: text.clone(), confirmation: "Copied the link" })
    });
    let save = props.dispatch.reform(move |_| Action::Export(Export::Saved(shown)));
    let size = match &props.link {
        None => "Making the link…".to_owned(),
        Some(Err(reason)) => reason.clone(),
        Some(Ok(_)) if url.is_none() => format!(
            "This link would have {:.1} MB, and would not open: browsers take at most 2 MB. Save it as a file instead.",
            bytes as f64 / 1e6
        ),
        Some(Ok(_)) => {
            format!("{:.1} kB, all in the link itself. Nothing is uploaded.", bytes as f64 / 1e3)
        }
    };
    let is_long = url.is_some() && bytes > LONG_LINK_BYTES;
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            { kind(LinkKind::Live, "Live link", "Short. Runs the passes again when it is opened.") }
            { kind(LinkKind::Frozen, "Frozen link", "Stores every step, so later releases show the same.") }
            { kind(LinkKind::Step, "Share this step", "Frozen and small: this function at the compared steps alone.") }
            <label class="kind">
                <input type="checkbox" checked={*is_embed} onchange={set(&is_embed, !*is_embed)} />
                <span>{"Embed"}<small>{"A compact frame for a page of your own."}</small></span>
            </label>
            <div class="link">
                <input type="text" readonly=true aria-label="Permalink" value={url.unwrap_or_default()} {onfocus} />
                <button class="primary" disabled={copy.is_none()} onclick={copy}>{ if *is_embed { "Copy HTML" } else { "Copy link" } }</button>
            </div>
            <small role="status">{ prose(&size) }</small>
            if is_long {
                <small>{"That is too long for most trackers and chats. A file opens here just the same."}</small>
            }
            <div class="link reports">
                <button class="choice" title="Open… reads it back" onclick={save}>
                    {"Save as a file"}
                </button>
                <button class="choice" title="Markdown for a bug report" onclick={props.dispatch.reform(|_| Action::Export(Export::Reproducer { page: browser::page() }))}>
                    {"Copy reproducer"}
                </button>
                <button class="choice" title="A pair for Alive2" onclick={props.dispatch.reform(|_| Action::Export(Export::Pair))}>
                    {"Copy as @src/@tgt"}
                </button>
            </div>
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
