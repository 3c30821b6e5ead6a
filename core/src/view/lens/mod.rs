//! Lenses: what an analysis, a value's history or a running algorithm says about the shown step.

mod def_use;
mod dominators;
mod frontier;
mod history;
mod liveness;
mod loops;
mod shown;

use super::{Anchor, Overlay, Tone};
use crate::document::{Cursor, Lens};
use crate::trace::Trace;
use serde::{Deserialize, Serialize};
use shown::Shown;

/// A longer list is cut, and its last item says so.
const MAX_ITEMS: usize = 300;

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
    pub(super) fn only(caption: impl Into<String>) -> LensView {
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

/// An analysis speaks of the function as it is after the step. [`Lens::Watch`] is the tester's to
/// answer.
pub fn show(trace: &Trace, cursor: Cursor, lens: &Lens, selected: Option<Anchor>) -> LensView {
    let selected = selected.and_then(Anchor::place);
    let analysis = match *lens {
        Lens::None | Lens::Watch(_) => return LensView::default(),
        Lens::Inside { algorithm, moves } => {
            return super::inside::show(trace, cursor, algorithm, moves);
        }
        Lens::History => return capped(history::show(trace, cursor, selected)),
        Lens::Dominators => dominators::forward,
        Lens::PostDominators => dominators::backward,
        Lens::Frontier => frontier::show,
        Lens::Loops => loops::show,
        Lens::Liveness => liveness::show,
        Lens::DefUse => def_use::show,
    };
    let shown = cursor.function.and_then(|name| Shown::at(trace, cursor.step, name));
    let Some(shown) = shown.filter(|shown| !shown.func.is_declaration()) else {
        return LensView::only(
            "There is nothing to analyse: the function has no body at this step.",
        );
    };
    let mut view = capped(analysis(&shown, selected));
    if !shown.is_valid {
        view.caption += " The function is not valid here, and is taken as it is written.";
    }
    view
}

fn capped(mut view: LensView) -> LensView {
    if view.items.len() > MAX_ITEMS + 1 {
        let rest = view.items.drain(MAX_ITEMS..).len();
        let text = format!("{rest} more lines are not listed.");
        view.items.push(LensItem { text, ..LensItem::default() });
    }
    view
}
