//! What the checker says about a step, to hold a slice or a pair to it.

use crate::Map;
use crate::check::{Checked, Checker, Options, Verdict};
use crate::document::find_function;
use crate::ir::Symbol;
use crate::trace::Trace;
use std::mem::discriminant;

/// The verdict on each function, by step.
pub struct Verdicts(pub Map<(usize, Symbol), Verdict>);

impl Verdicts {
    /// Judges the functions that `is_wanted` picks at each step.
    pub fn of(
        trace: &Trace,
        options: &Options,
        is_wanted: impl Fn(usize, Symbol) -> bool,
    ) -> Verdicts {
        let mut checker = Checker::new(trace, options.clone());
        checker.retain(is_wanted);
        let named =
            |it: Checked| Some(((it.step, find_function(trace, &it.function)?), it.verdict));
        Verdicts(checker.finish(trace).into_iter().filter_map(named).collect())
    }

    pub fn on(&self, step: usize, function: Symbol) -> Option<&Verdict> {
        self.0.get(&(step, function))
    }
}

/// Whether both are the same kind of verdict, or both are none.
pub fn are_alike(one: Option<&Verdict>, other: Option<&Verdict>) -> bool {
    one.map(discriminant) == other.map(discriminant)
}
