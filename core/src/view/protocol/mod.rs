//! What the page and its workers say to each other, as plain data.

mod comparison;
mod engine;
mod glossary;
mod graph;
pub(super) mod highlight;
mod lens;
mod outline;
mod overlay;
mod pipeline;
mod problem;
mod step;
pub mod testing;
pub mod wire;

pub use crate::diff::{ChangeKind, LineCounts, Side};
pub use crate::layout::{Point, Rect};
pub use comparison::{ComparisonView, Course};
pub use engine::*;
pub use glossary::explain;
pub use graph::{Graph, GraphBlock, GraphEdge, GraphLine, GraphLoop, Label, metrics};
pub use highlight::{Span, TokenStyle, code_spans, highlight};
pub use lens::{LensItem, LensView, Moves};
pub use outline::{FunctionEntry, Outline, RoundEnd, RoundView, StepEntry};
pub use overlay::{Arrow, BlockMark, EdgeMark, LineMark, Overlay, Tone};
pub use pipeline::{Catalog, PassEntry, PipelineView, PresetEntry};
pub use problem::{EditProblems, Problem, ProblemSeverity, Problems, TextRange};
pub use step::{Anchor, RemarkView, Row, StepView, side_by_side};
