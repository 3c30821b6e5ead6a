//! Steps that the user supplies as text.

use super::{StepName, is_default};
use serde::{Deserialize, Serialize};

/// A text that becomes a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<T = String> {
    /// The step that it follows. If the trace has no such step, it comes last.
    pub after: StepName,
    /// The function that was edited, without `@`. None if the text is a whole module.
    #[serde(default, skip_serializing_if = "is_default")]
    pub function: Option<String>,
    pub text: T,
}

impl Edit {
    /// The pass name of an edit by hand.
    pub const PASS: &str = "edit";
    /// The pass name of a second file.
    pub const FILE_PASS: &str = "after";
}

impl<T> Edit<T> {
    /// The step from a document's input to the module in `text`.
    pub fn second_file(text: T) -> Edit<T> {
        Edit { after: StepName { pass: "input".into(), occurrence: 1 }, function: None, text }
    }

    pub fn is_file(&self) -> bool {
        self.function.is_none()
    }

    /// The same edit, with its text in another form.
    pub fn with_text<U>(&self, text: U) -> Edit<U> {
        Edit { after: self.after.clone(), function: self.function.clone(), text }
    }
}
