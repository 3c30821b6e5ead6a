//! Keeps the engine's copy of the document in step with the page's, across cancels and crashes.

use super::{Effect, Source, State, position_of};
use irstep::view::Request;

/// Messages are numbered from 1, in the order in which a worker gets them.
#[derive(Default)]
pub(super) struct Connection {
    pub sent: u32,
    pub received: u32,
    pub working: bool,
    /// The engine has the page's document. If not, it gets it before the next request.
    pub in_step: bool,
    /// A link or a file that the engine is reading, and the number of its message.
    pub opening: Option<(u32, Source)>,
    /// Where an excerpt or a frozen document came from: the page does not hold all of those.
    pub origin: Option<Source>,
    /// The number of the latest message that carried the whole document.
    pub last_replay: u32,
    /// The number of the latest message that carried the pipeline field's text.
    pub last_pipeline: u32,
    /// The engine died, and its successor has not finished anything yet.
    pub recovering: bool,
}

impl State {
    /// Whether a reply is still owed.
    pub fn is_busy(&self) -> bool {
        self.awaits_lesson
            || self.connection.working
            || self.connection.received < self.connection.sent
    }

    /// Whether the work ended before it was done.
    pub fn is_stopped(&self) -> bool {
        !self.is_busy() && (self.halted || self.problems.cancelled)
    }

    pub(super) fn open(&mut self, source: Source) {
        (self.alert, self.awaits_lesson) = (None, false);
        self.connection.opening = None;
        if let Source::Document(document) = source {
            self.show(*document, None, false);
            return self.replay();
        }
        // A file takes the present pipeline, and a link that fails leaves the present document.
        if !self.connection.in_step {
            self.replay();
        }
        self.post_source(source.clone());
        self.connection.opening = Some((self.connection.sent, source));
    }

    pub(super) fn send(&mut self, request: Request) {
        if !self.connection.in_step {
            self.replay();
        }
        self.post(Effect::Send(request));
    }

    pub(super) fn send_edit(&mut self, request: Request) {
        // What the user types wins over a file that is still being read.
        self.awaits_lesson = false;
        if self.connection.opening.take().is_some() {
            self.connection.in_step = false;
        }
        let sets_pipeline = matches!(request, Request::SetPipeline(_));
        self.send(request);
        if sets_pipeline {
            self.connection.last_pipeline = self.connection.sent;
        }
    }

    pub(super) fn cancel(&mut self) {
        self.awaits_lesson = false;
        if self.is_busy() {
            self.post(Effect::Send(Request::Cancel));
            self.effects.push(Effect::AwaitCancel(self.connection.sent));
        }
    }

    /// An engine that does not read its messages is stuck in one slice, and can only be ended.
    pub(super) fn enforce_cancel(&mut self, message: u32) {
        if (self.connection.received + 1..=self.connection.sent).contains(&message) {
            self.halted = true;
            self.stop_engine();
        }
    }

    pub(super) fn run_again(&mut self) {
        self.alert = None;
        self.stop_engine();
        self.replay();
    }

    pub(super) fn recover(&mut self, cause: &str) {
        let (died_before, opening) = (self.connection.recovering, self.connection.opening.take());
        self.stop_engine();
        self.connection.recovering = true;
        if died_before {
            self.halted = true;
            self.alert = Some(format!(
                "The engine crashed again ({cause}). Your text is kept, and the next edit restarts it."
            ));
            return;
        }
        match opening {
            Some((_, source)) => self.open(source),
            None => self.replay(),
        }
        self.alert =
            Some(format!("The engine crashed ({cause}) and was restarted. Your text is kept."));
    }

    fn stop_engine(&mut self) {
        self.effects.push(Effect::StopEngine);
        self.connection =
            Connection { origin: self.connection.origin.take(), ..Default::default() };
        self.wanted_step = None;
        self.progress = None;
    }

    /// Gives the engine the whole document.
    fn replay(&mut self) {
        self.connection.in_step = true;
        (self.halted, self.told_selection) = (false, None);
        self.restart_tests();
        if self.catalog.passes.is_empty() {
            self.post(Effect::Send(Request::Catalog));
        }
        match self.partial_origin() {
            None => self.post_source(self.document.clone().into()),
            Some(origin) => {
                self.post_source(origin);
                self.send(Request::SetEdits { edits: self.document.edits.clone(), show: None });
                self.send(Request::SetRun(self.document.run.clone()));
                if let Some(branch) = &self.document.place.branch {
                    self.send(Request::BranchAt(position_of(&self.outline.steps, branch)));
                }
                self.send(Request::SetPipeline(self.document.pipeline.clone()));
                self.send(Request::SetView(self.document.view.clone()));
                self.send(Request::SetComparison(self.document.place.comparison.clone()));
                self.send(Request::SetNotes(self.document.notes.clone()));
                if let Some(function) = self.document.place.function.clone() {
                    self.send(Request::ShowFunction(function));
                    self.send(Request::ShowStep(self.step.step));
                }
            }
        }
        self.connection.last_replay = self.connection.sent;
        self.connection.last_pipeline = self.connection.sent;
    }

    /// Where the document came from, if the page does not hold all of it.
    pub(super) fn partial_origin(&self) -> Option<Source> {
        self.connection.origin.clone().filter(|_| self.frozen || self.opened.excerpt_of.is_some())
    }

    fn post_source(&mut self, source: Source) {
        self.post(match source {
            Source::Document(document) => Effect::Send(Request::Open(document)),
            Source::Link(link) => Effect::Send(Request::OpenLink(link)),
            Source::Files(files) => Effect::SendFiles(files),
        });
    }

    fn post(&mut self, message: Effect) {
        self.connection.sent += 1;
        self.effects.push(message);
    }
}
