//! Makes a permalink or an embed, live or frozen.

use crate::components::widgets::set;
use crate::components::{Dispatch, menu::Menu};
use crate::{browser, shared::Shared, state::Action, state::LinkKind, state::State};
use irstep::view::Export;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// A comment on GitHub holds twice this.
const LONG_LINK_BYTES: usize = 32 << 10;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    /// The fragment that the engine made, if it has made one.
    pub link: Option<Shared<String>>,
    pub busy: bool,
    pub has_notes: bool,
    /// The input is a log that no link could hold.
    pub is_large_log: bool,
    pub dispatch: Dispatch,
}

pub fn share_menu(state: &State, dispatch: &Dispatch) -> Html {
    html! { <ShareMenu link={state.link.clone()} busy={state.is_busy()} is_large_log={state.outline.imported > 0 && state.opened.excerpt_of.is_some()} has_notes={!state.document.notes.is_empty()} {dispatch} /> }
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
        dispatch.emit(Action::Share(*kind));
    });
    let kind = |kind: LinkKind, title: &str, summary: &str| {
        html! {
            <label class="kind">
                <input type="radio" name="link" checked={kind == shown} onchange={set(&chosen, Some(kind))} />
                <span>{ title }<small>{ summary }</small></span>
            </label>
        }
    };
    let is_long = props.link.as_ref().is_some_and(|link| link.len() > LONG_LINK_BYTES);
    // A single step exists only as its link. The whole document is saved even if no link can hold it.
    let save =
        match shown {
            LinkKind::Step => props.link.as_ref().map(|fragment| {
                let link = browser::link_to(fragment);
                props.dispatch.reform(move |_| Action::SaveLink(link.clone()))
            }),
            _ => Some(props.dispatch.reform(move |_| {
                Action::Export(Export::Saved { frozen: shown == LinkKind::Frozen })
            })),
        };
    let url = props.link.as_ref().map(|fragment| match *is_embed {
        true => frame(&format!("{}?embed#{}", browser::page(), **fragment)),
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
            <small>{ size }</small>
            if is_long {
                <small>{"That is too long for most trackers and chats. A file opens here just the same."}</small>
            }
            <div class="link reports">
                <button class="choice" title="Open… reads it back" disabled={save.is_none()} onclick={save}>
                    {"Save as a file"}
                </button>
                <button class="choice" title="Markdown for a bug report" onclick={props.dispatch.reform(|_| Action::CopyReproducer(browser::page()))}>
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
