//! The page's one reducer: a [`Document`], and the engine's latest replies about it.

mod action;
mod connection;
mod navigation;
mod replies;
mod selection;
#[cfg(test)]
mod tests;

pub use action::{Action, Effect, Source};
pub use navigation::Move;
pub use selection::{Origin, Selection};

use crate::shared::Shared;
use connection::Connection;
use irstep::document::Document;
use irstep::view::*;

/// The text that the editor was last given. What is typed since is in the document.
#[derive(Default)]
pub struct OpenedText {
    pub text: String,
    /// The size of the whole input, if this is only its start.
    pub excerpt_of: Option<usize>,
}

pub struct State {
    pub document: Document,
    pub opened: Shared<OpenedText>,
    frozen: bool,

    pub catalog: Shared<Catalog>,
    pub pipeline: Shared<PipelineView>,
    pub problems: Shared<Problems>,
    pub outline: Shared<Outline>,
    pub step: Shared<StepView>,
    pub progress: Option<Progress>,
    /// The fragment last written to the address bar; empty if the link is too long for it.
    pub address: Option<String>,
    /// The link that Share asked for.
    pub link: Option<Shared<String>>,

    pub selection: Shared<Selection>,
    pub source_selection: Option<Shared<TextRange>>,
    pub alert: Option<String>,
    /// The latest confirmation, and how many came before it.
    pub confirmation: Option<(u32, &'static str)>,
    dismissed: Vec<String>,

    /// The engine was ended in the middle of its work, and is not started until it is needed.
    halted: bool,
    /// A step that was asked for and has not arrived. Keys move on from it.
    wanted_step: Option<usize>,
    /// `step` is of the document before this one.
    step_is_foreign: bool,
    connection: Connection,
    effects: Vec<Effect>,
}

impl State {
    pub fn new() -> State {
        State {
            document: Document::new("", "basic"),
            opened: Shared::default(),
            frozen: false,
            catalog: Shared::default(),
            pipeline: Shared::default(),
            problems: Shared::default(),
            outline: Shared::default(),
            step: Shared::default(),
            progress: None,
            address: None,
            link: None,
            selection: Shared::default(),
            source_selection: None,
            alert: None,
            confirmation: None,
            dismissed: Vec::new(),
            halted: false,
            wanted_step: None,
            step_is_foreign: true,
            connection: Connection::default(),
            effects: Vec::new(),
        }
    }

    pub fn apply(&mut self, action: Action) -> Vec<Effect> {
        match action {
            Action::Open(source) => {
                self.effects.push(Effect::PushAddress);
                self.open(source);
            }
            Action::Arrive(source) => self.open(source),
            Action::TypeInput(text) => self.type_input(text),
            Action::TypePipeline(text) => {
                self.document.pipeline = text.clone();
                self.effects.push(Effect::UpdateDraft);
                self.send_edit(Request::SetPipeline(text));
            }
            Action::EditPipeline(edit) => self.send_edit(Request::EditPipeline(edit)),
            Action::ShowFunction(name) => {
                self.document.place.function = Some(name.clone());
                self.send(Request::ShowFunction(name));
            }
            Action::Go(to) => {
                if let Some(step) = to.target(self.current_step(), &self.outline.steps) {
                    self.wanted_step = Some(step);
                    self.send(Request::ShowStep(step));
                }
            }
            Action::CompareFrom(step) => self.send(Request::CompareFrom(step)),
            Action::SetTextMode(mode) => self.change_view(|view| view.text = mode),
            Action::ToggleSource => self.change_view(|view| view.hide_source ^= true),
            Action::MoveCamera(camera) => self.change_view(|view| view.camera = camera),
            Action::Select(selection) => self.selection = selection.into(),
            Action::ShowInSource(range) => {
                self.source_selection = Some(range.into());
                self.change_view(|view| view.hide_source = false);
            }
            Action::Export(export) => self.send(Request::Export(export)),
            Action::Share { frozen } => {
                self.link = None;
                self.send(Request::Share { frozen });
            }
            Action::CopyLink(text) => {
                self.effects.push(Effect::Copy { text, confirmation: "Copied the link" });
            }
            Action::DeleteDraft(id) => self.effects.push(Effect::DeleteDraft(id)),
            Action::Cancel => self.cancel(),
            Action::CancelIsDue(message) => self.enforce_cancel(message),
            Action::RunAgain => self.run_again(),
            Action::Receive(batch) => self.receive(batch),
            Action::EngineDied(cause) => self.recover(&cause),
            Action::Alert(message) => self.alert = Some(message),
            Action::Confirm(message) => {
                self.confirmation = Some((self.confirmation.map_or(0, |(n, _)| n + 1), message));
            }
            Action::Dismiss(message) if self.alert.as_ref() == Some(&message) => self.alert = None,
            Action::Dismiss(message) => self.dismissed.push(message),
        }
        std::mem::take(&mut self.effects)
    }

    pub fn current_step(&self) -> usize {
        self.wanted_step.unwrap_or(self.step.step)
    }

    /// What the page has to say about the whole document, less what the user has dismissed.
    pub fn notices(&self) -> Vec<String> {
        let too_long = "This is too long for the address bar, which holds no link to it. \
                        Share can still make one.";
        let too_long = (self.address.as_deref() == Some("")).then(|| too_long.to_string());
        let all = self.problems.notices.iter().cloned().chain(too_long);
        all.filter(|notice| !self.dismissed.contains(notice)).collect()
    }

    fn type_input(&mut self, text: String) {
        // An emptied editor is on its way to another text, and not worth a draft.
        if !text.trim().is_empty() {
            self.effects.push(Effect::SaveDraft);
        }
        self.document.input = text.clone();
        self.frozen = false;
        self.selection = Shared::default();
        self.send_edit(Request::SetInput(text));
    }

    fn change_view(&mut self, change: impl FnOnce(&mut irstep::document::View)) {
        let mut view = self.document.view.clone();
        change(&mut view);
        if view != self.document.view {
            self.document.view = view.clone();
            self.send(Request::SetView(view));
        }
    }

    /// Puts another document in the editor and the fields.
    fn show(&mut self, document: Document, excerpt_of: Option<usize>, frozen: bool) {
        self.opened = OpenedText { text: document.input.clone(), excerpt_of }.into();
        self.document = document;
        self.frozen = frozen;
        self.selection = Shared::default();
        self.wanted_step = None;
        self.step_is_foreign = true;
        self.effects.push(Effect::Opened);
    }
}
