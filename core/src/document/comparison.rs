//! The other side of a comparison: another step, function, pipeline or input.

use super::{Document, StepName, is_default};
use serde::{Deserialize, Serialize};

/// What is not set is the same as on the shown side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// Another input, a link or a saved file.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    /// By default, that of the link in `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub pipeline: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub function: Option<String>,
    /// By default, the step with the number of the shown one.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<StepName>,
}

impl Comparison {
    /// Whether both sides are in one trace.
    pub(crate) fn is_within_trace(&self) -> bool {
        self.source.trim().is_empty() && self.pipeline.is_none()
    }

    /// What makes the other trace, given the input and the pipeline of the shown one.
    pub(crate) fn document(&self, input: &str, pipeline: &str) -> Result<Document, String> {
        let other = match Document::read(&self.source) {
            Some(document) => document?,
            None if self.source.trim().is_empty() => Document::new(input, pipeline),
            None => Document::new(&self.source, pipeline),
        };
        Ok(match &self.pipeline {
            Some(pipeline) => Document::new(other.input, pipeline),
            None => other,
        })
    }
}
