//! The pipeline field, its completions and the pass picker.

use super::Problem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub passes: Vec<PassEntry>,
    pub presets: Vec<PresetEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassEntry {
    pub name: String,
    pub aliases: Vec<String>,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetEntry {
    pub name: String,
    pub summary: String,
    pub pipeline: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PipelineView {
    pub text: String,
    /// The engine made `text`, so the field should take it.
    pub rewritten: bool,
    /// While there is one, the last pipeline that parsed stays in force.
    pub error: Option<Problem>,
}
