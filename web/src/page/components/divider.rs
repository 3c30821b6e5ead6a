//! A handle on a pane's edge, which resizes the pane.

use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DomRect, Element, HtmlElement};
use yew::prelude::*;

const MIN_PIXELS: f64 = 120.0;
const KEY_PIXELS: f64 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Left,
    Right,
    Top,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The pane's grid area. The handle follows the pane in the markup, and sets `--AREA-size`.
    pub area: &'static str,
    pub edge: Edge,
}

#[component]
pub fn Divider(&Props { area, edge }: &Props) -> Html {
    let onpointerdown = |event: PointerEvent| {
        // Otherwise the drag would select text.
        event.prevent_default();
        let handle: Element = event.target_unchecked_into();
        handle.set_pointer_capture(event.pointer_id()).unwrap_throw();
    };
    let onpointermove = move |event: PointerEvent| {
        if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id()) {
            resize(&event, area, |pane| match edge {
                Edge::Left => pane.right() - f64::from(event.client_x()),
                Edge::Right => f64::from(event.client_x()) - pane.left(),
                Edge::Top => pane.bottom() - f64::from(event.client_y()),
            });
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        match (edge, event.key().as_str()) {
            (Edge::Right, "ArrowLeft") | (Edge::Left, "ArrowRight") => {
                resize(&event, area, |pane| pane.width() - KEY_PIXELS)
            }
            (Edge::Right, "ArrowRight") | (Edge::Left, "ArrowLeft") => {
                resize(&event, area, |pane| pane.width() + KEY_PIXELS)
            }
            (Edge::Top, "ArrowDown") => resize(&event, area, |pane| pane.height() - KEY_PIXELS),
            (Edge::Top, "ArrowUp") => resize(&event, area, |pane| pane.height() + KEY_PIXELS),
            _ => return,
        }
        event.prevent_default();
    };
    let side = match edge {
        Edge::Left => "left",
        Edge::Right => "right",
        Edge::Top => "top",
    };
    html! {
        <button
            class={classes!("divider", side)}
            style={format!("grid-area: {area}")}
            aria-label={format!("Resize the {area} pane")}
            {onpointerdown} {onpointermove} {onkeydown}
        />
    }
}

fn resize(event: &Event, area: &str, size: impl Fn(DomRect) -> f64) {
    let pane = event.target_unchecked_into::<Element>().previous_element_sibling().unwrap_throw();
    let grid: HtmlElement = pane.parent_element().unwrap_throw().unchecked_into();
    let size = size(pane.get_bounding_client_rect()).max(MIN_PIXELS);
    grid.style().set_property(&format!("--{area}-size"), &format!("{size}px")).unwrap_throw();
}
