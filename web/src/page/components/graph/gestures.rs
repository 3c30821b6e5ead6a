//! Turns drags, pinches, the wheel and keys into moves of the view.

use super::viewport::Viewport;
use crate::components::widgets::emit_some;
use web_sys::Element;
use yew::prelude::*;

pub const ZOOM_STEP: f64 = 1.4;
const KEY_PAN_PIXELS: f64 = 80.0;
/// A shorter drag is a click.
const DRAG_PIXELS: f64 = 4.0;

pub struct Gestures {
    pub onpointerdown: Callback<PointerEvent>,
    pub onpointermove: Callback<PointerEvent>,
    pub onpointerup: Callback<PointerEvent>,
    pub onwheel: Callback<WheelEvent>,
}

/// The pointers that are down: a mouse, or fingers.
struct Grip {
    pointers: Vec<(i32, (f64, f64))>,
    view: Viewport,
    moved: bool,
}

impl Grip {
    /// The middle of the first two pointers, and the distance between them.
    fn span(&self) -> ((f64, f64), f64) {
        let (a, b) = (self.pointers[0].1, self.pointers.get(1).unwrap_or(&self.pointers[0]).1);
        ((a.0.midpoint(b.0), a.1.midpoint(b.1)), (a.0 - b.0).hypot(a.1 - b.1).max(1.0))
    }

    /// The view in which what was under the pointers still is, unless this is only a click so far.
    fn move_pointer(&mut self, id: i32, to: (f64, f64)) -> Option<Viewport> {
        let (from, spread) = self.span();
        let (_, at) = self.pointers.iter_mut().find(|pointer| pointer.0 == id)?;
        self.moved |= (to.0 - at.0).abs() + (to.1 - at.1).abs() >= DRAG_PIXELS;
        *at = self.moved.then_some(to)?;
        let (middle, new_spread) = self.span();
        let panned = self.view.pan(from.0 - middle.0, from.1 - middle.1);
        self.view = panned.zoom_by(new_spread / spread, middle);
        Some(self.view)
    }
}

/// Where an event happened, in pixels from the canvas's top left.
pub fn position(event: &MouseEvent, canvas: &NodeRef) -> Option<(f64, f64)> {
    let frame = canvas.cast::<Element>()?.get_bounding_client_rect();
    Some((f64::from(event.client_x()) - frame.x(), f64::from(event.client_y()) - frame.y()))
}

/// `track` gets each view of a gesture that goes on, and `settle` one that is final.
#[hook]
pub fn use_gestures(
    canvas: &NodeRef,
    view: Viewport,
    track: &Callback<Viewport>,
    settle: &Callback<Viewport>,
) -> Gestures {
    let grip = use_mut_ref(|| None::<Grip>);
    let onpointerdown = Callback::from({
        let (grip, canvas) = (grip.clone(), canvas.clone());
        move |event: PointerEvent| {
            let mut grip = grip.borrow_mut();
            grip.take_if(|_| event.is_primary());
            if let Some(at) = position(&event, &canvas) {
                let grip = grip.get_or_insert(Grip { pointers: Vec::new(), view, moved: false });
                grip.pointers.push((event.pointer_id(), at));
            }
        }
    });
    let onpointermove = emit_some(track, {
        let (grip, canvas) = (grip.clone(), canvas.clone());
        move |event: PointerEvent| {
            let mut grip = grip.borrow_mut();
            grip.take_if(|_| event.buttons() == 0);
            let grip = grip.as_mut()?;
            let view = grip.move_pointer(event.pointer_id(), position(&event, &canvas)?)?;
            // With the pointer captured, the click that ends a drag selects nothing.
            canvas.cast::<Element>()?.set_pointer_capture(event.pointer_id()).ok();
            Some(view)
        }
    });
    let onpointerup = emit_some(settle, move |event: PointerEvent| {
        let mut grip = grip.borrow_mut();
        grip.as_mut()?.pointers.retain(|pointer| pointer.0 != event.pointer_id());
        let ended = grip.take_if(|grip| grip.pointers.is_empty())?;
        ended.moved.then(|| ended.view.keep_near())
    });

    let canvas = canvas.clone();
    let onwheel = emit_some(track, move |event: WheelEvent| {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
        let (right, down) = (event.delta_x() * unit, event.delta_y() * unit);
        // A pinch on a touchpad arrives as the wheel with Ctrl.
        if !event.ctrl_key() && !event.meta_key() {
            return Some(view.pan(right, down));
        }
        Some(view.zoom_by((-down.clamp(-30.0, 30.0) / 100.0).exp(), position(&event, &canvas)?))
    });
    Gestures { onpointerdown, onpointermove, onpointerup, onwheel }
}

/// The view after a key that pans or zooms.
pub fn after_key(event: &KeyboardEvent, view: Viewport) -> Option<Viewport> {
    Some(match event.key().as_str() {
        "ArrowLeft" if event.shift_key() => view.pan(-KEY_PAN_PIXELS, 0.0),
        "ArrowRight" if event.shift_key() => view.pan(KEY_PAN_PIXELS, 0.0),
        "ArrowUp" => view.pan(0.0, -KEY_PAN_PIXELS),
        "ArrowDown" => view.pan(0.0, KEY_PAN_PIXELS),
        "+" | "=" => view.zoom_by(ZOOM_STEP, view.middle()),
        "-" => view.zoom_by(1.0 / ZOOM_STEP, view.middle()),
        _ => return None,
    })
}
