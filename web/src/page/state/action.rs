//! What can happen to the state, and what it can ask for in return.

use super::{Move, RunChoice, Selection};
use crate::shared::Shared;
use irstep::check::Checked;
use irstep::document::{
    Camera, Comparison, Document, Filter, Hidden, Lens, RunSetup, TextMode, Theme,
};
use irstep::view::testing::{RunRequest, TestReply, TestRequest};
use irstep::view::{Export, Request, TextRange};
use irstep_web::Batch;
use web_sys::File;

/// Something to open.
#[derive(Clone, Debug)]
pub enum Source {
    Document(Box<Document>),
    Link(String),
    /// One file, or several in the order of their steps.
    Files(Vec<File>),
}

impl From<Document> for Source {
    fn from(document: Document) -> Source {
        Source::Document(Box::new(document))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    Live,
    Frozen,
    Step,
}

pub enum Action {
    /// Opens what the user chose on the page, as a new entry of the history.
    Open(Source),
    /// Opens what the address bar has come to name.
    Arrive(Source),
    TypeInput(String),
    TypePipeline(String),
    ShowFunction(String),
    Go(Move),
    CompareFrom(Option<usize>),
    SetTextMode(TextMode),
    ToggleSource,
    SetLens(Lens),
    /// So many moves on, or back, in the lens's algorithm or run.
    StepLens(i32),
    SetComparison(Option<Comparison>),
    /// For the shown step. An empty text removes the note.
    SetNote(String),
    /// Makes the shown step's note offer the present lens, or no lens.
    OfferLens(bool),
    SetTitle(String),
    WriteNotes(bool),
    /// By its name in the site's list.
    OpenLesson(String),
    LessonArrived(Result<Box<Document>, String>),
    SetTheme(Option<Theme>),
    ToggleLargeType,
    HideVerdicts(bool),
    MoveCamera(Option<Camera>),
    Select(Selection),
    /// The cursor was moved to this line of the input, from 1.
    PickLine(u32),
    /// In the input, or in the edit with this index.
    ShowInSource(Option<usize>, TextRange),
    /// Shows a function at a step, and selects the instruction with this id.
    ShowPlace {
        step: usize,
        function: String,
        inst: Option<u32>,
    },
    EditStep,
    /// Puts the edit with this index in the source pane; with none, the input.
    OpenEdit(Option<usize>),
    TypeEdit(String),
    RemoveEdit,
    SetRunSetup(RunSetup),
    ChooseRun(RunChoice),
    Run(RunRequest),
    StopRun,
    Replay(Shared<Checked>),
    ReceiveTests(Batch<TestReply>),
    TesterDied(String),
    Export(Export),
    Share(LinkKind),
    CopyLink(String),
    CopyCommand(&'static str),
    SaveLink(String),
    /// Takes the address of the page.
    CopyReproducer(String),
    Hide(Hidden),
    Filter(Filter),
    Search(String),
    BranchAt(Option<usize>),
    CheckLargeLog,
    DeleteDraft(String),
    Cancel,
    /// The engine has had its time to read the message of this number.
    CancelIsDue(u32),
    /// The step that was asked for has had its time to arrive unannounced.
    StepIsDue,
    RunAgain,
    Receive(Batch),
    EngineDied(String),
    Alert(String),
    Confirm(&'static str),
    Dismiss(String),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Starts a worker if there is none.
    Send(Request),
    SendFiles(Vec<File>),
    StopEngine,
    /// Starts the worker that runs and checks, if there is none.
    SendTest(TestRequest),
    SendTestFiles(Vec<File>),
    StopTester,
    /// Asks for [`Action::CancelIsDue`] with this number, a little later.
    AwaitCancel(u32),
    /// Asks for [`Action::StepIsDue`], a few frames later.
    AwaitStep,
    /// The editor holds another text.
    Opened,
    FetchLesson(String),
    SaveDraft,
    /// Saves the document only if it is a draft already.
    UpdateDraft,
    DeleteDraft(String),
    PushAddress,
    WriteAddress(String),
    Copy {
        text: String,
        confirmation: &'static str,
    },
    Download {
        name: String,
        media_type: String,
        text: String,
    },
}
