//! How many lines each step of a trace added and removed.

use super::{Correspondence, LineCounts};
use crate::Map;
use crate::ir::Symbol;
use crate::trace::Trace;

/// For each step, the functions that it changed. The input counts as no change, and a
/// function that is unread on either side has no counts.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    steps: Vec<Map<Symbol, LineCounts>>,
}

impl Summary {
    pub fn of(trace: &Trace) -> Summary {
        let mut summary = Summary::default();
        summary.catch_up(trace);
        summary
    }

    /// Counts the steps that `trace` has gained.
    pub fn catch_up(&mut self, trace: &Trace) {
        for (index, step) in trace.steps().iter().enumerate().skip(self.steps.len()) {
            let count = |&name: &Symbol| {
                let steps = [index.checked_sub(1)?, index];
                if steps.iter().any(|&step| trace.is_unread(step, name)) {
                    return Some((name, LineCounts::default()));
                }
                let [old, new] = steps.map(|step| trace.packed_at(step, name).map(AsRef::as_ref));
                Some((name, Correspondence::by_id(old, new).counts()))
            };
            self.steps.push(step.changes.keys().filter_map(count).collect());
        }
    }

    pub fn functions(&self, step: usize) -> &Map<Symbol, LineCounts> {
        &self.steps[step]
    }

    pub fn total(&self, step: usize) -> LineCounts {
        let mut total = LineCounts::default();
        self.steps[step].values().for_each(|&counts| total += counts);
        total
    }
}
