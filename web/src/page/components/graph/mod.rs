//! The control-flow graph diff, on a canvas that pans and zooms.

mod block;
mod gestures;
mod scene;
mod viewport;

use super::widgets::{Icon, plural};
use super::{Dispatch, hooks::use_size};
use crate::shared::Shared;
use crate::state::{Action, Origin, Selection};
use gestures::{Gestures, ZOOM_STEP, use_gestures};
use gloo_timers::callback::Timeout;
use irstep::document::Camera;
use irstep::view::{Export, LensView, StepView};
use scene::{Scene, Window};
use viewport::Viewport;
use yew::prelude::*;

/// A gesture that rests this long is over.
const REST_MILLISECONDS: u32 = 150;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Shared<StepView>,
    pub camera: Option<Camera>,
    pub selection: Shared<Selection>,
    pub lens: Shared<LensView>,
    pub dispatch: Dispatch,
}

#[component]
pub fn GraphPane(props: &Props) -> Html {
    let Props { step, camera, selection, dispatch, .. } = props;
    let graph = &step.graph;
    let canvas = use_node_ref();
    let size = use_size(&canvas);

    // During a gesture the view is kept here. The document, and so the link, gets only its end.
    let gliding = use_state_eq(|| None::<Viewport>);
    let rest = use_mut_ref(|| None::<Timeout>);
    let view = gliding.unwrap_or_else(|| Viewport::new(*camera, graph, size)).keep_near(graph);
    let settle = Callback::from({
        let (gliding, dispatch, rest) = (gliding.setter(), dispatch.clone(), rest.clone());
        move |view: Viewport| {
            rest.take();
            dispatch.emit(Action::MoveCamera(Some(view.camera())));
            gliding.set(None);
        }
    });
    let glide = Callback::from({
        let settle = settle.clone();
        move |view: Viewport| {
            let settle = settle.clone();
            rest.replace(Some(Timeout::new(REST_MILLISECONDS, move || settle.emit(view))));
            gliding.set(Some(view));
        }
    });
    let Gestures { onpointerdown, onpointermove, onpointerup, onwheel, onkeydown } =
        use_gestures(&canvas, view, &glide, &settle);

    use_effect_with(selection.clone(), {
        let (step, settle) = (step.clone(), settle.clone());
        move |selection| {
            let anchor = selection.anchors.first().filter(|_| selection.origin != Origin::Graph);
            let place = anchor.and_then(|&anchor| block::place_of(anchor, &step.graph));
            if let Some(view) = place.and_then(|place| view.reveal(place)) {
                settle.emit(view);
            }
        }
    });

    let has_graph = !graph.blocks.is_empty();
    let zoom = |factor| has_graph.then(|| settle.reform(move |_| view.zoom_by(factor, (0.0, 0.0))));
    // A graph that fits by default goes back to having no camera, and so fits at the next step too.
    let whole = view.fit(graph);
    let fit = (Viewport::new(None, graph, size) != whole).then(|| whole.camera());
    let button = |label: &str, title: &'static str, onclick: Callback<MouseEvent>| {
        html! { <button class="quiet" {title} disabled={!has_graph} {onclick}>{ label }</button> }
    };
    html! {
        <section class="pane graph result" aria-label="Graph">
            <header>
                <h2>{"CFG diff"}</h2>
                { Icon::Minus.button("Zoom out", zoom(1.0 / ZOOM_STEP)) }
                { Icon::Plus.button("Zoom in", zoom(ZOOM_STEP)) }
                { button("Fit", "Show the whole graph", dispatch.reform(move |_| Action::MoveCamera(fit))) }
                { button("SVG", "Download the whole graph", dispatch.reform(|_| Action::Export(Export::Svg))) }
            </header>
            <div
                class="canvas" ref={canvas} tabindex="0" role="group"
                aria-label={format!("Control-flow graph of {}", plural(graph.blocks.len(), "block"))}
                {onpointerdown} {onpointermove} {onpointerup} {onwheel} {onkeydown}
            >
                // Only a click on the background gets here: not one on a block, nor the end of a drag.
                <svg onclick={dispatch.reform(|_| Action::Select(Selection::default()))}>
                    { scene::arrowheads() }
                    <g class="camera" transform={view.transform()}>
                        if size.0 > 0 {
                            <Scene {step} window={Window::around(view, graph)} {selection} {dispatch} />
                        }
                    </g>
                </svg>
            </div>
        </section>
    }
}
