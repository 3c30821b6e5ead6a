//! The state that the worker keeps for one page, and the replies that it owes.

mod answers;
mod catalog;
mod edits;
mod engine;
mod nearby;
mod opening;
mod other;
mod program;
mod sharing;
mod showing;

use crate::document::{Cursor, Document, LinkError, LinkPart, StepName};
use crate::import::log::is_log;
use crate::pipeline::Pipeline;
use crate::text::Diagnostic;
use crate::view::render::locate;
use crate::view::{Anchor, PipelineView, Reply, Request};
use engine::{Engine, Event, Extent};
use nearby::Nearby;
use other::Other;
use std::collections::VecDeque;
use std::mem::take;

const DEFAULT_PIPELINE: &str = "basic";

/// Answers a page's requests.
///
/// [`handle`](Session::handle) only records what is wanted. The host then calls
/// [`advance`](Session::advance) while [`is_busy`](Session::is_busy), and reads its messages between
/// the calls, so requests that arrive together are answered once, for the last of them. When the
/// session is not busy, the latest reply of each kind is current.
pub struct Session {
    /// Its place is the one that was asked for. A trace that lacks it shows the nearest one, so the
    /// place survives a text or a pipeline that is only half typed.
    document: Document,
    /// Of the input. Only a scan of all of it tells.
    is_log: bool,
    /// The last one that parsed.
    pipeline: Pipeline,
    /// The user has set the pipeline since the document was opened.
    is_pipeline_chosen: bool,
    /// The edit whose step is to be shown, once it has one.
    wanted_edit: Option<usize>,
    /// That of an opened document is in `document.place.selected`, until its step is there.
    selected: Option<Anchor>,
    /// The line of the source whose instructions are to be selected.
    wanted_line: Option<u32>,
    engine: Engine,
    nearby: Nearby,
    /// None until a comparison needs it.
    other: Option<Result<Other, String>>,
    /// The link that was opened showed other IR than this release computes.
    differs_from_link: bool,
    due: Due,
    /// Exports and shares that wait for the work in hand.
    waiting: VecDeque<Request>,
    compressed_input: Option<Result<LinkPart, LinkError>>,
    compressed_steps: Option<Result<LinkPart, LinkError>>,
    compressed_extras: Option<Result<Option<LinkPart>, LinkError>>,
}

