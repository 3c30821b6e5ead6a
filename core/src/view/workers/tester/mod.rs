//! Computes a document's steps for itself, and runs and checks them.

mod run;
mod scene;
mod tally;
mod watcher;

use crate::check::{Checker, Options, replay};
use crate::document::{Document, LoadError, Loader, RunSetup, Tracer};
use crate::import::log::{Log, Part};
use crate::pipeline::Pipeline;
use crate::trace::Trace;
use crate::view::LensView;
use crate::view::testing::{RunView, TestReply, TestRequest, WatchRequest, check_options};
use run::Job;
use std::sync::Arc;
use tally::Tally;
use watcher::Watcher;

/// Driven like a [`Session`](crate::view::Session). One slice may be long, so its host must be one
/// that the page can end.
#[derive(Default)]
pub struct Tester {
    origin: Option<String>,
    subject: Option<Subject>,
    /// None once all is checked.
    checker: Option<Checker>,
    job: Option<Job>,
    /// The request that is still to be answered.
    watch: Option<WatchRequest>,
    /// Kept between moves.
    watcher: Option<Watcher>,
    tally: Option<Tally>,
}

struct Subject {
    trace: Trace,
    setup: RunSetup,
    /// Kept if `trace` has just one function of a large log.
    rest: Option<(Document, Arc<Log>, Part)>,
}

impl Tester {
    pub fn handle(&mut self, request: TestRequest) -> Option<TestReply> {
        match request {
            TestRequest::Origin(text) => self.origin = Some(text),
            TestRequest::Open(document) => {
                let origin = std::mem::take(self).origin;
                return self.open(Subject::of(*document, origin));
            }
            TestRequest::Prefer(function) => {
                let is_unread = |(_, log, part): &mut (_, Arc<Log>, Part)| {
                    log.function(Some(&function)).is_some_and(|it| *part != Part::Function(it))
                };
                if let Some((mut document, log, _)) = self.subject.as_mut()?.rest.take_if(is_unread)
                {
                    *self = Tester::default();
                    document.place.function = Some(function);
                    return self.open(Subject::load(document, Loader::of(log, Part::All)));
                }
                self.checker.as_mut()?.prefer(&function)
            }
            TestRequest::Run(request) => {
                let Subject { trace, setup, .. } = self.subject.as_ref()?;
                self.job = None;
                match Job::start(trace, setup, &request) {
                    Ok(job) => self.job = Some(job),
                    Err(reason) => {
                        let end = Some(Err(reason));
                        return Some(TestReply::Run(RunView { end, ..RunView::default() }));
                    }
                }
            }
            TestRequest::Replay { step, replay: difference } => {
                let subject = self.subject.as_ref()?;
                let sides = replay(&subject.trace, step, &subject.options(), &difference);
                return Some(TestReply::Replayed(sides.map(Box::new)));
            }
            TestRequest::Watch(watch) => {
                self.subject.as_ref()?;
                self.tally = watch.as_ref().map(|watch| {
                    let kept = self.tally.take().filter(|tally| tally.counts.are_of(&watch.run));
                    kept.unwrap_or_else(|| Tally::new(&watch.run))
                });
                self.watcher.take_if(|old| watch.as_ref().is_none_or(|new| !old.serves(new)));
                self.watch = watch;
            }
        }
        None
    }

    fn open(&mut self, subject: Result<Subject, String>) -> Option<TestReply> {
        let subject = match subject {
            Ok(subject) => self.subject.insert(subject),
            Err(reason) => return Some(TestReply::Failed(reason)),
        };
        self.checker = Some(Checker::new(&subject.trace, subject.options()));
        None
    }

    /// Whether a reply is still owed.
    pub fn is_busy(&self) -> bool {
        let is_counting = self.tally.as_ref().is_some_and(|tally| !tally.is_done);
        self.watch.is_some() || self.job.is_some() || is_counting || self.checker.is_some()
    }

    /// Does a slice of what the user waits for most. Last, it checks one function at one step.
    pub fn advance(&mut self) -> Option<TestReply> {
        let Subject { trace, setup, .. } = self.subject.as_ref()?;
        if let Some(watch) = &self.watch {
            let watcher =
                self.watcher.take().map_or_else(|| Watcher::start(trace, setup, watch), Ok);
            let view = match watcher {
                Ok(watcher) => self.watcher.insert(watcher).advance(watch.moves)?,
                Err(reason) => LensView::only(format!("Nothing can be watched: {reason}.")),
            };
            return Some(TestReply::Watched(self.watch.take()?, view.into()));
        }
        if let Some(job) = &mut self.job {
            let view = job.advance()?;
            self.job.take_if(|_| view.end.is_some());
            return Some(TestReply::Run(view));
        }
        if let Some(tally) = self.tally.as_mut().filter(|tally| !tally.is_done) {
            tally.advance(trace, setup);
            return tally.is_done.then(|| TestReply::Counted(tally.counts.clone()));
        }
        let checker = self.checker.as_mut()?;
        let Some(checked) = checker.advance(trace) else {
            self.checker = None;
            return Some(TestReply::AllChecked);
        };
        Some(TestReply::Checked { checked, remaining: checker.remaining() })
    }
}

impl Subject {
    fn of(mut document: Document, origin: Option<String>) -> Result<Subject, String> {
        if let Some(text) = origin {
            match Document::read(&text).transpose()? {
                Some(read) => (document.input, document.frozen) = (read.input, read.frozen),
                None => document.input = text,
            }
        }
        Subject::load(document, Loader::default())
    }

    fn load(document: Document, mut loader: Loader) -> Result<Subject, String> {
        let pipeline = Pipeline::parse(&document.pipeline).map_err(|error| error.message)?;
        let part = |log: &Log| Loader::shown_part(log, &document, &pipeline);
        let mut trace = loader.finish(&document, part).map_err(|error| match error {
            LoadError::Broken => "the input does not parse".to_owned(),
            LoadError::Damaged(error) => error.to_string(),
        })?;
        Tracer::run(&document, &pipeline, &mut trace);
        let log = loader.log().filter(|log| log.is_large()).map(|log| (log.clone(), part(log)));
        let (log, setup) = (log.filter(|(_, part)| *part != Part::All), document.run.clone());
        Ok(Subject { trace, setup, rest: log.map(|(log, part)| (document, log, part)) })
    }

    fn options(&self) -> Options {
        check_options(&self.setup)
    }
}
