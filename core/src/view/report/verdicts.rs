//! What the checker says about a step, to hold a slice or a pair to it.

use crate::Map;
use crate::check::{Checker, Options, Verdict};
use crate::document::find_function;
use crate::ir::Symbol;
use crate::trace::Trace;
use std::mem::discriminant;

/// The gravest verdict on each function, by step.
pub struct Verdicts(pub Map<(usize, Symbol), Verdict>);

impl Verdicts {
    /// Does those jobs of a check of all of `trace` that `is_wanted` picks by step and entry.
    pub fn of(
        trace: &Trace,
        options: &Options,
        is_wanted: impl Fn(usize, Symbol) -> bool,
    ) -> Verdicts {
        let mut checker = Checker::new(trace, options.clone());
        checker.retain(is_wanted);
        let mut gravest = Map::<_, Verdict>::default();
        while let Some(checked) = checker.advance(trace) {
            let Some(name) = find_function(trace, &checked.function) else { continue };
            let key = (checked.step, name);
            if gravest.get(&key).is_none_or(|known| gravity(known) < gravity(&checked.verdict)) {
                gravest.insert(key, checked.verdict);
            }
        }
        Verdicts(gravest)
    }

    pub fn on(&self, step: usize, function: Symbol) -> Option<&Verdict> {
        self.0.get(&(step, function))
    }
}

/// Whether both are the same kind of verdict, or both are none.
pub fn are_alike(one: Option<&Verdict>, other: Option<&Verdict>) -> bool {
    one.map(discriminant) == other.map(discriminant)
}

fn gravity(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Unchecked { .. } => 0,
        Verdict::NoDifference { .. } => 1,
        Verdict::UndefinedInput { .. } => 2,
        Verdict::Differs(_) | Verdict::WrongInput { .. } => 3,
        Verdict::Invalid { .. } => 4,
    }
}