/// The replies that are out of date.
#[derive(Default)]
struct Due {
    outline: bool,
    step: bool,
    lens: bool,
    matches: bool,
    address: bool,
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Session {
    /// A session without an input, and with the default pipeline.
    pub fn new() -> Session {
        Session {
            document: Document::new("", DEFAULT_PIPELINE),
            pipeline: Pipeline::parse(DEFAULT_PIPELINE).expect("the default is a preset"),
            is_log: false,
            is_pipeline_chosen: false,
            wanted_edit: None,
            selected: None,
            wanted_line: None,
            engine: Engine::default(),
            nearby: Nearby::default(),
            other: None,
            differs_from_link: false,
            due: Due::default(),
            waiting: VecDeque::new(),
            compressed_input: None,
            compressed_steps: None,
            compressed_extras: None,
        }
    }

    pub fn handle(&mut self, request: Request) -> Vec<Reply> {
        self.is_pipeline_chosen |= matches!(request, Request::SetPipeline(_));
        match request {
            Request::Catalog => return vec![Reply::Catalog(catalog::catalog())],
            Request::Open(document) => return self.open(Ok(*document)),
            Request::OpenLink(link) => {
                return self.open(Document::from_link(&link).map_err(|error| error.to_string()));
            }
            Request::SetInput(text) => {
                return self
                    .changing_texts(|session| session.set_input(text))
                    .into_iter()
                    .collect();
            }
            Request::SetEdits { edits, show } => {
                let set = |session: &mut Session| {
                    session.set_edits(edits, show);
                    None
                };
                return self.changing_texts(set).into_iter().collect();
            }
            Request::SetRun(run) => {
                (self.document.run, self.compressed_extras, self.due.address) = (run, None, true);
            }
            Request::SetPipeline(text) => return vec![self.set_pipeline(text, false)],
            Request::ShowFunction(name) => {
                if self.document.place.function.replace(name.clone()) != Some(name) {
                    (self.selected, self.document.place.selected) = (None, None);
                }
                self.engine.function_changed(&self.document);
                self.due.outline = true;
                self.moved();
            }
            Request::ShowStep(step) => {
                (self.document.place.step, self.wanted_edit) = (self.name_of(step), None);
                self.moved();
            }
            Request::CompareFrom(step) => {
                self.document.place.from = step.and_then(|step| self.name_of(step));
                self.moved();
            }
            Request::SetView(view) => {
                let old = &self.document.view;
                self.due.step |= view.hidden != old.hidden;
                self.due.matches |= view.search != old.search;
                self.due.lens |= self.due.matches || view.lens != old.lens;
                (self.document.view, self.due.address) = (view, true);
            }
            Request::Select(anchor) => {
                (self.selected, self.document.place.selected, self.due.address) =
                    (anchor, None, true);
                self.due.lens = true;
            }
            Request::SelectLine(line) => self.select_line(line),
            Request::SetComparison(comparison) => self.set_comparison(comparison),
            Request::SetNotes(notes) => (self.document.notes, self.due.address) = (notes, true),
            Request::BranchAt(step) => return self.branch_at(step).into_iter().collect(),
            Request::Export(_)
            | Request::Share { .. }
            | Request::ShareStep
            | Request::Reproducer(_)
            | Request::ProposeEdit => self.waiting.push_back(request),
            Request::Cancel => {
                self.engine.cancel();
                self.cancel_other();
            }
        }
        Vec::new()
    }

    /// Whether a reply is still owed.
    pub fn is_busy(&self) -> bool {
        let Due { step, lens, address, .. } = self.due;
        self.engine.is_busy()
            || self.is_other_due()
            || step
            || lens
            || address
            || !self.waiting.is_empty()
    }

    /// Does one slice of the work. What the reader looks at comes first.
    pub fn advance(&mut self) -> Vec<Reply> {
        if self.is_other_due() {
            self.compute_other().into_iter().collect()
        } else if (self.due.step || self.due.lens) && self.can_show() {
            self.show()
        } else if self.engine.is_busy() {
            self.compute()
        } else if take(&mut self.due.address) {
            vec![self.address()]
        } else {
            let request = self.waiting.pop_front();
            request.map(|request| self.answer(&request)).into_iter().collect()
        }
    }

    /// A frozen document becomes live, under the pipeline that made its steps.
    fn set_input(&mut self, text: String) -> Option<Reply> {
        self.document.input = text;
        self.input_changed();
        let whole = self.whole_pipeline();
        self.document.frozen.take().map(|_| self.set_pipeline(whole, true))
    }

    fn input_changed(&mut self) {
        self.is_log = is_log(&self.document.input);
        (self.compressed_input, self.compressed_steps) = (None, None);
        (self.selected, self.document.place.selected, self.other) = (None, None, None);
        self.engine.input_changed();
        self.forget_link();
    }

    fn set_pipeline(&mut self, text: String, rewritten: bool) -> Reply {
        let error = match Pipeline::parse(&text) {
            Ok(pipeline) => {
                if pipeline.to_string() != self.pipeline.to_string() || self.engine.is_cancelled {
                    self.engine.pipeline_changed();
                    self.other = None;
                    self.forget_link();
                }
                (self.pipeline, self.document.pipeline) = (pipeline, text.clone());
                None
            }
            Err(error) => locate(&text, &[Diagnostic::error(error.span, error.message)]).pop(),
        };
        Reply::Pipeline(PipelineView { text, rewritten, error })
    }

    /// Something must follow the step, so an empty pipeline becomes the default.
    fn branch_at(&mut self, step: Option<usize>) -> Option<Reply> {
        let branch = step.and_then(|step| self.name_of(step));
        self.document.place.branch = branch;
        self.engine.pipeline_changed();
        self.forget_link();
        match (step, self.pipeline.items.is_empty()) {
            (Some(_), true) => Some(self.set_pipeline(DEFAULT_PIPELINE.to_owned(), true)),
            (Some(_), false) => None,
            (None, _) => Some(self.set_pipeline(String::new(), true)),
        }
    }

    /// What made the frozen steps, and then what runs after them.
    fn whole_pipeline(&self) -> String {
        let stored = self.document.frozen.as_ref().map(|frozen| frozen.pipeline.clone());
        let parts = stored.into_iter().chain([self.pipeline.to_string()]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",")
    }

    fn forget_link(&mut self) {
        (self.document.shown, self.differs_from_link) = (None, false);
    }

    fn moved(&mut self) {
        (self.document.shown, self.due.step, self.due.address) = (None, true, true);
    }

    /// The name of a step in the outline that the page has.
    fn name_of(&self, step: usize) -> Option<StepName> {
        let trace = &self.engine.outcome.as_ref()?.trace;
        Some(StepName::of(trace, step.min(trace.last())))
    }

    fn can_show(&self) -> bool {
        let is_other_function = |outcome: &engine::Outcome| {
            let function = Cursor::find(&self.document.place, &outcome.trace).function;
            matches!(outcome.extent, Extent::OneFunction(only) if Some(only) != function)
        };
        !self.engine.is_busy()
            || !(self.engine.is_outcome_stale()
                || self.engine.outcome.as_ref().is_some_and(is_other_function))
    }

    fn compute(&mut self) -> Vec<Reply> {
        match self.engine.advance(&self.document, &self.pipeline) {
            Event::Working(progress) => return vec![Reply::Progress(progress)],
            Event::Damaged(error) => {
                self.document.frozen = None;
                self.input_changed();
                return vec![Reply::Failed(sentence(error))];
            }
            Event::Broken => self.due.address = true,
            Event::NewOutcome => {
                self.nearby = Nearby::default();
                self.due =
                    Due { outline: true, step: true, lens: true, matches: true, address: true };
                self.settle_place();
            }
        }
        vec![Reply::Problems(self.problems())]
    }

    /// Checks a link's hash, and pins what was chosen by default so that typing does not move it.
    fn settle_place(&mut self) {
        let Some(outcome) = self.engine.outcome.as_ref() else { return };
        let (trace, wanted) = (&outcome.trace, &mut self.document.place);
        if let Some(Some(edit)) = self.wanted_edit.take().and_then(|index| outcome.edits.get(index))
        {
            (wanted.step, wanted.from) = (Some(StepName::of(trace, edit.step)), None);
        }
        let cursor = Cursor::find(wanted, trace);
        if outcome.extent == Extent::Whole {
            if let Some(hash) = self.document.shown.take() {
                self.differs_from_link = hash != cursor.hash(trace);
            }
            let found = cursor.place(trace);
            wanted.function = wanted.function.take().or(found.function);
            wanted.step = wanted.step.take().or(found.step.filter(|_| cursor.step > 0));
        }
    }
}

/// An error's message, as the page shows it.
fn sentence(error: impl ToString) -> String {
    let message = error.to_string();
    let mut characters = message.chars();
    let first = characters.next().unwrap_or_default().to_ascii_uppercase();
    format!("{first}{}{}", characters.as_str(), if message.ends_with('?') { "" } else { "." })
}
