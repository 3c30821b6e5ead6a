//! What can happen to the state, and what it can ask for in return.

use super::{Move, Selection};
use irstep::document::{Camera, Document, TextMode};
use irstep::view::{Export, Exported, PipelineEdit, Request, TextRange};
use irstep_web::Batch;
use web_sys::File;

/// Something to open.
#[derive(Clone, Debug)]
pub enum Source {
    Document(Box<Document>),
    Link(String),
    File(File),
}

impl From<Document> for Source {
    fn from(document: Document) -> Source {
        Source::Document(Box::new(document))
    }
}

pub enum Action {
    /// Opens what the user chose on the page, as a new entry of the history.
    Open(Source),
    /// Opens what the address bar has come to name.
    Arrive(Source),
    TypeInput(String),
    TypePipeline(String),
    EditPipeline(PipelineEdit),
    ShowFunction(String),
    Go(Move),
    CompareFrom(Option<usize>),
    SetTextMode(TextMode),
    ToggleSource,
    MoveCamera(Option<Camera>),
    Select(Selection),
    ShowInSource(TextRange),
    Export(Export),
    Share {
        frozen: bool,
    },
    CopyLink(String),
    DeleteDraft(String),
    Cancel,
    /// The engine has had its time to read the message of this number.
    CancelIsDue(u32),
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
    SendFile(File),
    StopEngine,
    /// Asks for [`Action::CancelIsDue`] with this number, a little later.
    AwaitCancel(u32),
    /// The editor holds another text.
    Opened,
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
    Download(Exported),
}
