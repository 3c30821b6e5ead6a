use super::Anchor;
use crate::document::Cursor;
use crate::trace::Trace;

/// Where in the source an instruction is from, then each call that it was inlined at.
pub fn origin(_: &Trace, _: Cursor, _: Anchor) -> Vec<String> {
    Vec::new()
}
