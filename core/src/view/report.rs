use crate::document::{Cursor, StepName};
use crate::trace::Trace;

/// A small log that holds one function at some steps.
pub struct Excerpt {
    pub log: String,
    /// The steps of the cursor, as they are named there.
    pub step: StepName,
    pub from: Option<StepName>,
}

/// The steps from `cursor.before()` to `cursor.step` that concern the function.
pub fn excerpt(_: &Trace, _: Cursor) -> Result<Excerpt, String> {
    Err(String::new())
}

/// Markdown for a bug report.
pub fn reproducer(_: &Trace, _: Cursor, _link: &str) -> Result<String, String> {
    Err(String::new())
}

/// The function before and after, as `@src` and `@tgt`.
pub fn alive_pair(_: &Trace, _: Cursor) -> Result<String, String> {
    Err(String::new())
}
