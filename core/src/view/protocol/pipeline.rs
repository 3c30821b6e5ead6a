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
    /// An edit made `text`, so the field should take it.
    pub rewritten: bool,
    /// The last pipeline that parsed, presets expanded, each group followed by its members.
    pub items: Vec<PipelineItem>,
    /// While there is one, the last pipeline that parsed stays in force.
    pub error: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PipelineItem {
    /// A pass's name, or a group's head such as `fixpoint<10>`.
    pub label: String,
    /// How many groups it is in.
    pub depth: u32,
    pub is_group: bool,
}

/// A change made in the picker. Numbers are indices of [`PipelineView::items`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PipelineEdit {
    /// Appends a pass or a preset.
    Add(String),
    /// Removes a pass, or a group with its members.
    Remove(usize),
    /// Moves an item one place up. At the edge of a group it leaves or enters the group.
    MoveUp(usize),
    MoveDown(usize),
}
