//! What the reader must know about a diff of two whole states.

use super::first_unseen;
use crate::diff::LineCounts;
use crate::document::Cursor;
use crate::ir::Symbol;
use crate::trace::Trace;

pub(super) const ALL_HIDDEN: &str = "All that changed here is hidden by the switches.";

/// `counts` are those of all lines, and those of what is not hidden.
pub(super) fn of_whole(
    trace: &Trace,
    name: Symbol,
    cursor: Cursor,
    counts: [LineCounts; 2],
) -> Option<String> {
    let (steps, from, step) = (trace.steps(), cursor.before(), cursor.step);
    if trace.is_unread(from, name) || trace.is_unread(step, name) {
        return Some("This part of the log has not been read yet.".into());
    }
    let mut sentences = Vec::new();
    let is_one_step = from + 1 == step;
    let was_unknown = trace.packed_at(from, name).is_none_or(|state| state.is_declaration())
        && steps[from].dump.as_ref().is_some_and(|dump| !dump.is_complete);
    if was_unknown && steps[step].dump.is_some() && counts[0].added > 1 {
        let is_whole = steps[step].dump.as_ref().is_some_and(|dump| dump.is_complete);
        let advice = match is_whole {
            true => "`-print-changed` starts with the input.",
            false => "`-print-module-scope` puts every function in every dump.",
        };
        sentences.push(format!(
            "The log has no earlier dump of this function, so it does not tell what the pass \
             changed. {advice}"
        ));
    } else if let Some(first) = first_unseen(trace, name, step).filter(|_| is_one_step) {
        let pass = |step: usize| steps[step].pass().replace('`', "'");
        sentences.push(format!(
            "This diff is against the last whole dump, so it spans steps {first} to {step}, from \
             `{}` to `{}`.{}",
            pass(first),
            pass(step),
            trace.unless_module_scope(" `-print-module-scope` gives each of them its own.")
        ));
    }
    if is_one_step && steps[step].metadata_only.contains(&name) {
        sentences.push("Nothing but metadata changed.".into());
    }
    if counts[0] != counts[1] && counts[1] == LineCounts::default() {
        sentences.push(ALL_HIDDEN.into());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
