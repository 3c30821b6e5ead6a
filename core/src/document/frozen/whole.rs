//! A whole trace as a frozen document, for steps that only their maker can compute.

use super::FrozenSteps;
use super::script::NumberedLines;
use crate::document::{Document, LinkError};
use crate::text::{parse, print_module};
use crate::trace::Trace;

impl Document {
    /// A frozen document that stores each step of `trace` with its remarks. It opens without the
    /// passes that made the steps, so they may be your own.
    ///
    /// A step may be invalid IR, but it must be IR that can be read. Otherwise the error is
    /// [`LinkError::Damaged`].
    pub fn from_trace(trace: &Trace) -> Result<Document, LinkError> {
        let input = print_module(&trace.module_at(0));
        let read = parse(&input).module.map(Trace::new).filter(|read| starts_alike(read, trace));
        let mut steps = FrozenSteps::following(trace, 0);
        let first = &trace.steps()[0];
        if read.is_none() || first.is_stored || first.dump.is_some() {
            steps = steps.with_input(trace);
        }
        steps.thaw(&mut steps.input()?.or(read).ok_or(LinkError::Damaged)?)?;
        Ok(Document { frozen: Some(Box::new(steps)), ..Document::new(input, "") })
    }
}

/// Whether step 0 has the same lines under the same ids. A function that was not built in the
/// order of its text has other ids than one that is read.
fn starts_alike(read: &Trace, trace: &Trace) -> bool {
    trace.steps()[0].changes.keys().all(|&name| {
        let twin = read.pool().find_symbol(&trace.pool()[name]);
        twin.is_some_and(|twin| {
            NumberedLines::at(read, 0, twin).is_like(&NumberedLines::at(trace, 0, name))
        })
    })
}
