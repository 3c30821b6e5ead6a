//! Turns drags, the wheel and keys into moves of the view.

use super::viewport::Viewport;
use crate::components::widgets::emit_some;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;
use yew::prelude::*;

pub const ZOOM_STEP: f64 = 1.4;
const KEY_PAN_PIXELS: f64 = 80.0;
/// A shorter drag is a click.
const DRAG_PIXELS: i32 = 4;

pub struct Gestures {
    pub onpointerdown: Callback<PointerEvent>,
    pub onpointermove: Callback<PointerEvent>,
    pub onpointerup: Callback<PointerEvent>,
    pub onwheel: Callback<WheelEvent>,
    pub onkeydown: Callback<KeyboardEvent>,
}

#[derive(Clone, Copy)]
struct Drag {
    from: (i32, i32),
    view: Viewport,
    moved: bool,
}

/// `glide` gets each view of a gesture that goes on, and `settle` one that is final.
#[hook]
pub fn use_gestures(
    canvas: &NodeRef,
    view: Viewport,
    glide: &Callback<Viewport>,
    settle: &Callback<Viewport>,
) -> Gestures {
    let drag = use_mut_ref(|| None::<Drag>);
    let onpointerdown = Callback::from({
        let drag = drag.clone();
        move |event: PointerEvent| {
            drag.replace(Some(Drag {
                from: (event.client_x(), event.client_y()),
                view,
                moved: false,
            }));
        }
    });
    let onpointermove = emit_some(glide, {
        let (drag, canvas) = (drag.clone(), canvas.clone());
        move |event: PointerEvent| {
            let mut drag = drag.borrow_mut();
            drag.take_if(|_| event.buttons() == 0);
            let drag = drag.as_mut()?;
            let (right, down) = (drag.from.0 - event.client_x(), drag.from.1 - event.client_y());
            if !drag.moved && right.abs() + down.abs() >= DRAG_PIXELS {
                drag.moved = true;
                // With the pointer captured, the click that ends a drag selects nothing.
                canvas.cast::<Element>()?.set_pointer_capture(event.pointer_id()).unwrap_throw();
            }
            drag.moved.then(|| drag.view.pan(right.into(), down.into()))
        }
    });
    let onpointerup = emit_some(settle, move |_| drag.take()?.moved.then_some(view));

    let canvas = canvas.clone();
    let onwheel = emit_some(glide, move |event: WheelEvent| {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
        let (right, down) = (event.delta_x() * unit, event.delta_y() * unit);
        // A pinch on a touchpad arrives as the wheel with Ctrl.
        if !event.ctrl_key() && !event.meta_key() {
            return Some(view.pan(right, down));
        }
        let frame = canvas.cast::<Element>()?.get_bounding_client_rect();
        let pointer = (
            f64::from(event.client_x()) - frame.x() - view.width / 2.0,
            f64::from(event.client_y()) - frame.y() - view.height / 2.0,
        );
        Some(view.zoom_by((-down.clamp(-30.0, 30.0) / 100.0).exp(), pointer))
    });
    let onkeydown = emit_some(settle, move |event: KeyboardEvent| {
        let view = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return None,
            "ArrowLeft" if event.shift_key() => view.pan(-KEY_PAN_PIXELS, 0.0),
            "ArrowRight" if event.shift_key() => view.pan(KEY_PAN_PIXELS, 0.0),
            "ArrowUp" => view.pan(0.0, -KEY_PAN_PIXELS),
            "ArrowDown" => view.pan(0.0, KEY_PAN_PIXELS),
            "+" | "=" => view.zoom_by(ZOOM_STEP, (0.0, 0.0)),
            "-" => view.zoom_by(1.0 / ZOOM_STEP, (0.0, 0.0)),
            _ => return None,
        };
        event.prevent_default();
        Some(view)
    });
    Gestures { onpointerdown, onpointermove, onpointerup, onwheel, onkeydown }
}
