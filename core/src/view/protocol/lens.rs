//! What a lens draws over the graph, and says beside it.

use super::{Anchor, Overlay, Tone};
use serde::{Deserialize, Serialize};

/// In all of its texts but the overlay's, code stands between backticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LensView {
    pub overlay: Overlay,
    /// One sentence: what is shown, what the last move did, or what to select first.
    pub caption: String,
    pub legend: Vec<(Tone, String)>,
    pub items: Vec<LensItem>,
    /// Present if the lens can be stepped.
    pub moves: Option<Moves>,
}

impl LensView {
    /// A view that only says why there is nothing to draw.
    pub(crate) fn only(caption: impl Into<String>) -> LensView {
        LensView { caption: caption.into(), ..LensView::default() }
    }
}

/// A line of the list beside the graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LensItem {
    pub text: String,
    /// How far it is indented.
    pub depth: u32,
    /// What a click selects, and the step that it goes to.
    pub anchor: Option<Anchor>,
    pub step: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moves {
    pub done: u32,
    pub total: u32,
}
