//! One dump of a compiler's log, as a step.

use crate::text::{Diagnostic, Severity, parse_into, parse_over};
use crate::trace::{Step, Trace};

/// How much of the module a dump holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All of it. What it lacks has been deleted.
    Module,
    /// Some functions, with the attribute groups, metadata and declarations that they need.
    /// Nothing is known of the other functions.
    Excerpt,
    /// Some functions and nothing else, so their `#N` and `!N` are undefined.
    Functions,
}

/// Completes `step` with what `text` changes. The caller adds it to the trace.
pub fn read_dump(
    trace: &mut Trace,
    step: &mut Step,
    text: &str,
    scope: Scope,
) -> Result<(), Diagnostic> {
    let parsed = match scope {
        Scope::Module => parse_into(trace.pool().clone(), text),
        _ => parse_over(&trace.module_at(trace.last()), text),
    };
    let Some(module) = parsed.module else {
        let mut diagnostics = parsed.diagnostics.into_iter();
        return Err(diagnostics
            .find(|found| found.severity == Severity::Error)
            .expect("it failed"));
    };
    *step = super::step_to(&module, trace, std::mem::take(step));
    trace.adopt_pool(module.pool);
    Ok(())
}
