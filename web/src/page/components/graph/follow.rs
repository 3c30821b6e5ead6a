//! Moves the view after the selection and the lens's focus, and starts the motion between steps.

use super::motion::{self, Shot};
use super::{Props, places::Place, viewport::Viewport};
use crate::state::Origin;
use irstep::view::{Anchor, StepView};
use yew::prelude::*;

#[hook]
pub fn use_following(props: &Props, canvas: &NodeRef, view: Viewport, settle: &Callback<Viewport>) {
    let Props { step, selection, lens, opened, .. } = props;
    let place =
        |anchor: Option<Anchor>, step: &StepView| Some(Place::of(anchor?, &step.graph)?.rect());
    let selected = selection.anchors.first().copied();
    let show = {
        let settle = settle.clone();
        move |view: Option<Viewport>| view.map_or((), |view| settle.emit(view))
    };
    let shot = Shot { step: step.clone(), view };
    // The last shot of the step before, and the latest of this one.
    let shots = use_mut_ref(|| (shot.clone(), shot.clone()));
    {
        let (before, latest) = &mut *shots.borrow_mut();
        let replaced = std::mem::replace(latest, shot);
        if replaced.step != *step {
            *before = replaced;
        }
    }
    // A document is opened before its first step arrives, so this is kept from step to step.
    let document = use_mut_ref(|| opened.clone());

    use_effect_with(step.clone(), {
        let (show, canvas, opened) = (show.clone(), canvas.clone(), opened.clone());
        move |step| {
            let before = shots.borrow().0.clone();
            if document.replace(opened.clone()) != opened || before.step.function != step.function {
                return;
            }
            // A selection that the user has panned away from is left there.
            if place(selected, &before.step).is_some_and(|was| was.overlaps(before.view.visible()))
            {
                show(place(selected, step).and_then(|place| view.keep_in_view(place)));
            }
            if (before.step.from, before.step.step) != (step.from, step.step) {
                // This runs once the view has followed, and before the browser paints.
                wasm_bindgen_futures::spawn_local(async move {
                    if let Some(canvas) = canvas.cast() {
                        motion::glide(&canvas, &before, &shots.borrow().1);
                    }
                });
            }
        }
    });
    use_effect_with(selection.clone(), {
        let (show, step) = (show.clone(), step.clone());
        move |selection| {
            let anchor = selected.filter(|_| selection.origin != Origin::Graph);
            show(place(anchor, &step).and_then(|place| view.reveal(place)));
        }
    });
    let focus =
        use_memo((lens.clone(), step.clone()), |(lens, step)| place(lens.overlay.focus, step));
    use_effect_with(focus.filter(|_| view.width > 0.0), move |focus| {
        show(focus.and_then(|place| view.keep_in_view(place)));
    });
}
