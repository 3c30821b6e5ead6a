//! Lets the blocks that survive a step glide from where they were on the screen.
//!
//! The new step is drawn at once, in its final place, and the browser animates it from the old one.
//! So nothing waits for the motion, and nothing is rendered again during it.

use super::viewport::Viewport;
use crate::shared::Shared;
use irstep::view::StepView;
use wasm_bindgen::prelude::*;
use web_sys::Element;

const MILLISECONDS: u32 = 280;
/// With more blocks drawn, none can be followed by eye, and the frames would come slowly.
const MAX_GLIDING: usize = 100;

// `web-sys` has `animate` only as an unstable API.
#[wasm_bindgen]
extern "C" {
    type Animatable;
    #[wasm_bindgen(method)]
    fn animate(this: &Animatable, keyframes: &JsValue, milliseconds: u32);

    type MediaQuery;
    #[wasm_bindgen(js_name = matchMedia)]
    fn match_media(query: &str) -> MediaQuery;
    #[wasm_bindgen(method, getter)]
    fn matches(this: &MediaQuery) -> bool;
}

/// What the canvas shows.
#[derive(Clone)]
pub struct Shot {
    pub step: Shared<StepView>,
    pub view: Viewport,
}

pub fn glide(canvas: &Element, old: &Shot, new: &Shot) {
    let drawn = all(canvas, "[data-block]");
    if drawn.len() > MAX_GLIDING || match_media("(prefers-reduced-motion)").matches() {
        return;
    }
    let (seen_before, scale) = (old.view.visible(), old.view.zoom / new.view.zoom);
    let mut arrivals = Vec::new();
    let mut has_moved = false;
    for element in drawn {
        let name = element.get_attribute("data-block").unwrap_or_default();
        let Some(is) = new.step.graph.blocks.iter().find(|block| block.name == name) else {
            continue;
        };
        let was = old.step.graph.blocks.iter().find(|block| block.id == is.id);
        let in_sight = is.rect.overlaps(new.view.visible());
        let Some(was) = was.filter(|was| in_sight || was.rect.overlaps(seen_before)) else {
            arrivals.extend(in_sight.then_some(element));
            continue;
        };
        let (x, y) = (f64::from(is.rect.x), f64::from(is.rect.y));
        let from = new.view.in_graph(old.view.on_canvas((was.rect.x.into(), was.rect.y.into())));
        let distance = (from.0 - x).abs().max((from.1 - y).abs()) * new.view.zoom;
        if distance > new.view.width.max(new.view.height) {
            // From so far away, it would only flash past.
            arrivals.push(element);
        } else if distance >= 1.0 || scale != 1.0 {
            has_moved = true;
            let (right, down) = (from.0 - scale * x, from.1 - scale * y);
            let start = format!("matrix({scale:.4},0,0,{scale:.4},{right:.1},{down:.1})");
            animate(
                &element,
                &format!(r#"{{"transform":["{start}","none"],"easing":"ease-in-out"}}"#),
            );
        }
    }
    if has_moved {
        for element in arrivals.iter().chain(&all(canvas, ".wiring")) {
            animate(element, r#"{"opacity":[0,0,1]}"#);
        }
    }
}

fn all(canvas: &Element, selector: &str) -> Vec<Element> {
    let nodes = canvas.query_selector_all(selector).unwrap_throw();
    (0..nodes.length()).filter_map(|index| Some(nodes.get(index)?.unchecked_into())).collect()
}

fn animate(element: &Element, keyframes: &str) {
    if let Ok(keyframes) = js_sys::JSON::parse(keyframes) {
        element.unchecked_ref::<Animatable>().animate(&keyframes, MILLISECONDS);
    }
}
