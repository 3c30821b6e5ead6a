//! Turns a document into a trace, a slice at a time.

use crate::diff::Summary;
use crate::document::{Applied, Cursor, Document, LinkError, Thaw, Tracer};
use crate::ir::Symbol;
use crate::pipeline::Pipeline;
use crate::text::{Diagnostic, SourceMap, parse};
use crate::trace::Trace;
use crate::view::Progress;
use std::mem::take;

/// About how many instructions one slice works through.
const SLICE: usize = 20_000;

#[derive(Default)]
pub(super) struct Engine {
    /// What the parser says about the latest input.
    pub diagnostics: Vec<Diagnostic>,
    /// None while the input does not parse.
    pub source_map: Option<SourceMap>,
    /// The latest trace that can be shown. It outlives an input that does not parse.
    pub outcome: Option<Outcome>,
    /// Holds until the input or the pipeline is set again.
    pub is_cancelled: bool,
    is_input_new: bool,
    /// The last input that parsed, with the document's frozen steps.
    base: Option<Trace>,
    thaw: Option<Thaw>,
    is_run_due: bool,
    run: Option<Run>,
    /// A run on the shown function alone, which goes ahead of `run`.
    preview: Option<Run>,
    previewed: Option<Symbol>,
}

pub(super) struct Outcome {
    pub trace: Trace,
    pub summary: Summary,
    pub extent: Extent,
    /// What became of each of the document's edits.
    pub edits: Vec<Option<Applied>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    OneFunction(Symbol),
    Cancelled,
    Whole,
}

struct Run {
    tracer: Tracer,
    outcome: Outcome,
}

impl Run {
    fn start(document: &Document, pipeline: &Pipeline, base: &Trace, extent: Extent) -> Run {
        let mut trace = base.clone();
        let mut tracer = Tracer::new(document, pipeline, &mut trace);
        if let Extent::OneFunction(name) = extent {
            tracer = tracer.only(name);
        }
        let outcome = Outcome { trace, summary: Summary::default(), extent, edits: Vec::new() };
        Run { tracer, outcome }
    }
}

/// What came of a slice.
pub(super) enum Event {
    Working(Progress),
    Broken,
    Damaged(LinkError),
    NewOutcome,
}

impl Engine {
    pub fn input_changed(&mut self) {
        self.pipeline_changed();
        (self.is_input_new, self.thaw) = (true, None);
    }

    pub fn pipeline_changed(&mut self) {
        (self.is_run_due, self.is_cancelled) = (true, false);
        (self.run, self.preview, self.previewed) = (None, None, None);
    }

    pub fn cancel(&mut self) {
        self.is_cancelled |= self.is_busy();
    }

    pub fn is_busy(&self) -> bool {
        self.is_input_new || self.is_run_due || self.run.is_some()
    }

    /// Whether `outcome` is for an earlier input or pipeline, and a new one is on its way.
    pub fn is_outcome_stale(&self) -> bool {
        self.is_busy() && (self.previewed.is_none() || self.preview.is_some())
    }

    pub fn advance(&mut self, document: &Document, pipeline: &Pipeline) -> Event {
        if take(&mut self.is_input_new) {
            return self.read(document);
        }
        let Some(base) = &mut self.base else {
            self.is_run_due = false;
            return Event::Broken;
        };
        if let (Some(mut thaw), Some(frozen)) = (self.thaw.take(), &document.frozen) {
            match thaw.advance(frozen, base) {
                Err(error) => return Event::Damaged(error),
                Ok(Some(total)) if !self.is_cancelled => {
                    self.thaw = Some(thaw);
                    return working("Reading the stored steps", base.last(), total);
                }
                // Stored steps that were left unread are read again before any pass runs.
                Ok(Some(_)) => self.thaw = Some(thaw),
                Ok(None) => {}
            }
        }
        if take(&mut self.is_run_due) {
            self.run = Some(Run::start(document, pipeline, base, Extent::Whole));
        }
        let shown = Cursor::find(&document.place, base).function;
        if let Some(name) = shown.filter(|&name| self.previewed != Some(name))
            // An edit follows a step by its name, and a preview may have fewer rounds.
            && document.edits.is_empty()
            && (self.previewed.is_some() || is_worth_a_preview(base, name, pipeline))
        {
            self.preview = Some(Run::start(document, pipeline, base, Extent::OneFunction(name)));
            self.previewed = Some(name);
        }
        if self.is_cancelled {
            self.preview = None;
        }
        let slot = if self.preview.is_some() { &mut self.preview } else { &mut self.run };
        let Run { mut tracer, mut outcome } = slot.take().expect("a busy engine has a run");
        let progress = match self.is_cancelled {
            true => {
                outcome.extent = Extent::Cancelled;
                None
            }
            false => tracer.advance(document, &mut outcome.trace, SLICE),
        };
        outcome.summary.catch_up(&outcome.trace);
        let Some(progress) = progress else {
            outcome.edits = tracer.applied().to_vec();
            self.outcome = Some(outcome);
            return Event::NewOutcome;
        };
        *slot = Some(Run { tracer, outcome });
        let label = format!("Step {}: {}", progress.step, progress.pass);
        working(&label, progress.functions_done, progress.functions)
    }

    fn read(&mut self, document: &Document) -> Event {
        let parsed = parse(&document.input);
        (self.diagnostics, self.source_map) = (parsed.diagnostics, None);
        let Some(module) = parsed.module else {
            self.is_run_due = false;
            return Event::Broken;
        };
        self.source_map = Some(parsed.source_map);
        let base = self.base.insert(Trace::new(module));
        match document.frozen.as_ref().map(|frozen| Thaw::new(frozen, base)).transpose() {
            Ok(thaw) => self.thaw = thaw,
            Err(error) => return Event::Damaged(error),
        }
        working("Reading the input", 0, 1)
    }
}

fn working(label: &str, done: usize, total: usize) -> Event {
    Event::Working(Progress { label: label.to_owned(), done, total })
}

/// Whether the other functions are enough work to keep the reader waiting.
fn is_worth_a_preview(base: &Trace, shown: Symbol, pipeline: &Pipeline) -> bool {
    let others = base.function_names().filter(|&name| name != shown);
    let sizes = others.filter_map(|name| Some(base.packed_at(base.last(), name)?.size()));
    // A module pass needs all functions, so a preview could not get past it.
    !pipeline.items.is_empty() && !pipeline.has_module_pass() && sizes.sum::<usize>() > SLICE
}
