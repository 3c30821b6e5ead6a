//! The session's second trace, which a comparison needs.

use super::engine::{Engine, Event};
use super::{Session, sentence};
use crate::document::{Comparison, Cursor, Document};
use crate::pipeline::Pipeline;
use crate::text::Severity;
use crate::trace::Trace;
use crate::view::render::compare;
use crate::view::render::{self, locate};
use crate::view::{ComparisonView, Reply, StepView};

pub(super) struct Other {
    document: Document,
    pipeline: Pipeline,
    engine: Engine,
}

impl Other {
    fn start(document: Document) -> Result<Other, String> {
        let pipeline = Pipeline::parse(&document.pipeline).map_err(|error| error.message)?;
        let mut engine = Engine::default();
        engine.input_changed();
        Ok(Other { document, pipeline, engine })
    }

    fn trace(&self) -> Result<&Trace, String> {
        if let Some(outcome) = &self.engine.outcome {
            return Ok(&outcome.trace);
        }
        let error = self.engine.diagnostics.iter().find(|found| found.severity == Severity::Error);
        let problem = locate(&self.document.input, error.cloned().as_slice()).pop();
        Err(problem.map_or("the other side was stopped before its end".into(), |problem| {
            format!("line {} of the other input: {}", problem.range.line, problem.message)
        }))
    }
}

impl Session {
    pub(super) fn set_comparison(&mut self, comparison: Option<Comparison>) {
        let making = |of: &Option<Comparison>| {
            of.as_ref().map(|wanted| (wanted.source.clone(), wanted.pipeline.clone()))
        };
        if making(&comparison) != making(&self.document.place.comparison) {
            self.other = None;
        }
        (self.document.place.comparison, self.compressed_extras) = (comparison, None);
        (self.due.step, self.due.address) = (true, true);
    }

    /// The comparison as a link stores it: with its presets expanded.
    pub(super) fn stored_comparison(&self) -> Option<Comparison> {
        let mut comparison = self.document.place.comparison.clone()?;
        if let (Some(pipeline), Some(Ok(other))) = (&mut comparison.pipeline, &self.other) {
            *pipeline = other.pipeline.to_string();
        }
        Some(comparison)
    }

    pub(super) fn is_other_due(&self) -> bool {
        self.document.place.comparison.as_ref().is_some_and(|wanted| !wanted.is_within_trace())
            && self
                .other
                .as_ref()
                .is_none_or(|other| other.as_ref().is_ok_and(|other| other.engine.is_busy()))
    }

    pub(super) fn compute_other(&mut self) -> Option<Reply> {
        (self.due.step, self.compressed_extras) = (true, None);
        let Some(Ok(other)) = &mut self.other else {
            let wanted = self.document.place.comparison.as_ref()?;
            let document = wanted.document(&self.document.input, &self.whole_pipeline());
            self.other = Some(document.and_then(Other::start));
            return None;
        };
        match other.engine.advance(&other.document, &other.pipeline) {
            Event::Working(progress) => return Some(Reply::Progress(progress)),
            Event::Damaged(error) => self.other = Some(Err(error.to_string())),
            Event::Broken | Event::NewOutcome => {}
        }
        None
    }

    pub(super) fn cancel_other(&mut self) {
        if let Some(Ok(other)) = &mut self.other {
            other.engine.cancel();
        }
    }

    /// The shown step, against the other side if there is one.
    pub(super) fn step_view(
        &self,
        trace: &Trace,
        cursor: Cursor,
    ) -> (StepView, Option<ComparisonView>) {
        let alone = || render::step_without(trace, cursor, self.hidden());
        let Some(wanted) = &self.document.place.comparison else {
            return (alone(), None);
        };
        let other = match &self.other {
            Some(other) => other.as_ref().map_err(Clone::clone).and_then(Other::trace),
            None => Ok(trace),
        };
        match other.and_then(|other| compare(trace, cursor, other, wanted, self.hidden())) {
            Ok((step, view)) => (step, Some(view)),
            Err(problem) => {
                let view =
                    ComparisonView { problem: Some(sentence(problem)), ..Default::default() };
                (alone(), Some(view))
            }
        }
    }
}
