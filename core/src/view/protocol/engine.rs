//! What the page and the worker that makes steps and views say to each other.

use super::*;
use crate::document::{Comparison, Document, Edit, Note, Place, RunSetup, View};
use serde::{Deserialize, Serialize};

/// A larger input stays in the worker, and the page gets an excerpt.
pub const MAX_EDITABLE_BYTES: usize = 2 << 20;

/// The longest fragment that is put in the address bar.
pub const MAX_ADDRESS_BYTES: usize = 512 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Answered by [`Reply::Catalog`].
    Catalog,
    /// Replaces everything: an example, a draft, or the state before the worker was restarted.
    Open(Box<Document>),
    /// Opens a permalink: a whole URL, or its fragment with or without the `#`.
    OpenLink(String),
    /// The editor's text. The function and the step stay put; frozen steps are dropped.
    SetInput(String),
    /// The pipeline field's text. On a frozen document, its passes follow the stored steps.
    SetPipeline(String),
    /// Answered by a [`Reply::Pipeline`] with `rewritten` set.
    /// Answered by [`Reply::Edit`], for the shown function at the shown step.
    ProposeEdit,
    /// Replaces all edits, and shows the step of the one with this index.
    SetEdits {
        edits: Vec<Edit>,
        show: Option<usize>,
    },
    /// Only changes the link.
    SetRun(RunSetup),
    /// Shows the function of this name, at the same step.
    ShowFunction(String),
    /// Shows the step with this index in [`Outline::steps`].
    ShowStep(usize),
    /// Compares with this step from now on; with none, with the step before the shown one.
    CompareFrom(Option<usize>),
    /// Only a new lens needs an answer: one [`StepView`] serves every view.
    SetView(View),
    /// The line that lenses speak about.
    Select(Option<Anchor>),
    /// Selects what was compiled from this line of the editor, from 1.
    SelectLine(u32),
    SetComparison(Option<Comparison>),
    /// Only changes the link.
    SetNotes(Vec<Note>),
    /// Answered by [`Reply::Exported`], once the work in hand is done.
    Export(Export),
    /// Answered by [`Reply::Shared`], once the work in hand is done.
    Share {
        frozen: bool,
    },
    /// Answered by [`Reply::Shared`]: a frozen link to the shown function at the compared steps alone.
    ShareStep,
    /// Answered by [`Reply::Exported`]. Takes the address of the page, for the link.
    Reproducer(String),
    /// Makes the pipeline go on from this step of a log; with none, from its last.
    BranchAt(Option<usize>),
    /// Stops the passes. The steps that are complete can still be shown.
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Catalog(Catalog),
    /// A document, a link or a file was opened: the editor and the fields take these values.
    Opened(#[serde(with = "wire::as_json")] Box<Opened>),
    Pipeline(PipelineView),
    Problems(Problems),
    Progress(Progress),
    Outline(Outline),
    Step(Box<StepView>),
    /// Comes with each step while there is a comparison.
    Comparison(ComparisonView),
    /// Comes with each step, unless the lens is the tester's.
    Lens(Box<LensView>),
    /// Comes with each lens: the source line of the selection, then each call that it was inlined at.
    Origin(Vec<String>),
    /// Comes with each lens: the text of a compiled input that the selection is from.
    InSource(Option<TextRange>),
    /// Answers [`Request::SelectLine`], after the step that has these lines.
    LineSelected(Vec<Anchor>),
    /// Each step at which the search's number of matches changes, and the new number.
    Matches(Vec<(usize, u32)>),
    /// The selection of the document that was opened.
    Selected(Anchor),
    /// The permalink of what is shown, without the `#`; none if over [`MAX_ADDRESS_BYTES`].
    Address(Option<String>),
    /// A link of any length, without the `#`.
    Shared {
        fragment: String,
        frozen: bool,
    },
    Exported(Exported),
    /// An edit that changes nothing yet. It is no part of the document until it is set.
    Edit(#[serde(with = "wire::as_json")] Edit),
    /// A request was refused, for this reason, and changed nothing: a damaged link, say.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub text: String,
    /// The size in bytes of the whole input, if `text` is only its start and must not be edited.
    pub excerpt_of: Option<usize>,
    pub pipeline: String,
    pub view: View,
    pub notes: Vec<Note>,
    pub place: Place,
    /// The steps come from the document and were not computed.
    pub frozen: bool,
    pub edits: Vec<Edit>,
    pub run: RunSetup,
}

/// How far a long job is. `total` is an estimate, and may grow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub label: String,
    pub done: usize,
    pub total: usize,
}

/// What to copy or download. IR is renumbered, so that LLVM accepts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    /// The module at the shown step or, with `before`, at the step that it is compared with.
    Module {
        before: bool,
    },
    /// The shown function, with the declarations that it needs.
    Function {
        before: bool,
    },
    /// The shown function before and after, as `@src` and `@tgt`.
    Pair,
    /// Markdown for a bug report, without a link unless [`Request::Reproducer`] asks.
    Reproducer,
    Svg,
    Dot,
    /// What a link holds, as a file of any size.
    Saved {
        frozen: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    pub export: Export,
    pub file_name: String,
    pub media_type: String,
    pub text: String,
}
