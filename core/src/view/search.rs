use crate::ir::Symbol;
use crate::trace::Trace;

/// For each step, how often `text` occurs in the function.
pub fn count_matches(_: &Trace, _function: Symbol, _text: &str) -> Vec<u32> {
    Vec::new()
}
