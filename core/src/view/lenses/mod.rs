//! Lenses: what an analysis, a value's history or a running algorithm says about the shown step.

mod def_use;
mod dominators;
mod frontier;
mod history;
pub(super) mod inside;
mod liveness;
mod loops;
mod shown;

use super::{Anchor, LensItem, LensView};
use crate::document::{Cursor, Lens};
use crate::trace::Trace;
use shown::Shown;

/// A longer list is cut, and its last item says so.
const MAX_ITEMS: usize = 300;

/// An analysis speaks of the function as it is after the step. [`Lens::Watch`] is the tester's to
/// answer.
pub fn show(trace: &Trace, cursor: Cursor, lens: &Lens, selected: Option<Anchor>) -> LensView {
    let selected = selected.and_then(Anchor::place);
    let analysis = match *lens {
        Lens::None | Lens::Watch(_) => return LensView::default(),
        Lens::Inside { algorithm, moves } => {
            return inside::show(trace, cursor, algorithm, moves);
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
