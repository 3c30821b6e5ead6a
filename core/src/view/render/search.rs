//! Searching a function at every step.

use super::demangled;
use crate::ir::Symbol;
use crate::text::{Numbering, Printer};
use crate::trace::Trace;

/// For each step, how often `text` occurs in the function, in either case and either form of a name.
pub fn count_matches(trace: &Trace, function: Symbol, text: &str) -> Vec<u32> {
    let mut counts = vec![0; trace.steps().len()];
    let wanted = text.to_lowercase();
    if wanted.is_empty() {
        return counts;
    }
    let count = |line: &str| line.to_lowercase().matches(&wanted).count() as u32;
    let changing = trace.changing_steps(function);
    for (index, &step) in changing.iter().enumerate() {
        let Some(state) = trace.function_at(step, function) else { continue };
        let module = trace.declarations_at(step);
        let whole = Printer::new(&module).function(&state, Numbering::Kept).text();
        let total = whole.lines().map(|line| count(line).max(count(&demangled(line.into())))).sum();
        let end = changing.get(index + 1).copied().unwrap_or(counts.len());
        counts[step..end].fill(total);
    }
    counts
}
