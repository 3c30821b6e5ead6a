//! What a lens draws over the graph. Blocks are named by [`GraphBlock::id`](super::GraphBlock::id).

use super::Anchor;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    pub blocks: Vec<BlockMark>,
    pub lines: Vec<LineMark>,
    pub edges: Vec<EdgeMark>,
    pub arrows: Vec<Arrow>,
    /// What to keep in view.
    pub focus: Option<Anchor>,
}

/// The part that a marked thing plays. The lens's legend says what each means there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    /// What is selected, or is being worked on.
    Current,
    /// The answer: a frontier, a use, an executable edge.
    Primary,
    /// What else bears on it: an operand, a work list's member.
    Secondary,
    /// Not reached, or not involved.
    Faded,
}

impl Tone {
    pub fn name(self) -> &'static str {
        ["plain", "current", "primary", "secondary", "faded"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockMark {
    pub block: u32,
    pub tone: Tone,
    /// Short plain texts for the block's top and its bottom: "header", "in: %a %b".
    pub above: Option<String>,
    pub below: Option<String>,
    /// From 0 for cold to 100 for the hottest block.
    pub heat: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineMark {
    pub inst: u32,
    pub tone: Tone,
    /// A short plain text beside the line: its value, say.
    pub note: Option<String>,
}

/// The control-flow edges from one block to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EdgeMark {
    pub from: u32,
    pub to: u32,
    pub tone: Tone,
}

/// A link that is no control-flow edge: of a tree between blocks, or from a value to its use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    pub from: Anchor,
    pub to: Anchor,
    pub tone: Tone,
}
