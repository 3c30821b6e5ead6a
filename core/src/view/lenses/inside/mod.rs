//! Steps through an algorithm. The real one runs and tells its moves; the files here only replay
//! the first so many of them, and draw the state that they lead to.

mod canvas;
mod constprop;
mod dataflow;
mod mem2reg;

pub(crate) use canvas::{Canvas, Words};

use super::LensView;
use crate::document::{Algorithm, Cursor};
use crate::ir::{Function, Module};
use crate::trace::Trace;

/// What an algorithm runs on.
struct AlgorithmInput {
    module: Module,
    function: Function,
    /// What the shown step made of the function, if that step is a run of this very algorithm.
    result: Option<Function>,
    moves: usize,
}

impl AlgorithmInput {
    /// The caption before the first move.
    fn opening(&self, pass: &str, plan: &str) -> String {
        match self.result {
            Some(_) => format!("This is how `{pass}` made this step: {plan}."),
            None => format!("This is what `{pass}` would do after this step: {plan}."),
        }
    }
}

pub(crate) fn show(trace: &Trace, cursor: Cursor, algorithm: Algorithm, moves: u32) -> LensView {
    let (pass, show): (_, fn(AlgorithmInput) -> LensView) = match algorithm {
        Algorithm::Mem2reg => (Some("mem2reg"), mem2reg::show),
        Algorithm::Constprop => (Some("constprop"), constprop::show),
        Algorithm::Liveness => (None, dataflow::liveness),
        Algorithm::Freshness => (Some("barrier-opt"), dataflow::freshness),
    };
    let is_own_step =
        pass == Some(trace.steps()[cursor.step].pass()) && cursor.before() + 1 == cursor.step;
    let step = cursor.step - usize::from(is_own_step);
    let body = |step| {
        let function = trace.function_at(step, cursor.function?)?;
        (!function.is_declaration()).then_some(function)
    };
    let Some(function) = body(step) else {
        return LensView::only(
            "The function has no body at this step, so there is nothing to work on.",
        );
    };
    if let Some(finding) = trace.findings_at(step, function.name()).first() {
        return LensView::only(format!(
            "The algorithm needs a valid function: {}.",
            finding.message
        ));
    }
    let result = is_own_step.then(|| body(cursor.step)).flatten();
    show(AlgorithmInput { module: trace.module_at(step), function, result, moves: moves as usize })
}
