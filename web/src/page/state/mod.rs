//! The page's one reducer: a [`Document`], and the engine's latest replies about it.

mod action;
mod connection;
mod edits;
mod files;
mod lenses;
mod navigation;
mod notes;
mod replies;
mod selection;
mod testing;
#[cfg(test)]
mod tests;
mod verdicts;
mod watching;

pub use action::{Action, Effect, LinkKind, Source};
pub use edits::Editing;
pub use files::open_files;
pub use navigation::{Move, is_listed, name_of, position_of};
pub use selection::{Origin, Selection};
pub use testing::{Replaying, RunChoice, Running};
pub use verdicts::{CheckProgress, Verdicts, is_finding};
pub use watching::Watching;

use crate::shared::Shared;
use connection::Connection;
use irstep::document::Document;
use irstep::view::*;
use std::mem::take;
use testing::Testing;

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
    pub lens: Shared<LensView>,
    pub comparison: Shared<ComparisonView>,
    /// Where the selection is in the source.
    pub origin: Vec<String>,
    /// The same, in a compiled input.
    pub in_source: Option<TextRange>,
    /// Each step at which the search finds another number of matches.
    pub matches: Shared<Vec<(usize, u32)>>,
    pub progress: Option<Progress>,
    /// The fragment last written to the address bar; empty if the link is too long for it.
    pub address: Option<String>,
    /// The link that Share asked for.
    pub link: Option<Shared<String>>,

    pub selection: Shared<Selection>,
    pub source_selection: Option<Shared<TextRange>>,
    pub editing: Option<Editing>,
    pub is_writing_notes: bool,
    pub testing: Testing,
    pub alert: Option<String>,
    /// The latest confirmation, and how many came before it.
    pub confirmation: Option<(u32, &'static str)>,
    dismissed: Vec<String>,

    /// The engine was ended in the middle of its work, and is not started until it is needed.
    halted: bool,
    /// A step that was asked for and has not arrived. Keys move on from it.
    wanted_step: Option<usize>,
    /// That step may arrive at any moment. A frame that only announced it would hold it up.
    pub expects_step: bool,
    /// What to select once the engine has answered.
    wanted_selection: Option<Selection>,
    /// The selection as the engine knows it.
    told_selection: Option<Anchor>,
    /// The engine was asked for an edit of this document.
    awaits_edit: bool,
    /// A lesson is being fetched, and nothing was typed or opened since.
    awaits_lesson: bool,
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
            lens: Shared::default(),
            comparison: Shared::default(),
            origin: Vec::new(),
            in_source: None,
            matches: Shared::default(),
            progress: None,
            address: None,
            link: None,
            selection: Shared::default(),
            source_selection: None,
            editing: None,
            testing: Testing::default(),
            alert: None,
            confirmation: None,
            dismissed: Vec::new(),
            halted: false,
            wanted_step: None,
            expects_step: false,
            wanted_selection: None,
            told_selection: None,
            awaits_edit: false,
            awaits_lesson: false,
            is_writing_notes: false,
            step_is_foreign: true,
            connection: Connection::default(),
            effects: Vec::new(),
        }
    }

    pub fn apply(&mut self, action: Action) -> Vec<Effect> {
        match action {
            Action::Open(mut source) => {
                self.effects.push(Effect::PushAddress);
                // An example or a lesson does not undo how the room is set up.
                if let Source::Document(opened) = &mut source {
                    let view = &self.document.view;
                    (opened.view.theme, opened.view.large_type) = (view.theme, view.large_type);
                }
                self.open(source);
            }
            Action::Arrive(source) => self.open(source),
            Action::TypeInput(text) => self.type_input(text),
            Action::TypePipeline(text) => {
                self.document.pipeline = text.clone();
                self.effects.push(Effect::UpdateDraft);
                self.send_edit(Request::SetPipeline(text));
            }
            Action::ShowFunction(name) => self.show_function(name),
            Action::Go(to) => self.go(to),
            Action::CompareFrom(step) => {
                if self.document.place.comparison.is_some() {
                    self.set_comparison(None);
                }
                self.send(Request::CompareFrom(step));
            }
            Action::SetTextMode(mode) => self.change_view(|view| view.text = mode),
            Action::ToggleSource => self.change_view(|view| view.hide_source ^= true),
            Action::SetLens(lens) => self.set_lens(lens),
            Action::StepLens(by) => self.step_lens(by),
            Action::SetComparison(comparison) => self.set_comparison(comparison),
            Action::SetNote(text) => self.set_note(text),
            Action::OfferLens(is_offered) => self.offer_lens(is_offered),
            Action::WriteNotes(is_on) => self.is_writing_notes = is_on,
            Action::OpenLesson(name) => {
                self.awaits_lesson = true;
                self.effects.push(Effect::FetchLesson(name));
            }
            Action::LessonArrived(lesson) => match (take(&mut self.awaits_lesson), lesson) {
                (true, Ok(document)) => {
                    return self.apply(Action::Open(Source::Document(document)));
                }
                (true, Err(reason)) => self.alert = Some(reason),
                (false, _) => {}
            },
            Action::SetTitle(title) => self.set_title(title),
            Action::SetTheme(theme) => self.change_view(|view| view.theme = theme),
            Action::ToggleLargeType => self.change_view(|view| view.large_type ^= true),
            Action::HideVerdicts(hide) => self.change_view(|view| view.hide_verdicts = hide),
            Action::MoveCamera(camera) => self.change_view(|view| view.camera = camera),
            Action::Select(selection) => self.selection = selection.into(),
            Action::PickLine(line) if self.problems.language.is_some() => {
                self.send(Request::SelectLine(line))
            }
            Action::PickLine(_) => {}
            Action::ShowInSource(edit, range) => self.show_in_source(edit, range),
            Action::ShowPlace { step, function, inst } => {
                self.show_function(function);
                self.go(Move::To(step));
                self.wanted_selection =
                    inst.map(|id| Selection::of(Anchor::Inst(id), Origin::Stack));
            }
            Action::EditStep => self.edit_step(),
            Action::OpenEdit(index) => self.open_edit(index),
            Action::TypeEdit(text) => self.type_edit(text),
            Action::RemoveEdit => self.remove_edit(),
            Action::SetRunSetup(setup) => self.set_run_setup(setup),
            Action::ChooseRun(choice) => self.testing.choice = choice,
            Action::Run(request) => self.run(request),
            Action::StopRun => self.restart_tests(),
            Action::Replay(checked) => self.replay_difference(checked),
            Action::ReceiveTests(batch) => self.receive_tests(batch),
            Action::TesterDied(cause) => {
                self.fail_tests(format!("the interpreter crashed ({cause})"))
            }
            Action::Export(export) => self.send(Request::Export(export)),
            Action::Share(kind) => {
                self.link = None;
                self.send(match kind {
                    LinkKind::Step => Request::ShareStep,
                    _ => Request::Share { frozen: kind == LinkKind::Frozen },
                });
            }
            Action::CopyCommand(command) => {
                self.effects.push(Effect::Copy {
                    text: command.into(),
                    confirmation: "Copied the command",
                });
            }
            Action::SaveLink(text) => self.effects.push(Effect::Download {
                name: "trace.irstep".into(),
                media_type: "text/plain".into(),
                text,
            }),
            Action::CopyReproducer(page) => self.send(Request::Reproducer(page)),
            Action::Hide(hidden) => self.change_view(|view| view.hidden = hidden),
            Action::Filter(filter) => self.change_view(|view| view.filter = filter),
            Action::Search(text) => self.change_view(|view| view.search = text),
            Action::BranchAt(step) => self.branch_at(step),
            Action::CheckLargeLog => self.check_large_log(),
            Action::CopyLink(text) => {
                self.effects.push(Effect::Copy { text, confirmation: "Copied the link" });
            }
            Action::DeleteDraft(id) => self.effects.push(Effect::DeleteDraft(id)),
            Action::Cancel => self.cancel(),
            Action::CancelIsDue(message) => self.enforce_cancel(message),
            Action::StepIsDue => self.expects_step = false,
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
        self.tell_selection();
        self.drive_tests();
        take(&mut self.effects)
    }

    /// The document as a draft keeps it. An excerpt would pass for the whole input.
    pub fn draft(&self) -> Document {
        let mut document = self.document.clone();
        if self.opened.excerpt_of.is_some() {
            document.input = "; The input was too large to keep in this draft.".into();
        }
        document
    }

    pub fn current_step(&self) -> usize {
        self.wanted_step.unwrap_or(self.step.step)
    }

    /// The step that lists of steps point at.
    pub fn announced_step(&self) -> usize {
        if self.expects_step { self.step.step } else { self.current_step() }
    }

    /// What the page has to say about the whole document, less what the user has dismissed.
    pub fn notices(&self) -> Vec<String> {
        let too_long = "This is too long for the address bar, which holds no link to it. \
                        Share can still make one.";
        let too_long = (self.address.as_deref() == Some("")).then(|| too_long.to_string());
        let all = self.problems.notices.iter().cloned().chain(too_long);
        all.filter(|notice| !self.dismissed.contains(notice)).collect()
    }

    fn show_function(&mut self, name: String) {
        if self.document.place.function.replace(name.clone()).as_ref() != Some(&name) {
            self.selection = Shared::default();
            self.set_moves(0);
        }
        self.send(Request::ShowFunction(name));
    }

    fn go(&mut self, to: Move) {
        if let Some(step) =
            to.target(self.current_step(), &self.outline.steps, &self.document.view.filter)
        {
            if !self.is_busy() {
                self.expects_step = true;
                self.effects.push(Effect::AwaitStep);
            }
            self.wanted_step = Some(step);
            self.send(Request::ShowStep(step));
            self.set_moves(0);
        }
    }

    fn branch_at(&mut self, step: Option<usize>) {
        let passes = self.outline.steps.iter().map(|step| step.pass.as_str());
        self.document.place.branch = step.and_then(|step| name_of(passes, step));
        self.forget_tests();
        self.send_edit(Request::BranchAt(step));
    }

    fn type_input(&mut self, text: String) {
        // An emptied editor is on its way to another text, and not worth a draft.
        if !text.trim().is_empty() {
            self.effects.push(Effect::SaveDraft);
        }
        self.document.input = text.clone();
        self.frozen = false;
        self.selection = Shared::default();
        self.forget_tests();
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
        (self.selection, self.told_selection, self.lens) = Default::default();
        (self.wanted_step, self.editing, self.awaits_edit) = (None, None, false);
        (self.testing.choice, self.testing.is_wanted, self.is_writing_notes) = Default::default();
        self.forget_tests();
        self.step_is_foreign = true;
        self.effects.push(Effect::Opened);
    }
}
